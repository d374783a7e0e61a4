//! What firmware does without this library: a ring of whole keys, with no clock.

use crate::analysis::audit::{self, Tally, Window};
use crate::analysis::sightings::Sightings;
use crate::reading::trace::Key;

/// The RAM that one remembered packet takes in a ring.
pub const SLOT_BYTES: usize = size_of::<Key>();

/// A ring's size, and its errors on a trace.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Ring {
    pub slots: usize,
    pub tally: Tally,
}

/// Runs the largest ring that fits in `ram_bytes`, and checks its verdicts against `window`.
pub fn compare(sightings: &Sightings, window: Window, ram_bytes: usize) -> Ring {
    let slots = ram_bytes / SLOT_BYTES;
    Ring {
        slots,
        tally: audit::check(sightings, window, &verdicts(sightings, slots)),
    }
}

/// Whether a ring of `slots` keys takes each record for new.
pub fn verdicts(sightings: &Sightings, slots: usize) -> Vec<bool> {
    let mut is_new = vec![false; sightings.records.len()];
    sightings.play(|index, earlier| {
        is_new[index] = earlier.is_none_or(|earlier| earlier.window as usize > slots);
        is_new[index]
    });
    is_new
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reading::trace::Record;

    #[test]
    fn a_short_ring_misses_and_a_long_one_drops() {
        let records = [(0, 1), (1, 2), (2, 1), (500, 2)].map(|(time_ms, sequence)| Record {
            time_ms,
            source: 9,
            sequence,
        });
        let window = Window {
            last: 4,
            within_ms: Some(10),
        };
        let errors = |ram_bytes| {
            let Ring { slots, tally } = compare(&Sightings::of(&records), window, ram_bytes);
            (slots, tally.missed, tally.wrongly_dropped)
        };
        assert_eq!(errors(15), (1, 1, 0));
        assert_eq!(errors(16), (2, 0, 1));
    }
}
