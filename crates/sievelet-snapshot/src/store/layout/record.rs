//! A record is a label and what follows it: a snapshot, or nothing if the store was cleared.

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
    /// Counts the region's saves and clears, from 1. It skips numbers after a failed save, or a
    /// damaged label.
    pub sequence: u32,
    /// The snapshot's offset in the device, or in the dump.
    pub address: u32,
    /// The snapshot's length.
    pub byte_len: u32,
    /// A later save was completed and has been damaged since, so this is an older snapshot.
    pub fell_back: bool,
    /// Whether all its bytes lie at `address`. A power cut can leave a snapshot in two parts. Only
    /// `load` can read those, until [`repair`](crate::store::Store::repair) has joined them.
    pub is_whole: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Record {
    pub(crate) sequence: u32,
    /// Where its label lies, from the start of the region.
    pub(crate) offset: u32,
    /// Of the snapshot.
    pub(crate) byte_len: u32,
    /// If it is split, the bytes of its pages at the start of the region. Otherwise zero.
    pub(crate) front: u32,
}

/// Orders records by age.
pub(crate) type Rank = (u32, u32);

impl Record {
    /// A split record and its joined form share a number, and the joined one lies further on.
    pub(crate) fn rank(&self) -> Rank {
        (self.sequence, self.offset)
    }

    pub(crate) fn is_cleared(&self) -> bool {
        self.byte_len == 0
    }

    pub(crate) fn is_split(&self) -> bool {
        self.front != 0
    }
}
