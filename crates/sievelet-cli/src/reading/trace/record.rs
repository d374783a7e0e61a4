//! The records of a trace, and the clock that a filter sees for them.

use super::protocol::Protocol;
use super::senders::Senders;

/// What tells packets apart: (source, sequence).
pub type Key = (u32, u32);

/// One packet's arrival, which is the word that users see.
///
/// A key column keeps its values if they all fit in 32 bits. Otherwise each distinct value gets a
/// number of its own. Either way, two keys are equal exactly when they are equal in the file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Record {
    /// Since the first record.
    pub time_ms: u64,
    /// All key columns but the last; zero if there is only one.
    pub source: u32,
    /// The last key column.
    pub sequence: u32,
}

impl Record {
    pub fn key(&self) -> Key {
        (self.source, self.sequence)
    }
}

/// A file that has been read.
#[derive(Debug, Clone)]
pub struct Trace {
    /// In order of time, and at least one.
    pub records: Vec<Record>,
    /// Reasons to doubt that the records stand for the file. A report starts with these.
    pub warnings: Vec<String>,
    /// What was skipped, sorted or merged. The user should see these.
    pub notes: Vec<String>,
    /// How the times and the keys were understood.
    pub assumptions: Vec<String>,
    /// Whether `sequence` is the file's own number, rather than a stand-in for it.
    pub has_numeric_sequence: bool,
    /// What firmware needs to store one sender: all key columns but the last.
    pub sender_bytes: usize,
    /// That of a capture.
    pub protocol: Option<&'static Protocol>,
    pub(super) senders: Senders,
}

impl Trace {
    /// The `source` of one of these records, as the file first spells it. Several columns are
    /// joined by `/`. The name is empty if the key has only one column.
    pub fn source_name(&self, source: u32) -> String {
        self.senders.name(source)
    }

    /// A second or a minute, if the clock counts only whole ones.
    pub fn coarse_step_ms(&self) -> Option<u64> {
        let times = || self.records.iter().map(|record| record.time_ms);
        // Senders do keep to whole minutes, but then no two records share a time.
        let has_ties = times().zip(times().skip(1)).any(|(a, b)| a == b);
        let steps = has_ties.then_some(60_000).into_iter().chain([1_000]);
        steps
            .filter(|_| self.duration_ms() > 0)
            .find(|step| times().all(|ms| ms % step == 0))
    }

    /// From the first record to the last.
    pub fn duration_ms(&self) -> u64 {
        self.records.last().map_or(0, |last| last.time_ms)
    }
}

/// The `now` to give a filter for each record: a millisecond clock that wraps.
///
/// A filter would take a gap of nearly 2^32 ticks for a step backwards. So a gap is cut to 2^31
/// ticks. With any horizon, that counts as a step forwards and expires every record.
pub fn ticks(records: &[Record]) -> impl Iterator<Item = u32> {
    const LONGEST_GAP: u64 = 1 << 31;
    let (mut previous_ms, mut now) = (0, 0u32);
    records.iter().map(move |record| {
        let gap = record.time_ms.saturating_sub(previous_ms);
        previous_ms += gap;
        now = now.wrapping_add(gap.min(LONGEST_GAP) as u32);
        now
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_wrap_and_keep_short_gaps() {
        let records = [0, 5, (1 << 32) + 5, (1 << 32) + 6, 1 << 40].map(|time_ms| Record {
            time_ms,
            source: 0,
            sequence: 0,
        });
        let ticks: Vec<_> = ticks(&records).collect();
        assert_eq!(ticks, [0, 5, (1 << 31) + 5, (1 << 31) + 6, 6]);
    }
}
