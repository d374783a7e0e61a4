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

/// Only the crate's table is used. To resume its digest, a Cortex-M0 has to reverse 32 bits.
static CRC_TABLE: [u32; 256] = Crc::<u32>::new(&CRC_32_ISO_HDLC).table()[0];
/// The CRC of any bytes together with their own CRC.
const CRC_RESIDUE: u32 = CRC_32_ISO_HDLC.residue ^ CRC_32_ISO_HDLC.xorout;

/// The CRC of the bytes so far.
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
        // Inverting undoes the last step of the CRC, so that it can go on.
        let (mut state, (words, rest)) = (!self.0, bytes.as_chunks());
        // Written out, because a build for size does not unroll a loop.
        for &[first, second, third, fourth] in words {
            state = update_crc(update_crc(state, first), second);
            state = update_crc(update_crc(state, third), fourth);
        }
        for &byte in rest {
            state = update_crc(state, byte);
        }
        Self(!state)
    }

    /// The CRC of the bytes from last to first.
    #[cfg(feature = "store")]
    #[inline(never)]
    pub(crate) fn of_reversed(mut bytes: &[u8]) -> Self {
        let mut state = !Self::EMPTY.0;
        while let [rest @ .., last] = bytes {
            (state, bytes) = (update_crc(state, *last), rest);
        }
        Self(!state)
    }

    /// Whether the bytes ended with their own CRC.
    #[inline(always)]
    pub(crate) fn is_right(self) -> bool {
        self.0 == CRC_RESIDUE
    }
}

#[inline(always)]
fn update_crc(state: u32, byte: u8) -> u32 {
    let entry = CRC_TABLE.get(usize::from(state as u8 ^ byte));
    entry.unwrap_or(&0) ^ state >> 8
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
        let share = piece.get(start.saturating_sub(piece_start)..);
        let offsets = piece_start.saturating_sub(start)..usize::MAX;
        for (offset, &byte) in offsets.zip(share.unwrap_or_default()) {
            if let Some(register) = self.0.get_mut(offset / WORD) {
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

/// The most bytes that a Cortex-M0 moves at any alignment without a call of `memcpy`.
const COPY_BLOCK: usize = 8;

/// Copies as many bytes as both have, and tells how many.
#[inline(never)]
pub(crate) fn copy(from: &[u8], to: &mut [u8]) -> usize {
    let count = from.len().min(to.len());
    let (from_blocks, from_rest) = from
        .get(..count)
        .unwrap_or_default()
        .as_chunks::<COPY_BLOCK>();
    let (to_blocks, to_rest) = to.get_mut(..count).unwrap_or_default().as_chunks_mut();
    copy_each(from_blocks, to_blocks);
    copy_each(from_rest, to_rest);
    count
}

#[inline(always)]
fn copy_each<T: Copy>(from: &[T], to: &mut [T]) {
    for (to, from) in to.iter_mut().zip(from) {
        *to = *from;
        // Or the loop becomes `memcpy`, which takes 88 bytes of stack on a Cortex-M0.
        black_box(());
    }
}
