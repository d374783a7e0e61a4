//! How late copies come, how soon keys are reused, and how dense new packets get.

use serde::Serialize;

use super::judgement::{Judgement, Nature};
use crate::analysis::audit::Window;
use crate::analysis::sightings::{Earlier, Sightings};
use crate::reading::trace::Record;

/// Copies come one after another, so the last can be this many times later than the longest gap.
const CHAIN_FACTOR: u64 = 4;

/// A record with an old key.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Repeat {
    /// The time since its key was last new.
    pub after_ms: u64,
    pub source: u32,
    pub index: u32,
}

/// The repeated keys of a trace. The lists are sorted.
#[derive(Default)]
pub struct Repeats {
    pub copies: Vec<Repeat>,
    /// For each copy, the smallest window that would have known it.
    pub late_keys: Vec<u32>,
    /// The new packets with an old key.
    pub reused: Vec<Repeat>,
    /// Those that may be either. They count as new packets.
    pub doubtful: Vec<Repeat>,
    /// The copies that came after the horizon, and so passed for new.
    pub past_horizon: u64,
    /// When each new packet came.
    pub new_at_ms: Vec<u64>,
}

impl Repeats {
    pub fn find(sightings: &Sightings, judgement: &Judgement, horizon_ms: Option<u32>) -> Self {
        let mut found = Self::default();
        classify(sightings, judgement, horizon_ms, |index, class| {
            if !matches!(class, Class::Copy { .. }) {
                found.new_at_ms.push(sightings.records[index].time_ms);
            }
            match class {
                Class::Fresh => {}
                Class::Copy { repeat, window } => {
                    found.copies.push(repeat);
                    found.late_keys.push(window);
                }
                Class::PastHorizon => found.past_horizon += 1,
                Class::Reused(repeat) => found.reused.push(repeat),
                Class::Doubtful(repeat) => found.doubtful.push(repeat),
            }
        });
        found.late_keys.sort_unstable();
        for list in [&mut found.copies, &mut found.reused, &mut found.doubtful] {
            list.sort_unstable();
        }
        found
    }
}

/// How a record is counted. Every class but `Copy` counts as a new packet.
#[derive(Clone, Copy)]
pub enum Class {
    Fresh,
    Copy {
        repeat: Repeat,
        /// The smallest window that would have known it.
        window: u32,
    },
    PastHorizon,
    Reused(Repeat),
    Doubtful(Repeat),
}

/// Gives `visit` the index and the class of each record. With a horizon, a repeat that is in doubt
/// is a copy if it comes within that, and no repeat is a copy if it comes later.
pub fn classify(
    sightings: &Sightings,
    judgement: &Judgement,
    horizon_ms: Option<u32>,
    mut visit: impl FnMut(usize, Class),
) {
    sightings.play(|index, earlier| {
        let class = earlier.map_or(Class::Fresh, |Earlier { age_ms, window }| {
            let repeat = Repeat {
                after_ms: age_ms,
                source: sightings.records[index].source,
                index: index as u32,
            };
            let nature = judgement.natures[index];
            let is_soon = age_ms <= CHAIN_FACTOR * judgement.usual_ms;
            let seems_a_copy = nature == Nature::Copy || nature == Nature::CopyIfSoon && is_soon;
            let is_within = horizon_ms.map(|horizon_ms| age_ms <= horizon_ms.into());
            let is_reuse = age_ms > judgement.longest_copy_ms || nature == Nature::Reuse;
            let is_given_as_copy = judgement.given_horizon_ms.is_some_and(|ms| age_ms <= ms)
                && !(is_reuse && judgement.proves_reuse(repeat.source));
            if is_reuse && !is_given_as_copy {
                Class::Reused(repeat)
            } else if is_given_as_copy || is_within.unwrap_or(seems_a_copy) {
                Class::Copy { repeat, window }
            } else if seems_a_copy {
                Class::PastHorizon
            } else {
                Class::Doubtful(repeat)
            }
        });
        visit(index, class);
        !matches!(class, Class::Copy { .. })
    });
}

#[derive(Clone, Copy, Serialize)]
pub struct Spread {
    pub median: u64,
    pub p99: u64,
    pub max: u64,
}

impl Spread {
    /// The percentiles of a sorted list, by nearest rank.
    pub fn of<T>(sorted: &[T], figure: impl Fn(&T) -> u64) -> Option<Self> {
        let max = figure(sorted.last()?);
        let percentile =
            |percent: usize| figure(&sorted[(sorted.len() * percent).div_ceil(100) - 1]);
        Some(Self {
            median: percentile(50),
            p99: percentile(99),
            max,
        })
    }
}

/// The largest number of the sorted `times` that fall within one `span`.
pub fn peak(times: &[u64], span: u64) -> u64 {
    let (mut oldest, mut most) = (0, 0);
    for (newest, &now) in times.iter().enumerate() {
        while now - times[oldest] > span {
            oldest += 1;
        }
        most = most.max(newest + 1 - oldest);
    }
    most as u64
}

/// A window with the same horizon that is large enough for the busiest stretch of the trace. No key
/// is pushed out of it before it expires.
pub fn lossless_window(records: &[Record], window: Window) -> Window {
    let arrivals: Vec<_> = records.iter().map(|record| record.time_ms).collect();
    let busiest = peak(&arrivals, window.expiry_ms());
    Window {
        last: busiest.try_into().unwrap_or(u32::MAX),
        ..window
    }
}
