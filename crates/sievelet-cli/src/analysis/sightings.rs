//! Links each record to the previous one with the same key, so that a model needs no hash table.

use crate::reading::trace::Record;

/// Stands for no record. No trace is this long.
const NONE: u32 = u32::MAX;

/// The records of a trace, with their links.
pub struct Sightings<'a> {
    pub records: &'a [Record],
    previous: Vec<u32>,
}

impl<'a> Sightings<'a> {
    pub fn of(records: &'a [Record]) -> Self {
        let mut by_key: Vec<_> = records.iter().map(Record::key).zip(0_u32..).collect();
        by_key.sort_unstable();
        let mut previous = vec![NONE; records.len()];
        for pair in by_key.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
            previous[pair[1].1 as usize] = pair[0].1;
        }
        Self { records, previous }
    }

    /// The index of the last earlier record with the same key.
    pub fn previous(&self, index: usize) -> Option<usize> {
        let previous = self.previous[index];
        (previous != NONE).then_some(previous as usize)
    }

    /// Goes through the records as a filter does. `accepts` gets each one's index, and what is known
    /// of the last time that it accepted the same key. It returns whether the record is new.
    pub fn play(&self, mut accepts: impl FnMut(usize, Option<Earlier>) -> bool) {
        // For each record: its key's latest accepted record, and how many came before that one.
        let mut latest: Vec<(u32, u32)> = Vec::with_capacity(self.records.len());
        let mut accepted = 0;
        for (index, record) in self.records.iter().enumerate() {
            let known = self
                .previous(index)
                .map_or((NONE, 0), |previous| latest[previous]);
            let earlier = (known.0 != NONE).then(|| Earlier {
                age_ms: record
                    .time_ms
                    .saturating_sub(self.records[known.0 as usize].time_ms),
                window: accepted - known.1,
            });
            if accepts(index, earlier) {
                latest.push((index as u32, accepted));
                accepted += 1;
            } else {
                latest.push(known);
            }
        }
    }
}

/// The last time that a key was accepted as new.
#[derive(Clone, Copy)]
pub struct Earlier {
    pub age_ms: u64,
    /// The smallest window that still holds it.
    pub window: u32,
}
