//! Where a key's slots lie. The builder and the lookup share this, and docs/format.md specifies it.
//!
//! The table is an array of slots. A directory takes the place of the first few. It has a word for
//! each shard, and one more for the end of the last.

use crate::fields::LOADS_UNALIGNED;
use crate::hash::Digest;
use crate::range::{HAS_LONG_MULTIPLY, high_word};

/// A shard's word is its first slot, above the byte that its keys are mixed with.
const SALT_BITS: u32 = 8;

/// A run of slots, which about 256 keys share.
#[derive(Clone, Copy)]
pub(super) struct Shard {
    pub(super) first: u32,
    pub(super) len: u16,
    /// The builder tries odd numbers until one gives equations that it can solve.
    pub(super) salt: u8,
}

impl Shard {
    /// The number of a key's shard: `first * shards / 2^32`, for fewer than 2^16 shards.
    ///
    /// `Range` takes any length, and needs a loop for one that is known only at run time.
    #[inline(always)]
    pub(super) fn number(digest: Digest, shards: u32) -> u32 {
        scale::<HAS_LONG_MULTIPLY>(digest.first, shards)
    }

    /// A directory of zeros gives shards with no slots, which hold no key.
    #[inline(always)]
    pub(super) fn read(table: &[u8], number: u32) -> Option<Self> {
        match LOADS_UNALIGNED {
            true => Self::read_words(table, number as usize),
            false => Self::read_bytes(table, number as usize),
        }
    }

    #[inline(always)]
    fn read_words(table: &[u8], number: usize) -> Option<Self> {
        let words = table.as_chunks().0;
        // The later word comes first, so that its bounds check serves both.
        let next = u32::from_le_bytes(*words.get(number + 1)?);
        let word = u32::from_le_bytes(*words.get(number)?);
        let (first, salt) = (word >> SALT_BITS, word as u8);
        let len = (next >> SALT_BITS).wrapping_sub(first) as u16;
        Some(Self { first, len, salt })
    }

    /// Cortex-M0 loads a word of unknown alignment byte by byte, so this takes only what it needs.
    #[inline(always)]
    fn read_bytes(table: &[u8], number: usize) -> Option<Self> {
        const NEEDED: usize = 7;
        let start = number * size_of::<u32>();
        let &[salt, low, middle, high, _, next_low, next_middle] =
            table.get(start..start + NEEDED)?.first_chunk::<NEEDED>()?;
        let first = u32::from_le_bytes([low, middle, high, 0]);
        let len = u16::from_le_bytes([next_low, next_middle]).wrapping_sub(first as u16);
        Some(Self { first, len, salt })
    }

    pub(super) fn word(self) -> u32 {
        self.first << SALT_BITS | u32::from(self.salt)
    }

    /// A key's four slots, counted from `first`. One may come twice, and then cancels itself.
    #[inline(always)]
    pub(super) fn slots_of(self, digest: Digest) -> [u32; 4] {
        // Both lanes count, because long keys collide in the first. An odd salt gives an odd
        // multiplier, which loses no bits of the state.
        let multiplier = digest.first | u32::from(self.salt);
        let mut state = digest.second.wrapping_add(self.salt.into());
        let mut next = || {
            state = state.wrapping_mul(multiplier);
            scale::<HAS_LONG_MULTIPLY>(state & 0xFFFF_0000, self.len.into())
        };
        [next(), next(), next(), next()]
    }
}

/// `fraction * count / 2^32`, for a `count` below 2^16.
#[inline(always)]
fn scale<const BY_LONG_MULTIPLY: bool>(fraction: u32, count: u32) -> u32 {
    if BY_LONG_MULTIPLY {
        return high_word(fraction, count);
    }
    let (high, low) = (fraction >> 16, fraction & 0xFFFF);
    (high * count + ((low * count) >> 16)) >> 16
}

#[test]
fn every_core_finds_the_same_shard() {
    use crate::hash::mix;
    for round in 0..10_000 {
        let (fraction, count) = (mix(round), mix(!round) >> 16);
        assert_eq!(
            scale::<true>(fraction, count),
            scale::<false>(fraction, count)
        );
        let table = [fraction, mix(fraction), mix(count)].map(u32::to_le_bytes);
        let [words, bytes] = [Shard::read_words, Shard::read_bytes].map(|read| {
            read(table.as_flattened(), round as usize % 3).map(|it| (it.word(), it.len))
        });
        assert_eq!(words, bytes);
    }
}
