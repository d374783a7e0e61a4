//! Units of time, and durations as people type them.

use std::str::FromStr;

use crate::reading::input::decimal::{Decimal, Mark};
use crate::reports::words::quoted;
use crate::{Error, Result};

/// The longest horizon that a `TimedDedup` takes, in ticks.
pub const LONGEST_HORIZON: u32 = 1 << 30;

const NANOS_PER_MS: i128 = 1_000_000;

/// A unit of time.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Unit {
    /// The symbol first and the full name second.
    names: &'static [&'static str],
    nanos: u64,
}

impl Unit {
    pub const MILLISECOND: Self = Self::new(
        1_000_000,
        &[
            "ms",
            "milliseconds",
            "millisecond",
            "millis",
            "msec",
            "msecs",
        ],
    );
    pub const SECOND: Self = Self::new(1_000_000_000, &["s", "seconds", "second", "sec", "secs"]);
    const MINUTE: Self = Self::new(
        60 * Self::SECOND.nanos,
        &["min", "minutes", "minute", "mins", "m"],
    );
    const HOUR: Self = Self::new(
        60 * Self::MINUTE.nanos,
        &["h", "hours", "hour", "hr", "hrs"],
    );
    const DAY: Self = Self::new(24 * Self::HOUR.nanos, &["d", "days", "day"]);

    /// From the finest to the coarsest.
    pub const ALL: [Self; 7] = [
        Self::new(1, &["ns", "nanoseconds", "nanosecond", "nanos", "nsec"]),
        Self::new(
            1_000,
            &[
                "us",
                "microseconds",
                "microsecond",
                "micros",
                "usec",
                "µs",
                "μs",
            ],
        ),
        Self::MILLISECOND,
        Self::SECOND,
        Self::MINUTE,
        Self::HOUR,
        Self::DAY,
    ];

    const fn new(nanos: u64, names: &'static [&'static str]) -> Self {
        Self { names, nanos }
    }

    /// The unit with this symbol or name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|unit| {
            unit.names
                .iter()
                .any(|known| known.eq_ignore_ascii_case(name))
        })
    }

    pub fn symbol(self) -> &'static str {
        self.names[0]
    }

    pub fn plural(self) -> &'static str {
        self.names[1]
    }

    pub fn nanos(self) -> u64 {
        self.nanos
    }
}

impl FromStr for Unit {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::named(name).ok_or_else(|| Error::usage("the units are ns, us, ms, s, min, h and d"))
    }
}

/// Reads a horizon such as `9s`, `1.5 min` or `1h30m`, as milliseconds.
pub fn parse_horizon(text: &str) -> Result<u32> {
    let refuse = |cause: &str| Error::usage(format!("{} {cause}", quoted(text)));
    let nanos = total_nanos(text.trim())
        .ok_or_else(|| refuse("is not a number with a unit, such as 500ms, 9s, 10min or 2h"))?;
    if nanos == 0 || nanos % NANOS_PER_MS != 0 {
        return Err(refuse("is not a whole number of milliseconds above zero"));
    }
    u32::try_from(nanos / NANOS_PER_MS)
        .ok()
        .filter(|&ms| ms <= LONGEST_HORIZON)
        .ok_or_else(|| refuse("is past the longest horizon, 2^30 ms (12.4 days)"))
}

fn total_nanos(mut rest: &str) -> Option<i128> {
    let mut total = 0i128;
    while !rest.is_empty() {
        let (number, tail) = rest.split_at(rest.find(char::is_alphabetic)?);
        let (unit, tail) = tail.split_at(
            tail.find(|c: char| !c.is_alphabetic())
                .unwrap_or(tail.len()),
        );
        // A comma is refused, because `1,500s` could mean 1.5 s or 1500 s.
        if number.contains([',', '-']) {
            return None;
        }
        let nanos = Decimal::parse(number.trim(), Mark::Point)?.times(Unit::named(unit)?.nanos)?;
        total = total.checked_add(nanos)?;
        rest = tail;
    }
    Some(total)
}

/// A duration for a report, to about three digits: `250 ms`, `9 s`, `49.3 d`.
pub fn describe(ms: u64) -> String {
    let amount = |unit: Unit| ms as f64 * NANOS_PER_MS as f64 / unit.nanos as f64;
    // A larger unit is used only from two of it upwards, so that 90 s is not shown as 1.5 min.
    let unit = [Unit::DAY, Unit::HOUR, Unit::MINUTE]
        .into_iter()
        .find(|&unit| amount(unit) >= 2.0)
        .unwrap_or(if ms < 1_000 {
            Unit::MILLISECOND
        } else {
            Unit::SECOND
        });
    let scale = if amount(unit) < 10.0 { 100.0 } else { 10.0 };
    format!(
        "{} {}",
        (amount(unit) * scale).round() / scale,
        unit.symbol()
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn horizons_are_exact_milliseconds() {
        let cases = [
            ("9s", 9_000),
            ("9 S", 9_000),
            ("1ms", 1),
            ("0.007s", 7),
            ("1.5min", 90_000),
            ("1h 30m", 5_400_000),
            ("600_000ms", 600_000),
            ("1073741824ms", LONGEST_HORIZON),
        ];
        for (text, ms) in cases {
            assert_eq!(parse_horizon(text), Ok(ms), "{text}");
        }
    }

    #[test]
    fn bad_horizons_are_refused() {
        for text in [
            "", "9", "s", "0s", "-1s", "1,500s", "1500us", "13d", "9 weeks", "1s2",
        ] {
            assert!(parse_horizon(text).is_err(), "{text}");
        }
    }

    #[test]
    fn durations_take_a_fitting_unit() {
        let cases = [
            (0, "0 ms"),
            (9_000, "9 s"),
            (90_000, "90 s"),
            (600_000, "10 min"),
        ];
        for (ms, text) in cases {
            assert_eq!(describe(ms), text);
        }
        assert_eq!(describe(4_257_152_369), "49.3 d");
    }
}
