//! One filter shared between Embassy tasks: two receivers hear overlapping packets, and each
//! packet is forwarded once.

#![no_std]
#![no_main]

use core::cell::RefCell;
use core::ops::Range;

use embassy_executor::Spawner;
use embassy_sync::blocking_mutex::Mutex;
use embassy_sync::blocking_mutex::raw::CriticalSectionRawMutex;
use embassy_sync::channel::Channel;
use sievelet::{Dedup, Verdict};

/// `None` says that a receiver has finished.
static FORWARD: Channel<CriticalSectionRawMutex, Option<u32>, 2> = Channel::new();

type Recent = Dedup![last: 256, exact: u32];

// No call waits, so a blocking mutex will do, and it cannot be held across an `await`.
static RECENT: Mutex<CriticalSectionRawMutex, RefCell<Recent>> =
    Mutex::new(RefCell::new(Recent::new()));

#[embassy_executor::task(pool_size = 2)]
async fn receiver(packets: Range<u32>) {
    for id in packets {
        if RECENT.lock(|recent| recent.borrow_mut().observe(&id)) == Verdict::New {
            FORWARD.send(Some(id)).await;
        }
    }
    FORWARD.send(None).await;
}

#[embassy_executor::main]
async fn main(spawner: Spawner) {
    let seed = microbit::init().seed;
    RECENT.lock(|recent| recent.borrow_mut().reset(seed));

    let heard = [0..150, 50..200];
    for packets in heard.clone() {
        spawner.spawn(receiver(packets).expect("the pool has room for both"));
    }
    let mut forwarded = 0;
    for _ in &heard {
        while FORWARD.receive().await.is_some() {
            forwarded += 1;
        }
    }
    let heard: usize = heard.iter().map(Range::len).sum();
    defmt::info!("heard {} packets, forwarded {}", heard, forwarded);
    runtime::exit(0)
}
