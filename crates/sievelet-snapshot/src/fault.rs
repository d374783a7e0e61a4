//! An [`Error`] takes 32 bytes in every frame that it passes through. So the steps of reading
//! return one byte, and the outermost call works out the details.

use sievelet::raw::{Inconsistent, Kind, Layout, Parts};

use crate::Error;
use crate::format::{HASH, HEADER_BYTES, MAGIC, VERSION};
use crate::header::RawHeader;

#[derive(Clone, Copy)]
pub(crate) enum Fault {
    /// There is no header of this version, or it does not describe the filter.
    Header,
    /// The input ends after the header.
    Ended,
    BadChecksum,
    Inconsistent,
}

impl From<Inconsistent> for Fault {
    fn from(_: Inconsistent) -> Self {
        Self::Inconsistent
    }
}

// Each of these returns its caller's whole result, which saves a copy of it.
impl Fault {
    /// The error for an input of `found` bytes, whose first are `start`.
    #[inline(never)]
    pub(crate) fn refuse<T, E: From<Error>>(self, start: &[u8], found: usize) -> Result<T, E> {
        let Ok(header) = RawHeader::new(start) else {
            return Err(unrecognised(start).into());
        };
        let [_, kind, hash, _] = header.identity();
        Err(E::from(match self {
            Self::Ended => Error::TooShort {
                needed: header.byte_len(),
                found,
            },
            Self::BadChecksum => Error::BadChecksum,
            Self::Header if hash != HASH => Error::UnknownHash(hash),
            Self::Header if Kind::from_number(kind).is_none() => Error::UnknownKind(kind),
            Self::Header | Self::Inconsistent => Error::Inconsistent,
        }))
    }

    /// As [`refuse`](Self::refuse), for a snapshot that was to go into `filter`.
    #[inline(always)]
    pub(crate) fn refuse_for<T, E: From<Error>>(
        self,
        start: &[u8],
        found: usize,
        filter: &impl Parts,
    ) -> Result<T, E> {
        if let (Self::Header, Ok(header)) = (self, RawHeader::new(start))
            && let Some(layout) = &header.layout()
        {
            return other_layout(filter, layout);
        }
        self.refuse(start, found)
    }
}

#[inline(never)]
pub(crate) fn other_layout<T, E: From<Error>>(
    filter: &impl Parts,
    &found: &Layout,
) -> Result<T, E> {
    let expected = filter.layout();
    if expected.kind() != found.kind() {
        let (expected, found) = (expected.kind(), found.kind());
        return Err(Error::OtherKind { expected, found }.into());
    }
    Err(Error::OtherShape { expected, found }.into())
}

#[inline(always)]
fn unrecognised(bytes: &[u8]) -> Error {
    let has_magic = bytes
        .iter()
        .zip(&MAGIC)
        .all(|(found, magic)| found == magic);
    match bytes.get(MAGIC.len()) {
        None | Some(&VERSION) if has_magic => Error::TooShort {
            needed: HEADER_BYTES,
            found: bytes.len(),
        },
        Some(&version) if has_magic && version > VERSION => Error::NewerVersion(version),
        _ => Error::NotASnapshot,
    }
}
