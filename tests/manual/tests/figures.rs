//! The manual's tables of sizes, computed again.

use sievelet::{BlockedBloom, Bloom, CountingBloom, Cuckoo, Dedup, TimedDedup, bloom, xor};
use sievelet_snapshot::Save;
use thousands::Separable;

const KEYS: usize = 1_000;

#[track_caller]
fn assert_has(page: &str, row: &str) {
    assert!(page.contains(row), "the page lacks: {row}");
}

/// Bits for each key: in tenths below ten, and whole from there.
fn bits(bytes: usize) -> String {
    let bits = 8.0 * bytes as f64 / KEYS as f64;
    format!("{bits:.*}", usize::from(bits < 9.95))
}

macro_rules! sizes {
    ($Filter:ident, $count:ident $(, $($rest:tt)*)?) => {(
        stringify!($Filter),
        size_of::<$Filter![$count: KEYS, rate: 0.01 $(, $($rest)*)?]>(),
        size_of::<$Filter![$count: KEYS, rate: 0.0001 $(, $($rest)*)?]>(),
    )};
}

#[test]
fn the_bits_for_each_key() {
    let page = include_str!("../../../docs/choosing.md");
    let list = |rate| xor::Shape::with_rate(KEYS, rate).unwrap().table_bytes();
    for (name, coarse, fine) in [
        sizes!(TimedDedup, last, within: 9_000),
        sizes!(Dedup, last),
        sizes!(Bloom, keys),
        sizes!(BlockedBloom, keys),
        sizes!(CountingBloom, keys),
        sizes!(Cuckoo, keys),
        ("Xor", list(0.01), list(0.0001)),
    ] {
        assert_has(
            page,
            &format!("| `{name}` | {} / {} |", bits(coarse), bits(fine)),
        );
    }
    let exact = bits(size_of::<Dedup![last: KEYS, exact: u32]>());
    assert_has(page, &format!("`exact: u32` | {exact},"));
}

#[test]
fn the_bytes_of_a_list() {
    for (bits, rate) in [(8, "0.39%"), (12, "0.024%"), (16, "0.0015%")] {
        let bytes = xor::Shape::with_bits(50_000, bits).unwrap().table_bytes();
        let row = format!("| {bits} | {rate} | {} |", bytes.separate_with_commas());
        assert_has(include_str!("../../../docs/lists.md"), &row);
    }
}

#[test]
fn the_bytes_of_a_compressed_snapshot() {
    for (keys, rate, title) in [
        (200, 0.01, "200 keys at 1%"),
        (1_000, 0.1, "1,000 keys at 10%"),
        (1_000, 0.01, "1,000 keys at 1%"),
        (1_000, 1e-6, "1,000 keys at 1e-6"),
        (100_000, 0.01, "100,000 keys at 1%"),
    ] {
        let shape = bloom::Shape::with_rate(keys as usize, rate).unwrap();
        let mut filter = Bloom::with_buffer(shape, vec![0; shape.table_bytes()]).unwrap();
        let longest = |held: u32| {
            let length = |seed| {
                filter.reset(seed);
                filter.extend(0..held);
                Save::new(&filter).compressed().byte_len()
            };
            (0..20).map(length).max().unwrap()
        };
        let [empty, twentieth, quarter, full] = [0, keys / 20, keys / 4, keys].map(longest);
        let share = |bytes: usize| {
            format!(
                "{} ({:.0}%)",
                bytes.separate_with_commas(),
                100.0 * bytes as f64 / full as f64
            )
        };
        let (twentieth, quarter, full) = (
            share(twentieth),
            share(quarter),
            full.separate_with_commas(),
        );
        let row = format!("| {title} | {empty} | {twentieth} | {quarter} | {full} |");
        assert_has(include_str!("../../../docs/snapshots.md"), &row);
    }
}
