//! Reading a snapshot that lies in memory.

use core::fmt;

use sievelet::raw::{Inconsistent, Kind, Layout, PartsMut};
use sievelet::{BlockedBloom, Bloom, Buffer, CountingBloom, Cuckoo, ShapeError};
use sievelet::{blocked_bloom, bloom, counting_bloom, cuckoo};

use crate::compression::Decompressor;
use crate::error::Malformed;
use crate::format::{CHECKSUM_BYTES, CRC, HEADER_BYTES, INTACT, Registers, copy, table_offset};
use crate::header::{RawHeader, expect_kind, expect_layout};
use crate::{Error, Header};

/// Makes `filter` what it was when the snapshot at the start of `bytes` was saved, seed and all.
///
/// A [`TimedDedup`](struct@sievelet::TimedDedup) gets its clock back too. If your clock has
/// restarted since, call its [`resume`](sievelet::TimedDedup::resume) next.
///
/// # Errors
///
/// Any fault in the snapshot, or another kind or shape of filter in it. `filter` is then untouched.
pub fn restore(filter: &mut impl PartsMut, bytes: &[u8]) -> Result<Header, Error> {
    let header = RawHeader::new(bytes)?;
    let body = Body::intact(bytes, header.byte_len())?;
    header.expect(filter)?;
    body.load(filter, header.seed(), header.is_compressed())?;
    Ok(header.with_layout(filter.layout()))
}

/// A snapshot of any filter, checked from end to end and left where it lies.
///
/// ```
/// use sievelet::Bloom;
/// use sievelet_snapshot::{Snapshot, save};
///
/// let mut allowed = <Bloom![keys: 100, rate: 0.001]>::new();
/// allowed.insert("badge-7");
/// let mut flash = [0xFF; 512];
/// save(&allowed, &mut flash)?;
///
/// // In firmware, `include_bytes!` gives the bytes.
/// let allowed = Snapshot::parse(&flash)?.bloom()?;
/// assert!(allowed.contains("badge-7"));
/// # Ok::<(), sievelet_snapshot::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Snapshot<'a> {
    header: Header,
    body: Body<'a>,
}

impl<'a> Snapshot<'a> {
    /// Checks the snapshot at the start of `bytes`, at any alignment. Other bytes may follow it.
    ///
    /// The table that its layout describes is at most 1,024 times as long as the snapshot.
    ///
    /// # Errors
    ///
    /// Any fault in the snapshot.
    #[inline(always)]
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        let header = RawHeader::new(bytes)?;
        let body = Body::intact(bytes, header.byte_len())?;
        let header = header.decode()?;
        body.check(&header)?;
        Ok(Self { header, body })
    }

    /// What it says about itself.
    #[must_use]
    pub const fn header(&self) -> Header {
        self.header
    }

    /// Its bytes, without any that followed.
    #[must_use]
    pub const fn as_bytes(&self) -> &'a [u8] {
        self.body.0
    }

    /// As [`restore`].
    ///
    /// # Errors
    ///
    /// [`Error::OtherKind`] or [`Error::OtherShape`], with `filter` untouched.
    pub fn restore(&self, filter: &mut impl PartsMut) -> Result<(), Error> {
        let header = &self.header;
        expect_layout(filter.layout(), header.layout())?;
        Ok(self
            .body
            .load(filter, header.seed(), header.is_compressed())?)
    }

    /// The Bloom filter in it, to be queried in place.
    ///
    /// # Errors
    ///
    /// [`Error::OtherKind`] or [`Error::Compressed`].
    pub fn bloom(&self) -> Result<Bloom<Buffer<bloom::Shape, &'a [u8]>>, Error> {
        self.view(Kind::Bloom, Bloom::from_bytes)
    }

    /// The blocked Bloom filter in it, to be queried in place.
    ///
    /// # Errors
    ///
    /// [`Error::OtherKind`] or [`Error::Compressed`].
    pub fn blocked_bloom(
        &self,
    ) -> Result<BlockedBloom<Buffer<blocked_bloom::Shape, &'a [u8]>>, Error> {
        self.view(Kind::BlockedBloom, BlockedBloom::from_bytes)
    }

    /// The counting Bloom filter in it, to be queried in place.
    ///
    /// # Errors
    ///
    /// [`Error::OtherKind`] or [`Error::Compressed`].
    pub fn counting_bloom(
        &self,
    ) -> Result<CountingBloom<Buffer<counting_bloom::Shape, &'a [u8]>>, Error> {
        self.view(Kind::CountingBloom, CountingBloom::from_bytes)
    }

    /// The Cuckoo filter in it, to be queried in place.
    ///
    /// # Errors
    ///
    /// [`Error::OtherKind`] or [`Error::Compressed`].
    pub fn cuckoo(&self) -> Result<Cuckoo<Buffer<cuckoo::Shape, &'a [u8]>>, Error> {
        self.view(Kind::Cuckoo, Cuckoo::from_bytes)
    }

    #[inline(always)]
    fn view<Shape: TryFrom<Layout, Error = ShapeError>, F>(
        &self,
        kind: Kind,
        from_bytes: impl FnOnce(Shape, u32, &'a [u8]) -> Result<F, ShapeError>,
    ) -> Result<F, Error> {
        let layout = self.header.layout();
        expect_kind(kind, layout.kind())?;
        if self.header.is_compressed() {
            return Err(Error::Compressed);
        }
        Shape::try_from(layout)
            .and_then(|shape| from_bytes(shape, self.header.seed(), self.body.table(kind)))
            .map_err(|_| Error::Inconsistent)
    }
}

impl fmt::Debug for Snapshot<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Snapshot").field(&self.header).finish()
    }
}

/// Exactly the bytes of a snapshot whose checksum is right.
///
/// Each step is a call of its own, so that the frames of two steps are never on the stack together.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Body<'a>(&'a [u8]);

impl<'a> Body<'a> {
    #[inline(always)]
    fn intact(bytes: &'a [u8], needed: usize) -> Result<Self, Error> {
        let found = bytes.len();
        match bytes.get(..needed) {
            None => Err(Error::TooShort { needed, found }),
            Some(bytes) if CRC.checksum(bytes) == INTACT => Ok(Self(bytes)),
            Some(_) => Err(Error::BadChecksum),
        }
    }

    #[inline(always)]
    fn check(self, header: &Header) -> Result<(), Malformed> {
        let layout = header.layout();
        self.check_registers(&layout)?;
        if header.is_compressed() {
            self.decompress(layout.kind(), layout.table_bytes(), &mut [])?;
        }
        Ok(())
    }

    #[inline(never)]
    fn check_registers(self, layout: &Layout) -> Result<(), Inconsistent> {
        let mut registers = Registers::EMPTY;
        layout.check(registers.decode(layout.kind(), self.registers()))
    }

    /// Changes the filter only once nothing can fail.
    #[inline(never)]
    fn load(
        self,
        filter: &mut impl PartsMut,
        seed: u32,
        compressed: bool,
    ) -> Result<(), Malformed> {
        let kind = filter.layout().kind();
        let mut registers = Registers::EMPTY;
        let registers = registers.decode(kind, self.registers());
        filter.check(registers)?;
        let table = filter.table_mut();
        if compressed {
            self.decompress(kind, table.len(), &mut [])?;
            table.fill(0);
            self.decompress(kind, table.len(), table)?;
        } else {
            copy(self.table(kind), table);
        }
        Ok(filter.adopt(seed, registers)?)
    }

    #[inline(never)]
    fn decompress(self, kind: Kind, table_bytes: usize, table: &mut [u8]) -> Result<(), Malformed> {
        let mut decompressor = Decompressor::new(table_bytes);
        decompressor.feed(self.table(kind), table);
        decompressor.finish()
    }

    /// The registers, and all that follows them.
    fn registers(self) -> &'a [u8] {
        self.0.get(HEADER_BYTES..).unwrap_or_default()
    }

    fn table(self, kind: Kind) -> &'a [u8] {
        let end = self.0.len().saturating_sub(CHECKSUM_BYTES);
        self.0.get(table_offset(kind)..end).unwrap_or_default()
    }
}
