//! The pages of a store, and the place of each byte of a record in them.

use core::marker::PhantomData;
use core::ops::Range;

use super::{Form, Label, Record, Sizes, Stored};

/// Bytes of the region that one read or write can move.
#[derive(Clone, Copy)]
pub(crate) struct Piece {
    pub(crate) offset: u32,
    pub(crate) len: u32,
}

/// Offsets count from `start`, which is an address of the device.
pub(crate) struct Pages<D> {
    pub(crate) start: u32,
    pub(crate) len: u32,
    sizes: PhantomData<fn() -> D>,
}

impl<D: Sizes> Pages<D> {
    #[inline(always)]
    pub(crate) fn new(addresses: Range<u32>, capacity: usize) -> Option<Self> {
        // A buffer that is too small is a compile error here, where it was chosen.
        let _ = D::PIECE;
        let Range { start, end } = addresses;
        let is_whole = |address: u32| address.is_multiple_of(D::BOUNDARY);
        let is_valid = start < end && end as usize <= capacity && is_whole(start) && is_whole(end);
        is_valid.then(|| Self {
            start,
            len: D::page_of(end - start),
            sizes: PhantomData,
        })
    }

    pub(crate) fn has_room_for_two(&self, byte_len: u32) -> bool {
        D::slot_bytes(byte_len) <= self.len / 2
    }

    /// Where a record starts if it takes the last pages of the region.
    pub(crate) fn last_slot(&self, byte_len: u32) -> u32 {
        self.len - D::slot_bytes(byte_len)
    }

    /// What a split record becomes when its front is written again, next to its back.
    pub(crate) fn joined(&self, split: &Record) -> Record {
        Record {
            offset: self.last_slot(split.byte_len),
            front: 0,
            ..*split
        }
    }

    /// The record that a label at `offset` stands for, if it lies in the region.
    #[inline(always)]
    pub(crate) fn record_at(&self, offset: u32, label: Label) -> Option<Record> {
        if label.byte_len > self.len.checked_sub(offset + D::LABEL)? {
            return None;
        }
        let front = match label.form {
            Form::Whole { gap } => (u32::from(gap) == D::LABEL).then_some(0),
            Form::Split { front_pages } => u32::from(front_pages)
                .checked_mul(D::PAGE)
                .filter(|&front| offset == 0 && 0 < front && front < D::slot_bytes(label.byte_len)),
        }?;
        Some(Record {
            sequence: label.sequence,
            offset,
            byte_len: label.byte_len,
            front,
        })
    }

    pub(crate) fn label_of(record: &Record) -> Label {
        let (gap, front_pages) = (D::LABEL as u16, (record.front / D::PAGE) as u16);
        Label {
            form: match record.is_split() {
                false => Form::Whole { gap },
                true => Form::Split { front_pages },
            },
            sequence: record.sequence,
            byte_len: record.byte_len,
        }
    }

    /// Where the record's snapshot goes on after `position` bytes, which are whole words.
    ///
    /// Pieces are aligned to their own size, so none crosses the program page of an SPI chip.
    #[inline(never)]
    pub(crate) fn piece(&self, record: &Record, position: u32) -> Piece {
        let from_label = D::LABEL + position;
        let offset = match record.is_split() && from_label >= record.front {
            false => record.offset + from_label,
            true => self.last_slot(record.byte_len) + from_label,
        };
        let in_page = offset % D::PAGE;
        let room = (D::PIECE - in_page % D::PIECE).min(D::PAGE - in_page);
        let len = room.min(record.byte_len - position);
        Piece { offset, len }
    }

    pub(crate) fn report(&self, record: &Record, fell_back: bool) -> Stored {
        Stored {
            sequence: record.sequence,
            address: self.start + record.offset + D::LABEL,
            byte_len: record.byte_len,
            fell_back,
            is_whole: !record.is_split(),
        }
    }
}
