//! Counts how long each of two ways to save a shared `History` masks interrupts. For QEMU only.
//!
//! The history is larger than the stack, so a copy that passed through the stack would fault.

#![no_std]
#![no_main]

mod counter;

use core::cell::RefCell;

use defmt::{info, unwrap};
use embassy_sync::blocking_mutex::Mutex;
use embassy_sync::blocking_mutex::raw::CriticalSectionRawMutex;
// For its interrupt table, logger and panic handler. Nothing is started, so no interrupt is counted.
use microbit as _;
use sievelet::History;
use sievelet_snapshot::FixedSize;
use static_cell::ConstStaticCell;

use counter::Counter;

const RECORDS: u32 = 128;

type Packets = History![key: (u32, u32), value: u32, last: RECORDS, within: 30_000];
type Snapshot = [u8; Packets::SNAPSHOT_BYTES];

static PACKETS: Mutex<CriticalSectionRawMutex, RefCell<Packets>> =
    Mutex::new(RefCell::new(Packets::new()));
static SPARE: ConstStaticCell<Packets> = ConstStaticCell::new(Packets::new());
static SNAPSHOTS: ConstStaticCell<[Snapshot; 2]> =
    ConstStaticCell::new([[0; Packets::SNAPSHOT_BYTES]; 2]);

extern "C" fn snapshot_under_the_lock(buffer: &mut Snapshot) {
    let is_made = PACKETS.lock(|it| sievelet_snapshot::save(&*it.borrow(), buffer).is_ok());
    defmt::assert!(is_made);
}

extern "C" fn copy_under_the_lock(spare: &mut Packets) {
    PACKETS.lock(|it| spare.clone_from(&it.borrow()));
}

#[cortex_m_rt::entry]
fn main() -> ! {
    let counter = Counter::start(unwrap!(cortex_m::Peripherals::take()).SYST);
    for id in 0..RECORDS {
        PACKETS.lock(|it| it.borrow_mut().entry(&(7, id), id).set(id));
    }
    let (spare, [of_original, of_copy]) = (SPARE.take(), SNAPSHOTS.take());

    let masked = counter.count(copy_under_the_lock, spare);
    let bytes = size_of_val(spare);
    info!("copy: {} instructions, {} bytes", masked, bytes);

    let masked = counter.count(snapshot_under_the_lock, of_original);
    let bytes = size_of_val(of_original);
    info!("snapshot: {} instructions, {} bytes", masked, bytes);

    defmt::assert!(sievelet_snapshot::save(spare, of_copy).is_ok());
    defmt::assert!(of_copy == of_original, "both ways must save the same");
    runtime::exit(0)
}
