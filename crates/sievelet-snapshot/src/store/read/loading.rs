//! Surveys the region, and copies the snapshot that it finds into a filter.
//!
//! It reads the header and the registers first, and touches the table only if they suit the filter.
//! Then it reads everything with the checksum, since a bus can garble what it has just read well.

use sievelet::raw::PartsMut;

use super::Reader;
use crate::KeyType;
use crate::fault::Fault;
use crate::format::{HEADER_BYTES, Registers, copy, trailer_bytes};
use crate::header::RawHeader;
use crate::intact::clear_unless_sound;
use crate::store::error::Error;
use crate::store::job::{Job, Purpose, Request};
use crate::store::layout::{Sizes, Stored};
use crate::store::region::Region;

pub(crate) struct Loading<'a, F: PartsMut> {
    filter: &'a mut F,
    key_type: KeyType,
    phase: Phase,
    reader: Reader,
    header: [u8; HEADER_BYTES],
    registers: Registers,
}

#[derive(Clone, Copy)]
enum Phase {
    Survey,
    /// Reads the header and the registers.
    CheckEnds,
    /// The table is being overwritten.
    Copy,
    Loaded,
    Refused(Fault),
    OtherKeyType,
}

impl<'a, F: PartsMut> Loading<'a, F> {
    #[inline(always)]
    pub(crate) fn new(filter: &'a mut F, key_type: KeyType) -> Self {
        Self {
            filter,
            key_type,
            phase: Phase::Survey,
            reader: Reader::new(),
            header: [0; HEADER_BYTES],
            registers: Registers::EMPTY,
        }
    }

    #[inline(always)]
    pub(crate) fn result<D: Sizes, E>(
        &mut self,
        region: &Region<D>,
    ) -> Result<Option<Stored>, Error<E>> {
        // This check is made here, where little is on the stack.
        if matches!(self.phase, Phase::Loaded) && clear_unless_sound(self.filter).is_err() {
            self.phase = Phase::Refused(Fault::Inconsistent);
        }
        let Some(stored) = region.found()? else {
            return Ok(None);
        };
        let start = self.header.get(..stored.byte_len as usize);
        let start = start.unwrap_or(&self.header);
        if let Phase::Refused(fault) = self.phase {
            return fault.into_error_for(start, start.len(), self.filter);
        }
        RawHeader(&self.header).key_type().expect(self.key_type)?;
        Ok(Some(stored))
    }

    /// Puts each byte of the piece where it belongs.
    #[inline(never)]
    fn distribute(&mut self, piece: &[u8], trailer: u32) {
        let position = self.reader.position as usize;
        copy_overlap(piece, position, &mut self.header, 0);
        if let Phase::Copy = self.phase {
            copy_overlap(piece, position, self.filter.table_mut(), HEADER_BYTES);
        }
        self.registers.take_from(piece, position, trailer as usize);
    }

    /// The phase after a pass over the snapshot.
    #[inline(always)]
    fn after_pass(&mut self, byte_len: u32) -> Result<Phase, Fault> {
        let is_copied = matches!(self.phase, Phase::Copy);
        if is_copied && !self.reader.is_intact() {
            return Err(Fault::BadChecksum);
        }
        let header = RawHeader::new(&self.header).ok_or(Fault::Header)?;
        header.expect(self.filter)?;
        // A store never holds a compressed snapshot.
        if header.is_compressed() || header.byte_len() != byte_len as usize {
            return Err(Fault::Inconsistent);
        }
        if !header.key_type().suits(self.key_type) {
            return Ok(Phase::OtherKeyType);
        }
        let registers = self.registers.of(self.filter.layout().kind());
        if is_copied {
            self.filter.__take_registers(header.seed(), registers)?;
            return Ok(Phase::Loaded);
        }
        self.filter.check(registers)?;
        self.reader = Reader::new();
        Ok(Phase::Copy)
    }

    fn go_to(&mut self, phase: Phase) {
        if matches!(self.phase, Phase::Copy) && !matches!(phase, Phase::Loaded) {
            self.filter.discard();
        }
        self.phase = phase;
    }
}

impl<D: Sizes, F: PartsMut> Job<D> for Loading<'_, F> {
    fn request(&mut self, region: &mut Region<D>) -> Option<Request> {
        match (self.phase, region.newest_if_intact()) {
            (Phase::Survey, _) => Some(Request::Survey(Purpose::Load)),
            (Phase::CheckEnds | Phase::Copy, Some(record)) if !record.is_cleared() => Some(
                Request::Read(region.pages.piece(record, self.reader.position)),
            ),
            _ => None,
        }
    }

    #[inline(never)]
    fn advance(&mut self, region: &mut Region<D>, read: Option<&[u8]>) {
        if let Phase::Survey = self.phase {
            return self.go_to(Phase::CheckEnds);
        }
        let (Some(piece), Some(record)) = (read, region.newest_if_intact()) else {
            return self.go_to(Phase::Refused(Fault::BadChecksum));
        };
        let after_table = trailer_bytes(self.filter.layout().kind()) as u32;
        let trailer = record.byte_len.saturating_sub(after_table);
        self.distribute(piece, trailer);
        self.reader.take(piece);
        if self.reader.has_finished(record) {
            let phase = self.after_pass(record.byte_len);
            self.go_to(phase.unwrap_or_else(Phase::Refused));
        } else if matches!(self.phase, Phase::CheckEnds)
            && self.reader.position >= HEADER_BYTES as u32
        {
            self.reader.position = self.reader.position.max(trailer - trailer % D::WORD);
        }
    }
}

/// After the device's error or a dropped future, no mixture of two tables is left.
impl<F: PartsMut> Drop for Loading<'_, F> {
    fn drop(&mut self) {
        self.go_to(Phase::Survey);
    }
}

/// Copies the bytes that two parts of a snapshot share, given where each starts.
fn copy_overlap(from: &[u8], from_start: usize, to: &mut [u8], to_start: usize) {
    let from = from.get(to_start.saturating_sub(from_start)..);
    let to = to.get_mut(from_start.saturating_sub(to_start)..);
    copy(from.unwrap_or_default(), to.unwrap_or_default());
}
