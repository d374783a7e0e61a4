//! Errors against RAM, for the filter and for a plain ring.

use serde::Serialize;

use crate::Result;
use crate::analysis::audit::{self, Tally, Window};
use crate::analysis::ring;
use crate::analysis::sightings::Sightings;
use crate::analysis::traffic::lossless_window;
use crate::filters::window::{Accuracy, WindowFilter};
use crate::progress;

/// The sweep goes up to this many times the recommended window, to show where a ring starts to drop
/// packets.
const SWEEP_FACTOR: u32 = 32;
/// With this many keys for each record, even the ring in the same RAM holds the whole trace. A
/// larger window would show nothing new, so it is tried only while it takes little memory.
const KEYS_PER_RECORD: usize = 4;
const SMALL_WINDOW: usize = 1 << 16;
/// Each window takes a pass over the trace, so their number must not grow with it.
const MOST_DOUBLINGS: usize = 12;

/// The filter with one window, and the ring that fits in its RAM.
#[derive(Serialize)]
pub struct Point {
    window: u32,
    pub ram_bytes: u64,
    #[serde(flatten)]
    pub filter: Errors,
    pub ring: Errors,
}

#[derive(Clone, Copy, Serialize)]
pub struct Errors {
    pub missed_in_horizon: u64,
    pub wrongly_dropped: u64,
}

impl From<Tally> for Errors {
    fn from(tally: Tally) -> Self {
        Self {
            missed_in_horizon: tally.missed,
            wrongly_dropped: tally.wrongly_dropped,
        }
    }
}

/// Runs windows that double in size, and the recommended one.
pub fn run(sightings: &Sightings, recommended: Window, accuracy: Accuracy) -> Result<Vec<Point>> {
    let records = sightings.records;
    // Every copy within the horizon should be caught, so a small window's misses count.
    let ideal = lossless_window(records, recommended);
    let doubling = (0..u32::BITS).map(|power| 1 << power);
    let mut windows: Vec<u32> = doubling
        .filter(|last| last / SWEEP_FACTOR <= recommended.last)
        .filter(|&last| last as usize <= SMALL_WINDOW.max(KEYS_PER_RECORD * records.len()))
        .collect();
    windows.drain(..windows.len().saturating_sub(MOST_DOUBLINGS));
    windows.push(recommended.last);
    windows.sort_unstable();
    windows.dedup();
    let mut points = Vec::new();
    for &window in progress::bar("plotting", windows.len()).wrap_iter(windows.iter()) {
        let Ok(filter) = WindowFilter::new(window, ideal.within_ms, accuracy) else {
            break;
        };
        let ram_bytes = filter.offer.ram_bytes;
        points.push(Point {
            window,
            ram_bytes,
            filter: audit::check(sightings, ideal, &filter.run(records, 0)?.is_new).into(),
            ring: ring::compare(sightings, ideal, ram_bytes as usize)
                .tally
                .into(),
        });
    }
    Ok(points)
}
