//! The dimensions of a list.

use core::fmt;

use crate::error::ShapeError;
use crate::fields::Fields;
use crate::generic::{Design, Stateless, forward_shape_traits};
use crate::raw::{Kind, Layout};
use crate::sizing::{check, check_rate, narrow, pow, smallest};

pub(super) const MIN_BITS: u32 = 4;
pub(super) const MAX_BITS: u32 = 32;
/// At any width, the slots of this many keys can still be numbered in the directory's 24 bits.
const MAX_KEYS: u32 = 15_000_000;
const MAX_SLOTS: u32 = (1 << 24) - 1;
/// Larger shards need less directory, and take longer to solve.
const KEYS_PER_SHARD: u32 = 256;
/// With this many slots more than keys, about one try in three solves a shard.
const SPARE_SLOTS_PER_SHARD: u32 = 6;
const MIN_SPARE_SLOTS: u32 = 4;

/// The size of an [`Xor`](crate::Xor), which follows from its number of distinct keys and the width
/// of its slots.
///
/// ```
/// use sievelet::xor::Shape;
///
/// let shape = Shape::with_rate(50_000, 0.004)?;
/// assert_eq!((shape.bits(), shape.table_bytes()), (8, 51_960));
/// # Ok::<(), sievelet::ShapeError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Shape {
    keys: u32,
    /// With those that the directory covers.
    pub(super) slots: u32,
    bits: u32,
    pub(super) shards: u32,
}

impl Shape {
    /// The shape of a list of `keys` distinct keys, with a rate of 2^-`bits`. It may have no keys.
    ///
    /// # Errors
    ///
    /// [`ShapeError::BitsOutOfRange`] or [`ShapeError::ListTooLong`].
    pub const fn with_bits(keys: usize, bits: u32) -> Result<Self, ShapeError> {
        let keys = narrow(keys);
        if bits < MIN_BITS || bits > MAX_BITS {
            return Err(ShapeError::BitsOutOfRange);
        }
        if keys > MAX_KEYS {
            return Err(ShapeError::ListTooLong);
        }
        Self::from_parameters([keys, directory_slots(keys, bits) + slots_for(keys), bits])
    }

    /// The shape with the narrowest slots that meet `rate`.
    ///
    /// # Errors
    ///
    /// [`ShapeError::RateOutOfRange`], [`ShapeError::RateTooLow`] or [`ShapeError::ListTooLong`].
    pub const fn with_rate(keys: usize, rate: f64) -> Result<Self, ShapeError> {
        check!(check_rate(rate));
        match smallest!(MIN_BITS, MAX_BITS, |bits| rate_of(bits) <= rate) {
            Some(bits) => Self::with_bits(keys, bits),
            None => Err(ShapeError::RateTooLow),
        }
    }

    /// The number of distinct keys.
    #[must_use]
    pub const fn capacity(&self) -> usize {
        self.keys as usize
    }

    /// The width of a slot.
    #[must_use]
    pub const fn bits(&self) -> u32 {
        self.bits
    }

    /// The false-positive rate, 2^-[`bits`](Self::bits).
    #[must_use]
    pub const fn rate(&self) -> f64 {
        rate_of(self.bits)
    }

    /// The length of the table. Fewer keys never need more.
    #[must_use]
    pub const fn table_bytes(&self) -> usize {
        Fields::new(self.bits).end(self.slots) as usize * size_of::<u32>()
    }

    /// What a copy in RAM takes, counted as for the types of the other filters' macros.
    #[cfg(feature = "__any")]
    pub(crate) const fn ram_bytes(&self) -> usize {
        size_of::<crate::generic::Inner<Self, ()>>() + self.table_bytes()
    }

    #[inline(always)]
    pub(crate) const fn from_parameters([keys, slots, bits]: [u32; 3]) -> Result<Self, ShapeError> {
        if keys > MAX_KEYS || slots > MAX_SLOTS || bits < MIN_BITS || bits > MAX_BITS {
            return Err(ShapeError::InvalidLayout);
        }
        if slots * bits < directory_bits(keys) + keys * bits {
            return Err(ShapeError::InvalidLayout);
        }
        Ok(Self {
            keys,
            slots,
            bits,
            shards: shards_for(keys),
        })
    }
}

const fn rate_of(bits: u32) -> f64 {
    pow(0.5, bits as u64)
}

#[inline(always)]
const fn shards_for(keys: u32) -> u32 {
    keys.saturating_sub(1) / KEYS_PER_SHARD + 1
}

#[inline(always)]
const fn directory_bits(keys: u32) -> u32 {
    (shards_for(keys) + 1) * u32::BITS
}

/// The slots that the directory covers, wholly or in part.
pub(super) const fn directory_slots(keys: u32, bits: u32) -> u32 {
    match (directory_bits(keys) - 1).checked_div(bits) {
        Some(last) => last + 1,
        None => 0,
    }
}

/// The slots of all the shards together. A list with no keys has none, and so matches no key.
pub(super) const fn slots_for(keys: u32) -> u32 {
    let spare = keys.saturating_mul(SPARE_SLOTS_PER_SHARD) / KEYS_PER_SHARD;
    match keys {
        0 => 0,
        _ if spare < MIN_SPARE_SLOTS => keys + MIN_SPARE_SLOTS,
        _ => keys.saturating_add(spare),
    }
}

// No macro sizes this kind, so it takes only a part of `forward_shape!`.
impl Design for Shape {
    const KIND: Kind = Kind::Xor;

    type State = Stateless;

    #[inline(always)]
    fn parameters(&self) -> [u32; 3] {
        [self.keys, self.slots, self.bits]
    }

    #[inline(always)]
    fn from_parameters(parameters: [u32; 3]) -> Result<Self, ShapeError> {
        Self::from_parameters(parameters)
    }

    #[inline(always)]
    fn table_bytes(&self) -> usize {
        self.table_bytes()
    }

    #[inline(always)]
    fn capacity(&self) -> usize {
        self.capacity()
    }
}

forward_shape_traits!();

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (keys, slots, bits) = (self.keys, self.slots, self.bits);
        write!(f, "{keys} keys, {slots} slots of {bits} bits")
    }
}
