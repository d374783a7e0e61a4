//! `Xor` against an exact set.

use std::collections::HashSet;
use std::hash::{Hash, Hasher as _};

use fastrand::Rng;
use sievelet::raw::{Kind, Layout, PartsMut};
use sievelet::xor::{Shape, scratch_words};
use sievelet::{Buffer, Filter, Hasher, Key, Prehashed, ShapeError, Xor};

type List = Xor<Buffer<Shape, Vec<u8>>>;

/// Builds in memory that is dirty, and exactly as long as is promised to be enough.
fn try_build<K: Key>(keys: &[K], bits: u32, seed: u32) -> Result<List, ShapeError> {
    let table = vec![0xA5; Shape::with_bits(keys.len(), bits)?.table_bytes()];
    let scratch = &mut vec![u64::MAX; scratch_words(keys.len())];
    Xor::build(keys, bits, seed, scratch, table)
}

fn build<K: Key>(keys: &[K], bits: u32, seed: u32) -> List {
    try_build(keys, bits, seed).unwrap()
}

/// The list must hold all of `keys`, and others at its rate, within five standard deviations.
fn check<K: Key + Eq + Hash>(keys: &[K], others: impl Iterator<Item = K>, bits: u32, seed: u32) {
    let (list, exact) = (build(keys, bits, seed), HashSet::<&K>::from_iter(keys));
    assert_eq!((list.shape().capacity(), list.seed()), (exact.len(), seed));
    assert!(keys.iter().all(|key| list.contains(key)));

    let strangers: Vec<_> = others.filter(|key| !exact.contains(key)).collect();
    let found = strangers.iter().filter(|key| list.contains(key)).count() as f64;
    let expected = strangers.len() as f64 / f64::from(bits).exp2();
    assert!(
        (found - expected).abs() <= 5.0 * expected.sqrt() + 1.0,
        "{list:?} took {found} strangers, not about {expected}"
    );
}

#[test]
fn every_width_holds_its_keys_at_its_rate() {
    let mut rng = Rng::with_seed(1);
    for bits in 4..=32 {
        let keys: Vec<_> = (0..rng.usize(300..2_000)).map(|_| rng.u64(..)).collect();
        check(&keys, (0..30_000).map(|_| rng.u64(..)), bits, bits);
    }
}

#[test]
fn every_short_list_builds_in_the_size_that_its_shape_gives() {
    for count in (1..300).chain([511, 512, 513, 1_025]) {
        let keys: Vec<u32> = (0..count).collect();
        let list = build(&keys, 8, count);
        assert_eq!(Ok(list.shape()), Shape::with_bits(keys.len(), 8));
        assert!(keys.iter().all(|key| list.contains(key)), "{list:?}");
    }
}

#[test]
fn regular_keys_build_and_keep_the_rate() {
    fn with_pattern<K: Key + Eq + Hash>(nth: impl Fn(u32) -> K) {
        let keys: Vec<_> = (0..20_000).map(&nth).collect();
        check(&keys, (20_000..80_000).map(nth), 8, 0);
    }
    with_pattern(|n| n);
    with_pattern(|n| n << 15);
    with_pattern(|n| u64::from(n) << 32);
    with_pattern(|n| u64::from(n) * 0x1_0000_0001);
    with_pattern(|n| ((n % 251) as u8, (n / 251) as u16));
    with_pattern(|n| [u128::from(n) << 100; 2]);
    // Each key comes 64 times.
    with_pattern(|n| if n < 20_000 { n / 64 } else { n });
}

/// Among this many long keys, several pairs share the first lane of the hash.
#[test]
fn keys_that_collide_in_one_lane_are_told_apart() {
    let mut rng = Rng::with_seed(2);
    let keys: Vec<_> = (0..200_000).map(|_| rng.u128(..)).collect();
    let lanes: HashSet<_> = keys.iter().map(|key| first_lane(key, 0)).collect();
    assert!(lanes.len() < keys.len());
    check(&keys, (0..100_000).map(|_| rng.u128(..)), 32, 0);
}

#[test]
fn order_and_repeats_change_no_byte() {
    let mut rng = Rng::with_seed(3);
    let mut keys: Vec<_> = (0..3_000).map(|_| rng.u32(..)).collect();
    let list = build(&keys, 11, 7);
    keys.extend_from_within(..2_000);
    rng.shuffle(&mut keys);
    assert_eq!(build(&keys, 11, 7), list);
    assert_ne!(build(&keys, 11, 8).table(), list.table());
}

#[test]
fn a_width_that_is_fixed_gives_the_same_answers() {
    fn with_bits<const BITS: u32>() {
        let list = build(&Vec::from_iter(0..700_u32), BITS, 1);
        let fixed = list.clone().with_bits::<BITS>().unwrap();
        assert!((0..20_000_u32).all(|key| fixed.contains(&key) == list.contains(&key)));
        assert_eq!(list.with_bits::<5>().unwrap_err(), ShapeError::OtherBits);
    }
    with_bits::<4>();
    with_bits::<8>();
    with_bits::<13>();
    with_bits::<16>();
    with_bits::<32>();
}

#[test]
fn a_list_that_is_empty_or_was_emptied_contains_nothing() {
    for bits in [4, 7, 8] {
        let full = build(&Vec::from_iter(0..700_u32), bits, 0);
        let zeros = vec![0; full.table().len()];
        let (mut discarded, mut refused) = (full.clone(), full.clone());
        discarded.discard();
        refused.adopt(0, &[1]).unwrap_err();
        let in_a_dirty_buffer = Xor::build([0_u32; 0], bits, 0, &mut [], vec![0x01; 9_000]);
        for list in [
            build::<u32>(&[], bits, 0),
            in_a_dirty_buffer.unwrap(),
            Xor::from_table(full.shape(), 0, zeros).unwrap(),
            discarded,
            refused,
        ] {
            assert!(!(0..10_000_u32).any(|key| list.contains(&key)), "{list:?}");
        }
    }
}

#[test]
fn eight_bit_slots_take_at_most_8_4_bits_a_key_from_a_thousand_keys() {
    let bytes = |keys| Shape::with_bits(keys, 8).unwrap().table_bytes();
    for keys in (1_000..100_000).chain((100_000..=15_000_000).step_by(997)) {
        assert!(80 * bytes(keys) <= 84 * keys, "{keys} keys");
    }
}

#[test]
fn fewer_keys_never_need_a_longer_table() {
    for bits in 4..=32 {
        let bytes = |keys| Shape::with_bits(keys, bits).unwrap().table_bytes();
        assert!((0..3_000).chain([15_000_000]).map(bytes).is_sorted());
    }
}

#[test]
fn a_rate_gets_the_narrowest_slots_that_meet_it() {
    let bits = |rate| Shape::with_rate(10, rate).map(|shape| shape.bits());
    let rates = [0.9, 0.01, 1.0 / 256.0, 0.0039, 1e-9];
    assert_eq!(rates.map(bits), [4, 7, 8, 9, 30].map(Ok));
    assert_eq!(bits(1e-10), Err(ShapeError::RateTooLow));
    assert_eq!(bits(f64::NAN), Err(ShapeError::RateOutOfRange));
}

#[test]
fn each_limit_has_its_own_error() {
    let error = |bits, scratch_len, table_len| {
        let (scratch, table) = (&mut vec![0; scratch_len], vec![0; table_len]);
        Xor::build(0..100_u32, bits, 0, scratch, table).err()
    };
    let scratch_len = scratch_words(100);
    assert_eq!(error(8, scratch_len, 112), None);
    assert_eq!(error(8, scratch_len, 111), Some(ShapeError::BufferTooSmall));
    for too_short in [0, 99, scratch_len - 1] {
        assert_eq!(error(8, too_short, 112), Some(ShapeError::ScratchTooSmall));
    }
    for bits in [0, 3, 33] {
        assert_eq!(
            error(bits, scratch_len, 999),
            Some(ShapeError::BitsOutOfRange)
        );
    }
    for keys in [15_000_001, usize::MAX] {
        assert_eq!(Shape::with_bits(keys, 8), Err(ShapeError::ListTooLong));
    }
    assert_eq!(scratch_words(usize::MAX), usize::MAX);
}

fn first_lane(key: &impl Key, seed: u32) -> u32 {
    let mut hasher = Hasher::new(seed);
    key.write_key(&mut hasher);
    hasher.finish() as u32
}

#[test]
fn keys_that_crowd_one_shard_take_the_next_seed_but_not_for_ever() {
    let against = |seeds: u32| {
        let crowds = |key: &u32| (0..seeds).all(|seed| first_lane(key, seed) < 1 << 31);
        Vec::from_iter((0..).filter(crowds).take(400))
    };
    let keys = against(7);
    let list = build(&keys, 8, 0);
    assert_eq!(list.seed(), 7);
    assert!(keys.iter().all(|key| list.contains(key)));
    assert_eq!(try_build(&against(8), 8, 0), Err(ShapeError::NoSeedSuits));
}

/// Overflow checks are on, so this also shows that no arithmetic wraps.
#[test]
fn any_numbers_and_bytes_are_refused_or_can_be_asked() {
    let mut rng = Rng::with_seed(4);
    let mut any = |most_bits| rng.u32(..) >> (32 - rng.u32(1..=most_bits));
    let (mut asked, mut found) = (0, 0);
    for round in 0..40_000 {
        let width = if round % 2 == 0 { 32 } else { 11 };
        let Ok(layout) = Layout::new(Kind::Xor, [any(width), any(width), any(width / 2)]) else {
            continue;
        };
        if layout.table_bytes() < 4_000 {
            let words = (0..layout.table_bytes() / 4).flat_map(|_| any(32).to_le_bytes());
            let list =
                Xor::from_table(layout.try_into().unwrap(), 0, Vec::from_iter(words)).unwrap();
            found += (0..50_u32).filter(|key| list.contains(key)).count();
            asked += 1;
        }
    }
    assert!(asked > 1_000 && found > 0, "{asked} lists, {found} keys");
}

#[test]
#[ignore = "takes a minute"]
fn the_longest_list_builds_and_one_key_more_is_refused() {
    const MOST: u32 = 15_000_000;
    let scratch = &mut vec![0; scratch_words(MOST as usize + 1)];
    let table = &mut vec![0; Shape::with_bits(MOST as usize, 4).unwrap().table_bytes()];
    let list = Xor::build(0..MOST, 4, 0, scratch, &mut *table).unwrap();
    assert!((0..MOST).all(|key| list.contains(&key)));
    let too_long = Xor::build(0..=MOST, 4, 0, scratch, table);
    assert_eq!(too_long.unwrap_err(), ShapeError::ListTooLong);
}

#[test]
fn a_list_with_a_key_type_has_the_size_and_the_bytes_of_one_without() {
    fn holds_all(list: &impl Filter<str>, names: &[String]) -> bool {
        names.iter().all(|name| list.contains(name.as_str()))
    }
    let names: Vec<_> = (0..600)
        .map(|number| format!("n{}", number % 500))
        .collect();
    let untyped = build(&Vec::from_iter(names.iter().map(String::as_str)), 12, 3);
    let (scratch, table) = (&mut vec![0; scratch_words(600)], vec![0; 1_024]);
    let typed = Xor::build_with_key::<str>(names.clone(), 12, 3, scratch, table).unwrap();

    assert_eq!(typed.table(), untyped.table());
    assert_eq!(size_of_val(&typed), size_of_val(&untyped));
    assert_eq!((typed.capacity(), typed.is_empty()), (500, false));
    assert!(typed.contains(&Prehashed::new("n7", 3)));
    assert!(holds_all(&typed.clone().with_bits::<12>().unwrap(), &names));
}
