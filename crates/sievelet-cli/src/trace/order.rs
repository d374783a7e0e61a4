//! Putting records in order of time.

use super::Record;
use crate::duration::describe;
use crate::words::counted;

/// Sorts records whose times are in microseconds, and says so if they were not in order.
pub(super) fn by_time(records: &mut [Record]) -> Option<String> {
    let steps_back = || {
        let step_back = |pair: &[Record]| pair[0].time_ms.saturating_sub(pair[1].time_ms);
        records.windows(2).map(step_back).filter(|&step| step > 0)
    };
    let longest = steps_back().max()?;
    let count = steps_back().count() as u64;
    if records.is_sorted_by(|above, below| above.time_ms >= below.time_ms) {
        // Rows with equal times are newest first too, which a sort would not mend.
        records.reverse();
        return Some("the rows are newest first: sorted by time, and so are the verdicts".into());
    }
    records.sort_by_key(|record| record.time_ms);
    Some(format!(
        "{} out of order, by up to {}: sorted by time, and so are the verdicts",
        counted(count, "row"),
        describe(longest.div_ceil(1_000)),
    ))
}
