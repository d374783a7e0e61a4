//! Flash that can stop for good in the middle of a save, so that a reset lands exactly there.
//! It serves the demonstration only: a product hands its flash straight to the store.

use core::cell::Cell;

use embedded_storage::nor_flash::{ErrorType, NorFlash, ReadNorFlash};
use protocol::reboot::STALLED;

/// How far a save has come, and how far it may.
#[derive(Clone, Copy, Default)]
pub struct Progress {
    pub operations: u32,
    limit: Option<u32>,
}

impl Progress {
    pub fn until(limit: Option<u32>) -> Self {
        Self {
            operations: 0,
            limit,
        }
    }
}

pub struct Stalling<'a, F> {
    pub flash: F,
    pub progress: &'a Cell<Progress>,
}

impl<F> Stalling<'_, F> {
    fn count_or_stall(&self) {
        let mut progress = self.progress.get();
        if progress.limit == Some(progress.operations) {
            // The host waits for this line, so no log level may filter it.
            defmt::println!(
                "{=str}, after {=u32} operations",
                STALLED,
                progress.operations
            );
            loop {
                core::hint::spin_loop();
            }
        }
        progress.operations += 1;
        self.progress.set(progress);
    }
}

impl<F: ErrorType> ErrorType for Stalling<'_, F> {
    type Error = F::Error;
}

impl<F: ReadNorFlash> ReadNorFlash for Stalling<'_, F> {
    const READ_SIZE: usize = F::READ_SIZE;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), F::Error> {
        self.flash.read(offset, bytes)
    }

    fn capacity(&self) -> usize {
        self.flash.capacity()
    }
}

impl<F: NorFlash> NorFlash for Stalling<'_, F> {
    const WRITE_SIZE: usize = F::WRITE_SIZE;
    const ERASE_SIZE: usize = F::ERASE_SIZE;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), F::Error> {
        self.count_or_stall();
        self.flash.erase(from, to)
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), F::Error> {
        self.count_or_stall();
        self.flash.write(offset, bytes)
    }
}
