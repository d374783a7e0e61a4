//! Remembers where a checked list lies, without borrowing the flash.
//!
//! An open `Xor` borrows the flash, so it cannot be kept while pieces are written. Parsing the
//! snapshot for each lookup would read all of it every time, for its checksum.

use core::ops::Range;

use protocol::allowlist::BITS;
use sievelet::{Xor, xor};
use sievelet_snapshot::store::Stored;
use sievelet_snapshot::{Error, Snapshot};

pub struct Place {
    shape: xor::Shape,
    seed: u32,
    table: Range<usize>,
}

impl Place {
    /// Checks the snapshot's checksum, its type of key and the width of its slots.
    pub fn open(flash: &[u8], stored: Stored) -> Result<Self, Error> {
        let snapshot = Snapshot::parse(&flash[stored.address as usize..])?;
        let list = snapshot.xor_with_key::<u64, BITS>()?;
        defmt::info!("{}, at {}", list, list.table().as_ptr());
        let start = list.table().as_ptr().addr() - flash.as_ptr().addr();
        Ok(Self {
            shape: list.shape(),
            seed: list.seed(),
            table: start..start + list.table().len(),
        })
    }

    /// The list's `contains`. It takes only a `u64`, although `from_table` forgets that type.
    pub fn lookup(&self, flash: &[u8]) -> Option<impl Fn(&u64) -> bool> {
        let table = flash.get(self.table.clone())?;
        let list = Xor::from_table(self.shape, self.seed, table).ok()?;
        let list = list.with_bits::<BITS>().ok()?;
        Some(move |id: &u64| list.contains(id))
    }
}
