//! The exact alternative to a filter: a sorted array of its keys, for a binary search.

use serde::Serialize;

use crate::reading::key_set::Keys;
use crate::reports::words::counted;

/// Keys of different lengths each need an offset that says where they end.
const OFFSET_BYTES: usize = size_of::<u32>();

/// The size of such an array, in bytes.
#[derive(Clone, Copy, Serialize)]
pub struct SortedArray(usize);

impl SortedArray {
    pub fn of(keys: &Keys) -> Self {
        let offset_bytes = match keys.common_width() {
            Some(_) => 0,
            None => OFFSET_BYTES,
        };
        Self(keys.iter().map(|key| key.len() + offset_bytes).sum())
    }

    /// Whether it has keys, and is at most a tenth larger than the snapshot.
    pub fn rivals(self, snapshot_bytes: usize) -> bool {
        (1..=snapshot_bytes + snapshot_bytes / 10).contains(&self.0)
    }

    pub fn hint(self) -> String {
        let size = counted(self.0 as u64, "byte");
        format!("a sorted array of these keys would take {size}, and has no false positives")
    }
}
