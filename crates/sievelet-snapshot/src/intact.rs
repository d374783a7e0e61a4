//! The steps of reading a snapshot that lies in memory.
//!
//! Each is a call of its own, so that the frames of two are never on the stack together.

use sievelet::raw::{Inconsistent, Kind, Layout, PartsMut};

use crate::compression::Decompressor;
use crate::fault::Fault;
use crate::format::{Checksum, HEADER_BYTES, Registers, copy, trailer_bytes};
use crate::header::RawHeader;

/// Checks the snapshot at the start of `bytes`, and loads it.
#[inline(always)]
pub(crate) fn load<'a>(
    filter: &mut impl PartsMut,
    bytes: &'a [u8],
) -> Result<RawHeader<'a>, Fault> {
    let header = RawHeader::new(bytes).ok_or(Fault::Header)?;
    Intact::with_header(header, bytes)?.load(header, filter)?;
    Ok(header)
}

/// Exactly the bytes of a snapshot whose checksum is right.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Intact<'a> {
    pub(crate) bytes: &'a [u8],
}

impl<'a> Intact<'a> {
    #[inline(never)]
    pub(crate) fn new(bytes: &'a [u8]) -> Result<Self, Fault> {
        Self::with_header(RawHeader::new(bytes).ok_or(Fault::Header)?, bytes)
    }

    #[inline(always)]
    fn with_header(header: RawHeader<'_>, bytes: &'a [u8]) -> Result<Self, Fault> {
        let byte_len = header.byte_len();
        let bytes = bytes.get(..byte_len).ok_or(Fault::Ended)?;
        if byte_len < HEADER_BYTES || !Checksum::of(bytes).is_right() {
            return Err(Fault::BadChecksum);
        }
        Ok(Self { bytes })
    }

    #[inline(always)]
    pub(crate) fn header(self) -> RawHeader<'a> {
        RawHeader(self.bytes.first_chunk().unwrap_or(&[0; HEADER_BYTES]))
    }

    /// The table as it is stored.
    #[inline(always)]
    pub(crate) fn table(self, kind: Kind) -> &'a [u8] {
        self.bytes
            .get(HEADER_BYTES..self.table_end(kind))
            .unwrap_or_default()
    }

    /// Checks that a filter of the header's own `layout` could load it.
    #[inline(always)]
    pub(crate) fn check(self, layout: &Layout) -> Result<(), Fault> {
        let (kind, table_bytes) = (layout.kind(), table_bytes(layout));
        self.header().check_length(kind, table_bytes)?;
        if self.header().is_compressed() {
            decompress(self.table(kind), table_bytes, &mut [])?;
        }
        Ok(self.check_registers(layout)?)
    }

    #[inline(never)]
    fn check_registers(self, layout: &Layout) -> Result<(), Inconsistent> {
        self.with_registers(layout.kind(), |registers| layout.check(registers))
    }

    /// Changes the filter only once nothing can fail. `header` is its own, which the caller has.
    #[inline(always)]
    pub(crate) fn load(
        self,
        header: RawHeader<'_>,
        filter: &mut impl PartsMut,
    ) -> Result<(), Fault> {
        header.expect(filter)?;
        self.offer_registers(filter, None)?;
        if filter.__must_not_forget() && !header.is_compressed() {
            self.check_table(header, filter)?;
        }
        self.load_table(header, filter)?;
        self.offer_registers(filter, Some(header.seed()))?;
        Ok(clear_unless_sound(filter)?)
    }

    /// With a seed the filter adopts the registers, and without one it only checks them. One
    /// function for both takes less flash.
    #[inline(never)]
    fn offer_registers(
        self,
        filter: &mut impl PartsMut,
        seed: Option<u32>,
    ) -> Result<(), Inconsistent> {
        self.with_registers(filter.layout().kind(), |registers| match seed {
            Some(seed) => filter.__take_registers(seed, registers),
            None => filter.check(registers),
        })
    }

    #[inline(never)]
    fn check_table(
        self,
        header: RawHeader<'_>,
        filter: &impl PartsMut,
    ) -> Result<(), Inconsistent> {
        let kind = filter.layout().kind();
        self.with_registers(kind, |registers| {
            filter.__check_table(header.seed(), registers, self.table(kind))
        })
    }

    #[inline(never)]
    fn load_table(self, header: RawHeader<'_>, filter: &mut impl PartsMut) -> Result<(), Fault> {
        let (stored, table_bytes) = (self.table(filter.layout().kind()), filter.table().len());
        if !header.is_compressed() {
            copy(stored, filter.table_mut());
            return Ok(());
        }
        decompress(stored, table_bytes, &mut [])?;
        filter.discard();
        decompress(stored, table_bytes, filter.table_mut())
    }

    #[inline(always)]
    pub(crate) fn with_registers<T>(self, kind: Kind, call: impl FnOnce(&[u32]) -> T) -> T {
        let trailer = self.bytes.get(self.table_end(kind)..).unwrap_or_default();
        let mut registers = Registers::EMPTY;
        call(registers.decode(kind, trailer))
    }

    #[inline(always)]
    fn table_end(self, kind: Kind) -> usize {
        self.bytes.len().saturating_sub(trailer_bytes(kind))
    }
}

#[inline(never)]
fn table_bytes(layout: &Layout) -> usize {
    layout.table_bytes()
}

#[inline(never)]
fn decompress(stored: &[u8], table_bytes: usize, table: &mut [u8]) -> Result<(), Fault> {
    let mut decompressor = Decompressor::new(table_bytes);
    for &byte in stored {
        decompressor.feed(byte, table);
    }
    decompressor.finish()
}

/// The last step of every load. It is a call of its own, so that its frame adds to no other step's.
#[inline(never)]
pub(crate) fn clear_unless_sound(filter: &mut impl PartsMut) -> Result<(), Inconsistent> {
    filter.__clear_unless_sound()
}
