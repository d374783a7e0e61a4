//! Calls every operation of every filter, and links only if none of them can panic. It is never run.
//!
//! `cargo xtask size` also searches it for division, 64-bit multiplication and floating point, and
//! bounds the stack of each function named `call` or `list`. `cfg(with = "buffers")` adds the filters with a
//! run-time shape. `cfg(with = "floats")` adds the estimates and run-time sizing, which may use
//! those routines but still may not panic.

#![no_std]
#![no_main]

use core::hint::black_box;

use bench_firmware::entry;
use sievelet::raw::{Layout, PartsMut};
use sievelet::{
    BlockedBloom, Bloom, Buffer, CountingBloom, Cuckoo, Dedup, FilterMut, Hashed, Key, Prehashed,
    StorageMut, TimedDedup, Xor, blocked_bloom, bloom, counting_bloom, cuckoo, dedup, timed_dedup,
    xor,
};

const BUFFERS: bool = cfg!(with = "buffers");
const FLOATS: bool = cfg!(with = "floats");
const MILLION: u32 = 1_000_000;

/// A value of which the compiler knows nothing.
fn any<T>() -> T {
    // SAFETY: the image is never run.
    unsafe { black_box(core::ptr::dangling::<T>()).read_volatile() }
}

/// Gives an operation a function of its own.
#[inline(never)]
fn call<F: ?Sized, A, R>(filter: &mut F, argument: A, operation: impl Fn(&mut F, A) -> R) -> R {
    operation(filter, argument)
}

/// As [`call`], for an operation that copies each key and value onto the stack.
#[inline(never)]
fn list<F>(records: &mut F, operation: impl Fn(&mut F)) {
    operation(records);
}

macro_rules! calls {
    ($F:ty, $A:ty, |$filter:ident, $argument:ident| $($operation:expr),+ $(,)?) => {{$(
        let _ = black_box(call(any::<&mut $F>(), any::<$A>(), |$filter, $argument| {
            let _ = &$argument;
            $operation
        }));
    )+}};
}

mod records;

fn shared<F: PartsMut + PartialEq>() {
    calls!(F, (), |filter, _none| filter.discard(), filter.seed());
    calls!(F, &F, |filter, other| filter == other);
    calls!(
        F,
        usize,
        |filter, n| filter.register(n),
        filter.layout(),
        filter.table_mut().len()
    );
    calls!(F, &[u32], |filter, words| filter.adopt(7, words));
}

fn keyed<F: FilterMut, K: Key + ?Sized>() {
    calls!(
        F,
        &K,
        |filter, key| filter.insert(key),
        filter.contains(key)
    );
}

fn each_key<F: FilterMut + PartsMut + PartialEq>() {
    calls!(F, u32, |filter, seed| filter.reset(seed));
    shared::<F>();
    keyed::<F, u32>();
    keyed::<F, u64>();
    keyed::<F, [u8; 16]>();
    keyed::<F, str>();
    keyed::<F, (u16, heapless::Vec<u8, 8>, bool)>();
    keyed::<F, Prehashed<&str>>();
    calls!(F, &[u64], |filter, keys| filter.try_extend(keys));
}

macro_rules! bloom_calls {
    ($F:ty) => {
        each_key::<$F>();
        calls!(
            $F,
            &u64,
            |filter, key| filter.insert(key),
            filter.is_empty(),
            filter.capacity()
        );
        calls!($F, &[u32], |filter, keys| filter.extend(keys));
        if FLOATS {
            calls!(
                $F,
                (),
                |filter, _none| filter.estimated_len(),
                filter.expected_rate(),
                filter.is_overfull()
            );
        }
    };
}

macro_rules! bit_set_calls {
    ($F:ty) => {
        bloom_calls!($F);
        calls!(
            $F,
            &[u64],
            |filter, keys| filter.insert_batch(keys),
            filter.contains_batch(keys).any(black_box)
        );
        calls!(
            $F,
            &$F,
            |filter, other| filter.union(other),
            filter.intersect(other),
            filter.is_compatible(other)
        );
    };
}

fn plain<S: StorageMut<bloom::Shape>>() {
    bit_set_calls!(Bloom<S>);
}

fn blocked<S: StorageMut<blocked_bloom::Shape>>() {
    bit_set_calls!(BlockedBloom<S>);
}

fn counting<S: StorageMut<counting_bloom::Shape>>() {
    bloom_calls!(CountingBloom<S>);
    calls!(
        CountingBloom<S>,
        &u64,
        |filter, key| filter.remove(key),
        filter.count(key),
        filter.saturated_counters()
    );
    calls!(CountingBloom<S>, &CountingBloom<S>, |filter, other| filter
        .union(other));
    calls!(
        CountingBloom<S>,
        &mut Bloom![keys: MILLION, rate: 0.01],
        |filter, plain| filter.copy_to_bloom(plain)
    );
}

fn cuckoo<S: StorageMut<cuckoo::Shape>>() {
    each_key::<Cuckoo<S>>();
    calls!(
        Cuckoo<S>,
        &u64,
        |filter, key| filter.insert_if_absent(key),
        filter.remove(key),
        filter.count(key),
        filter.is_overfull()
    );
    if FLOATS {
        calls!(
            Cuckoo<S>,
            (),
            |filter, _none| filter.load_factor(),
            filter.expected_rate()
        );
    }
}

fn window<S: StorageMut<dedup::Shape>>() {
    shared::<Dedup<S>>();
    calls!(
        Dedup<S>,
        &(u16, u8),
        |filter, key| filter.observe(key),
        filter.forget(key),
        Dedup::contains(filter, key),
        filter.stats()
    );
}

fn timed<S: StorageMut<timed_dedup::Shape>>() {
    shared::<TimedDedup<S>>();
    calls!(
        TimedDedup<S>,
        (&u32, u32),
        |filter, at| filter.observe(at.0, at.1),
        filter.contains(at.0, at.1),
        filter.forget(at.0, at.1)
    );
    calls!(TimedDedup<S>, u32, |filter, ticks| {
        filter.advance(ticks);
        filter.resume(ticks);
        filter.stats()
    });
}

/// Runs `$calls` on each type's storage.
macro_rules! fixed {
    ($calls:ident: $Filter:ident $([$($size:tt)*])*) => {{
        fn with_storage<S: StorageMut<Shape>>(_: Option<&$Filter<S>>) {
            $calls::<S>();
        }
        $(with_storage(None::<&$Filter![$($size)*]>);)*
        if BUFFERS {
            $calls::<Buffer<Shape, &mut [u8]>>();
        }
    }};
}

fn sets() {
    {
        use bloom::Shape;
        fixed!(plain: Bloom [keys: 100, rate: 1e-9] [keys: 10, rate: 1e-7] [keys: 1_000, rate: 0.01] [keys: MILLION, rate: 0.01]);
        calls!(Bloom![keys: MILLION, rate: 0.01], (), |filter, _none| {
            filter.is_overfull()
        });
    }
    {
        use blocked_bloom::Shape;
        fixed!(blocked: BlockedBloom [keys: 1_000, rate: 0.01] [keys: MILLION, rate: 1e-6]);
        calls!(
            BlockedBloom![keys: MILLION, rate: 0.01],
            (),
            |filter, _none| filter.is_overfull()
        );
    }
    {
        use counting_bloom::Shape;
        fixed!(counting: CountingBloom [keys: 100, rate: 1e-5] [keys: 1_000, rate: 0.01] [keys: MILLION, rate: 0.01]);
        calls!(
            CountingBloom![keys: MILLION, rate: 0.01],
            (),
            |filter, _none| filter.is_overfull()
        );
    }
    use cuckoo::Shape;
    fixed!(cuckoo: Cuckoo [keys: 1_000, rate: 0.03] [keys: 1_000, rate: 0.001] [keys: MILLION, rate: 1e-6] [keys: 100, fingerprint: 7, bucket_size: 8]);
}

fn windows() {
    {
        use dedup::Shape;
        fixed!(window: Dedup [last: 1, rate: 0.1] [last: 1_000, rate: 0.001] [last: MILLION, rate: 1e-9] [last: 1_000, exact: u64] [last: 1_000, rate: 0.001, bucket_size: 2]);
        each_key::<Dedup![last: MILLION, rate: 1e-9]>();
    }
    use timed_dedup::Shape;
    fixed!(timed: TimedDedup [last: 1_000, rate: 0.001, within: 600_000] [last: 128, exact: u32, within: 9_000] [last: MILLION, rate: 1e-9, within: 9, bucket_size: 1]);
    type Largest = TimedDedup![last: MILLION, rate: 1e-9, within: 9_000];
    calls!(
        Largest,
        (&str, u32),
        |filter, at| filter.observe(at.0, at.1),
        filter.forget(at.0, at.1),
        filter.reset(at.1)
    );
    calls!(Largest, &[u64], |filter, keys| filter
        .at(7)
        .try_extend(keys));
}

fn lists() {
    type List<const BITS: u32> = Xor<Buffer<xor::Shape, &'static mut [u8]>, BITS>;
    type Cards = Xor<Buffer<xor::Shape, &'static [u8]>, 8, [u8; 7]>;
    // A list always lies in a buffer, and its length is known only at run time.
    if BUFFERS {
        calls!(List<8>, &u64, |list, key| list.contains(key));
        calls!(List<12>, &u32, |list, key| list.contains(key));
        calls!(
            Cards,
            &[u8; 7],
            |list, key| list.contains(key),
            list.capacity(),
            list.is_empty()
        );
        shared::<List<0>>();
        calls!(List<0>, &str, |list, key| list.contains(key));
        let list = Xor::from_table(any(), any(), any::<&[u8]>());
        black_box(list.and_then(Xor::with_bits::<8>).is_ok());
    }
    // The builder and the sizing divide.
    if FLOATS {
        black_box(xor::Shape::with_rate(any(), any()).is_ok());
        let list = Xor::build(any::<&[u64]>(), any(), any(), any(), any::<&mut [u8]>());
        black_box(list.is_ok());
        let names = any::<&[&str]>().iter().copied();
        let list = Xor::build_with_key::<str>(names, any(), any(), any(), any::<&mut [u8]>());
        black_box(list.and_then(Xor::with_bits::<8>).is_ok());
    }
}

fn run_time_shapes() {
    black_box(
        Layout::new(any(), any())
            .map(|layout| (layout.table_bytes(), layout.check(any())))
            .is_ok(),
    );
    black_box(Bloom::with_buffer(any(), any::<&mut [u8]>()).is_ok());
    black_box(Cuckoo::from_table(any(), any(), any::<&[u8]>()).is_ok());
    if FLOATS {
        black_box(bloom::Shape::with_rate(any(), any()).is_ok());
        black_box(bloom::Shape::with_budget(any(), any()).is_ok());
        black_box(counting_bloom::Shape::with_budget(any(), any()).is_ok());
        black_box(blocked_bloom::Shape::with_rate(any(), any()).is_ok());
        black_box(blocked_bloom::Shape::with_budget(any(), any()).is_ok());
        black_box(any::<cuckoo::Tuning>().with_rate(any(), any()).is_ok());
        black_box(any::<cuckoo::Tuning>().with_budget(any(), any()).is_ok());
        black_box(
            any::<cuckoo::Tuning>()
                .with_fingerprint(any(), any())
                .is_ok(),
        );
        black_box(
            dedup::Shape::with_bucket_size(any(), any(), any())
                .and_then(|shape| shape.within(any()))
                .is_ok(),
        );
    }
}

#[entry]
fn main() -> ! {
    sets();
    windows();
    records::all();
    lists();
    run_time_shapes();
    keyed::<Bloom![keys: 1_000, rate: 1e-6], Hashed<u32, sievelet::Hasher>>();
    loop {
        core::hint::spin_loop();
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    unsafe extern "C" {
        // SAFETY: nothing defines it, so an image that could call it does not link.
        safe fn a_filter_operation_can_panic() -> !;
    }
    a_filter_operation_can_panic()
}
