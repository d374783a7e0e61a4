//! Produces a snapshot piece by piece, so that slices, streams and flash all get the same bytes.

use sievelet::raw::Parts;

use crate::compression::Compressor;
use crate::format::{
    CHECKSUM_BYTES, COMPRESSED, Checksum, HASH, HEADER_BYTES, MAGIC, VERSION, WORD, copy, overhead,
    trailer_bytes,
};
use crate::header::position;
use crate::{Error, KeyType};

/// How the table is written. It is a type, so that firmware that never compresses has no compressor.
pub(crate) trait Coding {
    fn compressor(&mut self) -> Option<&mut Compressor>;
    fn compressed_len(&self) -> Option<usize>;
}

pub(crate) struct Plain;

impl Coding for Plain {
    fn compressor(&mut self) -> Option<&mut Compressor> {
        None
    }

    fn compressed_len(&self) -> Option<usize> {
        None
    }
}

impl Coding for Option<Compressor> {
    fn compressor(&mut self) -> Option<&mut Compressor> {
        self.as_mut()
    }

    fn compressed_len(&self) -> Option<usize> {
        self.as_ref().map(|compressor| compressor.byte_len)
    }
}

pub(crate) struct Encoder<'a, F: ?Sized, C> {
    filter: &'a F,
    key_type: KeyType,
    coding: C,
    checksum: Checksum,
    /// Whether `checksum` covers the whole snapshot, so that a second pass need not compute it.
    is_summed: bool,
    produced: usize,
}

#[cfg(feature = "store")]
impl<F: ?Sized> Encoder<'_, F, Plain> {
    pub(crate) fn rewind(&mut self) {
        self.produced = 0;
        if !self.is_summed {
            self.checksum = Checksum::EMPTY;
        }
    }
}

impl<'a, F: Parts + ?Sized, C: Coding> Encoder<'a, F, C> {
    #[inline(always)]
    pub(crate) fn new(filter: &'a F, key_type: KeyType, coding: C) -> Self {
        Self {
            filter,
            key_type,
            coding,
            checksum: Checksum::EMPTY,
            is_summed: false,
            produced: 0,
        }
    }

    /// The length of the whole snapshot.
    #[inline(always)]
    pub(crate) fn byte_len(&self) -> usize {
        let table = self.coding.compressed_len();
        overhead(self.filter.layout().kind()) + table.unwrap_or(self.filter.table().len())
    }

    /// Writes the whole snapshot at the start of `buffer`, and returns that part of it.
    #[inline(always)]
    pub(crate) fn write_to<'b>(&mut self, buffer: &'b mut [u8]) -> Result<&'b [u8], Error> {
        let (needed, found) = (self.byte_len(), buffer.len());
        let Some(snapshot) = buffer.get_mut(..needed) else {
            return Err(Error::BufferTooSmall { needed, found });
        };
        self.fill(snapshot);
        Ok(snapshot)
    }

    /// Writes the next bytes, and tells how many: all that fit, or all that are left.
    #[inline(always)]
    pub(crate) fn fill(&mut self, output: &mut [u8]) -> usize {
        let mut filled = 0;
        while let Some(room @ [_, ..]) = output.get_mut(filled..)
            && let count @ 1.. = self.produce(room)
        {
            filled += count;
        }
        filled
    }

    /// Writes some of the next bytes: a run of a plain table, one compressed byte, or a word.
    /// `room` must not be empty, or a compressed byte would be lost.
    #[inline(never)]
    fn produce(&mut self, room: &mut [u8]) -> usize {
        let (filter, offset) = (self.filter, self.produced);
        let left = self.byte_len() - offset;
        let trailer = trailer_bytes(filter.layout().kind());
        if left == 0 {
            return 0;
        }
        let word;
        let bytes = if offset < HEADER_BYTES {
            word = self.header_word(offset / WORD).to_le_bytes();
            word.get(offset % WORD..)
        } else if left <= CHECKSUM_BYTES {
            word = self.checksum.0.to_le_bytes();
            word.get(CHECKSUM_BYTES - left..)
        } else if let Some(offset) = trailer.checked_sub(left) {
            word = filter.register(offset / WORD).unwrap_or(0).to_le_bytes();
            word.get(offset % WORD..)
        } else if let Some(compressor) = self.coding.compressor() {
            word = [compressor.next_byte(filter.table()), 0, 0, 0];
            word.get(..1)
        } else {
            filter.table().get(offset - HEADER_BYTES..)
        };
        let count = copy(bytes.unwrap_or_default(), room);
        self.is_summed |= left <= CHECKSUM_BYTES;
        if !self.is_summed {
            self.checksum = self
                .checksum
                .followed_by(room.get(..count).unwrap_or_default());
        }
        self.produced += count;
        count
    }

    #[inline(never)]
    fn header_word(&self, index: usize) -> u32 {
        let (filter, key_type) = (self.filter, self.key_type);
        let layout = filter.layout();
        match index {
            position::MAGIC => u32::from_le_bytes(MAGIC),
            position::IDENTITY => {
                u32::from_le_bytes([VERSION, layout.kind() as u8, HASH, key_type.0])
            }
            position::LENGTH => {
                self.byte_len() as u32 | self.coding.compressed_len().map_or(0, |_| COMPRESSED)
            }
            position::SEED => filter.seed(),
            _ => *layout
                .parameters()
                .get(index - position::PARAMETERS)
                .unwrap_or(&0),
        }
    }
}
