//! What only the Cuckoo filter promises.

use sievelet::cuckoo::{Shape, Tuning};
use sievelet::{Cuckoo, FilterMut, Full};

/// In how many of these fills the stated keys did not fit.
fn failed_fills(shape: Shape, fills: u32) -> u32 {
    let mut filter = Cuckoo::with_buffer(shape, vec![0; shape.table_bytes()]).unwrap();
    let mut fails = |seed: &u32| {
        filter.reset(*seed);
        filter.try_extend(0..shape.capacity() as u64).is_err()
    };
    (0..fills).filter(&mut fails).count() as u32
}

/// The promise is under 1 in 100,000. Chance may add two standard deviations.
fn assert_promise(failed: u32, fills: u32, what: &dyn std::fmt::Debug) {
    let allowed = f64::from(fills) / 1e5;
    assert!(
        f64::from(failed) <= allowed + 2.0 * allowed.sqrt(),
        "{what:?}: {failed} of {fills} fills failed"
    );
}

fn tunings() -> impl Iterator<Item = Tuning> {
    let limits =
        |bucket| [6, 16, 64, 500].map(|limit| Tuning::new().bucket_size(bucket).relocations(limit));
    [2, 4, 8].into_iter().flat_map(limits)
}

#[test]
fn the_stated_keys_fit_at_every_size() {
    for rate in [0.1, 0.001] {
        let failed = (1..=300).map(|keys| failed_fills(Shape::with_rate(keys, rate).unwrap(), 400));
        assert_promise(failed.sum(), 300 * 400, &rate);
        assert_eq!(
            failed_fills(Shape::with_rate(1_000, rate).unwrap(), 2_000),
            0
        );
        assert_eq!(
            failed_fills(Shape::with_rate(100_000, rate).unwrap(), 10),
            0
        );
    }
}

#[test]
fn the_stated_keys_fit_under_every_tuning_that_is_accepted() {
    let sizes = [(9, 6), (40, 16), (300, 8), (300, 16), (5_000, 12)];
    let (mut failed, mut fills) = (0, 0);
    for tuning in tunings() {
        for shape in sizes
            .iter()
            .filter_map(|&(keys, bits)| tuning.with_fingerprint(keys, bits).ok())
        {
            let count = 200_000 / shape.capacity() as u32;
            (failed, fills) = (failed + failed_fills(shape, count), fills + count);
        }
    }
    assert!(fills > 200_000, "too many tunings were refused");
    assert_promise(failed, fills, &"all tunings");
}

#[test]
#[ignore = "takes some minutes: run with --ignored"]
fn fewer_than_one_fill_in_100_000_fails() {
    for tuning in tunings() {
        for keys in [9, 20, 50, 100, 300, 1_000] {
            for shape in [6, 16]
                .into_iter()
                .filter_map(|bits| tuning.with_fingerprint(keys, bits).ok())
            {
                let fills = (100_000_000 / keys as u32).min(1_000_000);
                let failed = failed_fills(shape, fills);
                println!("{shape:?}: {failed} of {fills}");
                assert_promise(failed, fills, &shape);
            }
        }
    }
}

#[test]
fn one_key_over_and_over_ends_in_full_and_loses_nothing() {
    let mut filter = <Cuckoo![keys: 1_000, rate: 1e-6]>::new();
    filter.try_extend(0..900_u32).unwrap();
    for copies in 1..=8 {
        filter.insert("chatty").unwrap();
        assert_eq!(filter.count("chatty"), copies);
    }
    let before = filter.clone();
    for _ in 0..100 {
        assert_eq!(filter.insert("chatty"), Err(Full));
        assert_eq!(filter, before);
    }
    assert_eq!((0..20).filter(|_| filter.remove("chatty")).count(), 8);
    assert!((0..900_u32).all(|key| filter.remove(&key)));
    assert!(filter.is_empty() && filter.table().iter().all(|&byte| byte == 0));
}

#[test]
fn insert_if_absent_stores_one_copy() {
    let mut filter = <Cuckoo![keys: 10, rate: 0.001]>::new();
    filter.reset(9);
    assert_eq!(
        [(); 2].map(|()| filter.insert_if_absent("a")),
        [Ok(true), Ok(false)]
    );
    assert_eq!(
        (filter.len(), filter.count("a"), filter.count("b")),
        (1, 1, 0)
    );
}

#[test]
fn it_reports_how_full_it_is() {
    let mut filter = <Cuckoo![keys: 1_000, rate: 0.001]>::new();
    filter.try_extend(0..1_000_u32).unwrap();
    assert_eq!(
        (filter.len(), filter.capacity(), filter.is_overfull()),
        (1_000, 1_000, false)
    );
    assert_eq!(filter.load_factor(), 1_000.0 / 1_136.0);
    assert_eq!(filter.expected_rate(), filter.shape().rate());
    assert_eq!(filter.try_extend(1_000..2_000_u32), Err(Full));
    assert!(filter.is_overfull() && filter.load_factor() > 0.93);
}
