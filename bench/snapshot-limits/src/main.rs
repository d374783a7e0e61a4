//! Prints a line for each operation and filter: the stack that it took, and whether it worked.
//! `cargo xtask test snapshot` builds it, runs it and judges the lines.

#![no_std]
#![no_main]

#[cfg(feature = "foreign-panics")]
mod asynchronous;
mod flash;
mod growing;
mod operations;
#[path = "../../../crates/sievelet-snapshot/tests/golden/recipe.rs"]
mod recipe;
mod stack;
mod wire;

use core::hint::black_box;
use core::panic::PanicInfo;

use cortex_m_semihosting::debug::{self, EXIT_SUCCESS};
use sievelet::{
    BlockedBloom, Bloom, CountingBloom, Cuckoo, Dedup, History, ReplayGuard, TimedDedup, Xor,
    dedup, xor,
};

use operations::{any_filter, both_views, filled, filled_now, view};
use stack::measure;

#[cortex_m_rt::entry]
fn main() -> ! {
    measure("control", "300 bytes", &mut || {
        black_box(&[black_box(1_u8); 300])[0] == 1
    });
    #[cfg(feature = "control")]
    assert!(black_box(true));

    any_filter("small Bloom", || {
        filled(<Bloom![keys: 100, rate: 0.01]>::new())
    });
    any_filter("Bloom", || filled(<Bloom![keys: 1_500, rate: 0.01]>::new()));
    any_filter("BlockedBloom", || {
        filled(<BlockedBloom![keys: 1_000, rate: 0.01]>::new())
    });
    any_filter("CountingBloom", || {
        filled(<CountingBloom![keys: 300, rate: 0.01]>::new())
    });
    any_filter("Cuckoo", || {
        filled(<Cuckoo![keys: 1_000, rate: 0.001]>::new())
    });
    any_filter("Dedup", || filled(<Dedup![last: 500, rate: 0.001]>::new()));
    any_filter("TimedDedup", || {
        filled_now(<TimedDedup![last: 500, rate: 0.001, within: 9_000]>::new())
    });
    any_filter("History", || {
        let mut history = <History![key: u64, value: u32, last: 80, within: 9_000]>::new();
        history.reset(operations::SEED);
        (0..black_box(10)).for_each(|key| history.entry(&key, 0).set(7));
        history
    });
    any_filter("ReplayGuard", || {
        let mut guard = <ReplayGuard![key: u16, counter: u32, senders: 80]>::new();
        guard.reset(operations::SEED);
        (0..black_box(10)).for_each(|sender| _ = guard.accept(&sender, 7));
        guard
    });
    migrations();
    in_a_buffer();
    a_list();
    growing::in_flash();

    sievelet::__for_each_set!(both_views);
    view!(Xor, xor);
    operations::guava();

    loop {
        debug::exit(EXIT_SUCCESS);
    }
}

#[inline(never)]
fn migrations() {
    let bytes = operations::golden!(history);
    let Ok(snapshot) = &sievelet_snapshot::Snapshot::parse(black_box(bytes)) else {
        return stack::report("Snapshot::migrate", "History", 0, false);
    };
    let mut history = <History![key: u64, value: (u16, bool), last: 30, within: 9_000]>::new();
    measure("Snapshot::migrate", "History", &mut || {
        snapshot.migrate(&mut history)
    });
    // A guard's record of the same widths does not exist, so this is the refusal.
    let mut guard = <ReplayGuard![key: u64, counter: u32, senders: 30]>::new();
    measure("Snapshot::migrate", "ReplayGuard", &mut || {
        snapshot.migrate(&mut guard).is_err()
    });
}

#[inline(never)]
fn in_a_buffer() {
    let shape = dedup::Shape::exact::<u32>(100).and_then(|window| window.within(9_000));
    if let Ok(Ok(filter)) = black_box(shape).map(|shape| TimedDedup::with_buffer(shape, [0; 600])) {
        any_filter("TimedDedup in a buffer", || filled_now(filter));
    }
}

#[inline(never)]
fn a_list() {
    #[inline(never)]
    fn build() -> Option<Xor<sievelet::Buffer<xor::Shape, [u8; 64]>>> {
        let scratch = &mut [0; xor::scratch_words(2)];
        // Wide slots and few keys leave zeros, so that the table compresses.
        Xor::build(0..black_box(2_u32), 32, operations::SEED, scratch, [0; 64]).ok()
    }
    match build() {
        Some(list) => any_filter("Xor", || list),
        None => stack::report("Xor::build", "Xor", 0, false),
    }
    let bytes = operations::golden!(xor);
    if let Ok(snapshot) = &sievelet_snapshot::Snapshot::parse(black_box(bytes)) {
        measure("a view", "Xor of a fixed width", &mut || {
            snapshot.xor_with_bits::<{ recipe::XOR_BITS }>()
        });
    }
}

#[panic_handler]
fn panic(_: &PanicInfo<'_>) -> ! {
    #[cfg(not(feature = "foreign-panics"))]
    {
        unsafe extern "C" {
            /// Defined nowhere, so an image that can panic does not link.
            safe fn this_image_can_panic() -> !;
        }
        this_image_can_panic()
    }
    #[cfg(feature = "foreign-panics")]
    loop {
        debug::exit(debug::EXIT_FAILURE);
    }
}
