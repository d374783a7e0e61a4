//! One cell of a time column, and what the column's name says about it.

use std::ops::Range;

use crate::reading::duration::Unit;
use crate::reading::input::date::{self, Moment, Order as DateOrder};
use crate::reading::input::decimal::{Decimal, Mark as DecimalMark};

/// Unix time from the year 2000 to 2100.
pub(super) const CENTURY_MICROS: Range<i64> = 946_684_800_000_000..4_102_444_800_000_000;

/// A time as it is written.
pub(super) enum Cell<'a> {
    /// With its unit, if that stands beside it.
    Number(Decimal, Option<Unit>),
    Clock(Moment<'a>),
}

impl<'a> Cell<'a> {
    pub(super) fn parse(text: &'a str, mark: DecimalMark, order: DateOrder) -> Option<Self> {
        let text = without_brackets(text);
        let number = || {
            let digits = text.trim_end_matches(char::is_alphabetic);
            let unit = match &text[digits.len()..] {
                "" => None,
                name => Some(Unit::named(name)?),
            };
            Some(Self::Number(Decimal::parse(digits.trim_end(), mark)?, unit))
        };
        if text.contains(':') { None } else { number() }
            .or_else(|| date::parse(text, order).map(Self::Clock))
    }
}

/// Logs put their times in brackets, as in `(1770000000.000000)`.
fn without_brackets(text: &str) -> &str {
    match text.as_bytes() {
        [b'(', .., b')'] | [b'[', .., b']'] => text[1..text.len() - 1].trim(),
        _ => text,
    }
}

/// Spreadsheets and databases write a day as its midnight.
pub(super) fn without_midnight(date: &str) -> &str {
    [" 00:00:00", "T00:00:00", " 00:00", " 0:00"]
        .iter()
        .find_map(|midnight| date.strip_suffix(midnight))
        .unwrap_or(date)
}

/// Whether `text` is a date, with or without a time of day.
pub(super) fn is_date(text: &str) -> bool {
    [DateOrder::DayFirst, DateOrder::MonthFirst]
        .into_iter()
        .any(|order| {
            date::parse(without_brackets(text), order).is_some_and(|moment| moment.has_date)
        })
}

/// Whether `text` is what a date needs to become a whole time.
pub(super) fn is_time_of_day(text: &str) -> bool {
    text.contains(':')
        && is_date(&format!(
            "2000-01-01 {}",
            text.trim_matches(['(', ')', '[', ']'])
        ))
}

pub(super) fn is_unix_time(text: &str) -> bool {
    [DecimalMark::Point, DecimalMark::Comma]
        .into_iter()
        .any(|mark| {
            Decimal::parse(without_brackets(text), mark)
                .and_then(unit_of_epoch)
                .is_some()
        })
}

/// The unit in a name such as `time_ms`, `Time (s)`, `uptimeMillis` or `frame.time_epoch`.
pub(super) fn unit_of_heading(heading: &str, first_value: Decimal) -> Option<Unit> {
    let mut spaced = String::new();
    for c in heading.chars() {
        if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(c);
    }
    let spaced = spaced.to_lowercase();
    let mut words = spaced
        .rsplit(|c: char| !c.is_alphabetic())
        .filter(|word| !word.is_empty());
    let unit_in = |word: &str| {
        let after_time = word.strip_prefix("timestamp").or(word.strip_prefix("time"));
        // "times" and "timestamps" are plurals, not seconds.
        Unit::named(after_time.filter(|rest| rest.len() > 1).unwrap_or(word))
    };
    let means_seconds = |word: &str| ["epoch", "unix", "unixtime", "relative"].contains(&word);
    let last = words.clone().next();
    // In the middle of a name, a lone letter or "min" is seldom a unit.
    let is_below_a_second = |unit: &Unit| unit.nanos() < Unit::SECOND.nanos();
    last.and_then(unit_in)
        .or_else(|| words.clone().filter_map(unit_in).find(is_below_a_second))
        .or_else(|| {
            let fits_seconds = unit_of_epoch(first_value).is_none_or(|unit| unit == Unit::SECOND);
            (words.any(means_seconds) && fits_seconds).then_some(Unit::SECOND)
        })
}

/// The unit in which `value` would be a Unix time of this century.
pub(super) fn unit_of_epoch(value: Decimal) -> Option<Unit> {
    Unit::ALL
        .into_iter()
        .filter(|unit| unit.nanos() <= Unit::SECOND.nanos())
        .find(|unit| {
            value.times(unit.nanos()).is_some_and(|nanos| {
                i64::try_from(nanos / 1_000).is_ok_and(|micros| CENTURY_MICROS.contains(&micros))
            })
        })
}
