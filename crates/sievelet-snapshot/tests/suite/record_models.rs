//! The models of `History`, `Sequences` and `ReplayGuard`, at every size and width.

use sievelet::history::Shape;
use sievelet::sequences::Bits;
use sievelet::{History, ReplayGuard, Sequences, UntimedHistory, replay_guard, sequences};

use crate::models::{self, Key, Slot, Subject, Value};

/// Each size is paired with one from which and to which its records move.
const SIZES: [(usize, usize); 7] = [
    (1, 2),
    (2, 1),
    (9, 9),
    (255, 256),
    (256, 20),
    (256, 255),
    (65_535, 65_000),
];

fn check<A: Subject, B: Subject<Value = A::Value>>(mut first: A, mut second: B) {
    let [one, other] = [first.layout(), second.layout()].map(|it| Shape::try_from(it).unwrap());
    let most = one.capacity().max(other.capacity());
    let slots = &mut vec![Slot::default(); most + most / 2 + 2];
    let snapshot = &mut vec![0; one.table_bytes().max(other.table_bytes()) + 100];
    let calls = if most > 1_000 { 1_500 } else { 12_000 };
    models::check((&mut first, &mut second), slots, snapshot, calls);
}

/// Dirty and too long, to show that nothing depends on the buffer.
macro_rules! in_buffer {
    ($Filter:ty, $shape:expr) => {{
        let shape = $shape.unwrap();
        <$Filter>::with_buffer(shape, vec![0xA5; shape.table_bytes() + 5]).unwrap()
    }};
}

#[test]
fn histories_with_a_clock_and_without() {
    let timed = |last, within| in_buffer!(History<_, _, _>, Shape::new::<Key, Value>(last, within));
    let untimed = |last| in_buffer!(UntimedHistory<_, _, _>, Shape::untimed::<Key, Value>(last));
    for (last, other) in SIZES {
        check(untimed(last), untimed(other));
        check(untimed(last), timed(other, 1_000));
        check(timed(last, 60_000), timed(other, 90_000));
        // Time stamps of eight bytes, and of four.
        check(timed(last, 1 << 30), timed(other, 50));
    }
}

#[test]
fn sequences_of_every_width() {
    fn with<C: sequences::Counter<Number: TryFrom<u64>>>() {
        let heard = |senders, within| in_buffer!(Sequences<_, u32, C>, sequences::shape::<u32, C>(senders, within));
        for (senders, other) in SIZES {
            check(heard(senders, 9_000), heard(other, 1 << 30));
        }
    }
    with::<Bits<u8, 7>>();
    with::<u8>();
    with::<Bits<u16, 12>>();
    with::<u16>();
    with::<Bits<u32, 7>>();
    with::<Bits<u32, 24>>();
    with::<u32>();
}

#[test]
fn guards_of_both_widths() {
    fn with<C: replay_guard::Counter + TryFrom<u64>>() {
        let guard =
            |senders| in_buffer!(ReplayGuard<_, u32, C>, replay_guard::shape::<u32, C>(senders));
        for (senders, other) in SIZES {
            check(guard(senders), guard(other));
        }
    }
    with::<u32>();
    with::<u64>();
}

#[test]
fn the_macros_types() {
    check(
        <History![key: Key, value: Value, last: 255]>::new(),
        <History![key: Key, value: Value, last: 256, within: 500]>::new(),
    );
    check(
        <Sequences![key: u32, counter: u16, bits: 12, senders: 256, within: 9_000]>::new(),
        <Sequences![key: u32, counter: u16, bits: 12, senders: 1, within: 400]>::new(),
    );
    check(
        <ReplayGuard![key: u32, counter: u64, senders: 2]>::new(),
        <ReplayGuard![key: u32, counter: u64, senders: 1]>::new(),
    );
}
