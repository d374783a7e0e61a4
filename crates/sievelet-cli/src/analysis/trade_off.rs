//! What a few horizons around the chosen one would each let pass, and cost.

use std::fmt;

use serde::Serialize;

use crate::analysis::advice;
use crate::analysis::horizon;
use crate::analysis::sightings::Sightings;
use crate::analysis::traffic::{Repeats, peak};
use crate::filters::window::{Accuracy, WindowFilter};
use crate::reading::duration::{LONGEST_HORIZON, describe};
use crate::reports::words::figure;

/// The neighbours of the chosen horizon are about this many times shorter and longer.
const STEP: u64 = 4;

/// One horizon, with a window that is large enough for it.
#[derive(Serialize)]
pub struct Choice {
    horizon_ms: u32,
    window: u32,
    /// `None` if no filter is that large.
    ram_bytes: Option<u64>,
    passed: u64,
    copies_passed: u64,
    packets_dropped: u64,
    doubtful_dropped: u64,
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

/// Runs an exact window that forgets a key as soon as it is past the horizon.
fn play(sightings: &Sightings, repeats: &Repeats, horizon_ms: u32, accuracy: Accuracy) -> Choice {
    let mut passes = vec![false; sightings.records.len()];
    let mut passed_at_ms = Vec::new();
    sightings.play(|index, earlier| {
        passes[index] = earlier.is_none_or(|earlier| earlier.age_ms > horizon_ms.into());
        passed_at_ms.extend(passes[index].then_some(sightings.records[index].time_ms));
        passes[index]
    });
    let [copies, reused, doubtful] =
        [&repeats.copies, &repeats.reused, &repeats.doubtful].map(|list| {
            list.iter()
                .filter(|repeat| passes[repeat.index as usize])
                .count()
        });
    let window = advice::window_for(peak(&passed_at_ms, horizon_ms.into()));
    let filter = WindowFilter::new(window, Some(horizon_ms), accuracy);
    Choice {
        horizon_ms,
        window,
        ram_bytes: filter.ok().map(|filter| filter.offer.ram_bytes),
        passed: passed_at_ms.len() as u64,
        copies_passed: copies as u64,
        packets_dropped: (repeats.reused.len() - reused) as u64,
        doubtful_dropped: (repeats.doubtful.len() - doubtful) as u64,
    }
}

pub fn write(f: &mut fmt::Formatter, choices: &[Choice], chosen_ms: u32) -> fmt::Result {
    let has_doubt = choices.iter().any(|choice| choice.doubtful_dropped > 0);
    let mut row = |[horizon, passed, copies, dropped, doubtful, bytes, mark]: [&str; 7]| {
        let doubtful = if has_doubt {
            format!(" {doubtful:>16}")
        } else {
            String::new()
        };
        writeln!(
            f,
            "{horizon:>9} {passed:>13} {copies:>12} {dropped:>13}{doubtful} {bytes:>10}{mark}"
        )
    };
    row([
        "Horizon",
        "Packets pass",
        "Copies pass",
        "New dropped",
        "Unsure dropped",
        "Bytes",
        "",
    ])?;
    choices.iter().try_for_each(|choice| {
        row([
            &describe(choice.horizon_ms.into()),
            &figure(choice.passed),
            &figure(choice.copies_passed),
            &figure(choice.packets_dropped),
            &figure(choice.doubtful_dropped),
            &choice.ram_bytes.map_or("too many".into(), figure),
            if choice.horizon_ms == chosen_ms {
                "  <"
            } else {
                ""
            },
        ])
    })
}
