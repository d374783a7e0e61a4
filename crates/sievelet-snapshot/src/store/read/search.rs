//! One walk through the region, which meets every label.
//!
//! It enters each page at its start, and hops from label to label. Where that chain ends, damage
//! may hide more records, so it skims the rest of the page for a word that starts a label.

use crate::format::MAGIC;
use crate::store::layout::{ERASED, Label, Pages, Piece, Record, Sizes};
use crate::store::region::Doubt;

pub(crate) struct Search {
    offset: u32,
    /// The end of the record whose label was met last.
    explained_to: u32,
    probe: Probe,
    care: Care,
}

/// This and `Probe` leave no padding, around which the compiler would call `memcpy`.
#[derive(Clone, Copy, PartialEq)]
#[repr(u16)]
enum Care {
    Quick,
    /// It also skims after a chain that ends in erased flash, as nearly all do. It skims the later
    /// pages of a long record too: they may have been used again, while a worn page kept its label.
    Thorough,
}

/// What is read next.
#[derive(Clone, Copy, PartialEq)]
#[repr(u16)]
enum Probe {
    /// The place at which the chain's next label would lie.
    Link,
    /// What follows that place, which was erased.
    AfterBlank,
    /// What follows that place, which held other bytes.
    AfterData,
    /// As much of the page as the buffer holds.
    Skim,
    /// A word that may start a label.
    Suspect,
}

pub(crate) enum Sighting {
    Nothing,
    Record(Record),
    Doubt(Doubt),
}

impl Search {
    pub(crate) fn new(is_thorough: bool) -> Self {
        Self {
            offset: 0,
            explained_to: 0,
            probe: Probe::Link,
            care: if is_thorough {
                Care::Thorough
            } else {
                Care::Quick
            },
        }
    }

    pub(crate) fn is_over<D>(&self, pages: &Pages<D>) -> bool {
        self.offset >= pages.len
    }

    pub(crate) fn next_read<D: Sizes>(&self) -> Piece {
        let (offset, len) = match self.probe {
            Probe::Link | Probe::Suspect => (self.offset, D::LABEL),
            Probe::AfterBlank | Probe::AfterData => (self.offset + D::LABEL, D::LABEL),
            Probe::Skim => (self.offset, self.left_in_page::<D>().min(D::PIECE)),
        };
        Piece { offset, len }
    }

    /// Takes in what was read, and moves on.
    #[inline(always)]
    pub(crate) fn examine<D: Sizes>(&mut self, pages: &Pages<D>, read: Option<&[u8]>) -> Sighting {
        match self.probe {
            Probe::Link | Probe::Suspect => self.look_for_label(pages, read),
            Probe::AfterBlank | Probe::AfterData => self.end_chain::<D>(read.unwrap_or(&[0])),
            Probe::Skim => {
                self.skim::<D>(read);
                Sighting::Nothing
            }
        }
    }

    #[inline(always)]
    fn look_for_label<D: Sizes>(&mut self, pages: &Pages<D>, read: Option<&[u8]>) -> Sighting {
        let Some(bytes) = read else {
            self.step_on::<D>(D::WORD, Probe::Skim);
            return Sighting::Doubt(Doubt::Illegible);
        };
        if let Some(record) = Label::decode(bytes).and_then(|it| pages.record_at(self.offset, it)) {
            let record_bytes = D::record_bytes(record.byte_len);
            self.explained_to = self.offset + record_bytes;
            self.step_on::<D>(record_bytes, Probe::Link);
            return Sighting::Record(record);
        }
        // A table may well hold a word that is nearly a label's first.
        let is_in_table = self.probe == Probe::Suspect && self.offset < self.explained_to;
        let number = Label::number_if_damaged(bytes, D::LABEL)
            .filter(|_| !is_in_table || Label::has_magic(bytes))
            .or_else(|| Label::number_if_damaged_split(bytes).filter(|_| self.offset == 0));
        if number.is_some() || self.probe == Probe::Suspect || !self.has_room_after::<D>(D::LABEL) {
            self.step_on::<D>(D::WORD, Probe::Skim);
        } else if is_erased(bytes) {
            self.probe = Probe::AfterBlank;
        } else {
            self.probe = Probe::AfterData;
        }
        number.map_or(Sighting::Nothing, |it| Sighting::Doubt(Doubt::Numbered(it)))
    }

    /// Judges a place that held no label by what follows it. A label that is half-written beyond
    /// recognition is followed by a snapshot or, if it is a clear's, by erased flash.
    #[inline(always)]
    fn end_chain<D: Sizes>(&mut self, after: &[u8]) -> Sighting {
        let (was_blank, is_blank) = (self.probe == Probe::AfterBlank, is_erased(after));
        let is_unexplained = self.offset >= self.explained_to;
        let is_doubtful = after.starts_with(&MAGIC) || is_unexplained && is_blank && !was_blank;
        let may_hide_labels =
            is_doubtful || self.care == Care::Thorough || is_unexplained && !is_blank;
        self.step_on::<D>(
            if may_hide_labels { D::LABEL } else { D::PAGE },
            Probe::Skim,
        );
        match (is_doubtful, was_blank) {
            (false, _) => Sighting::Nothing,
            (true, true) => Sighting::Doubt(Doubt::Blank),
            (true, false) => Sighting::Doubt(Doubt::Illegible),
        }
    }

    #[inline(always)]
    fn skim<D: Sizes>(&mut self, read: Option<&[u8]>) {
        // One bad word fails the whole read, so then the words are tried one by one.
        let (mut passed, mut probe) = (0, Probe::Suspect);
        while let Some(bytes) = read {
            match bytes.get(passed as usize) {
                Some(&Label::FIRST_BYTE) => break,
                Some(_) => passed += D::WORD,
                None => {
                    probe = Probe::Skim;
                    break;
                }
            }
        }
        self.step_on::<D>(passed, probe);
    }

    /// Goes this many bytes on, or to the next page if no label would fit there.
    #[inline(never)]
    fn step_on<D: Sizes>(&mut self, bytes: u32, probe: Probe) {
        (self.offset, self.probe) = match self.has_room_after::<D>(bytes) {
            true => (self.offset + bytes, probe),
            false => (self.offset + self.left_in_page::<D>(), Probe::Link),
        };
    }

    fn has_room_after<D: Sizes>(&self, bytes: u32) -> bool {
        bytes <= self.left_in_page::<D>() - D::LABEL
    }

    fn left_in_page<D: Sizes>(&self) -> u32 {
        D::PAGE - self.offset % D::PAGE
    }
}

#[inline(never)]
fn is_erased(bytes: &[u8]) -> bool {
    bytes.iter().all(|&byte| byte == ERASED)
}
