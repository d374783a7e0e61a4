//! The drivers of a NOR flash and of an EEPROM, blocking and async.

use embassy_futures::yield_now;
use embedded_storage::nor_flash::{
    ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash, check_erase, check_read, check_write,
};
use embedded_storage::{ReadStorage, Storage};
use embedded_storage_async::nor_flash as asynchronous;
use sievelet_snapshot::store::Eeprom;

use super::Cells;

/// A device whose cells a test can get at.
pub trait Device: NorFlash<Error: PartialEq> + Clone {
    fn blank(len: usize, blank: u8) -> Self;
    fn cells(&mut self) -> &mut Cells;
}

#[derive(Clone)]
pub struct Nor<const READ: usize, const WRITE: usize, const ERASE: usize>(pub Cells);

impl<const R: usize, const W: usize, const E: usize> Device for Nor<R, W, E> {
    fn blank(len: usize, blank: u8) -> Self {
        Self(Cells::new(len, blank))
    }

    fn cells(&mut self) -> &mut Cells {
        &mut self.0
    }
}

impl<const R: usize, const W: usize, const E: usize> ErrorType for Nor<R, W, E> {
    type Error = NorFlashErrorKind;
}

impl<const R: usize, const W: usize, const E: usize> ReadNorFlash for Nor<R, W, E> {
    const READ_SIZE: usize = R;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        check_read(self, offset, bytes.len()).unwrap();
        assert!(bytes.as_ptr().addr().is_multiple_of(4), "unfit for DMA");
        self.0.read(offset as usize, bytes)
    }

    fn capacity(&self) -> usize {
        self.0.bytes.len()
    }
}

impl<const R: usize, const W: usize, const E: usize> NorFlash for Nor<R, W, E> {
    const WRITE_SIZE: usize = W;
    const ERASE_SIZE: usize = E;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        check_erase(self, from, to).unwrap();
        for start in (from as usize..to as usize).step_by(E) {
            self.0.wear_out(start..start + E);
            let result = self.0.change(start, &[0xFF; E], W.min(E));
            self.0.erased[start..][..E].fill(result.is_ok());
            result?;
        }
        Ok(())
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        check_write(self, offset, bytes.len()).unwrap();
        assert!(bytes.as_ptr().addr().is_multiple_of(4), "unfit for DMA");
        let erased = &mut self.0.erased[offset as usize..][..bytes.len()];
        assert!(
            erased.iter().all(|&erased| erased),
            "{offset:#x} is not freshly erased"
        );
        erased.fill(false);
        let cells = self.0.bytes[offset as usize..].iter();
        let programmed: Vec<u8> = cells.zip(bytes).map(|(old, new)| old & new).collect();
        self.0.events.met_wear |= programmed != bytes;
        self.0.change(offset as usize, &programmed, W)
    }
}

/// Each operation yields before it starts and after it ends.
impl<const R: usize, const W: usize, const E: usize> asynchronous::ReadNorFlash for Nor<R, W, E> {
    const READ_SIZE: usize = R;

    async fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        slowly(|| ReadNorFlash::read(self, offset, bytes)).await
    }

    fn capacity(&self) -> usize {
        self.0.bytes.len()
    }
}

impl<const R: usize, const W: usize, const E: usize> asynchronous::NorFlash for Nor<R, W, E> {
    const WRITE_SIZE: usize = W;
    const ERASE_SIZE: usize = E;

    async fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        slowly(|| NorFlash::erase(self, from, to)).await
    }

    async fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        slowly(|| NorFlash::write(self, offset, bytes)).await
    }
}

async fn slowly<T>(operation: impl FnOnce() -> T) -> T {
    yield_now().await;
    let result = operation();
    yield_now().await;
    result
}

pub const EEPROM_PAGE: usize = 32;

/// An EEPROM with pages of 32 bytes, which has no erase.
#[derive(Clone)]
pub struct At24(pub Cells);

impl At24 {
    pub fn blank(len: usize, blank: u8) -> Self {
        Self(Cells::new(len, blank))
    }
}

impl ReadStorage for At24 {
    type Error = NorFlashErrorKind;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        self.0.read(offset as usize, bytes)
    }

    fn capacity(&self) -> usize {
        self.0.bytes.len()
    }
}

impl Storage for At24 {
    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        let (pages, []) = bytes.as_chunks::<EEPROM_PAGE>() else {
            panic!("a cut would spoil the rest of the page");
        };
        assert!((offset as usize).is_multiple_of(EEPROM_PAGE));
        for (page, start) in pages.iter().zip((offset as usize..).step_by(EEPROM_PAGE)) {
            self.0.wear_out(start..start + EEPROM_PAGE);
            self.0.change(start, page, EEPROM_PAGE)?;
        }
        Ok(())
    }
}

impl embedded_storage_async::ReadStorage for At24 {
    type Error = NorFlashErrorKind;

    async fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        slowly(|| ReadStorage::read(self, offset, bytes)).await
    }

    fn capacity(&self) -> usize {
        self.0.bytes.len()
    }
}

impl embedded_storage_async::Storage for At24 {
    async fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        slowly(|| Storage::write(self, offset, bytes)).await
    }
}

impl Device for Eeprom<At24, EEPROM_PAGE> {
    fn blank(len: usize, blank: u8) -> Self {
        Self::new(At24::blank(len, blank))
    }

    fn cells(&mut self) -> &mut Cells {
        &mut self.driver_mut().0
    }
}
