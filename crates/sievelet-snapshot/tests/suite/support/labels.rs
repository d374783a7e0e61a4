//! Finds a store's records by docs/format.md alone, with none of the store's code.

use std::ops::Range;

use crc::{CRC_32_ISO_HDLC, Crc};

use super::flash::Cells;

/// A device's sizes, and the region that a store has in it.
#[derive(Clone, Debug)]
pub struct Geometry {
    pub word: usize,
    pub page: usize,
    pub region: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Record {
    pub sequence: usize,
    /// The addresses of its label and then of its snapshot.
    pub addresses: Vec<usize>,
    /// Empty for a clear.
    pub snapshot: Vec<u8>,
    pub is_intact: bool,
    pub is_split: bool,
}

fn is_sealed(bytes: &[u8]) -> bool {
    bytes.split_last_chunk().is_some_and(|(content, checksum)| {
        Crc::<u32>::new(&CRC_32_ISO_HDLC).checksum(content) == u32::from_le_bytes(*checksum)
    })
}

pub fn is_label(bytes: &[u8]) -> bool {
    (bytes.starts_with(b"SR") || bytes.starts_with(b"SP")) && bytes.get(..16).is_some_and(is_sealed)
}

fn number(bytes: &[u8]) -> usize {
    (bytes.iter().rev()).fold(0, |number, &byte| number << 8 | usize::from(byte))
}

impl Geometry {
    pub fn record_bytes(&self, snapshot_bytes: usize) -> usize {
        16_usize.next_multiple_of(self.word) + snapshot_bytes.next_multiple_of(self.word)
    }

    pub fn pages_for(&self, snapshot_bytes: usize) -> usize {
        self.record_bytes(snapshot_bytes).div_ceil(self.page)
    }

    pub fn page_number(&self, address: usize) -> usize {
        (address - self.region.start) / self.page
    }

    /// The latest record that can be read, and whose two checksums are right.
    pub fn newest_intact(&self, cells: &Cells) -> Option<Record> {
        self.records(cells).into_iter().rfind(|it| it.is_intact)
    }

    /// The records whose label is right, oldest first.
    pub fn records(&self, cells: &Cells) -> Vec<Record> {
        let mut records = Vec::new();
        for start in self.region.clone().step_by(self.word) {
            let label = &cells.bytes[start..];
            if !is_label(label) {
                continue;
            }
            let (sequence, length) = (number(&label[4..8]), number(&label[8..12]));
            let mut addresses: Vec<_> = (start..start + self.record_bytes(length)).collect();
            if label.starts_with(b"SP") {
                let shift = self.region.len() - self.pages_for(length) * self.page;
                let back = addresses[number(&label[2..4]) * self.page..].iter_mut();
                back.for_each(|address| *address += shift);
            }
            let stored = addresses[self.record_bytes(0)..][..length].iter();
            let snapshot: Vec<_> = stored.map(|&address| cells.bytes[address]).collect();
            let is_readable = addresses.iter().all(|&address| !cells.unreadable[address]);
            records.push(Record {
                is_intact: is_readable && (length == 0 || is_sealed(&snapshot)),
                is_split: label.starts_with(b"SP"),
                sequence,
                addresses,
                snapshot,
            });
        }
        records.sort_by_key(|record| record.sequence);
        records
    }
}
