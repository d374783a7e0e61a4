//! Tells a cell that holds line breaks from a stray quote that runs on over other rows.
//!
//! Two stray quotes can make valid CSV, and a real cell can hold anything, even rows. So valid CSV
//! is always read as CSV, with a warning if it may be a mistake.

use super::fields::{Fields, SPACES};
use super::lines::{LONGEST_LINE, Lines};
use crate::Result;

pub(super) const UNCLOSED: &str = "a quote opens here and is not closed";
const MAY_HIDE_ROWS: &str = "over lines that look like rows, but are read as one cell: \
    pass --quotes text if they are rows, or --quotes csv if not";

/// A quote that was still open at the end of its line.
pub(super) enum OpenQuote {
    /// It closed further down, and the fields are complete. A line of the cell may be damaged.
    Cell { defect: Option<&'static str> },
    /// It is a mistake. The lines after it, up to `last_line`, were put back to be read as rows.
    Stray { cause: String, last_line: u64 },
}

/// Reads on from the current line, which left `fields` inside a quote. The table is `width` wide.
pub(super) fn follow(fields: &mut Fields, lines: &mut Lines, width: usize) -> Result<OpenQuote> {
    let (first, first_line) = (lines.text().to_owned(), lines.number());
    let (mut later, mut bytes) = (Vec::new(), first.len());
    let (mut is_closed, mut defect) = (false, None);
    while !is_closed && bytes <= LONGEST_LINE && lines.advance()? {
        is_closed = fields.feed(lines.text());
        defect = defect.or(lines.defect());
        bytes += lines.text().len() + 1;
        later.push(lines.text().to_owned());
    }
    let last_line = lines.number();
    let is_doubtful =
        fields.quotes.is_none() && look_like_rows(&first, &later, fields.delimiter, width);
    if is_closed && (!is_doubtful || is_valid_csv(fields, &later, width)) {
        let remarks = &mut lines.remarks;
        remarks.note("row", "with a line break inside quotes", first_line);
        for line in first_line + 1..=last_line {
            remarks.note("line", "read as part of a quoted cell, not as a row", line);
        }
        if is_doubtful {
            remarks.warn("quote", MAY_HIDE_ROWS, first_line);
        }
        return Ok(OpenQuote::Cell { defect });
    }
    fields.abandon_row();
    lines.put_back(later);
    let cause = match is_closed {
        true => format!(
            "a quote opens here and runs on to line {last_line}, over lines that look like rows: \
             pass --quotes text if they are rows, or --quotes csv if not"
        ),
        false if bytes > LONGEST_LINE => format!("{UNCLOSED} within 1 MiB"),
        false => UNCLOSED.into(),
    };
    Ok(OpenQuote::Stray { cause, last_line })
}

/// Splits the row that starts at `first`, and tells how many lines it takes. It runs on to the
/// `later` lines only if its quotes close there as CSV requires.
pub(super) fn split_ahead(
    fields: &mut Fields,
    first: &str,
    later: &[String],
) -> (Vec<String>, usize) {
    let delimiter = fields.delimiter;
    let mut rest = later
        .iter()
        .take_while(|line| can_continue_cell(line, delimiter));
    fields.abandon_row();
    fields.clear();
    let (mut is_complete, mut line_count) = (fields.feed(first), 1);
    while !is_complete {
        let Some(line) = rest.next() else {
            return (fields.split_line(first), 1);
        };
        is_complete = fields.feed(line);
        line_count += 1;
    }
    (fields.iter().map(str::to_owned).collect(), line_count)
}

/// Whether the row in `fields`, which ran on to the `later` lines, follows the rules of CSV.
fn is_valid_csv(fields: &Fields, later: &[String], width: usize) -> bool {
    let has_quoting_rules = match fields.delimiter {
        SPACES => false,
        // Most programs that write tabs quote nothing. A single column has no delimiter to go by.
        b'\t' => width == 1,
        _ => true,
    };
    has_quoting_rules
        && fields.iter().skip(width).all(str::is_empty)
        && later
            .iter()
            .all(|line| can_continue_cell(line, fields.delimiter))
}

/// Whether `line`, which starts inside quotes, either stays there or ends its field as it leaves.
fn can_continue_cell(line: &str, delimiter: u8) -> bool {
    let delimiter = char::from(delimiter);
    let mut rest = line;
    while let Some((_, after_quote)) = rest.split_once('"') {
        let Some(after_pair) = after_quote.strip_prefix('"') else {
            let until_delimiter = after_quote.split(delimiter).next();
            return until_delimiter.is_none_or(|text| text.trim().is_empty());
        };
        rest = after_pair;
    }
    true
}

/// Whether `first` and most of the `later` lines would each fill a row if quotes meant nothing.
fn look_like_rows(first: &str, later: &[String], delimiter: u8, width: usize) -> bool {
    let is_full = |line: &str| match delimiter {
        SPACES => line.split_ascii_whitespace().count() >= width,
        _ => line.split(char::from(delimiter)).count() >= width,
    };
    // Prose has commas too, but it seldom starts as a row with a time or an ID does.
    let starts_with_digits = |line: &str| {
        let field = line.trim_start().split(char::from(delimiter)).next();
        field.is_some_and(|field| field.contains(|c: char| c.is_ascii_digit()))
    };
    // Prose also puts a space after each comma.
    let is_spaced_out = |line: &str| {
        let mut later_fields = line.split(char::from(delimiter)).skip(1);
        delimiter == b',' && later_fields.all(|field| field.starts_with(' '))
    };
    let (rows_have_digits, rows_are_spaced_out) = (starts_with_digits(first), is_spaced_out(first));
    let is_row = |line: &&String| {
        is_full(line)
            && (delimiter == b'\t' || starts_with_digits(line) || !rows_have_digits)
            && (rows_are_spaced_out || !is_spaced_out(line))
    };
    let filled = later.iter().filter(|line| !line.trim().is_empty());
    is_full(first) && 2 * filled.clone().filter(is_row).count() > filled.count()
}
