//! Arrays of numbers of 0 to 32 bits, packed little-endian in a table of bytes.
//!
//! Bytes make a table the same in RAM, in flash and on a host. Where the compiler knows that the
//! table is aligned, each access is still one load or store.

use crate::hint::rarely;
use crate::range::nonzero_mask;

/// Armv6-M, which has no atomics either, and RISC-V put such a word together from its bytes.
pub(crate) const LOADS_UNALIGNED: bool =
    cfg!(all(target_has_atomic = "32", not(target_arch = "riscv32")));
/// A field this wide lies within two bytes, wherever it starts.
const MAX_IN_TWO_BYTES: u32 = 9;
const MAX_IN_THREE_BYTES: u32 = 17;

/// Where an array lies in a table. An index beyond the table does no harm outside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Fields {
    pub(crate) first_word: u32,
    pub(crate) width: u32,
}

impl Fields {
    pub(crate) const BYTES: Self = Self::new(8);
    pub(crate) const HALF_WORDS: Self = Self::new(16);
    pub(crate) const WORDS: Self = Self::new(32);

    #[inline(always)]
    pub(crate) const fn new(width: u32) -> Self {
        Self {
            first_word: 0,
            width,
        }
    }

    /// The word after the last of `count` fields.
    pub(crate) const fn end(self, count: u32) -> u32 {
        self.first_word + (count * self.width).div_ceil(32)
    }

    #[inline(always)]
    pub(crate) fn get(self, table: &[u8], index: u32) -> u32 {
        match self.width {
            0 => 0,
            ..=MAX_IN_TWO_BYTES if self.width != 8 => self.get_within::<2>(table, index),
            8 | 16 | 32 => self.get_unit(table, index),
            _ if self.suits_one_load() => self.get_within::<4>(table, index),
            width => {
                let (word, shift) = self.locate(index);
                // Reading the next word every time is quicker than asking whether it is needed.
                let next = load::<4>(table, word + 1) << 1 << (31 - shift);
                (load::<4>(table, word) >> shift | next) & nonzero_mask(width)
            }
        }
    }

    /// `value` must fit the width.
    #[inline(always)]
    pub(crate) fn set(self, table: &mut [u8], index: u32, value: u32) {
        self.change(table, index, nonzero_mask(self.width), value);
    }

    /// Inverts these `bits` of a field. Where its value is known, that is quicker than `set`.
    #[inline(always)]
    pub(crate) fn flip(self, table: &mut [u8], index: u32, bits: u32) {
        self.change(table, index, 0, bits);
    }

    /// Clears some bits of a field, and then inverts some.
    #[inline(always)]
    fn change(self, table: &mut [u8], index: u32, clear: u32, flip: u32) {
        match self.width {
            0 => {}
            ..=MAX_IN_TWO_BYTES if self.width != 8 => {
                self.change_within::<2>(table, index, clear, flip)
            }
            8 | 16 | 32 => self.change_unit(table, index, clear, flip),
            _ if self.suits_one_load() => self.change_within::<4>(table, index, clear, flip),
            width => {
                let (word, shift) = self.locate(index);
                edit(unit::<4>(table, word), clear << shift, flip << shift);
                if shift > 32 - width {
                    let done = 32 - shift;
                    edit(unit::<4>(table, word + 1), clear >> done, flip >> done);
                }
            }
        }
    }

    /// As `get`, for a table at any address. Where words must be put together from bytes, it reads
    /// as few as it can.
    #[inline(always)]
    pub(crate) fn get_unaligned(self, table: &[u8], index: u32) -> u32 {
        match self.width {
            // These start at even bits, and at multiples of four.
            10 | 12 => self.get_within::<2>(table, index),
            11..=MAX_IN_THREE_BYTES if self.width != 16 && !LOADS_UNALIGNED => {
                self.get_within::<3>(table, index)
            }
            _ => self.get(table, index),
        }
    }

    /// As `get`, for a width of 8, 16 or 32. Where that is known only at run time, this is quicker.
    #[inline(always)]
    pub(crate) fn get_unit(self, table: &[u8], index: u32) -> u32 {
        let start = self.first_word;
        match self.width {
            16 => load::<2>(table, start * 2 + index),
            8 => load::<1>(table, start * 4 + index),
            _ => load::<4>(table, start + index),
        }
    }

    /// As `set`, for a width of 8, 16 or 32. It stores the low bits of `value`.
    #[inline(always)]
    pub(crate) fn set_unit(self, table: &mut [u8], index: u32, value: u32) {
        self.change_unit(table, index, u32::MAX, value);
    }

    #[inline(always)]
    fn change_unit(self, table: &mut [u8], index: u32, clear: u32, flip: u32) {
        let start = self.first_word;
        match self.width {
            16 => edit(unit::<2>(table, start * 2 + index), clear, flip),
            8 => edit(unit::<1>(table, start * 4 + index), clear, flip),
            _ => edit(unit::<4>(table, start + index), clear, flip),
        }
    }

    #[inline(always)]
    fn locate(self, index: u32) -> (u32, u32) {
        let bit = index * self.width;
        (self.first_word + bit / 32, bit % 32)
    }

    /// Whether every field lies within four bytes, which the processor can load from any address.
    #[inline(always)]
    fn suits_one_load(self) -> bool {
        let latest_start = 7 - u32::from(self.width.is_multiple_of(2));
        LOADS_UNALIGNED && latest_start + self.width <= 32
    }

    /// Reads the `N` bytes from the field's first, or the last `N` of the table if it ends sooner.
    #[inline(always)]
    fn get_within<const N: usize>(self, table: &[u8], index: u32) -> u32 {
        let (byte, shift) = self.locate_byte(index);
        let rest = table.get(byte..).unwrap_or_default();
        let bits = match rest.first_chunk::<N>() {
            Some(bytes) => widen(bytes),
            None => {
                rarely();
                let early = (N - rest.len()) as u32;
                table
                    .last_chunk::<N>()
                    .map_or(0, widen)
                    .wrapping_shr(8 * early)
            }
        };
        bits >> shift & nonzero_mask(self.width)
    }

    #[inline(always)]
    fn change_within<const N: usize>(self, table: &mut [u8], index: u32, clear: u32, flip: u32) {
        let (byte, shift) = self.locate_byte(index);
        let (clear, flip) = (clear << shift, flip << shift);
        let rest = table.get_mut(byte..).unwrap_or_default();
        if rest.len() >= N {
            edit(rest.first_chunk_mut::<N>(), clear, flip);
        } else {
            rarely();
            let early = 8 * (N - rest.len()) as u32;
            edit(
                table.last_chunk_mut::<N>(),
                clear.wrapping_shl(early),
                flip.wrapping_shl(early),
            );
        }
    }

    #[inline(always)]
    fn locate_byte(self, index: u32) -> (usize, u32) {
        let bit = index * self.width;
        ((self.first_word * 4 + bit / 8) as usize, bit % 8)
    }
}

#[inline(always)]
fn load<const N: usize>(table: &[u8], index: u32) -> u32 {
    table
        .as_chunks::<N>()
        .0
        .get(index as usize)
        .map_or(0, widen)
}

#[inline(always)]
fn unit<const N: usize>(table: &mut [u8], index: u32) -> Option<&mut [u8; N]> {
    table.as_chunks_mut().0.get_mut(index as usize)
}

#[inline(always)]
fn edit<const N: usize>(unit: Option<&mut [u8; N]>, clear: u32, flip: u32) {
    if let Some(unit) = unit
        && let Some(new) = (widen(unit) & !clear ^ flip).to_le_bytes().first_chunk()
    {
        *unit = *new;
    }
}

#[inline(always)]
fn widen<const N: usize>(unit: &[u8; N]) -> u32 {
    let mut word = [0; 4];
    if let Some(low) = word.first_chunk_mut() {
        *low = *unit;
    }
    u32::from_le_bytes(word)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hash::mix;
    use crate::range::low_mask;

    #[test]
    fn every_width_lands_on_its_own_bits() {
        for width in 0..=32 {
            let fields = Fields {
                first_word: 1,
                width,
            };
            // The last field ends with the table, at any width.
            let (mut table, mut bits) = ([0; 132], [false; 132 * 8]);
            let table = &mut table[..fields.end(32) as usize * 4];
            for round in 0..400 {
                let (index, value) = (mix(round) % 32, mix(!round) & low_mask(width));
                match round % 2 {
                    0 => fields.set(table, index, value),
                    _ => fields.flip(table, index, value ^ fields.get(table, index)),
                }
                assert_eq!(fields.get(table, index), value);
                assert_eq!(fields.get_unaligned(table, index), value);
                if (1..=MAX_IN_THREE_BYTES).contains(&width) {
                    assert_eq!(fields.get_within::<3>(table, index), value);
                }
                for bit in 0..width {
                    bits[(32 + index * width + bit) as usize] = value >> bit & 1 == 1;
                }
            }
            for (bit, &set) in bits.iter().enumerate().take(8 * table.len()) {
                assert_eq!(table[bit / 8] >> (bit % 8) & 1 == 1, set, "width {width}");
            }
        }
    }
}
