//! Recognises the placeholders and rounded numbers that spreadsheets leave in a column of IDs.

/// What spreadsheets and scripts write where there is no value.
const PLACEHOLDERS: [&str; 9] = [
    "-", "n/a", "#n/a", "nan", "null", "none", "#value!", "#ref!", "#div/0!",
];

/// Whether `cell` stands for a missing value.
pub fn is_placeholder(cell: &str) -> bool {
    PLACEHOLDERS
        .iter()
        .any(|word| word.eq_ignore_ascii_case(cell))
}

/// The first digit, the fraction and the power of `1.23457E+11`.
fn split_scientific(cell: &str) -> Option<(&str, &str, usize)> {
    let [b'0'..=b'9', b'.' | b',', ..] = cell.as_bytes() else {
        return None;
    };
    let (fraction, power) = cell[2..].split_once(['E', 'e'])?;
    let power = power.strip_prefix('+')?.parse().ok()?;
    fraction
        .bytes()
        .all(|byte| byte.is_ascii_digit())
        .then_some((&cell[..1], fraction, power))
}

/// Whether `cell` has fewer digits than the number that it stands for.
pub fn is_rounded(cell: &str) -> bool {
    split_scientific(cell).is_some_and(|(_, fraction, power)| power > fraction.len())
}

/// The whole number that `1.100e+01` spells out.
pub(crate) fn expand_scientific(cell: &str) -> Option<u128> {
    let (first, fraction, power) = split_scientific(cell)?;
    let (digits, rest) = fraction.split_at_checked(power)?;
    rest.bytes()
        .all(|byte| byte == b'0')
        .then(|| [first, digits].concat().parse().ok())?
}
