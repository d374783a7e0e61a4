//! The numbers of version 1. docs/format.md is its specification.
//!
//! A snapshot is a header, the filter's table, its registers and a checksum.

use core::hint::black_box;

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

static CRC: Crc<u32> = Crc::<u32>::new(&CRC_32_ISO_HDLC);
/// The CRC of any bytes together with their own CRC.
const CRC_RESIDUE: u32 = CRC_32_ISO_HDLC.residue ^ CRC_32_ISO_HDLC.xorout;

/// The CRC of the bytes so far. It is one word, where the crate's digest also has a pointer.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Checksum(pub(crate) u32);

impl Checksum {
    pub(crate) const EMPTY: Self = Self(0);

    #[inline(always)]
    pub(crate) fn of(bytes: &[u8]) -> Self {
        Self::EMPTY.followed_by(bytes)
    }

    /// One copy of the loop serves every caller.
    #[inline(never)]
    pub(crate) fn followed_by(self, bytes: &[u8]) -> Self {
        // This undoes the last two steps of the CRC, so that it can go on.
        let mut digest = CRC.digest_with_initial((!self.0).reverse_bits());
        digest.update(bytes);
        Self(digest.finalize())
    }

    /// Whether the bytes ended with their own CRC.
    #[inline(always)]
    pub(crate) fn is_right(self) -> bool {
        self.0 == CRC_RESIDUE
    }
}

/// The bytes after the table.
#[inline(always)]
pub(crate) const fn trailer_bytes(kind: Kind) -> usize {
    kind.registers() * WORD + CHECKSUM_BYTES
}

/// The bytes of a snapshot besides its table.
#[inline(always)]
pub(crate) const fn overhead(kind: Kind) -> usize {
    HEADER_BYTES + trailer_bytes(kind)
}

/// Room for the registers of any filter.
pub(crate) struct Registers([u32; Kind::MAX_REGISTERS]);

impl Registers {
    pub(crate) const EMPTY: Self = Self([0; Kind::MAX_REGISTERS]);

    /// As many as this kind has.
    #[inline(always)]
    pub(crate) fn of(&mut self, kind: Kind) -> &mut [u32] {
        self.0.get_mut(..kind.registers()).unwrap_or_default()
    }

    /// Takes its share of a piece of a snapshot, given where the piece and the registers start.
    #[cfg(feature = "store")]
    #[inline(always)]
    pub(crate) fn take_from(&mut self, piece: &[u8], piece_start: usize, start: usize) {
        for (position, &byte) in (piece_start..usize::MAX).zip(piece) {
            if let Some(offset) = position.checked_sub(start)
                && let Some(register) = self.0.get_mut(offset / WORD)
            {
                let shift = offset % WORD * 8;
                *register = *register & !(0xFF << shift) | u32::from(byte) << shift;
            }
        }
    }

    #[inline(always)]
    pub(crate) fn decode(&mut self, kind: Kind, bytes: &[u8]) -> &[u32] {
        let registers = self.of(kind);
        for (index, register) in registers.iter_mut().enumerate() {
            *register = word(bytes, index);
        }
        registers
    }
}

/// Word `index` of `bytes`, or zero beyond their end.
#[inline(never)]
pub(crate) fn word(bytes: &[u8], index: usize) -> u32 {
    let word = bytes.as_chunks().0.get(index);
    word.map_or(0, |word| u32::from_le_bytes(*word))
}

/// Copies as many bytes as both have, and tells how many.
#[inline(never)]
pub(crate) fn copy(from: &[u8], to: &mut [u8]) -> usize {
    for (to, from) in to.iter_mut().zip(from) {
        // Or the loop becomes `memcpy`, which takes 88 bytes of stack on a Cortex-M0.
        *to = black_box(*from);
    }
    to.len().min(from.len())
}
