//! After a failed read, tells a damaged place from a failing device.
//!
//! On flash with ECC, a word that a power cut tore cannot be read until its page is erased. A store
//! must get past such a word, and yet never take a dead bus for a blank region. So it looks for a
//! witness, another place that does read, and then reads the two by turns.

use crate::store::layout::{Pages, Piece, Sizes};

/// How many places, spread over the region, are tried as a witness.
const WITNESSES: u8 = 16;

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Suspect,
    Witness,
}

/// The witness must never fail, and must read eight times in a row, so that a bus that fails at a
/// steady beat does not pass for damage.
const TURNS: [Place; 13] = {
    use Place::{Suspect as S, Witness as W};
    [W, S, W, W, W, W, W, W, W, W, S, W, S]
};

#[derive(Clone, Copy, Default)]
pub(crate) struct Inquiry {
    turn: u8,
    witness: u8,
}

pub(crate) enum Finding {
    Open(Inquiry),
    /// The suspect has been read after all.
    Readable,
    Unreadable,
    DeviceFailed,
}

impl Inquiry {
    pub(crate) fn next_read<D: Sizes>(self, pages: &Pages<D>, suspect: Piece) -> Piece {
        if self.place() == Some(Place::Suspect) {
            return suspect;
        }
        // An even spread would put every witness on a label, if the pages are a multiple of 16.
        let even_step = pages.len / u32::from(WITNESSES);
        let offset = (even_step + even_step / u32::from(WITNESSES)) * u32::from(self.witness);
        Piece {
            offset: offset - offset % D::WORD,
            len: D::WORD,
        }
    }

    pub(crate) fn after_read(mut self, succeeded: bool) -> Finding {
        match (self.place(), succeeded) {
            (Some(Place::Suspect), true) => return Finding::Readable,
            (Some(Place::Witness), false) if self.turn == 0 && self.witness + 1 < WITNESSES => {
                self.witness += 1;
            }
            (Some(Place::Witness), false) => return Finding::DeviceFailed,
            _ => self.turn += 1,
        }
        match self.place() {
            Some(_) => Finding::Open(self),
            None => Finding::Unreadable,
        }
    }

    fn place(self) -> Option<Place> {
        TURNS.get(usize::from(self.turn)).copied()
    }
}
