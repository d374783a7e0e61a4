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
    /// The stored snapshot is damaged or is of another filter, or the bytes to save are unfit.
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
    /// The stored snapshot takes more than half the region, as it can if the region has shrunk, and
    /// is in the way. `clear` gives it up, so a power cut before the next save leaves no snapshot.
    /// If it fills the region, only erasing the region helps.
    NoRoom,
    /// What was read back is not what was written, wherever the store could try. The newest
    /// snapshot that this store has written or read is safe.
    NotWritten,
    /// The region has had 2^32 saves. Erase it to go on.
    Exhausted,
    /// Sixteen bytes of the snapshot spell one of the store's labels, so it is not saved. By
    /// chance that happens once in 10^14 bytes: someone has chosen them.
    HoldsLabel,
    /// The store was changed between two pieces of a snapshot. Start again from the first piece.
    Interrupted,
    /// The test given to [`Pieces::only_if`](super::Pieces::only_if) refused the snapshot's header.
    Unwanted,
}

/// Why a save failed, in one byte, for calls deep in the stack.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Failure {
    RegionTooSmall,
    NoRoom,
    NotWritten,
    Exhausted,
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
            Self::HoldsLabel => f.write_str("the snapshot holds a forged label of the store"),
            Self::Interrupted => f.write_str("the store was changed between two pieces of a save"),
            Self::Unwanted => f.write_str("the snapshot is not of the filter that was asked for"),
        }
    }
}

impl<E: fmt::Debug> core::error::Error for Error<E> {}
