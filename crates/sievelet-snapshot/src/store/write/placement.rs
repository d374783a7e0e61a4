//! Where the next record goes.
//!
//! A record starts a page that was erased for it, or follows the record before it in the same
//! page. A torn write or erase can leave cells that look blank and are not, so only space that this
//! store has itself erased is written: after a reboot or a failure, the next record starts a page.
//!
//! A record is placed so that another of its size fits beside it. If the newest record leaves too
//! little room on both sides all the same, the next one is split, and then joined. Here `a b c`
//! are the new record's pages, and the capitals show which record a load would give:
//!
//! ```text
//! . O L D . .     the newest record is in the way
//! A o l d B C     split: its last pages are in their place, and the others start the region
//! a o l A B C     joined: the first pages are written again, in their place
//! ```

use crate::store::error::Failure;
use crate::store::layout::{Pages, Record, Sizes};
use crate::store::region::Region;

/// How much of the region a save has yet to try.
pub(crate) struct Lap {
    bytes_left: u32,
    has_lost: bool,
}

impl Lap {
    pub(crate) fn new<D>(pages: &Pages<D>) -> Self {
        Self {
            bytes_left: pages.len,
            has_lost: false,
        }
    }

    /// Takes note of an attempt that was lost this many bytes of pages after its start. The first
    /// loss may be a glitch, so the lap starts there, and ends with that place again.
    pub(crate) fn lose<D>(&mut self, pages: &Pages<D>, passed: u32) {
        if !self.has_lost {
            (self.bytes_left, self.has_lost) = (pages.len, true);
        }
        self.pass(passed);
    }

    fn pass(&mut self, bytes: u32) {
        self.bytes_left = self.bytes_left.saturating_sub(bytes);
    }
}

impl<D: Sizes> Region<D> {
    /// Chooses a number and a place for the next record. The region must have room for two.
    #[inline(always)]
    pub(crate) fn place(&self, byte_len: u32, lap: &mut Lap) -> Result<Record, Failure> {
        if self.is_undecided() {
            return Err(Failure::NotWritten);
        }
        let sequence = self.next_number().ok_or(Failure::Exhausted)?;
        let (offset, front) = if let Some(offset) = self.room_to_append(byte_len) {
            (offset, 0)
        } else if lap.bytes_left > 0 && self.is_blocked(byte_len) {
            // There is only one way to split a record.
            lap.pass(self.pages.len);
            (0, self.front_of_split(byte_len).ok_or(Failure::NoRoom)?)
        } else {
            (self.next_slot(byte_len, lap).ok_or(Failure::NotWritten)?, 0)
        };
        Ok(Record {
            sequence,
            offset,
            byte_len,
            front,
        })
    }

    fn room_to_append(&self, byte_len: u32) -> Option<u32> {
        let end = self.end_of_newest();
        let fits = D::whole_pages(end) - end >= D::record_bytes(byte_len);
        (fits && self.can_append_at(end)).then_some(end)
    }

    /// The first page from the cursor on, round the region, at which a record may start.
    fn next_slot(&self, byte_len: u32, lap: &mut Lap) -> Option<u32> {
        let (bytes, last) = (D::slot_bytes(byte_len), self.pages.last_slot(byte_len));
        let mut offset = D::whole_pages(self.cursor().unwrap_or(self.end_of_newest()));
        while lap.bytes_left > 0 {
            lap.pass(D::PAGE);
            if offset == self.pages.len {
                offset = 0;
            }
            if offset <= last {
                let leaves_room = offset >= bytes || last - offset >= bytes;
                // Between the parts of a split record there may be no better place.
                if self.is_free(offset, bytes) && (leaves_room || self.is_split()) {
                    return Some(offset);
                }
            }
            offset += D::PAGE;
        }
        None
    }

    /// Whether a whole record fits on neither side of the newest.
    fn is_blocked(&self, byte_len: u32) -> bool {
        let (bytes, last) = (D::slot_bytes(byte_len), self.pages.last_slot(byte_len));
        match self.newest() {
            Some(split) if split.is_split() => !self.is_free(split.front, bytes),
            _ => !self.is_free(0, bytes) && !self.is_free(last, bytes),
        }
    }

    /// The bytes of the last slot that the newest record is in the way of, if the start of the
    /// region can hold them meanwhile. It can if neither record takes more than half the region.
    fn front_of_split(&self, byte_len: u32) -> Option<u32> {
        let front =
            D::whole_pages(self.end_of_newest()).checked_sub(self.pages.last_slot(byte_len))?;
        let fits_label = front / D::PAGE <= u32::from(u16::MAX);
        (fits_label && !self.is_split() && self.is_free(0, front)).then_some(front)
    }

    /// Whether erasing these whole pages would spare the newest record.
    #[inline(never)]
    fn is_free(&self, offset: u32, bytes: u32) -> bool {
        match self.newest() {
            None => true,
            Some(split) if split.is_split() => {
                let back = self.pages.last_slot(split.byte_len) + split.front;
                split.front <= offset && offset + bytes <= back
            }
            Some(whole) => offset + bytes <= whole.offset || self.end_of_newest() <= offset,
        }
    }

    fn is_split(&self) -> bool {
        self.newest().is_some_and(|newest| newest.is_split())
    }

    fn end_of_newest(&self) -> u32 {
        self.newest()
            .map_or(0, |newest| newest.offset + D::record_bytes(newest.byte_len))
    }
}
