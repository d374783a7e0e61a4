//! An image with one filter and nothing else, for `cargo xtask size` to measure. It is never run.
//!
//! `SUBJECT` names the filter at build time, and ends in `+` to link its removal too, or else in `-`.

#![no_std]
#![no_main]

use core::hint::black_box;

use bench_firmware::{Subject, contains, entry, insert, ours, peers, remove};

const SUBJECT: &[u8] = match option_env!("SUBJECT") {
    Some(name) => name.as_bytes(),
    None => b"",
};

#[inline(never)]
fn reset<S: Subject<u32>>(filter: &mut S, seed: u32) {
    filter.reset(seed);
}

#[inline(always)]
fn link<S: Subject<u32>>(filter: &mut S) {
    reset(filter, black_box(0));
    black_box(insert(filter, black_box(&0), black_box(0)));
    black_box(contains(filter, black_box(&0), black_box(0)));
    if SUBJECT.ends_with(b"+") {
        black_box(remove(filter, black_box(&0), black_box(0)));
    }
}

/// A filter that is made at compile time, and so by no code.
macro_rules! in_static {
    ($Filter:ty) => {{
        static mut FILTER: $Filter = <$Filter>::new();
        // SAFETY: `main` runs once, and takes the only reference.
        link(unsafe { &mut *black_box(&raw mut FILTER) })
    }};
}

/// The calls with no filter behind them, to subtract from the other images.
struct Nothing;

impl Subject<u32> for Nothing {
    fn create() -> Self {
        Self
    }

    fn reset(&mut self, seed: u32) {
        black_box(seed);
    }

    fn insert(&mut self, key: &u32, _now: u32) -> bool {
        *key == 0
    }

    fn contains(&mut self, key: &u32, _now: u32) -> bool {
        *key == 1
    }
}

fn made<S: Subject<u32>>() {
    link(black_box(&mut S::create()));
}

macro_rules! choose {
    ($($name:literal => $link:expr,)*) => {$(
        if const { matches!(SUBJECT.split_last(), Some((b'+' | b'-', $name))) } {
            $link;
        }
    )*};
}

#[entry]
fn main() -> ! {
    choose! {
        b"nothing" => link(&mut Nothing),
        b"bloom" => in_static!(ours::Plain),
        b"blocked" => in_static!(ours::Blocked),
        b"counting" => in_static!(ours::Counting),
        b"cuckoo8" => in_static!(ours::Cuckoo8),
        b"cuckoo13" => in_static!(ours::Cuckoo13),
        b"cuckoo16" => in_static!(ours::Cuckoo16),
        b"dedup" => in_static!(ours::Window),
        b"timed" => in_static!(ours::TimedWindow),
        b"exact" => in_static!(ours::Exact32),
        b"fastbloom" => made::<peers::Fastbloom>(),
        b"foldhash" => made::<peers::FastbloomFoldhash>(),
        b"bloom-lib" => made::<peers::BloomLibCuckoo<u32>>(),
        b"ring" => in_static!(peers::Ring<u32>),
        b"indexed" => made::<peers::IndexedRing<u32, 2_048>>(),
    }
    halt()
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
