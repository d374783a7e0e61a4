//! A column of times, read one way from top to bottom.
//!
//! `1,609` and `01/02/2026` each have two readings. Both are kept until a row fits only one. If
//! none does and they differ, the user must choose, unless the times run on under just one order of
//! day and month.

use super::fault::Fault;
use super::options::Options;
use super::time_cell::{CENTURY_MICROS, Cell, unit_of_epoch, unit_of_heading};
use super::time_format::TimeFormat;
use super::year_first::YearFirst;
use crate::reading::duration::Unit;
use crate::reading::input::date::{MICROS_PER_SECOND, Moment, Order as DateOrder};
use crate::reading::input::decimal::{Decimal, Mark as DecimalMark};
use crate::reading::input::spreadsheet::is_rounded;
use crate::reports::words::{printable, quoted};

const NANOS_PER_MICRO: u64 = 1_000;
const MICROS_PER_DAY: i64 = 86_400 * MICROS_PER_SECOND;
const MICROS_PER_LEAP_YEAR: i64 = 366 * MICROS_PER_DAY;
const CHINA_OFFSET: i32 = 8 * 3_600;
const BY_NAME: &str = "its name";
const BY_SIZE: &str = "its size, which is that of a Unix time";
const PASS_A_UNIT: &str = "pass --time-unit s, ms, us or ns";
/// A 32-bit count of milliseconds or microseconds may have the size of Unix time in seconds. Read as
/// seconds, it soon seems to last longer than this.
const LONGEST_LIKELY_TRACE_MICROS: i64 = MICROS_PER_LEAP_YEAR;

/// Across a longer pause, a change of month is as believable as a change of day.
const LONGEST_NIGHT_MICROS: i64 = MICROS_PER_DAY / 2;

/// One way to read an ambiguous number or date.
type Convention = (DecimalMark, DateOrder);

/// What all cells of a column have in common.
#[derive(Clone, PartialEq)]
enum Kind {
    /// With the unit for cells that have none, and where that unit was found.
    Numbers(Unit, &'static str),
    DatesWithOffset,
    /// With the zone's name, if they have one.
    LocalDates(String),
    TimesOfDay,
    DaysOfYear,
}

/// The times under the alternative convention. `line` and `text` are of the first cell that the two
/// conventions read differently.
struct AlternativeTimes {
    micros: Vec<i64>,
    line: u64,
    text: String,
}

pub(super) struct TimeColumn {
    unit: Option<Unit>,
    format: Option<TimeFormat>,
    utc_offset: Option<i32>,
    kind: Option<Kind>,
    /// The unit in which the first time would be a Unix time.
    unit_by_size: Option<Unit>,
    /// Only the size of the first time gave the unit, so all others must have that size too.
    is_unix_time: bool,
    first_line: u64,
    convention: Convention,
    /// The other convention, until a row or the user rules one out.
    alternative: Option<Convention>,
    /// The line that ruled one out.
    settled_by: Option<u64>,
    micros: Vec<i64>,
    alternative_times: Option<AlternativeTimes>,
    year_first: YearFirst,
}

impl TimeColumn {
    pub(super) fn new(options: &Options) -> Self {
        let (mark, order) = (options.decimal_mark, options.date_order);
        let first = (
            mark.unwrap_or(DecimalMark::Point),
            order.unwrap_or(DateOrder::DayFirst),
        );
        let second = (
            mark.unwrap_or(DecimalMark::Comma),
            order.unwrap_or(DateOrder::MonthFirst),
        );
        Self {
            unit: options.time_unit,
            format: options.time_format.clone(),
            utc_offset: options.utc_offset,
            kind: None,
            unit_by_size: None,
            is_unix_time: false,
            first_line: 0,
            convention: first,
            alternative: Some(second),
            settled_by: None,
            micros: Vec::new(),
            alternative_times: None,
            year_first: match order.is_none() && options.time_format.is_none() {
                true => YearFirst::Untried,
                false => YearFirst::RuledOut,
            },
        }
    }

    pub(super) fn len(&self) -> usize {
        self.micros.len()
    }

    pub(super) fn looks_like_a_time(&self, text: &str) -> bool {
        if let Some(format) = &self.format {
            return format.parse(text).is_ok();
        }
        let mut conventions = [self.convention].into_iter().chain(self.alternative);
        conventions.any(|(mark, order)| Cell::parse(text, mark, order).is_some())
    }

    pub(super) fn push(&mut self, text: &str, heading: &str, line: u64) -> Result<(), Fault> {
        if let Some(format) = &self.format {
            let moment = format.parse(text).map_err(|error| {
                let (text, cause) = (quoted(text), printable(&error.to_string()));
                Fault::Row(format!("{text} does not fit --time-format: {cause}"))
            })?;
            let micros = self.clock_micros(moment, text)?;
            self.micros.push(micros);
            return Ok(());
        }
        // Whole numbers, which most files hold, need no convention.
        if let Some(Kind::Numbers(unit, _)) = self.kind
            && unit.nanos() >= NANOS_PER_MICRO
            && let Ok(whole) = text.parse::<i64>()
            && let Some(micros) = whole.checked_mul((unit.nanos() / NANOS_PER_MICRO) as i64)
            && (!self.is_unix_time || CENTURY_MICROS.contains(&micros))
        {
            self.push_both(micros, micros, text, line);
            return Ok(());
        }
        if self.micros.is_empty() {
            self.first_line = line;
        }
        let first = self.micros_of(text, self.convention, heading)?;
        let second = match self.alternative {
            Some(alternative) => self.micros_of(text, alternative, heading)?,
            None => first,
        };
        match (first, second) {
            (Some(first), Some(second)) => self.push_both(first, second, text, line),
            (Some(micros), None) | (None, Some(micros)) => {
                self.keep_one_convention(first.is_none());
                self.settled_by = Some(line);
                self.micros.push(micros);
            }
            (None, None) => return Err(self.unreadable_fault(text, heading)),
        }
        self.year_first.add(text);
        Ok(())
    }

    fn push_both(&mut self, first: i64, second: i64, text: &str, line: u64) {
        if first != second && self.alternative_times.is_none() {
            self.alternative_times = Some(AlternativeTimes {
                micros: self.micros.clone(),
                line,
                text: text.to_owned(),
            });
        }
        self.micros.push(first);
        if let Some(alternative_times) = &mut self.alternative_times {
            alternative_times.micros.push(second);
        }
    }

    fn keep_one_convention(&mut self, keep_alternative: bool) {
        let (alternative, alternative_times) =
            (self.alternative.take(), self.alternative_times.take());
        if keep_alternative {
            self.convention = alternative.unwrap_or(self.convention);
            if let Some(alternative_times) = alternative_times {
                self.micros = alternative_times.micros;
            }
        }
    }

    /// The microseconds that `text` means under one convention, if it means anything.
    fn micros_of(
        &mut self,
        text: &str,
        (mark, order): Convention,
        heading: &str,
    ) -> Result<Option<i64>, Fault> {
        match Cell::parse(text, mark, order) {
            None => Ok(None),
            Some(Cell::Number(number, own_unit)) => {
                let unit = match self.kind {
                    Some(Kind::Numbers(unit, _)) => unit,
                    Some(_) => return Err(self.mixed_kinds_fault(text)),
                    None => self.choose_unit(number, own_unit, text, heading)?,
                };
                let nanos = number.times(own_unit.unwrap_or(unit).nanos());
                let micros =
                    nanos.and_then(|nanos| (nanos / i128::from(NANOS_PER_MICRO)).try_into().ok());
                if self.is_unix_time && is_rounded(text) {
                    return Err(Fault::File(format!(
                        "the time {} seems rounded by a spreadsheet: export all its digits, or {PASS_A_UNIT}",
                        quoted(text)
                    )));
                }
                Ok(micros.filter(|micros| !self.is_unix_time || CENTURY_MICROS.contains(micros)))
            }
            Some(Cell::Clock(moment)) => self.clock_micros(moment, text).map(Some),
        }
    }

    fn choose_unit(
        &mut self,
        number: Decimal,
        own_unit: Option<Unit>,
        text: &str,
        heading: &str,
    ) -> Result<Unit, Fault> {
        self.unit_by_size = unit_of_epoch(number);
        let candidates = [
            (self.unit, "--time-unit"),
            (own_unit, "its cells"),
            (unit_of_heading(heading, number), BY_NAME),
            (self.unit_by_size, BY_SIZE),
        ];
        let Some((Some(unit), origin)) = candidates.into_iter().find(|(unit, _)| unit.is_some())
        else {
            let (text, heading) = (quoted(text), quoted(heading));
            return Err(Fault::File(format!(
                "the time {text} has no unit, nor has its column {heading}: {PASS_A_UNIT}, or --time-format if it is a date"
            )));
        };
        self.kind = Some(Kind::Numbers(unit, origin));
        self.is_unix_time = origin == BY_SIZE;
        Ok(unit)
    }

    fn clock_micros(&mut self, moment: Moment, text: &str) -> Result<i64, Fault> {
        // CST is also the name of China's time.
        let is_in_china = self.utc_offset == Some(CHINA_OFFSET) && text.ends_with("CST");
        let offset = moment.offset.filter(|_| !is_in_china).or(self.utc_offset);
        let kind = match offset {
            _ if !moment.has_date => Kind::TimesOfDay,
            _ if moment.year_digits == 0 => Kind::DaysOfYear,
            Some(_) => Kind::DatesWithOffset,
            None => Kind::LocalDates(moment.unknown_zone.to_owned()),
        };
        match (self.kind.get_or_insert_with(|| kind.clone()), &kind) {
            (usual, _) if *usual == kind => {}
            (
                Kind::DatesWithOffset | Kind::LocalDates(_),
                Kind::DatesWithOffset | Kind::LocalDates(_),
            ) => {
                return Err(Fault::File(format!(
                    "{} and the times above it are not in one known zone: --utc-offset gives an offset to those that have none",
                    quoted(text)
                )));
            }
            _ => return Err(self.mixed_kinds_fault(text)),
        }
        let micros = moment.micros - i64::from(offset.unwrap_or(0)) * MICROS_PER_SECOND;
        let (previous, period) = match (self.micros.last(), kind) {
            (Some(previous), Kind::TimesOfDay) => (previous, MICROS_PER_DAY),
            (Some(previous), Kind::DaysOfYear) => (previous, MICROS_PER_LEAP_YEAR),
            _ => return Ok(micros),
        };
        Ok(micros + (previous - micros + period / 2).div_euclid(period) * period)
    }

    fn mixed_kinds_fault(&self, text: &str) -> Fault {
        Fault::Row(format!(
            "the time {} is not written like those above it",
            quoted(text)
        ))
    }

    fn unreadable_fault(&self, text: &str, heading: &str) -> Fault {
        let (shown, heading) = (quoted(text), quoted(heading));
        Fault::Row(match self.settled_by {
            _ if text.is_empty() => format!("the row has a key but no time in column {heading}"),
            _ if self.is_unix_time => format!(
                "{shown} in column {heading} is not a Unix time like that on line {}; if neither is one, {PASS_A_UNIT}",
                self.first_line
            ),
            Some(line) => format!(
                "{shown} in column {heading} is not a time with {}, as line {line} has: check --date-order, --decimal or --time-format",
                self.convention_in_words()
            ),
            None => {
                format!(
                    "{shown} in column {heading} is not a number or a date that can be read: give its layout with --time-format, or mark the columns with --separator or --pattern"
                )
            }
        })
    }

    fn convention_in_words(&self) -> &'static str {
        match (&self.kind, self.convention) {
            (Some(Kind::Numbers(..)), (DecimalMark::Point, _)) => "a decimal point",
            (Some(Kind::Numbers(..)), (DecimalMark::Comma, _)) => "a decimal comma",
            (_, (_, DateOrder::DayFirst)) => "the day first",
            (_, (_, DateOrder::MonthFirst)) => "the month first",
            (_, (_, DateOrder::YearFirst)) => "the year first",
        }
    }

    /// A note, if the column's name gives one unit and the size of its times suggests another.
    pub(super) fn doubt_about_unit(&self, heading: &str) -> Option<String> {
        let (Some(Kind::Numbers(unit, BY_NAME)), Some(by_size)) = (&self.kind, self.unit_by_size)
        else {
            return None;
        };
        (*unit != by_size).then(|| {
            format!(
                "column {} is read in {} by its name, but looks like Unix time in {}: if it is, pass --time-unit {}",
                quoted(heading),
                unit.plural(),
                by_size.plural(),
                by_size.symbol()
            )
        })
    }

    /// Whether the order of day and month moves all the times alike, and so changes no gap.
    fn is_one_day_either_way(&self) -> bool {
        let is_dates = !matches!(self.kind, Some(Kind::Numbers(..)));
        self.alternative_times.as_ref().is_some_and(|other| {
            let mut shifts = self
                .micros
                .iter()
                .zip(&other.micros)
                .map(|(one, other)| one - other);
            is_dates
                && shifts
                    .next()
                    .is_some_and(|first| shifts.all(|shift| shift == first))
        })
    }

    /// Whether it is the alternative order of day and month under which the times run on. `None`
    /// unless they do so under exactly one.
    fn runs_on_under_alternative(&self) -> Option<bool> {
        let is_dates = !matches!(self.kind, Some(Kind::Numbers(..)));
        let other = &self.alternative_times.as_ref().filter(|_| is_dates)?.micros;
        let alternative_runs_on = runs_on(other, &self.micros);
        (alternative_runs_on != runs_on(&self.micros, other)).then_some(alternative_runs_on)
    }

    fn span_micros(&self) -> i64 {
        let times = || self.micros.iter().copied();
        (times().max().unwrap_or(0)).saturating_sub(times().min().unwrap_or(0))
    }

    fn may_be_a_tick_count(&self) -> bool {
        self.is_unix_time
            && matches!(self.kind, Some(Kind::Numbers(unit, _)) if unit == Unit::SECOND)
            && self.span_micros() > LONGEST_LIKELY_TRACE_MICROS
    }

    /// The times in microseconds and how they were read, or the line that is ambiguous and why.
    pub(super) fn finish(
        mut self,
        heading: &str,
        has_semicolons: bool,
    ) -> Result<(Vec<i64>, String), (u64, String)> {
        let mut convention_matters = self.settled_by.is_some();
        if self.is_one_day_either_way() {
            self.keep_one_convention(false);
        }
        let runs_on_under_alternative = self.runs_on_under_alternative();
        if let Some(keep_alternative) = runs_on_under_alternative {
            self.keep_one_convention(keep_alternative);
            convention_matters = true;
        }
        if let Some(AlternativeTimes { line, text, .. }) = &self.alternative_times {
            let (line, shown) = (*line, quoted(text));
            let Some(Kind::Numbers(unit, _)) = self.kind else {
                let cause = match self.year_first.span_micros() {
                    Some(_) => {
                        "could have the day, the month or the year first: pass --date-order dmy, mdy or ymd"
                    }
                    None => {
                        "could have the day or the month first: pass --date-order dmy or --date-order mdy"
                    }
                };
                return Err((line, format!("{shown} {cause}")));
            };
            // Files with semicolons usually have decimal commas, and others decimal points. Trust
            // that habit if it makes this mark a decimal one, but not if it would make it a
            // separator of thousands. A point in seconds is always decimal.
            let has_comma = text.contains(',');
            let is_fraction = has_comma == has_semicolons || (!has_comma && unit == Unit::SECOND);
            if !is_fraction {
                let cause =
                    "could be a fraction or thousands: pass --decimal point or --decimal comma";
                return Err((line, format!("{shown} {cause}")));
            }
            self.keep_one_convention(has_comma);
            convention_matters = true;
        }
        if let Some(span) = self.year_first.span_micros() {
            // In the wrong order, days become years. Offsets may differ by less than a day.
            if span + MICROS_PER_DAY < self.span_micros() {
                let cause =
                    "the dates could have the year first: pass --date-order ymd, dmy or mdy";
                return Err((self.first_line, cause.into()));
            }
            convention_matters = true;
        }
        if self.may_be_a_tick_count() {
            let heading = quoted(heading);
            let cause = format!(
                "column {heading} has no unit, and as Unix time in seconds it would span over a year: {PASS_A_UNIT}"
            );
            return Err((self.first_line, cause));
        }
        let mut reading = match &self.kind {
            Some(Kind::Numbers(unit, origin)) => format!("{}, by {origin}", unit.plural()),
            Some(Kind::DatesWithOffset) => "dates with an offset from UTC".into(),
            Some(Kind::LocalDates(_)) => "dates on one clock with no daylight saving".into(),
            Some(Kind::DaysOfYear) => {
                "days of a leap year, each within six months of the one above".into()
            }
            _ => "times of day, each within 12 hours of the one above".into(),
        };
        if convention_matters {
            reading = format!("{reading}, with {}", self.convention_in_words());
        }
        if runs_on_under_alternative.is_some() {
            reading += ", because the times then run on past midnight";
        }
        Ok((
            self.micros,
            format!("time {} is in {reading}", quoted(heading)),
        ))
    }
}

/// Whether each gap in `times` is at most a night long, or is the same in the `other` reading.
fn runs_on(times: &[i64], other: &[i64]) -> bool {
    let mut readings: Vec<_> = times.iter().copied().zip(other.iter().copied()).collect();
    // The rows may be in any order.
    readings.sort_unstable();
    readings.windows(2).all(|pair| {
        let (gap, other_gap) = (pair[1].0 - pair[0].0, pair[1].1 - pair[0].1);
        gap <= LONGEST_NIGHT_MICROS || gap == other_gap
    })
}
