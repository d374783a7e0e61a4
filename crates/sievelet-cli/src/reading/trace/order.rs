//! Putting records in order of time.

use super::record::Record;
use crate::reading::duration::describe;
use crate::reports::words::{counted, figure};

/// This many consecutive rows out of order suggest that a clock restarted, and not just jitter.
const RESTART_ROWS: usize = 100;

/// Takes records whose times are in microseconds, so that those of one millisecond get their true
/// order. Leaves them sorted, in milliseconds since the first. Says so if they were not in order.
pub(super) fn arrange(records: &mut [Record]) -> Option<String> {
    let note = sort_by_time(records);
    let earliest = records.first()?.time_ms;
    for record in records {
        record.time_ms = (record.time_ms - earliest) / 1_000;
    }
    note
}

fn sort_by_time(records: &mut [Record]) -> Option<String> {
    let (mut latest, mut largest_step_back, mut rows_behind) = (0, 0, 0);
    let (mut behind_in_a_row, mut restart) = (0, None);
    for (index, record) in records.iter().enumerate() {
        latest = latest.max(record.time_ms);
        largest_step_back = largest_step_back.max(latest - record.time_ms);
        behind_in_a_row = if record.time_ms < latest {
            behind_in_a_row + 1
        } else {
            0
        };
        rows_behind += usize::from(behind_in_a_row > 0);
        if behind_in_a_row == RESTART_ROWS {
            restart.get_or_insert((index + 2 - behind_in_a_row) as u64);
        }
    }
    if rows_behind == 0 {
        return None;
    }
    if records.is_sorted_by(|above, below| above.time_ms >= below.time_ms) {
        // Rows with equal times are newest first too, and a stable sort would leave them so.
        records.reverse();
        return Some("the rows are newest first: sorted by time, and so are the verdicts".into());
    }
    // One row with a time far ahead makes all that follow it look late. So count both ways, and
    // report the smaller number.
    let count = rows_behind.min(count_rows_ahead(records));
    records.sort_by_key(|record| record.time_ms);
    let mut note = format!(
        "{} out of order, by up to {}: sorted by time, and so are the verdicts",
        counted(count as u64, "row"),
        describe(largest_step_back.div_ceil(1_000)),
    );
    if let Some(record) = restart.filter(|_| count >= RESTART_ROWS) {
        note += &format!(
            ". Time goes back for long at arrival {}: if a clock restarted there, this mixes separate traffic, so split the file",
            figure(record)
        );
    }
    Some(note)
}

/// How many rows stand above a row with an earlier time.
fn count_rows_ahead(records: &[Record]) -> usize {
    let mut earliest = u64::MAX;
    let is_ahead = |record: &&Record| {
        earliest = earliest.min(record.time_ms);
        record.time_ms > earliest
    };
    records.iter().rev().filter(is_ahead).count()
}
