use core::fmt;

use crate::fields::Fields;
use crate::hint::rarely;
use crate::range::{Range, bit_length, low_mask};
use crate::sizing::{FINGERPRINT_BIAS, check, check_rate, narrow, needs_two_lanes, pow};
use crate::{Key, ShapeError};

const MAX_WINDOW: u32 = 1 << 24;
/// The default, and the largest. It is stored as the number of times that it was halved.
const BUCKET_SIZE: u32 = 4;
const HALVINGS_SHIFT: u32 = 16;
/// The chance that a chain of ordinary keys, at most four on average, has reached the cap of 24.
const FULL_CHAIN_RATE: f64 = 1.2e-11;
/// Longer links would leave a half word too little remainder to tell most keys apart.
const MAX_HALF_WORD_LINK: u32 = 14;
/// The second stored parameter of an exact window.
const EXACT_U32: u32 = 4 << 8;
const EXACT_U64: u32 = 8 << 8;

/// The size of a [`Dedup`](struct@crate::Dedup) filter.
///
/// ```
/// use sievelet::dedup::Shape;
///
/// assert!(Shape::with_rate(1_000, 0.001)?.table_bytes() < 3_330);
/// assert_eq!(Shape::exact::<(u16, u32)>(1_000)?.exact_width(), Some(8));
/// # Ok::<(), sievelet::ShapeError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Shape {
    pub(super) last: u32,
    pub(super) buckets: Range,
    /// For each bucket, the low bits of the serial number of its newest record.
    pub(super) heads: Fields,
    slot_bits: u32,
    /// For each record, the rest of its remainder.
    pub(crate) rests: Fields,
    pub(super) tag_bits: u8,
    /// One head is swept for every 2^`sweep_shift` records, in a round of 2^`round_bits`.
    pub(super) sweep_shift: u8,
    pub(super) round_bits: u8,
    halvings: u8,
    pub(super) two_lanes: bool,
    /// The bytes of an exact key, or 0.
    pub(super) exact_width: u8,
}

impl Shape {
    /// A window of the `last` keys that takes a fresh key for a duplicate at no more than `rate`.
    ///
    /// # Errors
    ///
    /// A window outside 1 to 2^24, or a rate outside 1e-9 to 1.
    pub const fn with_rate(last: usize, rate: f64) -> Result<Self, ShapeError> {
        Self::with_bucket_size(last, rate, BUCKET_SIZE)
    }

    /// As [`with_rate`](Self::with_rate), with 1, 2 or 4 keys for each bucket in place of 4. A call
    /// searches one bucket, so fewer keys make it quicker, and take more RAM.
    ///
    /// ```
    /// use sievelet::dedup::Shape;
    ///
    /// let quick = Shape::with_bucket_size(1_000, 0.001, 2)?;
    /// assert_eq!((quick.bucket_size(), quick.table_bytes()), (Some(2), 3_628));
    /// # Ok::<(), sievelet::ShapeError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of [`with_rate`](Self::with_rate), or [`ShapeError::BucketSizeUnsupported`].
    pub const fn with_bucket_size(
        last: usize,
        rate: f64,
        bucket_size: u32,
    ) -> Result<Self, ShapeError> {
        let last = narrow(last);
        check!(check_window(last));
        check!(check_rate(rate));
        let halvings = match bucket_size {
            4 => 0,
            2 => 1,
            1 => 2,
            _ => return Err(ShapeError::BucketSizeUnsupported),
        };
        let mut shape = Self::new(last, 0, 0, halvings);
        while shape.rate() > rate {
            shape = Self::new(last, shape.remainder_bits() + 1, 0, halvings);
        }
        Ok(shape)
    }

    /// A window of the `last` keys with no false positives. It holds four bytes of each key, or
    /// eight if `K` needs them.
    ///
    /// # Errors
    ///
    /// A window outside 1 to 2^24, or a `K` with no [`Key::WIDTH`] of at most eight bytes.
    pub const fn exact<K: Key + ?Sized>(last: usize) -> Result<Self, ShapeError> {
        let last = narrow(last);
        check!(check_window(last));
        match K::WIDTH {
            Some(0..=4) => Ok(Self::new(last, 0, 4, 0)),
            Some(5..=8) => Ok(Self::new(last, 0, 8, 0)),
            _ => Err(ShapeError::KeyTooWide),
        }
    }

    /// The remainder takes at least what the link leaves of a slot.
    #[inline(always)]
    const fn new(last: u32, remainder_bits: u32, exact_width: u8, halvings: u8) -> Self {
        let link_bits = bit_length(last - 1);
        let (buckets, slot_bits) = match exact_width {
            0 => (
                (last << halvings).div_ceil(BUCKET_SIZE),
                hashed_slot_bits(last),
            ),
            // The bucket says as many bits of the key as the link takes from the slot.
            _ => (1 << link_bits, 32),
        };
        let tag_bits = slot_bits - link_bits;
        let rest_bits = if exact_width == 8 {
            32
        } else {
            remainder_bits.saturating_sub(tag_bits)
        };

        // A head must be swept before its age, at most `last` after a sweep, can wrap.
        let sweep_round = buckets.next_power_of_two();
        let head_bits = match last + sweep_round {
            0..=0xFF => 8,
            0x100..=0xFFFF => 16,
            _ => 32,
        };
        let headroom = (u32::MAX >> (32 - head_bits)) - last;

        let rests = Fields {
            first_word: Fields::new(slot_bits).end(last),
            width: rest_bits,
        };
        let heads = Fields {
            first_word: rests.end(last),
            width: head_bits,
        };
        Self {
            last,
            buckets: Range::new(buckets),
            heads,
            slot_bits,
            rests,
            tag_bits: tag_bits as u8,
            sweep_shift: (bit_length(headroom) - bit_length(sweep_round)) as u8,
            round_bits: (bit_length(sweep_round) - 1) as u8,
            halvings,
            two_lanes: exact_width == 0 && needs_two_lanes(buckets, tag_bits + rest_bits),
            exact_width,
        }
    }

    /// The window: how many of the latest new keys are remembered.
    #[inline(always)]
    #[must_use]
    pub const fn capacity(&self) -> usize {
        self.last as usize
    }

    /// The rate at which a full window takes a fresh key for a duplicate, at most.
    #[must_use]
    pub const fn rate(&self) -> f64 {
        if self.exact_width != 0 {
            return 0.0;
        }
        let chain = self.last as f64 / self.buckets.len() as f64;
        chain * pow(0.5, self.remainder_bits() as u64) * FINGERPRINT_BIAS + FULL_CHAIN_RATE
    }

    /// The bytes of key that an `exact` filter holds: 4 or 8.
    #[must_use]
    pub const fn exact_width(&self) -> Option<usize> {
        match self.exact_width {
            0 => None,
            width => Some(width as usize),
        }
    }

    /// The keys for each bucket, on average, when the window is full. An `exact` filter has no choice.
    #[must_use]
    pub const fn bucket_size(&self) -> Option<u32> {
        match self.exact_width {
            0 => Some(BUCKET_SIZE >> self.halvings),
            _ => None,
        }
    }

    /// The length of the buffer that a filter of this shape needs.
    #[inline(always)]
    #[must_use]
    pub const fn table_bytes(&self) -> usize {
        self.heads.end(self.buckets.len()) as usize * 4
    }

    /// Makes a call. For a shape that is known only at run time, the call is compiled twice, and in
    /// the first copy the compiler knows what most windows have in common.
    #[inline(always)]
    pub(crate) fn specialised<R>(&self, call: impl FnOnce() -> R) -> R {
        if self.exact_width == 0 && self.slot_bits == 16 && self.tag_bits < 32 {
            return call();
        }
        rarely();
        call()
    }

    /// For each record, its link above `tag_bits` of remainder: all that a walk along a chain reads.
    #[inline(always)]
    pub(super) const fn slots(&self) -> Fields {
        Fields::new(self.slot_bits)
    }

    #[inline(always)]
    pub(super) const fn remainder_bits(&self) -> u32 {
        self.tag_bits as u32 + self.rests.width
    }

    /// Checks that an exact window can hold keys of this type. A filter whose shape is chosen at
    /// run time hashes a key that is too wide, and may then have false positives.
    ///
    /// ```
    /// use sievelet::{ShapeError, dedup::Shape};
    ///
    /// let shape = Shape::exact::<u32>(128)?;
    /// assert_eq!(shape.check_key::<(u16, u8)>(), Ok(()));
    /// assert_eq!(shape.check_key::<u64>(), Err(ShapeError::KeyTooWide));
    /// # Ok::<(), ShapeError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`ShapeError::KeyTooWide`].
    #[inline(always)]
    pub const fn check_key<K: Key + ?Sized>(&self) -> Result<(), ShapeError> {
        match (self.exact_width, K::WIDTH) {
            (0, _) => Ok(()),
            (held, Some(width)) if width <= held as usize => Ok(()),
            _ => Err(ShapeError::KeyTooWide),
        }
    }

    /// Stops the build if a shape known at compile time cannot hold the key.
    pub(crate) const fn require_key<K: Key + ?Sized>(&self) {
        if let Err(error) = self.check_key::<K>() {
            panic!("{}", error.message());
        }
    }

    #[inline(always)]
    pub(crate) const fn parameters(&self) -> [u32; 3] {
        let remainder_bits = if self.exact_width == 0 {
            self.remainder_bits()
        } else {
            0
        };
        [
            self.last,
            remainder_bits
                | (self.exact_width as u32) << 8
                | (self.halvings as u32) << HALVINGS_SHIFT,
            0,
        ]
    }

    #[inline(always)]
    pub(crate) const fn from_parameters(
        [last, details, unused]: [u32; 3],
    ) -> Result<Self, ShapeError> {
        let (halvings, details) = (
            details >> HALVINGS_SHIFT,
            details & low_mask(HALVINGS_SHIFT),
        );
        let (bits, exact_width) = match (last, details, halvings, unused) {
            (1..=MAX_WINDOW, bits @ 1..=32, 0..=2, 0) if fills_a_slot(last, bits) => (bits, 0),
            (1..=MAX_WINDOW, EXACT_U32 | EXACT_U64, 0, 0) => (0, (details >> 8) as u8),
            _ => return Err(ShapeError::InvalidLayout),
        };
        Ok(Self::new(last, bits, exact_width, halvings as u8))
    }
}

/// The width of a slot in a window that is not exact.
#[inline(always)]
const fn hashed_slot_bits(last: u32) -> u32 {
    if last <= 1 << MAX_HALF_WORD_LINK {
        16
    } else {
        32
    }
}

/// Whether a remainder takes all that the longest link leaves of a slot, as every shape's does.
#[inline(always)]
const fn fills_a_slot(last: u32, remainder_bits: u32) -> bool {
    match hashed_slot_bits(last).checked_sub(remainder_bits + 1) {
        Some(top_link_bit) => (last - 1) >> top_link_bit != 0,
        None => true,
    }
}

const fn check_window(last: u32) -> Result<(), ShapeError> {
    match last {
        1..=MAX_WINDOW => Ok(()),
        _ => Err(ShapeError::WindowOutOfRange),
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (last, bits) = (self.last, self.remainder_bits());
        match self.bucket_size() {
            Some(BUCKET_SIZE) => write!(f, "last {last}, {bits}-bit remainders"),
            Some(size) => write!(f, "last {last}, {bits}-bit remainders, bucket size {size}"),
            None => write!(f, "last {last}, exact u{}", self.exact_width * 8),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stored_numbers_are_taken_only_if_a_shape_would_store_them() {
        let windows = (0..=24).flat_map(|bits| [(1 << bits) - 1, 1 << bits, (1 << bits) + 1]);
        for last in windows.filter(|&last| check_window(last).is_ok()) {
            for (bits, halvings) in (1..=32).flat_map(|bits| [0, 1, 2, 3].map(|it| (bits, it))) {
                let stored = [last, bits | u32::from(halvings) << HALVINGS_SHIFT, 0];
                let is_own = Shape::new(last, bits, 0, halvings.min(2)).parameters() == stored;
                assert_eq!(Shape::from_parameters(stored).is_ok(), is_own, "{stored:?}");
            }
        }
    }
}
