//! Dates and times of day in their usual spellings.
//!
//! The time of day, called the clock here, is found first by its colon. The text around it holds
//! the date and the zone.

use jiff::civil::Date;
use jiff::tz::Offset;

use super::decimal::{Decimal, Mark};

pub(crate) const MICROS_PER_SECOND: i64 = 1_000_000;
const SECONDS_PER_HOUR: i32 = 3_600;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] = [
    "monday",
    "tuesday",
    "wednesday",
    "thursday",
    "friday",
    "saturday",
    "sunday",
];

/// Hours east of UTC. The American names are RFC 2822's. Others with several meanings, such as IST,
/// are left out.
const ZONES: [(i32, &[&str]); 11] = [
    (-8, &["PST"]),
    (-7, &["PDT", "MST"]),
    (-6, &["MDT", "CST"]),
    (-5, &["CDT", "EST"]),
    (-4, &["EDT"]),
    (0, &["Z", "UT", "UTC", "GMT", "WET"]),
    (1, &["CET", "WEST", "BST"]),
    (2, &["CEST", "EET"]),
    (3, &["EEST"]),
    (10, &["AEST"]),
    (11, &["AEDT"]),
];

/// Which comes first in `01/02/2026`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Order {
    DayFirst,
    MonthFirst,
    YearFirst,
}

/// A reading of a clock.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Moment<'a> {
    /// Microseconds since 1970 on that clock, or since midnight if there is no date.
    pub micros: i64,
    pub has_date: bool,
    /// 0 if it has no year.
    pub year_digits: usize,
    /// Seconds east of UTC.
    pub offset: Option<i32>,
    /// Text that may name a zone, but whose offset is unknown.
    pub unknown_zone: &'a str,
}

pub(crate) fn parse(text: &str, order: Order) -> Option<Moment<'_>> {
    let (before, clock, after) = split_at_clock(text);
    let mut parts = DateParts::default();
    parts.take_before_clock(before)?;
    parts.take_after_clock(after)?;
    let has_date = parts.count > 0 || parts.month.is_some();
    let (midnight, year_digits) = if has_date {
        let (date, year_digits) = parts.date(order)?;
        let midnight = Offset::UTC.to_timestamp(date.into()).ok()?;
        (midnight.as_microsecond(), year_digits)
    } else {
        (0, 0)
    };
    let since_midnight = match clock {
        "" if has_date => 0,
        _ => parse_clock(clock, parts.is_afternoon, has_date)?,
    };
    let DateParts {
        offset,
        unknown_zone,
        ..
    } = parts;
    Some(Moment {
        micros: midnight + since_midnight,
        has_date,
        year_digits,
        offset,
        unknown_zone,
    })
}

/// Reads `+01:00`, `-0530` or `+1`, as seconds east of UTC.
pub fn parse_offset(text: &str) -> Option<i32> {
    let sign = if text.starts_with('-') { -1 } else { 1 };
    let digits = text.strip_prefix(['+', '-'])?;
    let (hours, minutes) = match digits.split_once(':') {
        Some(both) => both,
        None if digits.len() > 2 => digits.split_at_checked(2)?,
        None => (digits, "0"),
    };
    let (hours, minutes) = (parse_below(24, hours)?, parse_below(60, minutes)?);
    Some(sign * (hours * SECONDS_PER_HOUR + minutes * 60))
}

fn parse_below(limit: u16, digits: &str) -> Option<i32> {
    digits
        .parse::<u16>()
        .ok()
        .filter(|&value| value < limit)
        .map(i32::from)
}

fn split_at_clock(text: &str) -> (&str, &str, &str) {
    let is_digit = |c: char| c.is_ascii_digit();
    let is_compact = text.get(8..9) == Some("T") && text[..8].chars().all(is_digit);
    let start = match text.find(':') {
        _ if is_compact => "20260325T".len(),
        Some(colon) => match text[..colon].trim_end_matches(is_digit).len() {
            // Web servers put a colon after the year.
            start if colon - start == "2026".len() => colon + 1,
            start => start,
        },
        None => text.len(),
    };
    let (before, rest) = text.split_at(start);
    let length = rest
        .find(|c| !is_digit(c) && !":.,".contains(c))
        .unwrap_or(rest.len());
    (before, &rest[..length], &rest[length..])
}

/// Microseconds since midnight. Without a date the clock may be a stopwatch, and pass 24 hours.
fn parse_clock(clock: &str, is_afternoon: Option<bool>, has_date: bool) -> Option<i64> {
    let (hours, minutes, seconds) = match clock.split_once(':') {
        Some((hours, rest)) => match rest.split_once(':') {
            Some((minutes, seconds)) => (hours, minutes, seconds),
            // With no date, 12:30 could also be minutes and seconds, so it is refused.
            None => has_date.then_some((hours, rest, "0"))?,
        },
        None => (clock.get(..2)?, clock.get(2..4)?, clock.get(4..)?),
    };
    let hours = match is_afternoon {
        Some(is_afternoon) => parse_below(13, hours)? % 12 + if is_afternoon { 12 } else { 0 },
        None => parse_below(if has_date { 24 } else { 1_000 }, hours)?,
    };
    let mark = if seconds.contains(',') {
        Mark::Comma
    } else {
        Mark::Point
    };
    let micros = Decimal::parse(seconds, mark)?.times(MICROS_PER_SECOND as u64)?;
    // The 61st second is a leap second.
    let micros = i64::try_from(micros)
        .ok()
        .filter(|&micros| micros < 61 * MICROS_PER_SECOND)?;
    let whole_minutes = hours * SECONDS_PER_HOUR + parse_below(60, minutes)? * 60;
    Some(i64::from(whole_minutes) * MICROS_PER_SECOND + micros)
}

/// The pieces of date and zone that were found before and after the clock.
#[derive(Default)]
struct DateParts<'a> {
    numbers: [&'a str; 3],
    count: usize,
    month: Option<i8>,
    is_afternoon: Option<bool>,
    offset: Option<i32>,
    unknown_zone: &'a str,
}

impl<'a> DateParts<'a> {
    fn take_before_clock(&mut self, text: &'a str) -> Option<()> {
        let text = text
            .strip_suffix(['T', 't'])
            .filter(|rest| rest.ends_with(char::is_numeric))
            .unwrap_or(text);
        for word in text
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty())
        {
            let abbreviates = |name: &&str| {
                word.len() >= 3
                    && name
                        .get(..word.len())
                        .is_some_and(|n| n.eq_ignore_ascii_case(word))
            };
            if word.starts_with(char::is_numeric) {
                let is_ordinal = |ending| word.strip_suffix(ending);
                self.take_number(
                    ["st", "nd", "rd", "th"]
                        .into_iter()
                        .find_map(is_ordinal)
                        .unwrap_or(word),
                )?;
            } else if let Some(index) = MONTHS.iter().position(abbreviates) {
                self.month
                    .replace(index as i8 + 1)
                    .is_none()
                    .then_some(())?;
            } else if !WEEKDAYS.iter().any(abbreviates) && word != "at" {
                return None;
            }
        }
        Some(())
    }

    fn take_number(&mut self, digits: &'a str) -> Option<()> {
        digits
            .bytes()
            .all(|byte| byte.is_ascii_digit())
            .then_some(())?;
        *self.numbers.get_mut(self.count)? = digits;
        self.count += 1;
        Some(())
    }

    fn take_after_clock(&mut self, text: &'a str) -> Option<()> {
        // A name in brackets only repeats the offset before it.
        let text = text.split(['[', '(']).next()?;
        for word in text.split_whitespace() {
            let (name, offset) = word.split_at(word.find(['+', '-']).unwrap_or(word.len()));
            let is = |known: &&str| known.eq_ignore_ascii_case(name);
            if !offset.is_empty() {
                self.offset = Some(parse_offset(offset)?);
            }
            if ["am", "a.m."].iter().any(is) {
                self.is_afternoon = Some(false);
            } else if ["pm", "p.m."].iter().any(is) {
                self.is_afternoon = Some(true);
            } else if let Some((hours, _)) = ZONES.iter().find(|(_, names)| names.iter().any(is)) {
                self.offset.get_or_insert(hours * SECONDS_PER_HOUR);
            } else if name.starts_with(char::is_numeric) {
                self.take_number(name)?;
            } else if !name.is_empty() {
                // Take all the rest, because a name such as "W. Europe Standard Time" has several
                // words.
                self.unknown_zone = text[text.find(name)?..].trim();
                break;
            }
        }
        Some(())
    }

    /// With the number of digits in its year.
    fn date(&self, order: Order) -> Option<(Date, usize)> {
        let number = |digits: &str| digits.parse::<i8>().ok();
        let is_year = |first: &str| first.len() == 4 || order == Order::YearFirst;
        let (year, month, day) = match (self.month, &self.numbers[..self.count], order) {
            (Some(month), &[year, day], _) if is_year(year) => (year, month, day),
            (Some(month), &[day, year], _) => (year, month, day),
            (None, &[all], _) if all.len() == 8 => (&all[..4], number(&all[4..6])?, &all[6..]),
            (None, &[year, month, day], _) if is_year(year) => (year, number(month)?, day),
            (None, &[day, month, year], Order::DayFirst)
            | (None, &[month, day, year], Order::MonthFirst) => (year, number(month)?, day),
            _ => return None,
        };
        let full_year = match (year.len(), year.parse::<i16>().ok()?) {
            (4, year) => year,
            (2, year @ ..69) => 2000 + year,
            (2, year) => 1900 + year,
            _ => return None,
        };
        Some((Date::new(full_year, month, number(day)?).ok()?, year.len()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_spellings_name_one_instant() {
        // From `date -u -d '2026-03-24 23:59:30' +%s`.
        const INSTANT: i64 = 1_774_396_770 * MICROS_PER_SECOND;
        for text in [
            "2026-03-24T23:59:30Z",
            "2026-03-25t00:59:30.000000+01:00",
            "2026-03-25 05:29:30,0 +0530",
            "2026-03-24 18:59:30-05",
            "2026-03-25T00:59:30+01:00[Europe/Paris]",
            "2026-03-25 00:59:30 +0100 CET",
            "2026/3/24 23:59:30 UTC",
            "20260324T235930Z",
            "24.03.2026, 23:59:30",
            "24/03/26 11:59:30\u{202f}PM",
            "25-Mar-2026 12:59:30am GMT+1",
            "Mar 25, 2026 00:59:30.000000000 CET",
            "March 24th, 2026 at 11:59:30 p.m.",
            "Wed, 25 Mar 2026 00:59:30 +0100",
            "Tue Mar 24 23:59:30 UTC 2026",
            "Wed Mar 25 2026 00:59:30 GMT+0100 (Central European Standard Time)",
            "25/Mar/2026:00:59:30 +0100",
        ] {
            let moment = parse(text, Order::DayFirst).expect(text);
            let offset = i64::from(moment.offset.unwrap_or(0)) * MICROS_PER_SECOND;
            assert_eq!(
                (moment.micros - offset, moment.unknown_zone),
                (INSTANT, ""),
                "{text}"
            );
        }
    }

    #[test]
    fn impossible_dates_are_refused() {
        for text in [
            "",
            "soon",
            "12:30",
            "2026-02-30 00:00:00",
            "2026-03-24 24:00:00",
            "2026-03-24 10:61:00",
            "2026-03-24 13:00:00 PM",
            "2026-03-24 10:00:00+25:00",
            "03/24/2026 10:00:00",
            "Mar 24 10:00:00",
            "２０２６-03-24 10:00:00",
        ] {
            assert_eq!(parse(text, Order::DayFirst), None, "{text}");
        }
    }
}
