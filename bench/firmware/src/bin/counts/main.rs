//! Counts the instructions of every filter, or with the feature `peers` of every peer.
//! With that and `--cfg with="small-windows"` it counts those instead, and with
//! `--cfg with="c"` the C header. `cargo xtask bench` runs it.

#![no_std]
#![no_main]

mod counter;
mod keys;
mod lists;
#[cfg(feature = "peers")]
mod small_windows;
mod snapshots;
mod trace;
mod workload;

use bench_firmware::ours::{self, HORIZON, LARGE};
use bench_firmware::{FEW_RECORDS, KEYS, SENDERS, entry, in_buffer, in_c, typed};
use semihosting::{println, process};
use snapshots::both_ways;
use workload::Row;

/// Runs a workload with keys of 4, 8 and 16 bytes.
macro_rules! each_key {
    (ours $workload:ident, $row:expr, $Subject:ty) => {
        each_key!($workload, $row, $Subject, u32, u64, [u8; 16])
    };
    (peer $workload:ident, $row:expr, $Subject:ty) => {
        each_key!($workload, $row, $Subject, u32, u64, u128)
    };
    ($workload:ident, $row:expr, $Subject:ty, $($Key:ty),*) => {{
        $($row.$workload::<$Key, $Subject>();)*
    }};
}

const fn row(name: &'static str, strangers: u32) -> Row {
    Row {
        name,
        keys: KEYS,
        strangers,
    }
}

const fn large(name: &'static str) -> Row {
    Row {
        name,
        keys: LARGE,
        strangers: 200_000,
    }
}

const fn records(name: &'static str, keys: u32) -> Row {
    Row {
        name,
        keys,
        strangers: 800,
    }
}

fn our_sets() {
    let (cuckoo8, cuckoo13) = (row("Cuckoo, 3%", 200_000), row("Cuckoo, 0.1%", 400_000));
    let cuckoo16 = row("Cuckoo, 0.012%", 2_000_000);
    each_key!(ours set, row("Bloom, 1%", 200_000), ours::Plain);
    each_key!(ours set, row("BlockedBloom, 1%", 200_000), ours::Blocked);
    each_key!(ours set, row("CountingBloom, 1%", 200_000), ours::Counting);
    each_key!(ours set, cuckoo8, ours::Cuckoo8);
    each_key!(ours set, cuckoo13, ours::Cuckoo13);
    each_key!(ours set, cuckoo16, ours::Cuckoo16);
    cuckoo8.full_table::<ours::Cuckoo8>();
    cuckoo13.full_table::<ours::Cuckoo13>();
    cuckoo16.full_table::<ours::Cuckoo16>();

    type Prompt = sievelet::Cuckoo![keys: KEYS, fingerprint: 16, relocations: 32];
    let prompt = row("Cuckoo, 16 bits, 32 relocations", 2_000_000);
    prompt.set::<u32, Prompt>();
    prompt.full_table::<Prompt>();
}

fn our_sets_in_snapshots() {
    both_ways!("Bloom, 1%", ours::Plain, bloom);
    both_ways!("BlockedBloom, 1%", ours::Blocked, blocked_bloom);
    both_ways!("Cuckoo, 0.012%", ours::Cuckoo16, cuckoo);
}

fn our_windows() {
    let (window, timed) = (
        row("Dedup, 0.1%", 400_000),
        row("TimedDedup, 0.1%", 400_000),
    );
    each_key!(ours window, window, ours::Window);
    each_key!(ours window, timed, ours::TimedWindow);
    window.full_chain::<ours::Window>(0);
    timed.full_chain::<ours::TimedWindow>(0);

    row("Dedup, 0.1%, bucket size 2", 400_000).window::<u32, ours::HalvedWindow>();
    row("TimedDedup, 0.1%, bucket size 2", 400_000).window::<u32, ours::HalvedTimedWindow>();
    row("TimedDedup, 0.1%, bucket size 1", 400_000).window::<u32, ours::QuarteredTimedWindow>();
    row("TimedDedup, 0.03%", 400_000).window::<u32, ours::WholeBytes>();
    row("TimedDedup, 0.02%, bucket size 2", 400_000).window::<u32, ours::HalvedWholeBytes>();

    row("TimedDedup, 0.1%, run-time shape", 400_000).window::<u32, in_buffer::TimedWindow>();

    type Strictest = sievelet::TimedDedup![last: KEYS, rate: 1e-9, within: HORIZON];
    let strictest = row("TimedDedup, 1e-9", 200_000);
    strictest.window::<u32, Strictest>();
    strictest.full_chain::<Strictest>(32);

    row("Dedup, exact u32", 200_000).window::<u32, ours::Exact32>();
    type TimedExact = sievelet::TimedDedup![last: KEYS, exact: u32, within: HORIZON];
    row("TimedDedup, exact u32", 200_000).window::<u32, TimedExact>();
    row("Dedup, exact u64", 200_000).window::<u64, ours::Exact64>();
}

fn our_records() {
    let (few, many) = (
        records("History, 240 records", FEW_RECORDS),
        records("History, 1,000 records", KEYS),
    );
    few.records::<u64, ours::FewRecords>();
    many.records::<u64, ours::Records>();
    few.mass_expiry::<u64, ours::FewRecords>();
    many.mass_expiry::<u64, ours::Records>();

    records("History, no clock, 240 records", FEW_RECORDS).records::<u64, ours::FewUntimed>();
    records("History, no clock, 1,000 records", KEYS).records::<u64, ours::Untimed>();
    records("Sequences, 64 senders", SENDERS).counters::<ours::Heard>();
    records("ReplayGuard, 64 senders", SENDERS).counters::<ours::Guard>();
}

/// The name of each row is its twin's, after "Typed ".
fn our_typed_filters() {
    row("Typed Bloom, 1%", 0).set::<u32, typed::Plain>();
    row("Typed BlockedBloom, 1%", 0).set::<u32, typed::Blocked>();
    row("Typed CountingBloom, 1%", 0).set::<u32, typed::Counting>();
    row("Typed Cuckoo, 0.1%", 0).set::<u32, typed::Cuckoo13>();
    row("Typed Dedup, 0.1%", 0).window::<u32, typed::Window>();
    row("Typed TimedDedup, 0.1%", 0).window::<u32, typed::TimedWindow>();
}

fn our_large_filters() {
    // A trace would end while they are still nearly empty.
    if trace::is_on() {
        return;
    }
    large("Bloom, 1%, 100,000 keys").set::<u32, ours::LargePlain>();
    large("BlockedBloom, 1%, 100,000 keys").set::<u32, ours::LargeBlocked>();
    large("CountingBloom, 1%, 100,000 keys").set::<u32, ours::LargeCounting>();
    large("Cuckoo, 3%, 100,000 keys").set::<u32, ours::LargeCuckoo8>();
    large("Dedup, 0.1%, 100,000 keys").window::<u32, ours::LargeWindow>();
}

#[cfg(feature = "peers")]
fn the_peers() {
    use bench_firmware::record_peers::{IndexedMap, Scan};
    use bench_firmware::{Value, counter_peers, peers};
    use const_lru::ConstLru;

    each_key!(peer set, row("fastbloom, 1%", 40_000), peers::Fastbloom);
    each_key!(peer set, row("fastbloom with foldhash, 1%", 40_000), peers::FastbloomFoldhash);
    each_key!(peer set, row("bloom-lib Cuckoo", 200_000), peers::BloomLibCuckoo<_>);
    each_key!(peer window, row("heapless HistoryBuf", 800), peers::Ring<_>);
    each_key!(peer window, row("heapless FnvIndexSet of 1,024 and Deque", 8_000), peers::IndexedRing<_, 1_024>);
    each_key!(peer window, row("heapless FnvIndexSet of 2,048 and Deque", 8_000), peers::IndexedRing<_, 2_048>);

    const FEW: usize = FEW_RECORDS as usize;
    const MANY: usize = KEYS as usize;
    records("scan, 240 records", FEW_RECORDS).records::<u64, Scan<FEW>>();
    records("scan, 1,000 records", KEYS).records::<u64, Scan<MANY>>();
    records(
        "heapless FnvIndexMap of 512 and Deque, 240 records",
        FEW_RECORDS,
    )
    .records::<u64, IndexedMap<FEW, 512>>();
    records(
        "heapless FnvIndexMap of 2,048 and Deque, 1,000 records",
        KEYS,
    )
    .records::<u64, IndexedMap<MANY, 2_048>>();
    records("const-lru, 240 records", FEW_RECORDS).records::<u64, ConstLru<u64, Value, FEW, u8>>();
    records("const-lru, 1,000 records", KEYS).records::<u64, ConstLru<u64, Value, MANY, u16>>();
    records("scan of bitmaps, 64 senders", SENDERS).counters::<counter_peers::Scan>();
    records("const-lru of bitmaps, 64 senders", SENDERS).counters::<counter_peers::Lru>();
}

#[entry]
fn main() -> ! {
    counter::start();
    if cfg!(with = "c") {
        row("C", 400_000).window::<u32, in_c::TimedWindow>();
        records("C, with a clock", FEW_RECORDS).records::<u64, in_c::TimedHistory>();
        records("C, no clock", FEW_RECORDS).records::<u64, in_c::UntimedHistory>();
        process::exit(0);
    }
    #[cfg(target_arch = "arm")]
    if trace::is_on() {
        trace::calibrate();
    }
    if cfg!(not(feature = "peers")) {
        our_sets();
        our_sets_in_snapshots();
        row("TimedDedup, 0.1%, as a snapshot", 0).whole_snapshot();
        our_windows();
        our_records();
        our_typed_filters();
        our_large_filters();
    }
    #[cfg(feature = "peers")]
    if cfg!(with = "small-windows") {
        small_windows::count();
    } else {
        the_peers();
    }
    if cfg!(not(with = "small-windows")) {
        lists::run();
    }
    process::exit(0)
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    println!("{info}");
    process::exit(1)
}
