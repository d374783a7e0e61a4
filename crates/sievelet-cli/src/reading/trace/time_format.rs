//! Times in a layout that the user gives as a strftime pattern.

use jiff::civil::Time;
use jiff::fmt::strtime::{self, BrokenDownTime};
use jiff::tz::Offset;
use jiff::{Error, Timestamp};

use crate::reading::input::date::Moment;

/// Dates with no year are put in a leap year, which has every day.
const LEAP_YEAR: i16 = 2000;

#[derive(Debug, Clone)]
pub struct TimeFormat(String);

impl TimeFormat {
    /// Refuses a pattern that cannot read back what it writes.
    pub fn new(pattern: &str) -> Result<Self, String> {
        let format = Self(pattern.to_owned());
        let sample = Timestamp::UNIX_EPOCH.to_zoned_datetime(jiff::tz::TimeZone::UTC);
        let written = strtime::format(pattern, &sample).map_err(|error| error.to_string())?;
        format.parse(&written).map_err(|error| error.to_string())?;
        let fraction = regex::Regex::new(r"%\.?\d*[fN]").map_err(|error| error.to_string())?;
        if fraction.find_iter(pattern).count() > 1 {
            return Err("only one part can be the fraction of a second: leave the finer one out of the time, with --pattern".into());
        }
        match pattern.contains('%') {
            true => Ok(format),
            false => Err("expected a strftime pattern, such as '%d.%m.%Y %H:%M:%S%.f'".into()),
        }
    }

    pub(super) fn parse(&self, text: &str) -> Result<Moment<'static>, Error> {
        let mut parts = BrokenDownTime::parse(&self.0, text)?;
        let mut moment = Moment {
            micros: 0,
            has_date: true,
            year_digits: 4,
            offset: parts.offset().map(Offset::seconds),
            unknown_zone: "",
        };
        if let Some(instant) = parts.timestamp() {
            let fraction = i64::from(parts.subsec_nanosecond().unwrap_or(0)) / 1_000;
            (moment.micros, moment.offset) = (instant.as_microsecond() + fraction, Some(0));
            return Ok(moment);
        }
        if parts.year().or(parts.iso_week_year()).is_none() {
            moment.has_date = parts.day().is_some() || parts.day_of_year().is_some();
            moment.year_digits = 0;
            parts.set_year(Some(LEAP_YEAR))?;
        }
        moment.micros = match moment.has_date {
            true => Offset::UTC
                .to_timestamp(parts.to_datetime()?)?
                .as_microsecond(),
            false => parts.to_time()?.duration_since(Time::MIN).as_micros() as i64,
        };
        Ok(moment)
    }
}
