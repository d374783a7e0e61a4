//! Writes one record at one place: erases each page as it gets there, writes the snapshot and then
//! the label, and reads every piece back.

use crate::format::Checksum;
use crate::store::job::Request;
use crate::store::layout::{Pages, Piece, Record, Sizes, fill_erased};
use crate::store::region::Region;

pub(crate) struct Attempt {
    pub(crate) record: Record,
    operation: Operation,
    /// How many bytes of the snapshot have been written.
    position: u32,
    /// How many are to be written before the label.
    end: u32,
    /// The page that was last erased, or is about to be.
    page: u32,
    /// Of the piece that was last written.
    digest: u32,
}

/// What the device is asked next.
#[derive(Clone, Copy, PartialEq)]
enum Operation {
    Erase,
    Write,
    ReadBack,
}

pub(crate) enum Outcome {
    Kept,
    /// The device did not keep a piece this many bytes of pages after the label's page.
    Lost(u32),
}

impl Attempt {
    #[inline(always)]
    pub(crate) fn none() -> Self {
        Self {
            record: Record {
                sequence: 0,
                offset: 0,
                byte_len: 0,
                front: 0,
            },
            operation: Operation::Erase,
            position: 0,
            end: 0,
            page: 0,
            digest: 0,
        }
    }

    /// Starts to write the record.
    #[inline(always)]
    pub(crate) fn start<D: Sizes>(&mut self, region: &mut Region<D>, record: Record) {
        region.begin_attempt(&record);
        (self.record, self.position, self.end) = (record, 0, record.byte_len);
        self.page = D::page_of(record.offset);
        self.operation = match record.offset == self.page {
            true => Operation::Erase,
            false => Operation::Write,
        };
    }

    /// Starts to write the front of a split record again, next to its back.
    #[inline(always)]
    pub(crate) fn start_join<D: Sizes>(&mut self, region: &mut Region<D>, split: Record) {
        self.start(region, region.pages.joined(&split));
        self.end = split.front - D::LABEL;
    }

    /// Whether the next request is to write, be it a piece of the snapshot or the label.
    pub(crate) fn is_about_to_write(&self) -> bool {
        self.operation == Operation::Write
    }

    pub(crate) fn is_at_label(&self) -> bool {
        self.position >= self.end
    }

    pub(crate) fn position(&self) -> u32 {
        self.position
    }

    #[inline(always)]
    pub(crate) fn request<D: Sizes>(&self, pages: &Pages<D>) -> Request {
        let piece = self.piece(pages);
        match self.operation {
            Operation::Erase => Request::Erase(self.page),
            Operation::Write => Request::Write(piece),
            Operation::ReadBack => Request::Read(piece),
        }
    }

    /// `source` fills a piece of the snapshot, given its position.
    #[inline(always)]
    pub(crate) fn fill<D: Sizes>(
        &mut self,
        bytes: &mut [u8],
        source: impl FnOnce(usize, &mut [u8]),
    ) {
        if self.is_at_label() {
            fill_erased(bytes);
            Pages::<D>::label_of(&self.record).encode(bytes);
        } else {
            source(self.position as usize, bytes);
        }
        self.digest = digest(bytes);
    }

    /// `None` while it goes on.
    #[inline(always)]
    pub(crate) fn advance<D: Sizes>(
        &mut self,
        region: &mut Region<D>,
        read: Option<&[u8]>,
    ) -> Option<Outcome> {
        let piece = self.piece(&region.pages);
        match self.operation {
            Operation::Write => self.operation = Operation::ReadBack,
            Operation::Erase => self.prepare_write(region),
            Operation::ReadBack if read.map(digest) != Some(self.digest) => {
                let passed = D::page_of(piece.offset) - D::page_of(self.record.offset);
                return Some(Outcome::Lost(passed));
            }
            Operation::ReadBack if self.is_at_label() => return Some(Outcome::Kept),
            Operation::ReadBack => {
                self.position += piece.len;
                self.prepare_write(region);
            }
        }
        None
    }

    #[inline(never)]
    fn prepare_write<D: Sizes>(&mut self, region: &mut Region<D>) {
        let offset = self.piece(&region.pages).offset;
        region.note_touched(offset);
        self.operation = Operation::Write;
        if !self.is_at_label() && D::page_of(offset) != self.page {
            (self.page, self.operation) = (D::page_of(offset), Operation::Erase);
        }
    }

    fn piece<D: Sizes>(&self, pages: &Pages<D>) -> Piece {
        let (offset, len) = (self.record.offset, D::LABEL);
        match self.is_at_label() {
            false => pages.piece(&self.record, self.position),
            true => Piece { offset, len },
        }
    }
}

/// The CRC of the bytes in reverse. Forwards, every label has the same CRC, so an old one that a
/// worn page has kept would pass for the new one.
#[inline(always)]
fn digest(bytes: &[u8]) -> u32 {
    Checksum::of_reversed(bytes).0
}
