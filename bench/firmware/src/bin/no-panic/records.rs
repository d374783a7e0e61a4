//! The calls of `History`, and of the types that are built on it.

use core::hint::black_box;

use sievelet::history::Shape;
use sievelet::{
    Buffer, Changes, History, Plain, ReplayGuard, Sequences, StorageMut, UntimedHistory,
    replay_guard, sequences,
};

use super::{BUFFERS, any, call, list, shared};

type InBuffer = Buffer<Shape, &'static mut [u8]>;

/// The calls that a record has with a clock or without.
macro_rules! use_record {
    ($record:expr) => {
        $record.map(|mut record| {
            record.update(|value| _ = black_box(value));
            record.renew();
            black_box(record.key());
            black_box(record.remove());
        })
    };
}

macro_rules! clock_calls {
    ($F:ty) => {
        calls!(
            $F,
            u32,
            |records, ticks| records.advance(ticks),
            records.resume(ticks),
            records.reset(ticks),
            (records.stats(), records.len(), records.is_empty())
        );
    };
}

fn history<S: StorageMut<Shape>, K: Plain, V: Plain>(_: Option<&History<S, K, V>>) {
    shared::<History<S, K, V>>();
    clock_calls!(History<S, K, V>);
    calls!(
        History<S, K, V>,
        (&K, u32),
        |records, at| {
            let mut record = records.entry(at.0, at.1);
            record.set(black_box(record.get()));
            record.renew();
            (record.is_new(), record.age())
        },
        records.try_entry(at.0, at.1).map(|mut it| it.renew()),
        records.find(at.0, at.1).map(|it| it.age()),
        records.oldest(at.1).map(|it| it.age()),
        records.contains(at.0, at.1),
        records.get(at.0, at.1).map(black_box).is_some(),
        records.peek(at.0, at.1).map(black_box).is_some(),
        records.remove(at.0, at.1).map(black_box).is_some()
    );
    list(any::<&mut History<S, K, V>>(), |records| {
        black_box(records.iter(any()).map(black_box).count());
        black_box(records.iter(any()).rev().map(black_box).count());
    });
    list(any::<&mut History<S, K, V>>(), |records| {
        records.retain(any(), |key, value| black_box((key, value, true)).2);
    });
    list(any::<&mut History<S, K, V>>(), |records| {
        use_record!(records.oldest(any()));
    });

    clock_calls!(Changes<S, K, V>);
    calls!(
        Changes<S, K, V>,
        &(K, V, u32),
        |changes, at| changes.observe(&at.0, &at.1, at.2),
        changes.get(&at.0, at.2).map(black_box).is_some(),
        changes.forget(&at.0, at.2)
    );
    list(any::<&mut Changes<S, K, V>>(), |changes| {
        black_box(changes.iter(any()).map(black_box).count());
    });
}

fn untimed<S: StorageMut<Shape>, K: Plain, V: Plain>(_: Option<&UntimedHistory<S, K, V>>) {
    shared::<UntimedHistory<S, K, V>>();
    calls!(
        UntimedHistory<S, K, V>,
        &K,
        |records, key| records.entry(key).renew(),
        records.try_entry(key).map(|mut it| it.renew()),
        records.find(key).map(|mut it| it.renew()),
        records.oldest().map(|mut it| it.renew()),
        records.contains(key),
        records.get(key).map(black_box).is_some(),
        records.peek(key).map(black_box).is_some(),
        records.remove(key).map(black_box).is_some(),
        (records.stats(), records.len(), records.is_empty())
    );
    list(any::<&mut UntimedHistory<S, K, V>>(), |records| {
        black_box(records.iter().map(black_box).count());
        black_box(records.iter().rev().map(black_box).count());
    });
    list(any::<&mut UntimedHistory<S, K, V>>(), |records| {
        records.retain(|key, value| black_box((key, value, true)).2);
    });
    list(any::<&mut UntimedHistory<S, K, V>>(), |records| {
        use_record!(records.oldest());
    });
}

fn heard<S: StorageMut<Shape>, K: Plain, C: sequences::Counter>(_: Option<&Sequences<S, K, C>>) {
    shared::<Sequences<S, K, C>>();
    clock_calls!(Sequences<S, K, C>);
    calls!(
        Sequences<S, K, C>,
        &(K, C::Number, u32),
        |heard, at| heard.observe(&at.0, at.1, at.2),
        heard.forget(&at.0, at.2)
    );
}

fn guard<S: StorageMut<Shape>, K: Plain, C: replay_guard::Counter>(
    _: Option<&ReplayGuard<S, K, C>>,
) {
    shared::<ReplayGuard<S, K, C>>();
    calls!(
        ReplayGuard<S, K, C>,
        &(K, C),
        |guard, frame| guard.check(&frame.0, frame.1),
        guard.accept(&frame.0, frame.1),
        guard.forget(&frame.0),
        guard.shut(),
        (guard.stats(), guard.len(), guard.is_empty(), guard.is_shut())
    );
    list(any::<&mut ReplayGuard<S, K, C>>(), |guard| {
        black_box(guard.iter().map(black_box).count());
    });
}

pub fn all() {
    history(None::<&History![key: (u32, u32), value: [u8; 8], last: 240, within: 600_000]>);
    history(None::<&History![key: u8, value: (), last: 1, within: 1]>);
    history(None::<&History![key: [u8; 7], value: Option<i16>, last: 65_535, within: 1 << 30]>);
    untimed(None::<&History![key: (u32, u32), value: [u8; 8], last: 240]>);
    untimed(None::<&History![key: [u8; 7], value: Option<i16>, last: 65_535]>);
    heard(None::<&Sequences![key: u16, counter: u8, bits: 7, senders: 1, within: 9_000]>);
    heard(None::<&Sequences![key: u64, counter: u32, senders: 65_535, within: 1 << 30]>);
    guard(None::<&ReplayGuard![key: u16, counter: u32, senders: 64]>);
    guard(None::<&ReplayGuard![key: u64, counter: u64, senders: 65_535]>);
    if BUFFERS {
        history(None::<&History<InBuffer, u64, (u16, bool)>>);
        untimed(None::<&UntimedHistory<InBuffer, u64, (u16, bool)>>);
        heard(None::<&Sequences<InBuffer, [u8; 6], sequences::Bits<u16, 12>>>);
        guard(None::<&ReplayGuard<InBuffer, u32, u64>>);
        in_buffers();
    }
}

fn in_buffers() {
    let _ = black_box([
        Shape::new::<u64, u8>(any(), any()),
        Shape::untimed::<u64, u8>(any()),
        sequences::shape::<u16, u8>(any(), any()),
        replay_guard::shape::<u16, u64>(any()),
    ]);
    black_box([
        History::<InBuffer, u64, u8>::with_buffer(any(), any()).is_ok(),
        UntimedHistory::<InBuffer, u64, u8>::with_buffer(any(), any()).is_ok(),
        Changes::<InBuffer, u64, u8>::with_buffer(any(), any()).is_ok(),
        Sequences::<InBuffer, u16, u8>::with_buffer(any(), any()).is_ok(),
        ReplayGuard::<InBuffer, u16, u64>::with_buffer(any(), any()).is_ok(),
    ]);
}
