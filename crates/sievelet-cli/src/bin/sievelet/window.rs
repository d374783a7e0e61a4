//! The window filters: sized, written as Rust, and run as firmware runs them.

use sievelet::{Dedup, ShapeError, TimedDedup, Verdict, dedup, timed_dedup};
use sievelet_cli::trace::{self, Record};
use sievelet_cli::words::grouped;
use sievelet_cli::{Error, Result};

use crate::limit::table;
use crate::offer::Offer;

/// The rate of a window filter, unless the user says.
pub const DEFAULT_RATE: f64 = 1e-5;

/// How often a fresh key may be taken for a duplicate.
#[derive(Clone, Copy)]
pub enum Accuracy {
    Rate(f64),
    ExactU32,
    ExactU64,
}

/// A `Dedup` or a `TimedDedup` that the library can deliver.
pub struct WindowFilter {
    shape: Shape,
    pub offer: Offer,
}

enum Shape {
    Untimed(dedup::Shape),
    Timed(timed_dedup::Shape),
}

/// What a filter made of a trace.
pub struct Run {
    pub is_new: Vec<bool>,
    pub refused: u32,
    /// Only a filter with a horizon knows.
    pub pushed_out: Option<u32>,
}

impl WindowFilter {
    pub fn new(last: u32, within: Option<u32>, accuracy: Accuracy) -> Result<Self, ShapeError> {
        let (untimed, accuracy) = match accuracy {
            Accuracy::Rate(rate) => (
                dedup::Shape::with_rate(last, rate)?,
                format!("rate: {rate:?}"),
            ),
            Accuracy::ExactU32 => (dedup::Shape::exact::<u32>(last)?, "exact: u32".into()),
            Accuracy::ExactU64 => (dedup::Shape::exact::<u64>(last)?, "exact: u64".into()),
        };
        let parameters = format!("last: {}, {accuracy}", grouped(last, '_'));
        let Some(within) = within else {
            let offer = Offer::new(
                "Dedup",
                &parameters,
                last,
                untimed.ram_bytes(),
                untimed.rate(),
            );
            return Ok(Self {
                shape: Shape::Untimed(untimed),
                offer,
            });
        };
        let timed = untimed.within(within)?;
        let parameters = format!("{parameters}, within: {}", grouped(within, '_'));
        let offer = Offer::new(
            "TimedDedup",
            &parameters,
            last,
            timed.ram_bytes(),
            timed.rate(),
        );
        Ok(Self {
            shape: Shape::Timed(timed),
            offer,
        })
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
