//! `Dedup` and `TimedDedup` against their contract.

mod model;
mod random_calls;

use hash32::Hasher as _;
use sievelet::dedup::Shape;
use sievelet::raw::{Parts, PartsMut};
use sievelet::{Dedup, Filter, FilterMut, Full, Hasher, Key, ShapeError, TimedDedup, Verdict};

/// Keys that land in the first bucket of a small filter with seed 0.
fn one_bucket() -> impl Iterator<Item = u32> {
    (0..).filter(|key: &u32| {
        let mut hasher = Hasher::new(0);
        key.write_key(&mut hasher);
        hasher.finish32() >> 24 == 0
    })
}

#[test]
fn a_full_chain_refuses_and_counts_until_a_record_leaves() {
    let mut filter = <Dedup![last: 100, rate: 1e-9]>::new();
    let keys: Vec<u32> = one_bucket().take(26).collect();
    assert!(
        keys[..24]
            .iter()
            .all(|key| filter.observe(key) == Verdict::New)
    );

    assert_eq!(filter.observe(&keys[24]), Verdict::Duplicate);
    assert_eq!(filter.insert(&keys[24]), Err(Full));
    assert!(!filter.contains(&keys[24]));
    assert!(
        keys[..24]
            .iter()
            .all(|key| filter.observe(key) == Verdict::Duplicate)
    );
    assert_eq!(filter.refused(), 2);

    assert!(filter.forget(&keys[7]));
    assert_eq!(filter.observe(&keys[24]), Verdict::New);
    assert_eq!(filter.observe(&keys[25]), Verdict::Duplicate);
}

#[test]
fn a_chain_is_as_long_at_any_bucket_size() {
    for size in [1, 2] {
        let shape = Shape::with_bucket_size(100, 1e-9, size).unwrap();
        let mut filter = Dedup::with_buffer(shape, vec![0; shape.table_bytes()]).unwrap();
        one_bucket()
            .take(30)
            .for_each(|key| _ = filter.observe(&key));
        assert_eq!((filter.len(), filter.refused()), (24, 6));
    }
}

#[test]
fn the_bucket_size_is_four_unless_it_is_one_or_two() {
    type Four = TimedDedup![key: u32, last: 1_000, rate: 0.001, within: 9, bucket_size: 4,];
    type One = TimedDedup![last: 1_000, rate: 0.001, within: 9, bucket_size: 1];
    assert_eq!(Ok(Four::SHAPE.window()), Shape::with_rate(1_000, 0.001));
    assert_eq!(One::new().layout().parameters(), [1_000, 0x02_00_0A, 9]);
    assert_eq!(size_of::<One>(), 4_580);
    for size in [0, 3, 8] {
        assert_eq!(
            Shape::with_bucket_size(9, 0.1, size),
            Err(ShapeError::BucketSizeUnsupported)
        );
    }
}

#[test]
fn a_full_chain_opens_when_it_expires() {
    let mut filter = <TimedDedup![last: 100, rate: 1e-9, within: 100]>::new();
    let keys: Vec<u32> = one_bucket().take(25).collect();
    keys.iter().for_each(|key| _ = filter.observe(key, 0));
    assert_eq!((filter.len(), filter.refused()), (24, 1));
    assert_eq!(filter.observe(&keys[24], 125), Verdict::New);
}

#[test]
fn an_exact_filter_refuses_nothing_on_the_longest_chain() {
    let mut filter = <Dedup![last: 100, exact: u32]>::new();
    let keys: Vec<u32> = one_bucket().take(300).collect();
    assert!(keys.iter().all(|key| filter.observe(key) == Verdict::New));
    for (index, key) in keys.iter().enumerate() {
        assert_eq!(filter.contains(key), index >= 200);
    }
}

#[test]
fn one_key_can_be_observed_and_forgotten_without_end() {
    let mut filter = <Dedup![last: 100, rate: 0.001]>::new();
    filter.extend([1_u32]);
    for round in 0..100_000 {
        assert_eq!(
            filter.contains(&1_u32),
            round < 100,
            "a forgotten slot counts towards the window"
        );
        assert_eq!(filter.observe(&2_u32), Verdict::New);
        assert!(filter.forget(&2_u32));
    }
    assert_eq!(filter.refused(), 0);
}

#[test]
fn a_periodic_sender_gets_through() {
    let mut filter = <TimedDedup![last: 8, rate: 0.001, within: 100]>::new();
    let passed = (0..1_000).filter(|&now| filter.observe("beacon", now) == Verdict::New);
    assert_eq!(
        passed.collect::<Vec<_>>(),
        [0, 125, 250, 375, 500, 625, 750, 875]
    );
}

#[test]
fn keys_are_counted_when_pushed_out_and_not_when_they_expire() {
    let mut filter = <TimedDedup![last: 10, exact: u32, within: 100]>::new();
    (0..1_000_u32).for_each(|key| _ = filter.observe(&key, key * 13));
    assert_eq!(filter.pushed_out(), 0);
    filter.at(20_000).try_extend(0..25_u32).unwrap();
    assert_eq!(filter.pushed_out(), 15);
}

#[test]
fn the_serial_number_can_wrap() {
    for window in [100_u32, 1_000, 70_000] {
        let shape = Shape::exact::<u32>(window as usize).unwrap();
        let mut filter = Dedup::with_buffer(shape, vec![0; shape.table_bytes()]).unwrap();
        // Heads of all ones are those of a filter that was made at this serial number.
        filter.table_mut().fill(0xFF);
        filter.adopt(0, &[u32::MAX, 0, 0, 0]).unwrap();
        for key in 0..3 * window {
            assert_eq!(filter.observe(&key), Verdict::New);
            assert!(filter.contains(&key.saturating_sub(window - 1)));
            assert!(!filter.contains(&key.wrapping_sub(window)));
        }
    }
}

#[test]
fn a_macro_and_a_buffer_at_any_alignment_are_the_same_filter() {
    type Heard = TimedDedup![last: 300, rate: 0.01, within: 500];
    let mut ram = vec![0xA5; Heard::SHAPE.table_bytes() + 2];
    let (mut fixed, mut lent) = (
        Heard::new(),
        TimedDedup::with_buffer(Heard::SHAPE, &mut ram[1..]).unwrap(),
    );
    for now in 0..5_000_u32 {
        assert_eq!(
            fixed.observe(&(now * now % 701), now),
            lent.observe(&(now * now % 701), now)
        );
    }
    assert_eq!(fixed, lent);
    assert_eq!((ram[0], ram[ram.len() - 1]), (0xA5, 0xA5));
}

#[test]
fn a_wide_key_is_an_error_value_for_a_run_time_shape() {
    let shape = Shape::exact::<u32>(8).unwrap();
    let mut plain = Dedup::with_buffer(shape, [0; 64]).unwrap();
    assert_eq!(shape.check_key::<u64>(), Err(ShapeError::KeyTooWide));
    assert_eq!(shape.check_key::<str>(), Err(ShapeError::KeyTooWide));
    assert_eq!(shape.check_key::<([u8; 3], bool)>(), Ok(()));
    assert_eq!(Shape::with_rate(8, 0.1).unwrap().check_key::<str>(), Ok(()));

    // `observe` has no error to give, so it hashes all of the key instead of cutting it short.
    let verdicts = [1_u64, 1 << 32 | 1, 1].map(|key| plain.observe(&key));
    assert_eq!(verdicts, [Verdict::New, Verdict::New, Verdict::Duplicate]);
}

#[test]
fn every_state_that_arises_passes_its_own_check() {
    let mut rng = fastrand::Rng::with_seed(1);
    let (mut filter, mut now) = (<TimedDedup![last: 9, rate: 0.01, within: 37]>::new(), 0);
    for _ in 0..50_000 {
        now += rng.u32(..4) * rng.u32(..4) * rng.u32(..4);
        let _ = filter.observe(&rng.u8(..40), now);
        let registers: Vec<u32> = (0..).map_while(|index| filter.register(index)).collect();
        assert_eq!(filter.layout().check(&registers), Ok(()));
    }
}

#[test]
fn garbage_in_the_table_causes_no_panic_and_no_endless_walk() {
    let mut rng = fastrand::Rng::with_seed(2);
    for window in [1, 2, 5, 100, 1_000, 70_000] {
        for shape in [
            Shape::exact::<u32>(window as usize),
            Shape::with_rate(window as usize, 0.01),
            Shape::with_bucket_size(window as usize, 0.01, 1),
        ]
        .map(Result::unwrap)
        {
            let mut filter = Dedup::with_buffer(shape, vec![0; shape.table_bytes()]).unwrap();
            rng.fill(filter.table_mut());
            filter
                .adopt(3, &[rng.u32(..), rng.u32(..window), window, 0])
                .unwrap();
            for _ in 0..20_000 {
                let key = rng.u32(..);
                filter.forget(&rng.u32(..));
                assert!(filter.observe(&key) == Verdict::Duplicate || filter.contains(&key));
            }
        }
    }
}

#[test]
fn a_timed_filter_is_a_filter_at_a_given_time() {
    let mut heard = <TimedDedup![last: 8, rate: 0.001, within: 100]>::new();
    {
        let mut then = heard.at(1_000);
        then.clear();
        then.insert("packet").unwrap();
    }
    // `Filter` is in scope, and this is still the filter's own call.
    assert!(heard.contains("packet", 1_100));
    assert!(!heard.at(1_125).contains("packet"));
}
