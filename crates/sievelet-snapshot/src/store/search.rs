//! The walk from label to label, which finds the latest record. The store does the reading.

use super::record::Record;
use super::region::{Geometry, Region};
use crate::header::claimed_length;

pub(super) struct Search {
    /// Where a label may lie.
    address: u32,
    step: Step,
    /// Only records that are older than this one count.
    rejected: Option<Record>,
}

#[derive(Clone, Copy)]
enum Step {
    Label,
    /// After one garbled reading, a save could reuse the number of the record that was missed.
    LabelAgain,
    /// What follows a decayed label tells its length, so it hides no later record of its page.
    Behind,
}

impl Search {
    /// Rejects the region's `newest`, if it has one.
    #[inline(always)]
    pub(super) fn new(region: &mut Region) -> Self {
        Self {
            address: region.start,
            step: Step::Label,
            rejected: region.newest.take(),
        }
    }

    /// Where to read as many bytes as a label takes. `None` at the end of the region.
    #[inline(always)]
    pub(super) fn next_read(&self, geometry: Geometry, region: &Region) -> Option<u32> {
        let address = match self.step {
            Step::Label | Step::LabelAgain => self.address,
            Step::Behind => self.address + geometry.label,
        };
        (region.end - address >= geometry.label).then_some(address)
    }

    /// Takes in what was read, and moves on.
    #[inline(always)]
    pub(super) fn examine(&mut self, geometry: Geometry, region: &mut Region, bytes: &[u8]) {
        let found = self
            .next_read(geometry, region)
            .and_then(|address| record_at(geometry, region, address, bytes));
        let left_in_page = region.page_up(geometry, self.address + 1) - self.address;
        let byte_len = match (self.step, &found) {
            // It was the label of a cleared store.
            (Step::Behind, Some(_)) => Some(0),
            (Step::Behind, None) => claimed_length(bytes),
            (_, Some(record)) => {
                self.consider(region, record);
                Some(record.byte_len)
            }
            (Step::Label, None) => return self.step = Step::LabelAgain,
            (_, None) if left_in_page >= 2 * geometry.label => return self.step = Step::Behind,
            (_, None) => None,
        };
        self.step = Step::Label;
        self.address += match byte_len.map(|bytes| geometry.record_bytes(bytes.min(geometry.page)))
        {
            Some(bytes) if bytes + geometry.label <= left_in_page => bytes,
            _ => left_in_page,
        };
    }

    /// Takes `record` for the newest if it is the latest yet seen that counts.
    #[inline(always)]
    fn consider(&self, region: &mut Region, record: &Record) {
        region.sequence = region.sequence.max(record.sequence);
        if self
            .rejected
            .is_none_or(|rejected| record.rank() < rejected.rank())
            && region
                .newest
                .is_none_or(|newest| record.rank() > newest.rank())
        {
            region.newest = Some(*record);
        }
    }
}

/// The record whose label is at `address` and starts `bytes`, if it lies in the region.
#[inline(always)]
fn record_at(geometry: Geometry, region: &Region, address: u32, bytes: &[u8]) -> Option<Record> {
    let record = Record::decode(bytes, address)?;
    let room = region.end.checked_sub(record.address)?;
    (record.address - address == geometry.label && record.byte_len <= room).then_some(record)
}
