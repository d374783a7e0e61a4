//! NOR flash in RAM, which counts the bytes that it is asked for.

use core::cell::RefCell;

use embedded_storage::nor_flash::{ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash};

use crate::keepers::{PAGE, PAGES};

const WORD: usize = 4;
const ERASED: u8 = 0xFF;

#[derive(Default)]
pub struct Traffic {
    pub read: usize,
    pub written: usize,
    pub erased: usize,
}

#[repr(C)]
pub struct Chip {
    pub traffic: Traffic,
    cells: [u8; PAGES * PAGE],
}

impl Chip {
    pub fn blank() -> Self {
        Self {
            traffic: Traffic::default(),
            cells: [ERASED; _],
        }
    }

    fn cells(&mut self, offset: u32, len: usize) -> Result<&mut [u8], NorFlashErrorKind> {
        let start = offset as usize;
        if !(start | len).is_multiple_of(WORD) {
            return Err(NorFlashErrorKind::NotAligned);
        }
        let cells = self.cells.get_mut(start..start + len);
        cells.ok_or(NorFlashErrorKind::OutOfBounds)
    }
}

/// The chip's driver, which a reboot replaces.
pub struct Driver<'a>(pub &'a RefCell<Chip>);

impl ErrorType for Driver<'_> {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for Driver<'_> {
    const READ_SIZE: usize = WORD;

    #[inline(never)]
    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        let chip = &mut self.0.borrow_mut();
        chip.traffic.read += bytes.len();
        bytes.copy_from_slice(chip.cells(offset, bytes.len())?);
        Ok(())
    }

    fn capacity(&self) -> usize {
        PAGES * PAGE
    }
}

impl NorFlash for Driver<'_> {
    const WRITE_SIZE: usize = WORD;
    const ERASE_SIZE: usize = PAGE;

    #[inline(never)]
    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        let (chip, len) = (&mut self.0.borrow_mut(), (to - from) as usize);
        chip.traffic.erased += len;
        chip.cells(from, len)?.fill(ERASED);
        Ok(())
    }

    /// A plain copy, so that the driver adds little to the counts. `NorFlash` allows one write of
    /// each erased word, and for that the result is the same.
    #[inline(never)]
    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        let chip = &mut self.0.borrow_mut();
        chip.traffic.written += bytes.len();
        chip.cells(offset, bytes.len())?.copy_from_slice(bytes);
        Ok(())
    }
}
