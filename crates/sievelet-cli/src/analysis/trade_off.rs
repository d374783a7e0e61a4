//! What a few horizons around the chosen one would each let pass, and cost.

use serde::Serialize;

use crate::analysis::advice;
use crate::analysis::horizon;
use crate::analysis::sightings::Sightings;
use crate::analysis::traffic::{Repeats, peak};
use crate::filters::window::{Accuracy, WindowFilter};
use crate::reading::duration::LONGEST_HORIZON;

/// The neighbours of the chosen horizon are about this many times shorter and longer.
const STEP: u64 = 4;

/// One horizon, with a window that is large enough for it.
#[derive(Serialize)]
pub struct Choice {
    pub horizon_ms: u32,
    pub window: u32,
    /// The most keys that pass within one horizon.
    #[serde(skip)]
    pub busiest: u64,
    /// `None` if no filter is that large.
    pub ram_bytes: Option<u64>,
    pub passed: u64,
    pub copies_passed: u64,
    pub packets_dropped: u64,
    pub doubtful_dropped: u64,
}

/// The chosen horizon, its neighbours, and those that cover every copy, the repeats that are in
/// doubt, and the first reused keys.
pub fn choices(
    sightings: &Sightings,
    repeats: &Repeats,
    chosen_ms: u32,
    accuracy: Accuracy,
) -> Vec<Choice> {
    let chosen = u64::from(chosen_ms);
    let shorter = if chosen > 1_000 * STEP {
        horizon::round_up(chosen / STEP)
    } else {
        chosen / STEP
    };
    let landmarks = [
        repeats.copies.last(),
        repeats.doubtful.last(),
        repeats.reused.get(repeats.reused.len() / 2),
    ];
    let longer = landmarks
        .into_iter()
        .flatten()
        .map(|repeat| repeat.after_ms)
        .filter(|&ms| ms > chosen);
    let mut horizons: Vec<_> = longer
        .chain([chosen * STEP])
        .map(horizon::round_up)
        .chain([shorter, chosen])
        .collect();
    horizons.retain(|ms| (1..=LONGEST_HORIZON.into()).contains(ms));
    horizons.sort_unstable();
    horizons.dedup();
    horizons
        .into_iter()
        .map(|ms| play(sightings, repeats, ms as u32, accuracy))
        .collect()
}

/// Which arrivals pass an exact window that forgets a key as soon as it is past the horizon.
pub fn passes(sightings: &Sightings, horizon_ms: u32) -> Vec<bool> {
    let mut passes = vec![false; sightings.records.len()];
    sightings.play(|index, earlier| {
        passes[index] = earlier.is_none_or(|earlier| earlier.age_ms > horizon_ms.into());
        passes[index]
    });
    passes
}

fn play(sightings: &Sightings, repeats: &Repeats, horizon_ms: u32, accuracy: Accuracy) -> Choice {
    let passes = passes(sightings, horizon_ms);
    let passed_at_ms: Vec<_> = (sightings.records.iter().zip(&passes))
        .filter_map(|(arrival, passes)| passes.then_some(arrival.time_ms))
        .collect();
    let [copies, reused, doubtful] =
        [&repeats.copies, &repeats.reused, &repeats.doubtful].map(|list| {
            list.iter()
                .filter(|repeat| passes[repeat.index as usize])
                .count()
        });
    let busiest = peak(&passed_at_ms, horizon_ms.into());
    let window = advice::window_for(busiest);
    let filter = WindowFilter::new(window, Some(horizon_ms), accuracy);
    Choice {
        horizon_ms,
        window,
        busiest,
        ram_bytes: filter.ok().map(|filter| filter.offer.ram_bytes),
        passed: passed_at_ms.len() as u64,
        copies_passed: copies as u64,
        packets_dropped: (repeats.reused.len() - reused) as u64,
        doubtful_dropped: (repeats.doubtful.len() - doubtful) as u64,
    }
}
