//! Produces a snapshot piece by piece, so that slices, streams and flash all get the same bytes.

use sievelet::raw::Parts;

use crate::Save;
use crate::compression::Compressor;
use crate::format::{
    CHECKSUM_BYTES, COMPRESSED, CRC, Checksum, HASH, HEADER_BYTES, MAGIC, VERSION, WORD, add, copy,
    trailer_bytes,
};
use crate::header::position;

pub(crate) struct Encoder<'a, F: ?Sized> {
    save: &'a Save<'a, F>,
    compressor: Option<Compressor>,
    checksum: Checksum,
    produced: usize,
}

impl<'a, F: Parts + ?Sized> Encoder<'a, F> {
    #[inline(always)]
    pub(crate) fn new(save: &'a Save<'a, F>) -> Self {
        Self {
            save,
            compressor: save.plan.map(Compressor::new),
            checksum: CRC.digest(),
            produced: 0,
        }
    }

    /// Writes the next bytes, and tells how many: all that fit, or all that are left.
    #[inline(always)]
    pub(crate) fn fill(&mut self, output: &mut [u8]) -> usize {
        let mut filled = 0;
        while let Some(room) = output.get_mut(filled..)
            && let count @ 1.. = self.produce(room)
        {
            filled += count;
        }
        filled
    }

    /// Writes some of the next bytes: a run of a plain table, or else one.
    #[inline(never)]
    fn produce(&mut self, room: &mut [u8]) -> usize {
        let (filter, offset) = (self.save.filter, self.produced);
        let left = self.save.byte_len() - offset;
        let trailer = trailer_bytes(filter.layout().kind());
        let ([next, ..], 1..) = (&mut *room, left) else {
            return 0;
        };
        let mut count = 1;
        if offset < HEADER_BYTES {
            *next = byte_of(self.header_word(offset / WORD), offset);
        } else if left <= CHECKSUM_BYTES {
            *next = byte_of(self.checksum.clone().finalize(), CHECKSUM_BYTES - left);
        } else if let Some(offset) = trailer.checked_sub(left) {
            *next = byte_of(filter.register(offset / WORD).unwrap_or(0), offset);
        } else if let Some(compressor) = &mut self.compressor {
            *next = compressor.next_byte(filter.table());
        } else {
            count = copy(
                filter
                    .table()
                    .get(offset - HEADER_BYTES..)
                    .unwrap_or_default(),
                room,
            );
        }
        if left > CHECKSUM_BYTES {
            add(&mut self.checksum, room.get(..count).unwrap_or_default());
        }
        self.produced += count;
        count
    }

    #[inline(never)]
    fn header_word(&self, index: usize) -> u32 {
        let Save {
            filter,
            key_type,
            plan,
        } = self.save;
        let layout = filter.layout();
        match index {
            position::MAGIC => u32::from_le_bytes(MAGIC),
            position::IDENTITY => {
                u32::from_le_bytes([VERSION, layout.kind() as u8, HASH, key_type.0])
            }
            position::LENGTH => self.save.byte_len() as u32 | plan.map_or(0, |_| COMPRESSED),
            position::SEED => filter.seed(),
            _ => *layout
                .parameters()
                .get(index - position::PARAMETERS)
                .unwrap_or(&0),
        }
    }
}

/// The byte at this offset of a run of words, given the word that holds it.
#[inline(always)]
fn byte_of(word: u32, offset: usize) -> u8 {
    (word >> (offset % WORD * 8)) as u8
}
