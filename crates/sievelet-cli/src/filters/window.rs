//! The window filters: sized, declared, and run as firmware runs them.

use sievelet::__any::has_whole_bytes;
use sievelet::{Dedup, ShapeError, TimedDedup, Verdict, dedup, timed_dedup};

use crate::filters::limit::table;
use crate::filters::offer::Offer;
use crate::reading::trace::{self, Record};
use crate::reports::c;
use crate::reports::words::grouped;
use crate::{Error, Result};

/// The rate of a window filter, unless the user says.
pub const DEFAULT_RATE: f64 = 1e-5;

const QUICK_BUCKET_SIZE: u32 = 2;

const NO_RATE_IN_C: &str =
    "sievelet.h has no window of this shape: it needs a --rate of at most 0.5";

/// The rates of one digit, from 1e-9 up to 0.9.
pub fn round_rates() -> impl DoubleEndedIterator<Item = f64> {
    let with_exponent = |exponent| (1..10).map(move |digit| format!("{digit}e{exponent}"));
    (-9..0)
        .flat_map(with_exponent)
        .filter_map(|text| text.parse().ok())
}

fn quick_shape(last: u32, rate: f64) -> Result<dedup::Shape, ShapeError> {
    dedup::Shape::with_bucket_size(last as usize, rate, QUICK_BUCKET_SIZE)
}

/// How often a fresh key may be taken for a duplicate.
#[derive(Clone, Copy)]
pub enum Accuracy {
    Rate(f64),
    /// A rate, in a window that has more buckets and so takes fewer instructions.
    QuickRate(f64),
    ExactU32,
    ExactU64,
}

impl Accuracy {
    /// The type of its keys, if it is exact.
    pub fn exact(self) -> Option<&'static str> {
        match self {
            Self::Rate(_) | Self::QuickRate(_) => None,
            Self::ExactU32 => Some("u32"),
            Self::ExactU64 => Some("u64"),
        }
    }
}

/// A `Dedup` or a `TimedDedup` with a valid shape.
pub struct WindowFilter {
    shape: Shape,
    pub offer: Offer,
}

enum Shape {
    Untimed(dedup::Shape),
    Timed(timed_dedup::Shape),
}

/// A filter's verdicts on a trace, and its counters afterwards.
pub struct Run {
    pub is_new: Vec<bool>,
    pub refused: u32,
    /// Only a filter with a horizon has this counter.
    pub pushed_out: Option<u32>,
}

impl WindowFilter {
    pub fn new(last: u32, within: Option<u32>, accuracy: Accuracy) -> Result<Self, ShapeError> {
        let (untimed, asked) = match accuracy {
            Accuracy::Rate(rate) => (
                dedup::Shape::with_rate(last as usize, rate)?,
                format!("rate: {rate:?}"),
            ),
            Accuracy::QuickRate(rate) => (quick_shape(last, rate)?, format!("rate: {rate:?}")),
            Accuracy::ExactU32 => (
                dedup::Shape::exact::<u32>(last as usize)?,
                "exact: u32".into(),
            ),
            Accuracy::ExactU64 => (
                dedup::Shape::exact::<u64>(last as usize)?,
                "exact: u64".into(),
            ),
        };
        let mut parameters = format!("last: {}, {asked}", grouped(last, '_'));
        let (shape, ram_bytes) = match within {
            None => (Shape::Untimed(untimed), untimed.ram_bytes()),
            Some(within) => {
                let timed = untimed.within(within)?;
                parameters += &format!(", within: {}", grouped(within, '_'));
                (Shape::Timed(timed), timed.ram_bytes())
            }
        };
        if let Accuracy::QuickRate(_) = accuracy {
            parameters += &format!(", bucket_size: {QUICK_BUCKET_SIZE}");
        }
        let rate = match accuracy {
            Accuracy::Rate(rate) | Accuracy::QuickRate(rate) => rate,
            Accuracy::ExactU32 | Accuracy::ExactU64 => 0.0,
        };
        let offer = Offer {
            exact: accuracy.exact(),
            horizon_ticks: within,
            ..Offer::new(
                Self::kind(within),
                &parameters,
                last,
                ram_bytes,
                untimed.rate(),
            )
        };
        let offer = offer.with_c(
            c::window::declare(untimed, rate, within, ram_bytes),
            NO_RATE_IN_C,
        );
        Ok(Self { shape, offer })
    }

    /// A window that meets `rate` in fewer instructions than the smallest. It has more buckets and,
    /// if a lower rate gives it those, records of whole bytes.
    pub fn quicker(last: u32, within: Option<u32>, rate: f64) -> Option<Offer> {
        let has_whole_bytes = |&rate: &f64| quick_shape(last, rate).is_ok_and(has_whole_bytes);
        let lower = round_rates().rev().filter(|&lower| lower < rate);
        let whole = [rate].into_iter().chain(lower).find(has_whole_bytes);
        let filter = Self::new(last, within, Accuracy::QuickRate(whole.unwrap_or(rate))).ok()?;
        (last > QUICK_BUCKET_SIZE).then_some(filter.offer)
    }

    pub fn kind(within: Option<u32>) -> &'static str {
        within.map_or("Dedup", |_| "TimedDedup")
    }

    pub fn run(&self, records: &[Record], seed: u32) -> Result<Run> {
        let keys = records.iter().map(Record::key);
        match self.shape {
            Shape::Untimed(shape) => {
                let mut filter =
                    Dedup::with_buffer(shape, table(shape.table_bytes())?).map_err(Error::usage)?;
                filter.reset(seed);
                let is_new = keys
                    .map(|key| filter.observe(&key) == Verdict::New)
                    .collect();
                Ok(Run {
                    is_new,
                    refused: filter.refused(),
                    pushed_out: None,
                })
            }
            Shape::Timed(shape) => {
                let mut filter = TimedDedup::with_buffer(shape, table(shape.table_bytes())?)
                    .map_err(Error::usage)?;
                filter.reset(seed);
                let arrivals = keys.zip(trace::ticks(records));
                let is_new = arrivals
                    .map(|(key, now)| filter.observe(&key, now) == Verdict::New)
                    .collect();
                Ok(Run {
                    is_new,
                    refused: filter.refused(),
                    pushed_out: Some(filter.pushed_out()),
                })
            }
        }
    }
}
