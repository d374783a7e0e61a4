//! The four set filters against an exact multiset.

use fastrand::Rng;
use sievelet::cuckoo::Tuning;
use sievelet::{
    BlockedBloom, Bloom, CountingBloom, Cuckoo, FilterMut, blocked_bloom, bloom, counting_bloom,
};

const SIZES: [(u32, f64); 7] = [
    (1, 0.1),
    (2, 1e-6),
    (17, 0.5),
    (17, 1e-9),
    (100, 0.01),
    (1_000, 1e-4),
    (5_000, 0.01),
];

/// Inserts, removes and clears at random, up to well past the capacity.
fn never_loses_a_key<F: FilterMut + Clone + PartialEq>(
    mut filter: F,
    capacity: u32,
    remove: Option<fn(&mut F, &u64) -> bool>,
) {
    let mut rng = Rng::with_seed(capacity.into());
    let mut stored: Vec<u64> = Vec::new();
    let mut refusals = 0;
    for call in 0..5_000 + 6 * capacity {
        let key = rng.u64(..4 * u64::from(capacity) + 20);
        match (rng.u8(..4), remove) {
            (0, Some(remove)) if !stored.is_empty() => {
                let key = stored.swap_remove(rng.usize(..stored.len()));
                assert!(remove(&mut filter, &key));
            }
            (1, Some(remove)) if !filter.contains(&key) => {
                let before = filter.clone();
                assert!(!remove(&mut filter, &key) && filter == before);
            }
            _ => {
                let before = filter.clone();
                match filter.insert(&key) {
                    Ok(()) => stored.push(key),
                    Err(_) => {
                        assert!(filter == before, "a refusal changed the filter");
                        refusals += 1;
                    }
                }
            }
        }
        if call % (capacity / 8 + 1) == 0 {
            assert!(stored.iter().all(|key| filter.contains(key)));
        }
        if refusals > 50 || stored.len() > 3 * capacity as usize + 50 {
            filter.reset(call);
            assert!(!stored.drain(..).any(|key| filter.contains(&key)));
            refusals = 0;
        }
    }
}

macro_rules! on_heap {
    ($Filter:ident, $shape:expr) => {{
        let shape = $shape.unwrap();
        $Filter::with_buffer(shape, vec![0xA5; shape.table_bytes()]).unwrap()
    }};
}

#[test]
fn no_bloom_type_loses_a_key() {
    for (keys, rate) in SIZES {
        never_loses_a_key(
            on_heap!(Bloom, bloom::Shape::with_rate(keys as usize, rate)),
            keys,
            None,
        );
        never_loses_a_key(
            on_heap!(
                BlockedBloom,
                blocked_bloom::Shape::with_rate(keys as usize, rate)
            ),
            keys,
            None,
        );
        let counting = on_heap!(
            CountingBloom,
            counting_bloom::Shape::with_rate(keys as usize, rate)
        );
        never_loses_a_key(counting, keys, Some(CountingBloom::remove));
    }
}

#[test]
fn no_cuckoo_loses_a_key() {
    for (keys, rate) in SIZES {
        never_loses_a_key(
            on_heap!(Cuckoo, Tuning::new().with_rate(keys as usize, rate)),
            keys,
            Some(Cuckoo::remove),
        );
    }
    for bits in 6..=32 {
        for (bucket, relocations) in [(2, 100), (4, 500), (4, 8), (8, 33)] {
            let tuning = Tuning::new().bucket_size(bucket).relocations(relocations);
            never_loses_a_key(
                on_heap!(Cuckoo, tuning.with_fingerprint(30, bits)),
                30,
                Some(Cuckoo::remove),
            );
        }
    }
}

#[test]
fn a_table_answers_alike_where_it_lies_at_any_alignment() {
    macro_rules! check {
        ($($Filter:ident),*) => {$({
            let mut original = <$Filter![keys: 300, rate: 0.02]>::new();
            original.reset(77);
            original.try_extend(0..300_u32).unwrap();
            for offset in 0..4 {
                let flash = [&[0; 3][..offset], original.table()].concat();
                let view = $Filter::from_table(original.shape(), 77, &flash[offset..]).unwrap();
                assert_eq!(view, original);
                assert!((0..5_000_u32).all(|key| view.contains(&key) == original.contains(&key)));
            }
            for other in [&original.table()[1..], &[original.table(), &[0]].concat()] {
                let view = $Filter::from_table(original.shape(), 77, other);
                assert_eq!(view.unwrap_err(), sievelet::ShapeError::TableLength);
            }
        })*};
    }
    check!(Bloom, BlockedBloom, CountingBloom, Cuckoo);
}

#[test]
fn a_filter_of_100_megabytes_needs_no_stack() {
    let fill = || {
        let mut filter = on_heap!(Bloom, bloom::Shape::with_budget(100_000_000, 80_000_000));
        filter.reset(1);
        filter.insert("order-42") && filter.contains("order-42")
    };
    let small_stack = std::thread::Builder::new().stack_size(32 * 1024);
    assert!(small_stack.spawn(fill).unwrap().join().unwrap());
}

#[test]
fn debug_is_short() {
    let filter = <Bloom![keys: 1_000, rate: 0.01]>::new();
    assert_eq!(
        format!("{filter:?}"),
        "Bloom(1000 keys, 9632 cells, 6 probes, 32-bit hash)"
    );
}
