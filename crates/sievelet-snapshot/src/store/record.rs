//! The label in front of each stored snapshot. Writing it is what completes a save.

use crate::format::{INTACT, WORD, checksum_of, copy, word};

pub(super) const LABEL_BYTES: usize = 4 * WORD;
const MAGIC: u16 = u16::from_le_bytes(*b"SR");

/// Where a snapshot is stored.
///
/// ```
/// use sievelet_snapshot::Snapshot;
/// use sievelet_snapshot::store::Stored;
///
/// /// With flash that is mapped into memory, a stored set needs no copy in RAM.
/// fn admits(flash: &[u8], stored: Stored, badge: u32) -> Option<bool> {
///     let snapshot = Snapshot::parse(flash.get(stored.address as usize..)?).ok()?;
///     Some(snapshot.bloom().ok()?.contains(&badge))
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Stored {
    /// Counts the region's saves and clears, from 1.
    pub sequence: u32,
    /// The snapshot's offset in the device, or in the dump.
    pub address: u32,
    /// The snapshot's length.
    pub byte_len: u32,
    /// A later save was completed and has been damaged since, so this is an older snapshot.
    pub fell_back: bool,
}

/// A label and what follows it: a snapshot, or nothing if the store was cleared.
#[derive(Clone, Copy, Default)]
pub(super) struct Record {
    pub(super) sequence: u32,
    /// Of the snapshot, not the label.
    pub(super) address: u32,
    pub(super) byte_len: u32,
}

impl Record {
    /// The record whose label is at `address` and starts `bytes`, if that is a label.
    #[inline(always)]
    pub(super) fn decode(bytes: &[u8], address: u32) -> Option<Self> {
        let label = bytes.get(..LABEL_BYTES)?;
        let (magic, gap) = (word(label, 0) as u16, word(label, 0) >> 16);
        if magic != MAGIC || (gap as usize) < LABEL_BYTES || checksum_of(label) != INTACT {
            return None;
        }
        Some(Self {
            sequence: word(label, 1),
            address: address.checked_add(gap)?,
            byte_len: word(label, 2),
        })
    }

    /// Starts `bytes` with the label, which lies `gap` bytes before the snapshot.
    #[inline(never)]
    pub(super) fn encode(&self, gap: u32, bytes: &mut [u8]) {
        let mut words = [
            u32::from(MAGIC) | gap << 16,
            self.sequence,
            self.byte_len,
            0,
        ]
        .map(u32::to_le_bytes);
        let [fields @ .., checksum] = &mut words;
        *checksum = checksum_of(fields.as_flattened()).to_le_bytes();
        copy(words.as_flattened(), bytes);
    }

    /// Orders records by age. Two share a sequence number only where a save failed after its label.
    pub(super) fn rank(&self) -> (u32, u32) {
        (self.sequence, self.address)
    }

    pub(super) fn is_cleared(&self) -> bool {
        self.byte_len == 0
    }

    pub(super) fn report(&self, fell_back: bool) -> Stored {
        Stored {
            sequence: self.sequence,
            address: self.address,
            byte_len: self.byte_len,
            fell_back,
        }
    }
}
