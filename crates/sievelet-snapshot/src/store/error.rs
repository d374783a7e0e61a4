use core::fmt;

/// Why a store cannot do what was asked. `E` is the device's error.
///
/// ```
/// use sievelet_snapshot::store::Error;
///
/// /// New firmware may have sized its filter differently.
/// fn is_outdated<E>(error: &Error<E>) -> bool {
///     matches!(error, Error::Snapshot(sievelet_snapshot::Error::OtherShape { .. }))
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Error<E> {
    /// The device failed.
    Flash(E),
    /// The stored snapshot is damaged, or is of another filter.
    Snapshot(crate::Error),
    /// The region is empty, runs past the device, or does not start and end on erase boundaries.
    BadRegion,
    /// The region cannot hold two snapshots of this size.
    RegionTooSmall {
        /// The bytes that would do.
        needed: u32,
        /// The bytes of the region.
        found: u32,
    },
    /// The stored snapshot, which has another size, leaves too little room on either side. `clear`
    /// gives it up, and then the save fits.
    NoRoom,
    /// What was read back is not what was written, all round the region. The last snapshot is safe.
    NotWritten,
    /// The region has had 2^32 saves. Erase it to go on.
    Exhausted,
}

/// An [`Error`] in few bytes, for calls deep in the stack.
pub(super) enum Failure<E> {
    Flash(E),
    BadChecksum,
    Inconsistent,
    NoRoom,
    NotWritten,
    Exhausted,
}

impl<E> From<Failure<E>> for Error<E> {
    #[inline(always)]
    fn from(failure: Failure<E>) -> Self {
        match failure {
            Failure::Flash(error) => Self::Flash(error),
            Failure::BadChecksum => Self::Snapshot(crate::Error::BadChecksum),
            Failure::Inconsistent => Self::Snapshot(crate::Error::Inconsistent),
            Failure::NoRoom => Self::NoRoom,
            Failure::NotWritten => Self::NotWritten,
            Failure::Exhausted => Self::Exhausted,
        }
    }
}

impl<E> From<crate::Error> for Error<E> {
    fn from(error: crate::Error) -> Self {
        Self::Snapshot(error)
    }
}

impl<E: fmt::Debug> fmt::Display for Error<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flash(error) => write!(f, "the flash failed: {error:?}"),
            Self::Snapshot(error) => error.fmt(f),
            Self::BadRegion => f.write_str("the region is not whole pages of the device"),
            Self::RegionTooSmall { needed, found } => {
                write!(
                    f,
                    "two snapshots need a region of {needed} bytes, not {found}"
                )
            }
            Self::NoRoom => f.write_str("a stored snapshot of another size is in the way"),
            Self::NotWritten => f.write_str("the flash did not keep what was written"),
            Self::Exhausted => f.write_str("the region has run out of sequence numbers"),
        }
    }
}

impl<E: fmt::Debug> core::error::Error for Error<E> {}
