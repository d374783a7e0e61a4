use sievelet::raw::{Kind, Layout, Parts};

use crate::fault::Fault;
use crate::format::{COMPRESSED, HASH, HEADER_BYTES, MAGIC, VERSION, WORD, overhead, word};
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

    /// Checks the tag, if both sides have one.
    ///
    /// # Errors
    ///
    /// [`Error::OtherKeyType`].
    pub fn expect_key_type(&self, expected: KeyType) -> Result<(), Error> {
        self.key_type.expect(expected)
    }
}

/// A header of a known version, where it lies. Nothing else about it is checked.
#[derive(Clone, Copy)]
pub(crate) struct RawHeader<'a>(pub(crate) &'a [u8; HEADER_BYTES]);

impl<'a> RawHeader<'a> {
    #[inline(never)]
    pub(crate) fn new(bytes: &'a [u8]) -> Option<Self> {
        let header = Self(bytes.first_chunk()?);
        let version = header.identity(0);
        let has_magic = header.word(position::MAGIC) == u32::from_le_bytes(MAGIC);
        (has_magic && version == VERSION).then_some(header)
    }

    /// A call of this takes less flash than one of `format::word`.
    #[inline(never)]
    fn word(self, position: usize) -> u32 {
        word(self.0, position)
    }

    #[inline(always)]
    fn identity(self, offset: usize) -> u8 {
        let byte = self.0.get(position::IDENTITY * WORD + offset);
        byte.copied().unwrap_or(0)
    }

    #[inline(always)]
    pub(crate) fn kind_number(self) -> u8 {
        self.identity(1)
    }

    #[inline(always)]
    pub(crate) fn hash(self) -> u8 {
        self.identity(2)
    }

    #[inline(always)]
    pub(crate) fn byte_len(self) -> usize {
        (self.word(position::LENGTH) & !COMPRESSED) as usize
    }

    #[inline(always)]
    pub(crate) fn is_compressed(self) -> bool {
        self.word(position::LENGTH) & COMPRESSED != 0
    }

    #[inline(always)]
    pub(crate) fn seed(self) -> u32 {
        self.word(position::SEED)
    }

    #[inline(always)]
    pub(crate) fn key_type(self) -> KeyType {
        KeyType(self.identity(3))
    }

    /// `None` if this release lacks the kind, or its hash.
    #[inline(always)]
    pub(crate) fn kind(self) -> Option<Kind> {
        Kind::from_number(self.kind_number()).filter(|_| self.hash() == HASH)
    }

    /// `None` if it is no filter's. This links code for every kind.
    #[inline(never)]
    pub(crate) fn layout(self) -> Option<Layout> {
        Layout::new(self.kind()?, self.parameters()).ok()
    }

    /// As [`layout`](Self::layout), for a header of `filter`'s kind.
    #[inline(never)]
    pub(crate) fn layout_like(self, filter: &impl Parts) -> Option<Layout> {
        filter.__layout_of_same_kind(self.parameters())
    }

    #[inline(always)]
    fn has_layout(self, layout: &Layout) -> bool {
        let [first, second, third] = layout.parameters();
        (self.kind_number(), self.hash()) == (layout.kind() as u8, HASH)
            && first == self.parameter(0)
            && second == self.parameter(1)
            && third == self.parameter(2)
    }

    /// Checks that the header describes this filter.
    #[inline(never)]
    pub(crate) fn expect(self, filter: &impl Parts) -> Result<(), Fault> {
        let layout = filter.layout();
        if !self.has_layout(&layout) {
            return Err(Fault::Header);
        }
        self.check_length(layout.kind(), filter.table().len())
    }

    #[inline(always)]
    pub(crate) fn check_length(self, kind: Kind, table_bytes: usize) -> Result<(), Fault> {
        let possible = match self.byte_len().checked_sub(overhead(kind)) {
            Some(stored) if self.is_compressed() => compression::can_hold(stored, table_bytes),
            stored => stored == Some(table_bytes),
        };
        possible.then_some(()).ok_or(Fault::Inconsistent)
    }

    /// The header, once `layout` is known to be its own.
    #[inline(always)]
    pub(crate) fn with_layout(self, layout: Layout) -> Header {
        Header {
            layout,
            seed: self.seed(),
            byte_len: self.byte_len(),
            key_type: self.key_type(),
            compressed: self.is_compressed(),
        }
    }

    #[inline(always)]
    fn parameters(self) -> [u32; 3] {
        [self.parameter(0), self.parameter(1), self.parameter(2)]
    }

    /// The caller's whole result, once `filter` has been restored.
    #[inline(never)]
    pub(crate) fn accept<E>(self, filter: &impl Parts) -> Result<Header, E> {
        Ok(self.with_layout(filter.layout()))
    }

    #[inline(always)]
    fn parameter(self, index: usize) -> u32 {
        self.word(position::PARAMETERS + index)
    }
}
