//! Keeps the place and the checksum while a record's snapshot is read piece by piece.

use crate::format::Checksum;
use crate::store::layout::Record;

pub(crate) struct Reader {
    /// How many bytes of the snapshot lie behind it.
    pub(crate) position: u32,
    checksum: Checksum,
}

impl Reader {
    pub(crate) const fn new() -> Self {
        Self {
            position: 0,
            checksum: Checksum::EMPTY,
        }
    }

    pub(crate) fn take(&mut self, piece: &[u8]) {
        self.checksum = self.checksum.followed_by(piece);
        self.position += piece.len() as u32;
    }

    pub(crate) fn has_finished(&self, record: &Record) -> bool {
        self.position >= record.byte_len
    }

    pub(crate) fn is_intact(&self) -> bool {
        self.checksum.is_right()
    }
}
