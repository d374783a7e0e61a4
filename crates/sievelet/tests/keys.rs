//! Keys and their hash.

mod golden;

use std::hash::Hasher as _;

use sievelet::{Bloom, Cuckoo, Dedup, FilterMut, Hashed, Hasher, Key, Prehashed, Sink};

fn hash<K: Key + ?Sized>(seed: u32, key: &K) -> u64 {
    let mut hasher = Hasher::new(seed);
    key.write_key(&mut hasher);
    hasher.finish()
}

#[test]
fn the_hash_has_its_golden_values_however_the_bytes_are_split() {
    for &(seed, bytes, expected) in golden::HASHES {
        assert_eq!(hash(seed, bytes), expected);
        for piece in 1..8 {
            let mut hasher = Hasher::new(seed);
            bytes.chunks(piece).for_each(|chunk| hasher.write(chunk));
            assert_eq!(hasher.finish(), expected);
            assert_eq!(hash32::Hasher::finish32(&hasher), expected as u32);
        }
    }
}

#[test]
fn equal_bytes_hash_alike_in_any_container() {
    let expected = hash(1, b"abcdefgh".as_slice());
    let text = heapless::String::<16>::try_from("abcdefgh").unwrap();
    let bytes = heapless::Vec::<u8, 8, u8>::from_array(*b"abcdefgh");
    assert_eq!(hash(1, "abcdefgh"), expected);
    assert_eq!(hash(1, &&b"abcdefgh"), expected);
    assert_eq!(hash(1, &text), expected);
    assert_eq!(hash(1, &bytes), expected);
    assert_eq!(hash(1, bytes.as_view()), expected);
    assert_eq!(hash(1, &u64::from_le_bytes(*b"abcdefgh")), expected);
    assert_eq!(
        hash(1, &(b'a', 0x6362_u16, 0x6766_6564_i32, b'h')),
        expected
    );
    assert_eq!(hash(1, &[0x6261_u16, 0x6463, 0x6665, 0x6867]), expected);

    let inside = hash(1, &("abcdefgh", 1_u8));
    assert_eq!(hash(1, &(*b"abcdefgh", true)), inside);
    assert_eq!(hash(1, &(&text, &1_i8)), inside);
    assert_eq!(hash(1, &(-2_i128)), hash(1, &(-2_i128).to_le_bytes()));
}

#[test]
fn a_length_follows_each_part_that_is_not_a_number() {
    assert_eq!(hash(1, &("ab", 7_u8)), hash(1, b"ab\x02\0\0\0\x07"));
    assert_eq!(hash(1, &["a", ""]), hash(1, b"a\x01\0\0\0\0\0\0\0"));

    struct Name(&'static str);
    impl Key for Name {
        fn write_key(&self, sink: &mut impl Sink) {
            self.0.write_key(sink);
        }
    }
    assert_eq!(hash(1, &Name("ab")), hash(1, "ab"));
    assert_ne!(
        hash(1, &(Name("ab"), Name("c"))),
        hash(1, &(Name("a"), Name("bc")))
    );
}

#[test]
fn keys_that_differ_only_in_length_share_nothing() {
    let mut filter = <Cuckoo![keys: 100, rate: 1e-8]>::new();
    for length in 0..40 {
        assert_eq!(
            filter.insert_if_absent(&[0_u8; 40][..length]),
            Ok(true),
            "{length} zeros"
        );
    }
    // With a single bucket, only the second lane tells them apart.
    let mut recent = <Dedup![last: 4, rate: 1e-9]>::new();
    recent.extend(["a", "a\0", "a\0\0", "a\0\0\0"]);
    assert_eq!(recent.len(), 4);
}

/// A finaliser with good avalanche can still fail this: one gave 3.3 times chance.
#[test]
fn keys_a_few_bits_apart_share_a_bucket_about_as_often_as_chance() {
    const SEEDS: u32 = 50_000;
    for difference in (1..40_u32)
        .step_by(2)
        .flat_map(|bits| (0..=26).map(move |shift| bits << shift))
    {
        let top_byte = |seed, key: u32| hash(seed, &key) as u32 >> 24;
        let shared = (0..SEEDS).filter(|&seed| top_byte(seed, 0) == top_byte(seed, difference));
        assert!(
            shared.count() * 256 < SEEDS as usize * 3 / 2,
            "keys {difference:#x} apart"
        );
    }
}

#[test]
fn a_prehashed_key_is_the_key_under_any_seed() {
    fn check(mut filter: impl FilterMut) {
        filter.reset(5);
        filter
            .try_extend((0..50_u64).map(|key| Prehashed::new(key, key as u32 % 2 + 5)))
            .unwrap();
        for key in 0..2_000_u64 {
            assert!(filter.contains(&key) || key >= 50);
            assert_eq!(
                filter.contains(&Prehashed::new(&key, 5)),
                filter.contains(&key)
            );
            assert_eq!(
                filter.contains(&Prehashed::new(&key, 6)),
                filter.contains(&key)
            );
        }
    }
    check(<Bloom![keys: 50, rate: 0.1]>::new());
    check(<Bloom![keys: 50, rate: 1e-8]>::new());
    check(<Cuckoo![keys: 50, rate: 0.1]>::new());
    check(<Dedup![last: 50, exact: u64]>::new());
}

#[test]
fn wrapped_hash_types_meet_the_rate_even_through_fnv() {
    fn false_positives<K: Key>(
        mut filter: impl FilterMut,
        keys: u64,
        wrap: impl Fn(u64) -> K,
    ) -> usize {
        filter.try_extend((0..keys).map(&wrap)).unwrap();
        assert!((0..keys).all(|key| filter.contains(&wrap(key))));
        (keys..keys + 1_000_000)
            .filter(|&key| filter.contains(&wrap(key << 29 | key)))
            .count()
    }
    type Loose = Bloom![keys: 1_000, rate: 0.01];
    assert!(false_positives(Loose::new(), 1_000, Hashed::new) < 12_000);
    assert!(false_positives(Loose::new(), 1_000, Hashed::with::<hash32::FnvHasher>) < 12_000);
    // One lane would give 23 here.
    assert!(
        false_positives(
            <Bloom![keys: 100_000, rate: 1e-6]>::new(),
            100_000,
            Hashed::new
        ) < 7
    );
}

/// Under seed 1, complementary prefixes gave FNV's two lanes the same collisions: 44 here.
#[test]
fn the_two_lanes_of_a_wrapped_key_collide_apart() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut keys = std::iter::repeat_with(|| Hashed::with::<hash32::FnvHasher>(rng.u64(..)));
    let shape = sievelet::cuckoo::Shape::with_rate(400_000, 1e-7).unwrap();
    let mut filter = Cuckoo::with_buffer(shape, vec![0; shape.table_bytes()]).unwrap();
    for seed in [0, 1, 20, 47] {
        filter.reset(seed);
        filter.try_extend(keys.by_ref().take(400_000)).unwrap();
        assert!(
            keys.by_ref()
                .take(400_000)
                .filter(|key| filter.contains(key))
                .count()
                <= 1
        );
    }
}

#[test]
fn a_key_wider_than_it_claims_is_hashed_and_not_cut_short() {
    struct Understated(u32, u16);
    impl Key for Understated {
        const WIDTH: Option<usize> = Some(4);

        fn write_key(&self, sink: &mut impl Sink) {
            sink.field(&self.0).field(&self.1);
        }
    }
    let mut recent = <Dedup![last: 8, exact: u32]>::new();
    recent.extend([Understated(1, 1), Understated(1, 2), Understated(1, 1)]);
    assert_eq!(recent.len(), 2);
}

/// Slices are keys, and writers too.
#[test]
fn importing_key_hides_no_common_method() {
    use std::io::Write;
    let mut room = &mut [0_u8; 4][..];
    assert_eq!(room.write(b"ab").unwrap(), 2);
}
