//! One filter shared between Embassy tasks, and kept in flash while they use it.
//!
//! Two receivers hear overlapping packets, and each packet is forwarded once. Then the chip resets
//! itself, restores the filter, and drops the packets that it has already forwarded.

#![no_std]
#![no_main]

mod yielding;

use core::cell::RefCell;
use core::mem;
use core::ops::Range;

use cortex_m::peripheral::SCB;
use defmt::{info, unwrap};
use embassy_executor::Spawner;
use embassy_futures::yield_now;
use embassy_sync::blocking_mutex::Mutex;
use embassy_sync::blocking_mutex::raw::CriticalSectionRawMutex;
use embedded_storage::nor_flash::ReadNorFlash;
use microbit::flash::Flash;
use portable_atomic::{AtomicU32, Ordering::Relaxed};
use sievelet::{Dedup, Verdict};
use sievelet_snapshot::store::AsyncStore;
use static_cell::ConstStaticCell;

use yielding::Yielding;

type Store = AsyncStore<Yielding<Flash>>;

static FORWARDED: AtomicU32 = AtomicU32::new(0);
static RECEIVERS_RUNNING: AtomicU32 = AtomicU32::new(0);

type Recent = Dedup![key: u32, last: 256, exact: u32];

// No call waits, so a blocking mutex will do, and it cannot be held across an `await`.
static RECENT: Mutex<CriticalSectionRawMutex, RefCell<Recent>> =
    Mutex::new(RefCell::new(Recent::new()));

/// What the store reads and fills, so that it never needs the lock.
static SPARE: ConstStaticCell<Recent> = ConstStaticCell::new(Recent::new());

#[embassy_executor::task(pool_size = 2)]
async fn receiver(packets: Range<u32>) {
    for id in packets {
        if RECENT.lock(|recent| recent.borrow_mut().observe(&id)) == Verdict::New {
            FORWARDED.add(1, Relaxed);
        }
        yield_now().await;
    }
    RECEIVERS_RUNNING.sub(1, Relaxed);
}

/// Holds the lock only for a copy. The checksum takes far longer, so it runs with interrupts on.
async fn save(store: &mut Store, spare: &mut Recent) -> bool {
    RECENT.lock(|recent| spare.clone_from(&recent.borrow()));
    store.save(spare).await.is_ok()
}

/// Loads into the spare filter, and then swaps the two. Packets heard meanwhile are forgotten.
async fn restore(store: &mut Store, spare: &mut Recent) -> bool {
    let is_loaded = matches!(store.load(spare).await, Ok(Some(_)));
    if is_loaded {
        RECENT.lock(|recent| mem::swap(&mut *recent.borrow_mut(), spare));
    }
    is_loaded
}

fn listen(spawner: Spawner, packets: Range<u32>) {
    RECEIVERS_RUNNING.add(1, Relaxed);
    spawner.spawn(receiver(packets).expect("the pool has room for two"));
}

/// Waits for the receivers, and tells how many packets they have forwarded since the last call.
async fn forwarded() -> u32 {
    while RECEIVERS_RUNNING.load(Relaxed) > 0 {
        yield_now().await;
    }
    FORWARDED.swap(0, Relaxed)
}

#[embassy_executor::main]
async fn main(spawner: Spawner) {
    let seed = microbit::init().seed;
    RECENT.lock(|recent| recent.borrow_mut().reset(seed));
    let flash = Flash::for_windows();
    let region = 0..flash.capacity() as u32;
    let mut store = unwrap!(Store::new(Yielding(flash), region).ok());
    let spare = SPARE.take();

    listen(spawner, 1_000..1_020);
    let is_restored = restore(&mut store, spare).await;
    info!("forwarded {} during the load", FORWARDED.load(Relaxed));
    forwarded().await;

    listen(spawner, 0..150);
    listen(spawner, 50..200);
    assert!(save(&mut store, spare).await);
    info!("forwarded {} during a save", FORWARDED.load(Relaxed));
    info!("heard 300 packets, forwarded {}", forwarded().await);
    if !is_restored {
        assert!(save(&mut store, spare).await);
        SCB::sys_reset();
    }
    // So that the next run starts as this one did.
    assert!(store.clear().await.is_ok());
    runtime::exit(0)
}
