//! Checks a snapshot as it goes by, as `Snapshot::parse` checks one that lies in memory.

use super::source::holds_label;
use crate::fault::Fault;
use crate::format::{HEADER_BYTES, Registers, copy, trailer_bytes};
use crate::header::RawHeader;
use crate::store::layout::{ERASED, LABEL_BYTES};
use crate::store::read::Reader;
use crate::{Error, Header, KeyType};

pub(crate) struct Incoming {
    header: [u8; HEADER_BYTES],
    header_len: usize,
    /// Of the bytes that have been passed.
    reader: Reader,
    registers: Registers,
    /// The last of them, since a label may straddle two pieces.
    recent: [u8; LABEL_BYTES],
}

/// Why the rest of a snapshot must not be written.
#[derive(Clone, Copy)]
pub(crate) enum Flaw {
    BadChecksum,
    Inconsistent,
    HoldsLabel,
}

impl Incoming {
    pub(crate) const fn new() -> Self {
        Self {
            header: [0; HEADER_BYTES],
            header_len: 0,
            reader: Reader::new(),
            registers: Registers::EMPTY,
            recent: [0; LABEL_BYTES],
        }
    }

    pub(crate) fn restart(&mut self) {
        // All else is written before it is read.
        (self.header_len, self.reader) = (0, Reader::new());
        self.recent.fill(0);
    }

    /// Takes what the header lacks from the start of `input`. True once it is complete.
    #[inline(always)]
    pub(crate) fn gather_header(&mut self, input: &mut &[u8]) -> bool {
        let missing = self.header.get_mut(self.header_len..).unwrap_or_default();
        self.header_len += take(input, missing);
        self.header_len == HEADER_BYTES
    }

    pub(crate) fn header(&self) -> &[u8] {
        &self.header
    }

    pub(crate) fn byte_len(&self) -> u32 {
        RawHeader(&self.header).byte_len() as u32
    }

    /// Checks that a store with this tag could load the snapshot that the header describes.
    #[inline(always)]
    pub(crate) fn check_header<E: From<Error>>(&self, key_type: KeyType) -> Result<(), E> {
        let header = RawHeader(&self.header);
        match self.check_shape() {
            Err(fault) => fault.into_error(&self.header, HEADER_BYTES),
            Ok(()) => super::source::check_storable(header, key_type),
        }
    }

    #[inline(never)]
    pub(crate) fn has_header_that(&self, passes: fn(&Header) -> bool) -> bool {
        let header = RawHeader(&self.header);
        (header.layout()).is_some_and(|layout| passes(&header.with_layout(layout)))
    }

    #[inline(never)]
    fn check_shape(&self) -> Result<(), Fault> {
        let header = RawHeader::new(&self.header).ok_or(Fault::Header)?;
        let layout = header.layout().ok_or(Fault::Header)?;
        header.check_length(layout.kind(), layout.table_bytes())
    }

    /// Checks the next bytes, before they are written.
    #[inline(always)]
    pub(crate) fn pass(&mut self, piece: &[u8]) -> Result<(), Flaw> {
        self.keep_registers(piece);
        self.reader.take(piece);
        if self.reader.position >= self.byte_len() {
            self.check_whole()?;
        }
        // No more may ever come, and then erased flash follows these bytes.
        let mut parts = piece.chunks(LABEL_BYTES).chain([&[][..]]);
        match parts.any(|part| self.completes_label(part)) {
            true => Err(Flaw::HoldsLabel),
            false => Ok(()),
        }
    }

    #[inline(never)]
    fn keep_registers(&mut self, piece: &[u8]) {
        let after_table = RawHeader(&self.header).kind().map_or(0, trailer_bytes);
        let trailer = (self.byte_len() as usize).saturating_sub(after_table);
        (self.registers).take_from(piece, self.reader.position as usize, trailer);
    }

    #[inline(never)]
    fn check_whole(&mut self) -> Result<(), Flaw> {
        if !self.reader.is_intact() {
            return Err(Flaw::BadChecksum);
        }
        match &RawHeader(&self.header).layout() {
            Some(layout) if layout.check(self.registers.of(layout.kind())).is_ok() => Ok(()),
            _ => Err(Flaw::Inconsistent),
        }
    }

    #[inline(never)]
    fn completes_label(&mut self, part: &[u8]) -> bool {
        let mut window = [[ERASED; LABEL_BYTES]; 2];
        let [earlier, later] = &mut window;
        copy(&self.recent, earlier);
        let count = copy(part, later);
        let window = window.as_flattened();
        copy(window.get(count..).unwrap_or_default(), &mut self.recent);
        holds_label(window)
    }
}

/// Moves as many bytes as fit from the start of `input` to `room`, and tells how many.
pub(crate) fn take(input: &mut &[u8], room: &mut [u8]) -> usize {
    let count = copy(input, room);
    *input = input.get(count..).unwrap_or_default();
    count
}
