//! The numbers of version 1. docs/format.md is its specification.
//!
//! A snapshot is a header, the filter's registers, its table and a checksum.

use crc::{CRC_32_ISO_HDLC, Crc};
use sievelet::raw::Kind;

pub(crate) const MAGIC: [u8; WORD] = *b"SVLT";
pub(crate) const VERSION: u8 = 1;
/// Stands for `sievelet::Hasher`.
pub(crate) const HASH: u8 = 1;

/// Every number is a little-endian word.
pub(crate) const WORD: usize = 4;
pub(crate) const HEADER_WORDS: usize = 7;
pub(crate) const HEADER_BYTES: usize = HEADER_WORDS * WORD;
pub(crate) const CHECKSUM_BYTES: usize = WORD;
/// Set in the header's length word if the table is compressed.
pub(crate) const COMPRESSED: u32 = 1 << 31;

pub(crate) static CRC: Crc<u32> = Crc::<u32>::new(&CRC_32_ISO_HDLC);
/// The CRC of any bytes together with their own CRC.
pub(crate) const INTACT: u32 = CRC_32_ISO_HDLC.residue ^ CRC_32_ISO_HDLC.xorout;

pub(crate) type Checksum = crc::Digest<'static, u32>;

/// Where the table starts.
pub(crate) const fn table_offset(kind: Kind) -> usize {
    HEADER_BYTES + kind.registers() * WORD
}

/// The bytes of a snapshot besides its table.
pub(crate) const fn overhead(kind: Kind) -> usize {
    table_offset(kind) + CHECKSUM_BYTES
}

/// Room for the registers of any filter.
pub(crate) struct Registers([u32; Kind::TimedDedup.registers()]);

impl Registers {
    pub(crate) const EMPTY: Self = Self([0; Kind::TimedDedup.registers()]);

    /// As many as this kind has.
    pub(crate) fn of(&mut self, kind: Kind) -> &mut [u32] {
        self.0.get_mut(..kind.registers()).unwrap_or_default()
    }

    pub(crate) fn decode(&mut self, kind: Kind, bytes: &[u8]) -> &[u32] {
        let registers = self.of(kind);
        for (register, word) in registers.iter_mut().zip(bytes.as_chunks().0) {
            *register = u32::from_le_bytes(*word);
        }
        registers
    }
}

/// Word `index` of `bytes`, or zero beyond their end.
pub(crate) fn word(bytes: &[u8], index: usize) -> u32 {
    let word = bytes.as_chunks().0.get(index);
    word.map_or(0, |word| u32::from_le_bytes(*word))
}

/// Copies as many bytes as both have, and tells how many.
pub(crate) fn copy(from: &[u8], to: &mut [u8]) -> usize {
    for (to, from) in to.iter_mut().zip(from) {
        *to = *from;
    }
    to.len().min(from.len())
}
