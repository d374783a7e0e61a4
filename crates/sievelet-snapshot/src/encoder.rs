//! Produces a snapshot piece by piece, so that slices, streams and flash all get the same bytes.

use sievelet::raw::Parts;

use crate::Save;
use crate::compression::Compressor;
use crate::format::{
    CHECKSUM_BYTES, COMPRESSED, CRC, Checksum, HASH, HEADER_WORDS, MAGIC, VERSION, WORD, copy,
    table_offset,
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
    #[inline(never)]
    pub(crate) fn fill(&mut self, output: &mut [u8]) -> usize {
        let start = self.produced;
        let table_start = table_offset(self.save.filter.layout().kind());
        let end = self.save.byte_len();
        let table_end = end - CHECKSUM_BYTES;
        while self.produced < end
            && let Some(room @ [_, ..]) = output.get_mut(self.produced - start..)
        {
            let offset = self.produced;
            if offset >= table_end {
                let checksum = self.checksum.clone().finalize();
                self.produced += copy_word(checksum, offset - table_end, room);
                continue;
            }
            let count = match offset.checked_sub(table_start) {
                None => copy_word(self.word(offset / WORD), offset % WORD, room),
                Some(offset) => self.copy_table(offset, room),
            };
            self.checksum.update(room.get(..count).unwrap_or_default());
            self.produced += count;
        }
        self.produced - start
    }

    /// A word of the header or a register.
    #[inline(never)]
    fn word(&self, index: usize) -> u32 {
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
            _ => match layout.parameters().get(index - position::PARAMETERS) {
                Some(&parameter) => parameter,
                None => filter.register(index - HEADER_WORDS).unwrap_or(0),
            },
        }
    }

    #[inline(always)]
    fn copy_table(&mut self, offset: usize, room: &mut [u8]) -> usize {
        let table = self.save.filter.table();
        match &mut self.compressor {
            Some(compressor) => copy(&[compressor.next_byte(table)], room),
            None => copy(table.get(offset..).unwrap_or_default(), room),
        }
    }
}

fn copy_word(word: u32, skipped: usize, room: &mut [u8]) -> usize {
    copy(word.to_le_bytes().get(skipped..).unwrap_or_default(), room)
}
