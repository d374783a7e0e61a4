//! The flash past the program, which holds data. The HAL has no flash driver.

use core::slice;

use app::mapped::MappedFlash;
use embedded_storage::nor_flash::{self, ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash};
use nrf51_hal::pac::NVMC;
use nrf51_hal::pac::nvmc::RegisterBlock;
use nrf51_hal::pac::nvmc::config::WEN_A as Mode;
use portable_atomic::AtomicBool;
use portable_atomic::Ordering::Relaxed;

const KIB: usize = 1024;
/// Both regions end where the chip's flash does.
const FLASH_END: usize = 256 * KIB;
const WINDOWS_BYTES: usize = 32 * KIB;
/// Two lists of 100,000 keys take 204 KiB.
const LISTS_BYTES: usize = 208 * KIB;

/// The last pages of the flash. The processor halts while they are written or erased.
///
/// Only one can ever be made, so `&mut self` proves that nobody holds a slice of its region.
pub struct Flash {
    start: usize,
}

impl Flash {
    /// The region for saved windows, which `memory.x` keeps free.
    pub fn for_windows() -> Self {
        Self::take(WINDOWS_BYTES)
    }

    /// The region for two allow-lists. It leaves less for the program than `memory.x` allows.
    pub fn for_lists() -> Self {
        Self::take(LISTS_BYTES)
    }

    fn take(bytes: usize) -> Self {
        static IS_TAKEN: AtomicBool = AtomicBool::new(false);
        assert!(!IS_TAKEN.swap(true, Relaxed), "the flash is taken once");
        let start = FLASH_END - bytes;
        assert!(program_end() <= start, "the program overlaps its data");
        Self { start }
    }

    /// Runs one write or erase, with the controller in the mode for it.
    fn with_mode(mode: Mode, operation: impl FnOnce(&RegisterBlock)) {
        // SAFETY: nothing else uses the flash controller.
        let controller = unsafe { &*NVMC::ptr() };
        let finish = || {
            // The last write must have landed before the controller is asked about it.
            cortex_m::asm::dmb();
            while controller.ready.read().ready().is_busy() {}
        };
        controller.config.write(|w| w.wen().variant(mode));
        finish();
        operation(controller);
        finish();
        controller.config.write(|w| w.wen().variant(Mode::REN));
    }
}

/// The last thing that cortex-m-rt puts in flash is the first values of `.data`.
fn program_end() -> usize {
    // SAFETY: cortex-m-rt's linker script defines these, and only their addresses are used.
    unsafe extern "C" {
        static __sidata: u8;
        static __sdata: u8;
        static __edata: u8;
    }
    let data_bytes = (&raw const __edata).addr() - (&raw const __sdata).addr();
    (&raw const __sidata).addr() + data_bytes
}

impl MappedFlash for Flash {
    fn bytes(&self) -> &[u8] {
        // SAFETY: the region is mapped flash. Only `erase` and `write` change it, and they cannot
        // be called while this slice borrows the only driver.
        unsafe { slice::from_raw_parts(self.start as *const u8, self.capacity()) }
    }
}

impl ErrorType for Flash {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for Flash {
    const READ_SIZE: usize = 1;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), NorFlashErrorKind> {
        nor_flash::check_read(self, offset, bytes.len())?;
        for (byte, address) in bytes.iter_mut().zip(self.start + offset as usize..) {
            // SAFETY: checked to lie in the region.
            *byte = unsafe { (address as *const u8).read_volatile() };
        }
        Ok(())
    }

    fn capacity(&self) -> usize {
        FLASH_END - self.start
    }
}

impl NorFlash for Flash {
    const WRITE_SIZE: usize = 4;
    const ERASE_SIZE: usize = 1024;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), NorFlashErrorKind> {
        nor_flash::check_erase(self, from, to)?;
        for page in (from..to).step_by(Self::ERASE_SIZE) {
            Self::with_mode(Mode::EEN, |controller| {
                let erase = controller.erasepage();
                // SAFETY: checked to be a page of the region, to which there is no reference.
                erase.write(|w| unsafe { w.bits(self.start as u32 + page) });
            });
        }
        Ok(())
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), NorFlashErrorKind> {
        nor_flash::check_write(self, offset, bytes.len())?;
        let addresses = (self.start + offset as usize..).step_by(Self::WRITE_SIZE);
        for (&word, address) in bytes.as_chunks().0.iter().zip(addresses) {
            let word = u32::from_le_bytes(word);
            // SAFETY: checked to be a word of the region, to which there is no reference.
            Self::with_mode(Mode::WEN, |_| unsafe {
                (address as *mut u32).write_volatile(word);
            });
        }
        Ok(())
    }
}
