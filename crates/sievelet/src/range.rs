//! Turns a hash into an index, at any table size and with no division.

/// Cores without atomics are those of Armv6-M, which also lack a 32x32->64 multiply.
pub(crate) const HAS_LONG_MULTIPLY: bool =
    !cfg!(all(target_arch = "arm", not(target_has_atomic = "32")));

/// Each index must have 2^6 hash values before low bits of the hash are left out.
pub(crate) const SPARE_BITS: u32 = 6;

/// The indices `0..len`, for `len` from 1 to 2^31.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Range {
    len: u32,
    /// `len` is an odd number of this many bits, shifted left by `zeros`.
    odd_bits: u8,
    zeros: u8,
    /// Low bits of the hash that are left out, so that one 32-bit multiply gives the index.
    ignored: u8,
    /// The bits of a word that `len` does not need.
    shift: u8,
}

impl Range {
    pub(crate) const MAX_LEN: u32 = 1 << 31;

    #[inline(always)]
    pub(crate) const fn new(len: u32) -> Self {
        let (bits, zeros) = (bit_length(len), len.trailing_zeros());
        let odd_bits = bits.saturating_sub(zeros);
        let ignored = if odd_bits + bits + SPARE_BITS <= 32 {
            odd_bits
        } else {
            0
        };
        Self {
            len,
            odd_bits: odd_bits as u8,
            zeros: zeros as u8,
            ignored: ignored as u8,
            shift: (32 - bits) as u8,
        }
    }

    #[inline(always)]
    pub(crate) const fn len(self) -> u32 {
        self.len
    }

    /// `hash * len / 2^32`, without the ignored bits.
    #[inline(always)]
    pub(crate) fn reduce(self, hash: u32) -> u32 {
        if HAS_LONG_MULTIPLY {
            self.by_long_multiply(hash)
        } else {
            self.by_digits(hash)
        }
    }

    #[inline(always)]
    fn by_long_multiply(self, hash: u32) -> u32 {
        high_word(hash & u32::MAX << self.ignored, self.len)
    }

    /// Horner's rule, over digits short enough that no product overflows. The compiler would turn
    /// the usual four 16-bit limbs back into a call of its 64-bit multiply.
    #[inline(always)]
    fn by_digits(self, hash: u32) -> u32 {
        let odd = self.len >> self.zeros;
        let low_bits = u32::from(self.odd_bits);
        let digit_bits = 32 - low_bits;
        let shift = u32::from(self.shift);
        let mut carry = 0;
        let mut done = u32::from(self.ignored);
        while done < low_bits {
            let bits = digit_bits.min(low_bits - done);
            carry = (carry + (hash >> done & low_mask(bits)) * odd) >> bits;
            done += bits;
        }
        (carry + (hash >> low_bits) * odd) >> shift
    }

    /// At most how much likelier two hashes are to share an index than if all were equally likely.
    pub(crate) const fn bias(len: u32) -> f64 {
        let worst_short = 1.0 / (1 << SPARE_BITS) as f64;
        let indices_per_hash = (len as f64 / crate::sizing::LANE).max(worst_short);
        1.0 + indices_per_hash * indices_per_hash / 4.0
    }
}

/// The upper half of a product. Use it only if the core [`HAS_LONG_MULTIPLY`].
#[inline(always)]
pub(crate) fn high_word(a: u32, b: u32) -> u32 {
    ((u64::from(a) * u64::from(b)) >> 32) as u32
}

#[inline(always)]
pub(crate) const fn bit_length(value: u32) -> u32 {
    32 - value.leading_zeros()
}

/// The low `bits` bits, from none to all 32.
#[inline(always)]
pub(crate) const fn low_mask(bits: u32) -> u32 {
    !u32::MAX.unbounded_shl(bits)
}

/// As [`low_mask`], from 1 to 32 bits. That is quicker where `bits` is known only at run time.
#[inline(always)]
pub(crate) const fn nonzero_mask(bits: u32) -> u32 {
    u32::MAX.wrapping_shr(bits.wrapping_neg())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hash::mix;

    #[test]
    fn both_routes_agree_at_every_width() {
        for round in 0..200_000 {
            let len = (mix(round) >> (1 + round % 31)).max(1);
            for len in [len, len.next_power_of_two(), (len & !31).max(1)] {
                let range = Range::new(len);
                for hash in [0, u32::MAX, mix(!round)] {
                    let index = range.by_long_multiply(hash);
                    assert_eq!(range.by_digits(hash), index, "{hash} into {len}");
                    assert!(index < len);
                }
            }
        }
    }
}
