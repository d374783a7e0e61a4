//! An image with one `TimedDedup` and one way to keep it, for `cargo xtask size` to measure. It is
//! never run.
//!
//! `cfg(with = "..")` names the way. Without it, the image holds only the filter.

#![no_std]
#![no_main]

#[cfg(feature = "stores")]
#[path = "stores/keepers.rs"]
mod keepers;

use core::hint::black_box;

use bench_firmware::ours::TimedWindow;
use bench_firmware::{contains, entry, insert};
use embedded_storage::nor_flash::{ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash};
use sievelet_snapshot::store::Store;
use sievelet_snapshot::{restore, save};

/// A driver with next to no code, so that the figure is the store's own.
struct Flash<const PAGE: usize>;

const MICROBIT_PAGE: usize = 1_024;

#[inline(never)]
fn access(offset: u32, bytes: *const u8, length: usize) -> Result<(), NorFlashErrorKind> {
    black_box((offset, bytes, length));
    black_box(Ok(()))
}

impl<const PAGE: usize> ErrorType for Flash<PAGE> {
    type Error = NorFlashErrorKind;
}

impl<const PAGE: usize> ReadNorFlash for Flash<PAGE> {
    const READ_SIZE: usize = 4;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        access(offset, bytes.as_mut_ptr(), bytes.len())
    }

    fn capacity(&self) -> usize {
        256 * 1_024
    }
}

impl<const PAGE: usize> NorFlash for Flash<PAGE> {
    const WRITE_SIZE: usize = 4;
    const ERASE_SIZE: usize = PAGE;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        access(from, core::ptr::null(), to as usize)
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        access(offset, bytes.as_ptr(), bytes.len())
    }
}

static mut FILTER: TimedWindow = TimedWindow::new();

#[entry]
fn main() -> ! {
    // SAFETY: `main` runs once, and takes the only reference.
    let filter = unsafe { &mut *black_box(&raw mut FILTER) };
    filter.reset(black_box(0));
    black_box(insert(filter, black_box(&0_u32), black_box(0)));
    black_box(contains(filter, black_box(&0_u32), black_box(0)));

    if cfg!(with = "save") {
        black_box(&save(filter, black_box(&mut [])));
    }
    if cfg!(with = "restore") {
        black_box(&restore(filter, black_box(&[])));
    }
    if cfg!(with = "store")
        && let Ok(mut store) = Store::new(Flash::<MICROBIT_PAGE>, black_box(0..0))
    {
        black_box(&store.load(filter));
        black_box(&store.save(filter));
    }
    #[cfg(feature = "stores")]
    keepers::visit_chosen(Linking(filter));
    halt()
}

/// Links a boot and a save, as the program `stores` makes them.
#[cfg(feature = "stores")]
struct Linking<'a>(&'a mut TimedWindow);

#[cfg(feature = "stores")]
impl keepers::Visitor for Linking<'_> {
    type Flash = Flash<{ keepers::PAGE }>;

    fn visit<K: keepers::Keeper<Self::Flash>>(self) {
        let buffer = black_box(&mut [][..]);
        if let Some(mut keeper) = K::open(Flash) {
            black_box(keeper.load(self.0, buffer));
            black_box(keeper.save(self.0, buffer));
        }
    }
}

fn halt() -> ! {
    loop {
        core::hint::spin_loop();
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    halt()
}
