use sievelet::raw::{Kind, Layout, Parts};

use crate::format::{COMPRESSED, HASH, HEADER_BYTES, MAGIC, VERSION, overhead, word};
use crate::{Error, KeyType, compression};

/// The words of a header.
pub(crate) mod position {
    pub(crate) const MAGIC: usize = 0;
    /// Four bytes: version, kind, hash and key type.
    pub(crate) const IDENTITY: usize = 1;
    pub(crate) const LENGTH: usize = 2;
    pub(crate) const SEED: usize = 3;
    /// The first of three.
    pub(crate) const PARAMETERS: usize = 4;
}

/// What a snapshot says about itself.
///
/// ```
/// use sievelet::{Bloom, bloom};
/// use sievelet_snapshot::{FixedSize, KeyType, Save, Snapshot};
///
/// type Seen = Bloom![keys: 100, rate: 0.01];
/// let mut buffer = [0; Seen::SNAPSHOT_BYTES];
/// let bytes = Save::new(&Seen::new()).key_type(KeyType::STR).to_slice(&mut buffer)?;
///
/// let header = Snapshot::parse(bytes)?.header();
/// assert_eq!(bloom::Shape::try_from(header.layout()), Ok(Seen::SHAPE));
/// assert!(header.expect_key_type(KeyType::U32).is_err());
/// # Ok::<(), sievelet_snapshot::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Header {
    layout: Layout,
    seed: u32,
    byte_len: usize,
    key_type: KeyType,
    compressed: bool,
}

impl Header {
    /// The kind and shape of the filter.
    #[must_use]
    pub const fn layout(&self) -> Layout {
        self.layout
    }

    /// The seed of the filter's hash.
    #[must_use]
    pub const fn seed(&self) -> u32 {
        self.seed
    }

    /// The length of the whole snapshot.
    #[must_use]
    pub const fn byte_len(&self) -> usize {
        self.byte_len
    }

    /// What the writer said of its keys.
    #[must_use]
    pub const fn key_type(&self) -> KeyType {
        self.key_type
    }

    /// Whether the table is compressed.
    #[must_use]
    pub const fn is_compressed(&self) -> bool {
        self.compressed
    }

    /// Checks the tag, if there is one.
    ///
    /// # Errors
    ///
    /// [`Error::OtherKeyType`].
    pub fn expect_key_type(&self, expected: KeyType) -> Result<(), Error> {
        match self.key_type {
            found if found == expected || found == KeyType::UNTAGGED => Ok(()),
            found => Err(Error::OtherKeyType { expected, found }),
        }
    }
}

/// A header of a known version, where it lies. Nothing else about it is checked.
#[derive(Clone, Copy)]
pub(crate) struct RawHeader<'a>(pub(crate) &'a [u8; HEADER_BYTES]);

impl<'a> RawHeader<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Result<Self, Error> {
        if bytes
            .iter()
            .zip(&MAGIC)
            .any(|(found, magic)| found != magic)
        {
            return Err(Error::NotASnapshot);
        }
        match (bytes.get(MAGIC.len()), bytes.first_chunk()) {
            (Some(0), _) => Err(Error::NotASnapshot),
            (Some(&version), _) if version > VERSION => Err(Error::NewerVersion(version)),
            (_, Some(header)) => Ok(Self(header)),
            (_, None) => Err(Error::TooShort {
                needed: HEADER_BYTES,
                found: bytes.len(),
            }),
        }
    }

    pub(crate) fn byte_len(self) -> usize {
        (word(self.0, position::LENGTH) & !COMPRESSED) as usize
    }

    pub(crate) fn is_compressed(self) -> bool {
        word(self.0, position::LENGTH) & COMPRESSED != 0
    }

    pub(crate) fn seed(self) -> u32 {
        word(self.0, position::SEED)
    }

    /// The header, whatever filter it describes.
    #[inline(never)]
    pub(crate) fn decode(self) -> Result<Header, Error> {
        let layout = self.layout()?;
        self.check_length(layout.kind(), layout.table_bytes())?;
        Ok(self.with_layout(layout))
    }

    /// Checks that the header describes this filter.
    #[inline(never)]
    pub(crate) fn expect(self, filter: &impl Parts) -> Result<(), Error> {
        let (expected, found) = (filter.layout(), self.layout()?);
        expect_layout(expected, found)?;
        self.check_length(found.kind(), filter.table().len())
    }

    /// The header, once `layout` is known to be its own.
    pub(crate) fn with_layout(self, layout: Layout) -> Header {
        let [_, _, _, key_type] = self.identity();
        Header {
            layout,
            seed: self.seed(),
            byte_len: self.byte_len(),
            key_type: KeyType(key_type),
            compressed: self.is_compressed(),
        }
    }

    fn identity(self) -> [u8; 4] {
        word(self.0, position::IDENTITY).to_le_bytes()
    }

    #[inline(always)]
    fn layout(self) -> Result<Layout, Error> {
        let [_, kind, hash, _] = self.identity();
        if hash != HASH {
            return Err(Error::UnknownHash(hash));
        }
        let Some(kind) = Kind::from_number(kind) else {
            return Err(Error::UnknownKind(kind));
        };
        let parameter = |index| word(self.0, position::PARAMETERS + index);
        Layout::new(kind, [parameter(0), parameter(1), parameter(2)])
            .map_err(|_| Error::Inconsistent)
    }

    #[inline(always)]
    fn check_length(self, kind: Kind, table_bytes: usize) -> Result<(), Error> {
        match self.byte_len().checked_sub(overhead(kind)) {
            Some(stored) if !self.is_compressed() && stored == table_bytes => Ok(()),
            Some(stored) if self.is_compressed() && compression::can_hold(stored, table_bytes) => {
                Ok(())
            }
            _ => Err(Error::Inconsistent),
        }
    }
}

#[inline(always)]
pub(crate) fn expect_layout(expected: Layout, found: Layout) -> Result<(), Error> {
    expect_kind(expected.kind(), found.kind())?;
    if expected.parameters().iter().eq(&found.parameters()) {
        Ok(())
    } else {
        Err(Error::OtherShape { expected, found })
    }
}

#[inline(always)]
pub(crate) fn expect_kind(expected: Kind, found: Kind) -> Result<(), Error> {
    if expected == found {
        Ok(())
    } else {
        Err(Error::OtherKind { expected, found })
    }
}
