//! Where records go. Nothing here touches the device.
//!
//! A record starts a page that was erased for it, or follows the record before it in the same
//! page. A torn write or erase can leave cells that look blank and are not, so only space that this
//! store has itself erased is written: after a reboot or a failure, the next record starts a page.

use core::ops::Range;

use super::error::Failure;
use super::record::{LABEL_BYTES, Record, Stored};
use crate::format::{HEADER_BYTES, WORD};

/// Pages are made up to this size, so that a byte-erasable device is not searched byte by byte.
const MIN_PAGE: usize = 32;

/// A device's sizes, as the store uses them.
#[derive(Clone, Copy)]
pub(super) struct Geometry {
    /// What can be both read and written.
    pub(super) word: u32,
    /// What can be read, written and erased.
    boundary: u32,
    pub(super) page: u32,
    /// A label, in whole words.
    pub(super) label: u32,
    /// As much of the store's buffer as is whole words.
    pub(super) piece: u32,
}

impl Geometry {
    /// Evaluated at compile time, where a panic is a compile error.
    pub(super) const fn new(read: usize, write: usize, erase: usize, buffer: usize) -> Self {
        let word = common_multiple(read, write);
        let boundary = common_multiple(word, erase);
        let label = LABEL_BYTES.next_multiple_of(word);
        let piece = buffer - buffer % word;
        // A register must come in one read, which it does unless a word's end can split it.
        let split = if word.is_multiple_of(WORD) { 0 } else { word };
        assert!(
            piece >= HEADER_BYTES && piece >= split + WORD && label <= u16::MAX as usize,
            "the store's buffer must hold at least 28 bytes in whole writes: see `with_buffer_size`"
        );
        Self {
            word: word as u32,
            boundary: boundary as u32,
            page: MIN_PAGE.next_multiple_of(boundary) as u32,
            label: label as u32,
            piece: piece as u32,
        }
    }

    /// The bytes from a label to the end of its snapshot's last word.
    #[inline(always)]
    pub(super) const fn record_bytes(self, byte_len: u32) -> u32 {
        self.label + byte_len.next_multiple_of(self.word)
    }

    /// The smallest region for snapshots of this length.
    #[inline(always)]
    pub(super) const fn min_region(self, byte_len: u32) -> u32 {
        self.record_bytes(byte_len)
            .next_multiple_of(self.page)
            .saturating_mul(2)
    }
}

const fn common_multiple(first: usize, second: usize) -> usize {
    let mut multiple = first;
    while !multiple.is_multiple_of(second) {
        multiple += first;
    }
    multiple
}

pub(super) struct Region {
    pub(super) start: u32,
    pub(super) end: u32,
    /// Whether `newest` and `sequence` are what the device holds.
    pub(super) surveyed: bool,
    /// The latest intact record, which no save may touch.
    pub(super) newest: Option<Record>,
    /// The highest in any label.
    pub(super) sequence: u32,
    /// The end of the last record that was attempted, so that a worn page is passed over.
    cursor: Option<u32>,
    /// Whether the rest of the cursor's page is erased, and can be reached from the page's start.
    appendable: bool,
    /// How many more bytes of the region this save may try.
    pub(super) lap_left: u32,
}

impl Region {
    #[inline(always)]
    pub(super) fn new(geometry: Geometry, range: Range<u32>, capacity: usize) -> Option<Self> {
        let Range { start, end } = range;
        let whole = |address: u32| address.is_multiple_of(geometry.boundary);
        let valid = start < end && end as usize <= capacity && whole(start) && whole(end);
        valid.then(|| Self {
            start,
            end: end - (end - start) % geometry.page,
            surveyed: false,
            newest: None,
            sequence: 0,
            cursor: None,
            appendable: false,
            lap_left: 0,
        })
    }

    pub(super) fn len(&self) -> u32 {
        self.end - self.start
    }

    /// Chooses the address of the next label, and the end of what must be erased from there. Until
    /// [`commit`](Self::commit), the save counts as failed, which also covers a dropped future.
    #[inline(always)]
    pub(super) fn claim(&mut self, geometry: Geometry, byte_len: u32) -> Option<(u32, u32)> {
        let bytes = geometry.record_bytes(byte_len);
        let newest = self.newest.map_or(self.start..self.start, |record| {
            let label = record.address - geometry.label;
            label..label + geometry.record_bytes(record.byte_len)
        });
        let kept = newest.start - (newest.start - self.start) % geometry.page
            ..self.page_up(geometry, newest.end);
        let cursor = self.cursor.unwrap_or(kept.end);
        let next_page = self.page_up(geometry, cursor);
        let fits = |start: u32| {
            self.end - start >= bytes && (start >= kept.end || start + bytes <= kept.start)
        };
        let follows_newest = self.appendable && cursor == newest.end;
        let (address, erase_end) = if follows_newest && next_page - cursor >= bytes {
            (cursor, cursor)
        } else {
            let start = if fits(next_page) {
                next_page
            } else if fits(self.start) {
                self.start
            } else if fits(kept.end) {
                kept.end
            } else {
                return None;
            };
            (start, self.page_up(geometry, start + bytes))
        };
        (self.cursor, self.appendable, self.surveyed) = (Some(address + bytes), false, false);
        self.lap_left = self
            .lap_left
            .saturating_sub((erase_end - address).max(bytes));
        Some((address, erase_end))
    }

    /// Takes note of a completed save.
    #[inline(always)]
    pub(super) fn commit(&mut self, geometry: Geometry, record: Record) {
        (self.newest, self.sequence, self.surveyed) = (Some(record), record.sequence, true);
        // The search enters a page at its start, so it cannot pass the tail of a longer record.
        self.appendable = geometry.record_bytes(record.byte_len) < geometry.page;
    }

    /// Forgets what is known of the device, before a survey.
    pub(super) fn forget(&mut self) {
        (self.surveyed, self.newest, self.sequence) = (false, None, 0);
    }

    /// The snapshot that a survey found.
    #[inline(always)]
    pub(super) fn stored<E>(&self) -> Result<Option<Stored>, Failure<E>> {
        match self.newest {
            None if self.sequence == 0 => Ok(None),
            Some(record) if !record.is_cleared() => {
                Ok(Some(record.report(record.sequence < self.sequence)))
            }
            Some(record) if record.sequence == self.sequence => Ok(None),
            _ => Err(Failure::BadChecksum),
        }
    }

    #[inline(always)]
    pub(super) fn page_up(&self, geometry: Geometry, address: u32) -> u32 {
        self.start + (address - self.start).next_multiple_of(geometry.page)
    }
}
