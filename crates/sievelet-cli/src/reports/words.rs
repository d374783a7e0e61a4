//! Numbers and the user's own text, formatted for messages and reports.

/// The most characters of the user's text that a message repeats.
const LONGEST_QUOTE: usize = 60;

/// `text` with its control characters escaped, so that it cannot steer a terminal or break a line.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        let turns_text = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if c.is_control() || turns_text || matches!(c, '\u{fffe}' | '\u{ffff}') {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// The start of `text`, printable and in quotes.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(LONGEST_QUOTE) {
        Some((end, _)) => format!("\"{}...\"", printable(&text[..end])),
        None => format!("\"{}\"", printable(text)),
    }
}

/// The digits of `number` in threes: `1_000` or `1,000`.
pub fn grouped(number: impl Into<u64>, separator: char) -> String {
    let digits = number.into().to_string();
    let mut text = String::new();
    for (index, digit) in digits.char_indices() {
        if index > 0 && (digits.len() - index) % 3 == 0 {
            text.push(separator);
        }
        text.push(digit);
    }
    text
}

/// `number` with commas between its thousands: `1,000`.
pub fn figure(number: impl Into<u64>) -> String {
    grouped(number, ',')
}

/// A count with a regular noun: `1 row`, `1,000 rows`.
pub fn counted(number: impl Into<u64>, noun: &str) -> String {
    match number.into() {
        1 => format!("1 {noun}"),
        number => format!("{} {noun}s", figure(number)),
    }
}

/// A rate to three digits: `0.00998`, `9.31e-6`.
pub fn rate_in_words(rate: f64) -> String {
    if rate == 0.0 {
        return "0".into();
    }
    let rounded: f64 = format!("{rate:.2e}").parse().unwrap_or(rate);
    format!("{rounded:?}")
}
