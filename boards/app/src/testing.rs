//! Stand-ins for the hardware, so that the programs can be tested on the host.

use std::collections::HashMap;

use embedded_hal::i2c::{ErrorKind, ErrorType, I2c, NoAcknowledgeSource, Operation};
use embedded_storage::nor_flash::{self, NorFlash, NorFlashErrorKind, ReadNorFlash};

use crate::mapped::MappedFlash;

/// An I2C bus of devices that read out their bytes from the offset last written.
#[derive(Default)]
pub struct Bus {
    devices: HashMap<u8, Vec<u8>>,
    pub transactions: u32,
}

impl Bus {
    pub fn attach(&mut self, address: u8, bytes: impl Into<Vec<u8>>) {
        self.devices.insert(address, bytes.into());
    }

    pub fn detach(&mut self, address: u8) {
        self.devices.remove(&address);
    }
}

impl ErrorType for Bus {
    type Error = ErrorKind;
}

impl I2c for Bus {
    fn transaction(&mut self, address: u8, steps: &mut [Operation<'_>]) -> Result<(), ErrorKind> {
        self.transactions += 1;
        let silence = ErrorKind::NoAcknowledge(NoAcknowledgeSource::Address);
        let device = self.devices.get(&address).ok_or(silence)?;
        let mut offset = 0;
        for step in steps {
            match step {
                Operation::Write(bytes) => {
                    offset = bytes
                        .iter()
                        .fold(0, |high, &low| high << 8 | usize::from(low));
                }
                Operation::Read(bytes) => bytes.copy_from_slice(&device[offset..][..bytes.len()]),
            }
        }
        Ok(())
    }
}

/// NOR flash: erasing sets bits, and writing can only clear them.
#[derive(Clone)]
pub struct Flash {
    pub cells: Vec<u8>,
    /// After so many more erases and writes, all others fail and change nothing.
    pub operations_left: usize,
}

impl Flash {
    fn count_or_fail(&mut self) -> Result<(), NorFlashErrorKind> {
        let left = self.operations_left.checked_sub(1);
        self.operations_left = left.ok_or(NorFlashErrorKind::Other)?;
        Ok(())
    }
}

impl Default for Flash {
    fn default() -> Self {
        Self {
            cells: vec![0xFF; 16 * Self::ERASE_SIZE],
            operations_left: usize::MAX,
        }
    }
}

impl nor_flash::ErrorType for Flash {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for Flash {
    const READ_SIZE: usize = 1;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), NorFlashErrorKind> {
        bytes.copy_from_slice(&self.cells[offset as usize..][..bytes.len()]);
        Ok(())
    }

    fn capacity(&self) -> usize {
        self.cells.len()
    }
}

impl NorFlash for Flash {
    const WRITE_SIZE: usize = 4;
    const ERASE_SIZE: usize = 1024;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), NorFlashErrorKind> {
        self.count_or_fail()?;
        self.cells[from as usize..to as usize].fill(0xFF);
        Ok(())
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), NorFlashErrorKind> {
        self.count_or_fail()?;
        let cells = self.cells[offset as usize..].iter_mut();
        cells.zip(bytes).for_each(|(cell, byte)| *cell &= byte);
        Ok(())
    }
}

impl MappedFlash for &mut Flash {
    fn bytes(&self) -> &[u8] {
        &self.cells
    }
}

#[defmt::global_logger]
struct NoLog;

// SAFETY: it has no state to guard.
#[allow(unsafe_code)]
unsafe impl defmt::Logger for NoLog {
    fn acquire() {}
    unsafe fn flush() {}
    unsafe fn release() {}
    unsafe fn write(_: &[u8]) {}
}
