//! Flash in RAM, with the micro:bit's sizes. Its own few bytes of stack count against the store.

use core::hint::black_box;

use embedded_storage::nor_flash::{ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash};

pub const BYTES: u32 = 6_144;

pub struct Flash(pub [u8; BYTES as usize]);

impl Flash {
    #[inline(always)]
    fn cells(&mut self, offset: u32) -> Result<&mut [u8], NorFlashErrorKind> {
        self.0
            .get_mut(black_box(offset) as usize..)
            .ok_or(NorFlashErrorKind::OutOfBounds)
    }
}

impl ErrorType for Flash {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for Flash {
    const READ_SIZE: usize = 4;

    #[inline(never)]
    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        for (byte, cell) in bytes.iter_mut().zip(self.cells(offset)?) {
            *byte = black_box(*cell);
        }
        Ok(())
    }

    fn capacity(&self) -> usize {
        self.0.len()
    }
}

impl NorFlash for Flash {
    const WRITE_SIZE: usize = 4;
    const ERASE_SIZE: usize = 1_024;

    #[inline(never)]
    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        for cell in self.cells(from)?.iter_mut().take((to - from) as usize) {
            *cell = 0xFF;
        }
        Ok(())
    }

    #[inline(never)]
    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        for (byte, cell) in bytes.iter().zip(self.cells(offset)?) {
            *cell &= black_box(*byte);
        }
        Ok(())
    }
}
