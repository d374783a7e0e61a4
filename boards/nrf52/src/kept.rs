//! What the node keeps in flash: its window, and how far its own numbers have gone.

use core::cell::RefCell;
use core::ops::Range;

use defmt::{info, unwrap, warn};
use embassy_embedded_hal::flash::partition::BlockingPartition;
use embassy_nrf::nvmc::Nvmc;
use embassy_sync::blocking_mutex::NoopMutex;
use embassy_sync::blocking_mutex::raw::NoopRawMutex;
use sievelet_snapshot::store::Store;

use crate::Heard;

const NUMBERS: Range<u32> = 0x5_8000..0x6_0000;
const WINDOW: Range<u32> = 0x6_0000..0x8_0000;
/// One save reserves this many numbers. A reset skips those that are left.
const NUMBERS_PER_SAVE: u32 = 4_096;

/// The two stores share the flash. Only one task uses it, so the mutex masks no interrupt.
pub type Flash = NoopMutex<RefCell<Nvmc<'static>>>;
type Region<'a> = Store<BlockingPartition<'a, NoopRawMutex, Nvmc<'static>>>;

fn region(flash: &Flash, addresses: Range<u32>) -> Region<'_> {
    let bytes = addresses.end - addresses.start;
    let partition = BlockingPartition::new(flash, addresses.start, bytes);
    unwrap!(Store::new(partition, 0..bytes).ok())
}

pub struct Window<'a>(Region<'a>);

impl<'a> Window<'a> {
    pub fn load(flash: &'a Flash, heard: &mut Heard, seed: u32) -> Self {
        let mut store = region(flash, WINDOW);
        if let Ok(Some(_)) = store.load(heard) {
            // Nobody knows how long the power was off, so the records last that much longer.
            heard.resume(0);
            info!("restored {} packets", heard.len());
        } else {
            heard.reset(seed);
        }
        Self(store)
    }

    pub fn save(&mut self, heard: &Heard) {
        match self.0.save(heard) {
            Ok(_) => info!("saved {} packets", heard.len()),
            Err(_) => warn!("the window could not be saved"),
        }
    }
}

/// A history of one record is a way to keep one number in a store.
type Limit = sievelet::History![key: (), value: u32, last: 1];

/// Gives each number only once, also across resets. The flash always has one at least as high.
pub struct Numbers<'a> {
    store: Region<'a>,
    next: u32,
    limit: u32,
}

impl<'a> Numbers<'a> {
    pub fn load(flash: &'a Flash, random: u32) -> Self {
        let (mut store, mut saved) = (region(flash, NUMBERS), Limit::new());
        let limit = store.load(&mut saved).ok().and(saved.peek(&()));
        // With nothing saved, a random start is unlikely to meet numbers that the neighbours remember.
        let next = limit.unwrap_or(random);
        Self {
            store,
            next,
            limit: next,
        }
    }

    /// `None` if the flash has failed.
    pub fn take(&mut self) -> Option<u32> {
        if self.next == self.limit {
            let (limit, mut saved) = (self.next.wrapping_add(NUMBERS_PER_SAVE), Limit::new());
            saved.entry(&()).set(limit);
            // Twice, because a load gives the save before if the newest is damaged.
            self.store
                .save(&saved)
                .and_then(|_| self.store.save(&saved))
                .ok()?;
            self.limit = limit;
        }
        self.next = self.next.wrapping_add(1);
        Some(self.next)
    }
}
