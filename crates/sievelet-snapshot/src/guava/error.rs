use core::fmt;

use super::Shape;

/// Why a Guava filter cannot be opened, made or combined.
///
/// ```
/// use sievelet_snapshot::guava::{Bloom, Error};
///
/// assert_eq!(Bloom::parse(b"SVLT\x01\x01").unwrap_err(), Error::UnknownStrategy(b'S'));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Error {
    /// The input ends before the filter does.
    TooShort {
        /// The length of the filter, or of a header if the input ends inside that.
        needed: usize,
        /// The length of the input.
        found: usize,
    },
    /// The first byte names no strategy of Guava's, so this is probably not its format.
    UnknownStrategy(u8),
    /// The filter has no bits or no probes, or more than Guava or this machine can hold.
    InvalidShape,
    /// The rate is not between 0 and 1.
    RateOutOfRange,
    /// The buffer has no room for the filter.
    BufferTooSmall {
        /// The length of the filter.
        needed: usize,
        /// The length of the buffer.
        found: usize,
    },
    /// Two filters are sized differently.
    OtherShape {
        /// The shape of the one to be changed.
        expected: Shape,
        /// The other's.
        found: Shape,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooShort { needed, found } => {
                write!(
                    f,
                    "the Guava filter is cut short: {found} bytes of {needed}"
                )
            }
            Self::UnknownStrategy(number) => {
                write!(f, "not a Guava filter: unknown strategy {number}")
            }
            Self::InvalidShape => f.write_str("a Guava filter cannot have that size"),
            Self::RateOutOfRange => f.write_str(sievelet::ShapeError::RateOutOfRange.message()),
            Self::BufferTooSmall { needed, found } => {
                write!(
                    f,
                    "the Guava filter needs a buffer of {needed} bytes, not {found}"
                )
            }
            Self::OtherShape { expected, found } => {
                write!(f, "the Guava filters differ: {expected} against {found}")
            }
        }
    }
}

impl core::error::Error for Error {}
