//! Checks a filter's verdicts against an exact model of its window.

use hashbrown::HashSet;

use crate::analysis::sightings::Sightings;

/// What a filter promises to remember.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Window {
    /// How many of the latest new keys.
    pub last: u32,
    /// For how long, if it has a clock.
    pub within_ms: Option<u32>,
}

impl Window {
    /// The age up to which a copy must be recognised.
    fn horizon_ms(self) -> u64 {
        self.within_ms.map_or(u64::MAX, u64::from)
    }

    /// The age from which a key must be forgotten. Between the horizon and this age, either verdict
    /// is right.
    pub fn expiry_ms(self) -> u64 {
        self.horizon_ms()
            .saturating_add(self.horizon_ms().div_ceil(4))
    }
}

/// The outcome of a run.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Tally {
    pub packets: u64,
    /// Packets answered `new`.
    pub new: u64,
    /// Packets answered `duplicate`.
    pub duplicates: u64,
    /// Copies inside the window that were answered `new`.
    pub missed: u64,
    /// Packets answered `duplicate` although the window did not hold their key.
    pub wrongly_dropped: u64,
    /// The distinct keys among those. The copies of one packet share one collision, so this is
    /// the figure that a filter's rate bounds.
    pub wrongly_dropped_keys: u64,
    /// The longest time from a key's `new` to a correct `duplicate` for it.
    pub latest_duplicate_ms: u64,
}

/// Counts the verdicts that `window` does not allow. `is_new` has one for each record.
///
/// The model follows the verdicts: it takes a key whenever the filter answered `new`, rightly or
/// not. So one mistake counts once, and causes no later ones.
///
/// # Panics
///
/// If there are not as many verdicts as records.
pub fn check(sightings: &Sightings, window: Window, is_new: &[bool]) -> Tally {
    let records = sightings.records;
    assert_eq!(records.len(), is_new.len(), "each record needs one verdict");
    let mut dropped_keys = HashSet::new();
    let mut tally = Tally::default();
    sightings.play(|index, earlier| {
        let held = earlier.filter(|earlier| earlier.window <= window.last);
        let (age, new) = (held.map(|held| held.age_ms), is_new[index]);
        if new {
            tally.new += 1;
            tally.missed += u64::from(age.is_some_and(|age| age <= window.horizon_ms()));
        } else if let Some(age) = age.filter(|&age| age < window.expiry_ms()) {
            tally.latest_duplicate_ms = tally.latest_duplicate_ms.max(age);
        } else {
            tally.wrongly_dropped += 1;
            dropped_keys.insert(records[index].key());
        }
        new
    });
    tally.packets = records.len() as u64;
    tally.duplicates = tally.packets - tally.new;
    tally.wrongly_dropped_keys = dropped_keys.len() as u64;
    tally
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reading::trace::Record;

    /// The missed and the wrongly dropped among (time, sequence, answered new).
    fn errors(last: u32, within_ms: Option<u32>, run: &[(u64, u32, bool)]) -> (u64, u64) {
        let (records, is_new): (Vec<_>, Vec<_>) = run
            .iter()
            .map(|&(time_ms, sequence, new)| {
                (
                    Record {
                        time_ms,
                        source: 1,
                        sequence,
                    },
                    new,
                )
            })
            .unzip();
        let tally = check(
            &Sightings::of(&records),
            Window { last, within_ms },
            &is_new,
        );
        (tally.missed, tally.wrongly_dropped)
    }

    #[test]
    fn either_verdict_is_right_only_between_horizon_and_expiry() {
        for (age, if_new, if_duplicate) in [(10, 1, 0), (11, 0, 0), (12, 0, 0), (13, 0, 1)] {
            assert_eq!(
                errors(4, Some(10), &[(0, 7, true), (age, 7, true)]),
                (if_new, 0)
            );
            assert_eq!(
                errors(4, Some(10), &[(0, 7, true), (age, 7, false)]),
                (0, if_duplicate)
            );
        }
    }

    #[test]
    fn a_key_leaves_after_as_many_new_keys_as_the_window_holds() {
        let run = |new| [(0, 1, true), (0, 2, true), (0, 3, true), (0, 1, new)];
        assert_eq!(errors(3, None, &run(true)), (1, 0));
        assert_eq!(errors(3, None, &run(false)), (0, 0));
        assert_eq!(errors(2, None, &run(true)), (0, 0));
        assert_eq!(errors(2, None, &run(false)), (0, 1));
    }

    #[test]
    fn a_key_accepted_again_outlives_its_first_place() {
        let run = [(0, 1, true), (100, 1, true), (100, 2, true), (100, 1, true)];
        assert_eq!(errors(2, Some(10), &run), (1, 0));
    }
}
