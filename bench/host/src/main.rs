//! Times the set filters on a host beside their peers, and prints a table. Rounds are interleaved,
//! so that a busy machine slows all alike, and the best of each is kept.

mod subjects;

use std::hint::black_box;
use std::thread;
use std::time::Instant;

use sievelet::{BlockedBloom, Bloom, Cuckoo, StorageMut, blocked_bloom, bloom, cuckoo};
use subjects::{Foldhash, Sbbf, Subject};

const ROUNDS: usize = 5;
/// A macro's filter passes through the stack on its way into a `Box`.
const STACK_BYTES: usize = 512 << 20;

/// A filter that is asked through its batch calls.
struct Batched<F>(F);

macro_rules! batched {
    ($($Filter:ident $module:ident),*) => {$(
        impl<S: StorageMut<$module::Shape>> Subject for Batched<$Filter<S>> {
            fn touch(&mut self) {
                self.0.touch();
            }

            fn insert_all(&mut self, keys: &[u64]) {
                self.0.insert_batch(keys);
            }

            fn count_present(&self, keys: &[u64]) -> usize {
                self.0.contains_batch(keys).filter(|&present| present).count()
            }

            fn bytes(&self) -> usize {
                self.0.bytes()
            }
        }
    )*};
}

batched!(Bloom bloom, BlockedBloom blocked_bloom);

struct Row {
    name: &'static str,
    make: Box<dyn Fn() -> Box<dyn Subject>>,
    /// Nanoseconds per key for insert, hit and miss.
    best: [f64; 3],
    bytes: usize,
    false_positives: usize,
}

fn row<S: Subject + 'static>(name: &'static str, make: impl Fn() -> S + 'static) -> Row {
    let make = Box::new(move || Box::new(make()) as Box<dyn Subject>);
    Row {
        name,
        make,
        best: [f64::INFINITY; 3],
        bytes: 0,
        false_positives: 0,
    }
}

macro_rules! at_run_time {
    ($Filter:ident, $module:ident, $keys:literal, $rate:literal) => {{
        let shape = black_box($module::Shape::with_rate($keys, $rate).expect("the shape is valid"));
        $Filter::with_buffer(shape, vec![0; shape.table_bytes()]).expect("the buffer fits")
    }};
}

macro_rules! rows {
    ($keys:literal) => {{
        type Plain = Bloom![keys: $keys, rate: 0.01];
        type Blocked = BlockedBloom![keys: $keys, rate: 0.01];
        vec![
            row("`Bloom`", Plain::new),
            row("`Bloom`, batch", || Batched(Plain::new())),
            row("`Bloom`, batch, run-time shape", || Batched(at_run_time!(Bloom, bloom, $keys, 0.01))),
            row("fastbloom with foldhash", || subjects::fastbloom($keys)),
            row("`BlockedBloom`", Blocked::new),
            row("`BlockedBloom`, batch", || Batched(Blocked::new())),
            row("`BlockedBloom`, batch, run-time shape", || {
                Batched(at_run_time!(BlockedBloom, blocked_bloom, $keys, 0.01))
            }),
            row("sbbf-rs-safe with foldhash", || Sbbf::new($keys)),
            row("`Cuckoo`", <Cuckoo![keys: $keys, rate: 0.03]>::new),
            row("`Cuckoo`, run-time shape", || at_run_time!(Cuckoo, cuckoo, $keys, 0.03)),
            row("cuckoofilter", || subjects::cuckoofilter::<std::hash::DefaultHasher>($keys)),
            row("cuckoofilter with foldhash", || subjects::cuckoofilter::<Foldhash>($keys)),
        ]
    }};
}

/// SplitMix64, whose outputs are all different.
fn random_keys(count: usize) -> Vec<u64> {
    let key = |index: u64| {
        let x = index.wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let x = (x ^ x >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let x = (x ^ x >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        x ^ x >> 31
    };
    (1..=count as u64).map(key).collect()
}

fn compare(count: usize, mut rows: Vec<Row>) {
    let keys = random_keys(2 * count);
    let (members, strangers) = keys.split_at(count);
    for _ in 0..ROUNDS {
        for row in &mut rows {
            let mut filter = (row.make)();
            filter.touch();
            let start = Instant::now();
            filter.insert_all(members);
            let inserted = Instant::now();
            assert_eq!(
                filter.count_present(members),
                count,
                "{} lost keys",
                row.name
            );
            let hit = Instant::now();
            row.false_positives = filter.count_present(strangers);
            let times = [inserted - start, hit - inserted, hit.elapsed()];
            for (best, time) in row.best.iter_mut().zip(times) {
                *best = best.min(time.as_secs_f64() * 1e9 / count as f64);
            }
            row.bytes = filter.bytes();
        }
    }
    for Row {
        name,
        best: [insert, hit, miss],
        bytes,
        false_positives,
        ..
    } in rows
    {
        let bits = 8.0 * bytes as f64 / count as f64;
        let percent = 100.0 * false_positives as f64 / count as f64;
        let millions = count / 1_000_000;
        println!(
            "| {name} | {millions} M | {bits:.2} | {percent:.2}% | {insert:.1} / {hit:.1} / {miss:.1} |"
        );
    }
}

fn main() {
    println!("| Filter | Keys | Bits per key | Measured rate | Insert / hit / miss, ns |");
    println!("|---|---|---|---|---|");
    let run = || compare(1_000_000, rows!(1_000_000));
    let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn(run);
    worker
        .expect("a thread starts")
        .join()
        .expect("no filter loses a key");
}
