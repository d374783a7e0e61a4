//! Watches for dates such as `26-03-25`, which may have the year first.

use super::time_cell::Cell;
use crate::reading::input::date::Order;
use crate::reading::input::decimal::Mark;

/// How a column reads with the year first.
#[derive(Default)]
pub(super) enum YearFirst {
    #[default]
    Untried,
    Possible {
        earliest: i64,
        latest: i64,
    },
    RuledOut,
}

impl YearFirst {
    pub(super) fn add(&mut self, text: &str) {
        let (earliest, latest) = match *self {
            Self::Untried => (i64::MAX, i64::MIN),
            Self::Possible { earliest, latest } => (earliest, latest),
            Self::RuledOut => return,
        };
        *self = match Cell::parse(text, Mark::Point, Order::YearFirst) {
            Some(Cell::Clock(moment)) if moment.year_digits == 2 => {
                let micros = moment.micros;
                Self::Possible {
                    earliest: earliest.min(micros),
                    latest: latest.max(micros),
                }
            }
            _ => Self::RuledOut,
        };
    }

    /// From the earliest time to the latest, if every date could have the year first.
    pub(super) fn span_micros(&self) -> Option<i64> {
        match self {
            Self::Possible { earliest, latest } => Some(latest - earliest),
            _ => None,
        }
    }
}
