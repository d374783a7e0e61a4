//! The host's models of the types that keep records, at sizes that fit a chip with 16 KiB.

use sievelet::{History, ReplayGuard, Sequences};

use super::models::{self, Key, Slot, Subject, Value};

#[inline(never)]
fn check<A: Subject + Default, B: Subject<Value = A::Value> + Default>() {
    let (tables, slots) = (
        (&mut A::default(), &mut B::default()),
        &mut [Slot::default(); 16],
    );
    models::check(tables, slots, &mut [0; 400], 3_000);
}

pub fn histories() {
    type Untimed = History![key: Key, value: Value, last: 12];
    check::<Untimed, History![key: Key, value: Value, last: 1]>();
    check::<Untimed, History![key: Key, value: Value, last: 10, within: 1 << 30]>();
}

pub fn sequences() {
    macro_rules! widths {
        ($($counter:ident $bits:literal),*) => {$(
            check::<
                Sequences![key: u32, counter: $counter, bits: $bits, senders: 12, within: 9_000],
                Sequences![key: u32, counter: $counter, bits: $bits, senders: 2, within: 500],
            >();
        )*};
    }
    widths!(u8 7, u8 8, u16 12, u16 16, u32 24, u32 32);
}

pub fn guards() {
    check::<
        ReplayGuard![key: u32, counter: u32, senders: 10],
        ReplayGuard![key: u32, counter: u32, senders: 12],
    >();
    check::<
        ReplayGuard![key: u32, counter: u64, senders: 2],
        ReplayGuard![key: u32, counter: u64, senders: 1],
    >();
}
