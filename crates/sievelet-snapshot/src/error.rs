use core::fmt;

use sievelet::raw::{KeyForm, Kind, Layout};

use crate::KeyType;

/// Why a snapshot cannot be written or read.
///
/// ```
/// use sievelet_snapshot::{Error, Snapshot};
///
/// assert_eq!(Snapshot::parse(b"hello").unwrap_err(), Error::NotASnapshot);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Error {
    /// The input ends before the snapshot does.
    TooShort {
        /// The length of the snapshot, or of a header if the input ends inside that.
        needed: usize,
        /// The length of the input.
        found: usize,
    },
    /// The input does not begin as a snapshot does.
    NotASnapshot,
    /// A later release wrote it, in this version of the format.
    NewerVersion(u8),
    /// Its keys were hashed with the function of this number, which this release lacks.
    UnknownHash(u8),
    /// It holds the kind of filter of this number, which this release lacks.
    UnknownKind(u8),
    /// It holds another kind of filter.
    OtherKind {
        /// The kind that was asked for.
        expected: Kind,
        /// The snapshot's.
        found: Kind,
    },
    /// It holds the right kind of filter, sized differently.
    OtherShape {
        /// The filter's shape.
        expected: Layout,
        /// The snapshot's.
        found: Layout,
    },
    /// It is tagged with another type of key. Only
    /// [`Header::expect_key_type`](crate::Header::expect_key_type),
    /// [`Snapshot::open`](crate::Snapshot::open),
    /// [`Snapshot::xor_with_key`](crate::Snapshot::xor_with_key) and a store that has a tag check
    /// this.
    OtherKeyType {
        /// The type that was asked for.
        expected: KeyType,
        /// The snapshot's.
        found: KeyType,
    },
    /// It was damaged after it was written.
    BadChecksum,
    /// No filter has this shape, length or state.
    Inconsistent,
    /// It is compressed, so it can be restored, but not queried where it lies or kept in a store.
    Compressed,
    /// The output has no room for the snapshot. Nothing was written.
    BufferTooSmall {
        /// The length of the snapshot.
        needed: usize,
        /// The length of the output.
        found: usize,
    },
    /// The key type given to [`Snapshot::xor_with_key`](crate::Snapshot::xor_with_key) is none that
    /// [`KeyType`] names, and the snapshot has no tag of your own.
    KeyNeedsOwnTag {
        /// The snapshot's tag.
        found: KeyType,
    },
}

impl KeyType {
    #[inline(always)]
    pub(crate) fn expect(self, expected: Self) -> Result<(), Error> {
        if self.suits(expected) {
            return Ok(());
        }
        Err(Error::OtherKeyType {
            expected,
            found: self,
        })
    }

    /// Refuses any tag that does not vouch for keys of this form, so an absent one too.
    #[inline(always)]
    pub(crate) fn expect_form(self, form: KeyForm) -> Result<(), Error> {
        let expected = match form {
            // Only the user knows what such a tag stands for.
            _ if self.is_users_own() => return Ok(()),
            KeyForm::Text => Self::STR,
            KeyForm::Bytes => Self::BYTES,
            KeyForm::U32 => Self::U32,
            KeyForm::U64 => Self::U64,
            KeyForm::Other => return Err(Error::KeyNeedsOwnTag { found: self }),
        };
        if self == expected {
            return Ok(());
        }
        Err(Error::OtherKeyType {
            expected,
            found: self,
        })
    }

    /// Refuses a tag of integers that no key of this width can equal.
    #[inline(always)]
    pub(crate) fn expect_width(self, width: Option<usize>) -> Result<(), Error> {
        match (self, width) {
            (Self::U32 | Self::U64, Some(4)) => self.expect(Self::U32),
            (Self::U32 | Self::U64, Some(8)) => self.expect(Self::U64),
            (Self::U32 | Self::U64, Some(_)) => self.expect(Self::BYTES),
            _ => Ok(()),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooShort { needed, found } => {
                write!(f, "the snapshot is cut short: {found} bytes of {needed}")
            }
            Self::NotASnapshot => f.write_str("not a snapshot"),
            Self::NewerVersion(version) => {
                write!(
                    f,
                    "the snapshot has format version {version}, which needs a later release"
                )
            }
            Self::UnknownHash(number) => write!(f, "the snapshot uses an unknown hash ({number})"),
            Self::UnknownKind(number) => {
                write!(f, "the snapshot holds an unknown kind of filter ({number})")
            }
            Self::OtherKind { expected, found } => {
                write!(f, "the snapshot holds a {found:?}, not a {expected:?}")
            }
            Self::OtherShape { expected, found } => {
                write!(f, "the snapshot holds a {found}, not a {expected}")
            }
            Self::OtherKeyType { expected, found } => {
                write!(f, "the snapshot holds {found} keys, not {expected} keys")
            }
            Self::BadChecksum => f.write_str("the snapshot is damaged: its checksum is wrong"),
            Self::Inconsistent => f.write_str("the snapshot's content is inconsistent"),
            Self::Compressed => {
                f.write_str("a compressed snapshot cannot be queried in place, or kept in a store")
            }
            Self::BufferTooSmall { needed, found } => {
                write!(
                    f,
                    "the snapshot needs a buffer of {needed} bytes, not {found}"
                )
            }
            Self::KeyNeedsOwnTag { found } => write!(
                f,
                "the snapshot holds {found} keys, but this key type needs a tag from 128 up, \
                 or `#[sievelet(transparent)]` if it only wraps such a key"
            ),
        }
    }
}

impl core::error::Error for Error {}
