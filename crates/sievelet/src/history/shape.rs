use core::fmt;

use crate::clock::check_horizon;
use crate::range::{Range, bit_length};
use crate::sizing::{check, narrow};
use crate::{Plain, ShapeError};

const MAX_RECORDS: u32 = u16::MAX as u32;
const MAX_PART_BYTES: u32 = 1_024;
/// The most expired records that one call frees.
pub(super) const FREED_PER_CALL: u32 = 8;
/// The horizon that stands for a history with no clock.
const NO_CLOCK: u32 = 0;
/// A record has this many links: see `records::Link`.
const LINKS: u32 = 4;

/// The size of a [`History`](struct@crate::History), or of a type that is built on one.
///
/// A record takes its key and value, rounded up to a multiple of four bytes, and 8 bytes more.
/// Beyond 255 records that becomes 12. If `last` times `within` is more than about 2^35, a record
/// needs another 4 bytes for its time. With no clock, it needs 4 bytes less.
///
/// ```
/// let shape = sievelet::history::Shape::new::<(u32, u32), [u8; 8]>(240, 600_000)?;
/// assert_eq!(shape.table_bytes(), 240 * 24);
/// # Ok::<(), sievelet::ShapeError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Shape {
    /// The places of the records, and also the buckets: each place holds the head of one.
    pub(super) places: Range,
    horizon: u32,
    pub(super) record_bytes: u16,
    key_bytes: u16,
    value_bytes: u16,
    pub(super) stamp_bytes: u8,
    pub(super) link_bytes: u8,
}

impl Shape {
    /// Room for `last` records with keys of type `K` and values of type `V`, which each expire
    /// after `within` ticks.
    ///
    /// # Errors
    ///
    /// `last` outside 1 to 65,535, `within` outside 1 to 2^30, or a type of over 1,024 bytes.
    pub const fn new<K: Plain, V: Plain>(last: usize, within: u32) -> Result<Self, ShapeError> {
        Self::__with_widths(K::BYTES, V::BYTES, last, Some(within))
    }

    /// As [`new`](Self::new), for records that never expire: those of an
    /// [`UntimedHistory`](crate::UntimedHistory) or a [`ReplayGuard`](struct@crate::ReplayGuard).
    ///
    /// # Errors
    ///
    /// `last` outside 1 to 65,535, or a type of over 1,024 bytes.
    pub const fn untimed<K: Plain, V: Plain>(last: usize) -> Result<Self, ShapeError> {
        Self::__with_widths(K::BYTES, V::BYTES, last, None)
    }

    #[doc(hidden)]
    #[inline(always)]
    pub const fn __with_widths(
        key_bytes: usize,
        value_bytes: usize,
        last: usize,
        within: Option<u32>,
    ) -> Result<Self, ShapeError> {
        let horizon = match within {
            Some(NO_CLOCK) => return Err(ShapeError::HorizonOutOfRange),
            Some(ticks) => ticks,
            None => NO_CLOCK,
        };
        Self::with_stored_horizon(key_bytes, value_bytes, last, horizon)
    }

    #[inline(always)]
    const fn with_stored_horizon(
        key_bytes: usize,
        value_bytes: usize,
        last: usize,
        horizon: u32,
    ) -> Result<Self, ShapeError> {
        let (key_bytes, value_bytes, last) = (narrow(key_bytes), narrow(value_bytes), narrow(last));
        if last == 0 || last > MAX_RECORDS {
            return Err(ShapeError::RecordsOutOfRange);
        }
        if horizon != NO_CLOCK {
            check!(check_horizon(horizon));
        }
        if key_bytes > MAX_PART_BYTES || value_bytes > MAX_PART_BYTES {
            return Err(ShapeError::RecordTooWide);
        }
        let stamp_bytes = stamp_bytes(last, horizon);
        let link_bytes = if last <= u8::MAX as u32 { 1 } else { 2 };
        let content_bytes = (key_bytes + value_bytes).next_multiple_of(4);
        Ok(Self {
            places: Range::new(last),
            horizon,
            record_bytes: (stamp_bytes + LINKS * link_bytes + content_bytes) as u16,
            key_bytes: key_bytes as u16,
            value_bytes: value_bytes as u16,
            stamp_bytes: stamp_bytes as u8,
            link_bytes: link_bytes as u8,
        })
    }

    /// The most records that it holds.
    #[inline(always)]
    #[must_use]
    pub const fn capacity(&self) -> usize {
        self.last() as usize
    }

    /// The greatest age that a record reaches, in ticks. It is 0 if there is no clock.
    #[inline(always)]
    #[must_use]
    pub const fn horizon(&self) -> u32 {
        self.horizon
    }

    /// The bytes of a key.
    #[inline(always)]
    #[must_use]
    pub const fn key_bytes(&self) -> usize {
        self.key_bytes as usize
    }

    /// The bytes of a value.
    #[inline(always)]
    #[must_use]
    pub const fn value_bytes(&self) -> usize {
        self.value_bytes as usize
    }

    /// The false-positive rate, which is 0, because keys are stored whole.
    #[must_use]
    pub const fn rate(&self) -> f64 {
        0.0
    }

    /// The length of the buffer that this shape needs.
    #[inline(always)]
    #[must_use]
    pub const fn table_bytes(&self) -> usize {
        self.capacity() * self.record_bytes as usize
    }

    #[inline(always)]
    pub(super) const fn last(&self) -> u32 {
        self.places.len()
    }

    /// Where a record's key starts. Its time stamp and its links come first, and its value last.
    #[inline(always)]
    pub(super) const fn key_offset(&self) -> usize {
        self.stamp_bytes as usize + LINKS as usize * self.link_bytes as usize
    }

    #[inline(always)]
    pub(super) const fn has_clock(&self) -> bool {
        self.stamp_bytes != 0
    }

    #[inline(always)]
    pub(super) const fn has_long_stamps(&self) -> bool {
        self.stamp_bytes == 8
    }

    /// Checks that the shape was made for these types, and with a clock or without.
    pub(crate) const fn check_use<K: Plain, V: Plain>(
        &self,
        is_timed: bool,
    ) -> Result<(), ShapeError> {
        if self.key_bytes() != K::BYTES || self.value_bytes() != V::BYTES {
            Err(ShapeError::OtherWidths)
        } else if self.has_clock() != is_timed {
            Err(ShapeError::OtherClock)
        } else {
            Ok(())
        }
    }

    #[inline(always)]
    pub(crate) const fn parameters(&self) -> [u32; 3] {
        let widths = self.key_bytes as u32 | (self.value_bytes as u32) << 16;
        [self.last(), widths, self.horizon]
    }

    #[inline(always)]
    pub(crate) const fn from_parameters(
        [last, widths, horizon]: [u32; 3],
    ) -> Result<Self, ShapeError> {
        let (key_bytes, value_bytes) = ((widths & 0xFFFF) as usize, (widths >> 16) as usize);
        match Self::with_stored_horizon(key_bytes, value_bytes, last as usize, horizon) {
            Ok(shape) => Ok(shape),
            Err(_) => Err(ShapeError::InvalidLayout),
        }
    }
}

/// An expired record waits at most `calls` calls to be freed, and each ages it by at most
/// `within + 1`. Its age must not wrap meanwhile, or it would come back.
#[inline(always)]
const fn stamp_bytes(last: u32, within: u32) -> u32 {
    let calls = last.div_ceil(FREED_PER_CALL);
    if within == NO_CLOCK {
        0
    } else if bit_length(calls) + bit_length(within) <= 32 {
        4
    } else {
        8
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (last, key, value) = (self.last(), self.key_bytes, self.value_bytes);
        write!(f, "last {last}, {key}-byte keys, {value}-byte values, ")?;
        match self.horizon {
            NO_CLOCK => f.write_str("no clock"),
            within => write!(f, "within {within}"),
        }
    }
}
