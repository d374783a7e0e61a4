//! The check of a loaded table, held against a plain one that looks up every key.

extern crate std;

use std::vec;
use std::vec::Vec;

use fastrand::Rng;

use super::chains::SHORT_CHAIN;
use super::records::{Link, Place, Records};
use super::ring::AgeRing;
use super::shape::Shape;
use crate::generic::State;
use crate::hash::{Seed, mix};

const SEED: Seed = Seed::new(0);

struct Loaded {
    shape: Shape,
    ring: AgeRing,
    table: Vec<u8>,
}

impl Loaded {
    /// Adds the keys without looking them up, so a key may come twice.
    fn with_keys(last: usize, key_bytes: usize, keys: &[Vec<u8>]) -> Self {
        let shape = Shape::__with_widths(key_bytes, 0, last, Some(100)).unwrap();
        let (mut ring, mut table) = (AgeRing::EMPTY, vec![0; shape.table_bytes()]);
        let records = &mut Records {
            shape: &shape,
            table: &mut table[..],
        };
        for key in keys {
            let place = ring.claim(records, SEED).unwrap();
            records.chain(place, &key[..], records.bucket(&key[..], SEED));
        }
        Self { shape, ring, table }
    }

    fn split(&mut self) -> (&mut AgeRing, Records<'_, &mut [u8]>) {
        let (shape, table) = (&self.shape, &mut self.table[..]);
        (&mut self.ring, Records { shape, table })
    }

    fn is_accepted(&self) -> bool {
        let mut table = self.table.clone();
        let is_accepted = self.ring.agrees_with(&self.shape, SEED, &mut table);
        assert!(
            !is_accepted || table == self.table,
            "the check left a trace"
        );
        is_accepted
    }

    /// The chains are as long as the records are many, and a lookup reaches each record.
    fn is_sound(&self) -> bool {
        let (ring, shape) = (&self.ring, &self.shape);
        let table = &Records {
            shape,
            table: &self.table[..],
        };
        let chained = (0..shape.last()).flat_map(|bucket| {
            let head = table.follow(Place::new(shape, bucket).unwrap(), Link::Head);
            std::iter::successors(head, |&place| table.follow(place, Link::Chain))
        });
        let mut walk = ring.walk();
        let is_found = |place| {
            let key = table.key(place);
            table.find(key, table.bucket(key, SEED)) == Some(place)
        };
        ring.ring_is_closed(table)
            && ring.records_are_in_order(table)
            && chained.take(ring.records as usize + 1).count() == ring.records as usize
            && std::iter::from_fn(|| walk.take_newest(table)).all(is_found)
    }

    fn free_any(&mut self, rng: &mut Rng) {
        let (ring, mut table) = self.split();
        let mut walk = ring.walk();
        let records: Vec<_> = std::iter::from_fn(|| walk.take_newest(&table.view())).collect();
        if let Some(place) = rng.choice(records) {
            ring.free(&mut table, SEED, place);
        }
    }

    fn damage(&mut self, rng: &mut Rng) {
        let (ring, mut table) = self.split();
        let (last, used) = (table.shape.last(), ring.used);
        let [place, other] = [(); 2].map(|()| Place::new(table.shape, rng.u32(..last)).unwrap());
        let link = [Link::Head, Link::Chain, Link::Newer, Link::Older][rng.usize(..4)];
        match rng.u8(..4) {
            0 => table.set_link(place, link, rng.u32(..last + 3)),
            1 => table.table[rng.usize(..table.table.len())] ^= 1 << rng.u8(..8),
            // These two keep the number of chained places, if the first place is a record.
            2 => {
                let heads = [other, place].map(|bucket| table.link(bucket, Link::Head));
                table.set_link(place, Link::Head, heads[0]);
                table.set_link(other, Link::Head, heads[1]);
            }
            _ => {
                let key = table.view().key(place).to_vec();
                table.unchain(place, SEED);
                table.chain(other, &key[..], table.bucket(&key[..], SEED));
                if other.number() >= used {
                    // Nothing checks this link outside the ring, so it may look like a mark.
                    table.set_link(other, Link::Older, other.number());
                }
            }
        }
    }
}

/// Keys that differ in few bits, and fall in the first few buckets. One may come twice.
fn crowded_keys(rng: &mut Rng, last: usize, key_bytes: usize, buckets: u32) -> Vec<Vec<u8>> {
    let mut empty = Loaded::with_keys(last, key_bytes, &[]);
    let (table, wanted) = (empty.split().1, rng.usize(..=last));
    let (mut key, mut keys) = (vec![0; key_bytes], Vec::new());
    for _ in 0..20 * last {
        let is_near = table.bucket(&key[..], SEED).number() < buckets;
        if is_near && keys.len() < wanted && !keys.contains(&key) {
            keys.push(key.clone());
        }
        if key_bytes > 0 {
            key[rng.usize(..key_bytes)] ^= 1 << rng.u8(..8);
        }
    }
    if !keys.is_empty() && rng.u8(..3) == 0 {
        keys.push(keys[rng.usize(..keys.len())].clone());
    }
    rng.shuffle(&mut keys);
    keys
}

/// The second word cancels the first in the hash, so all these keys share a bucket.
fn colliding_key(number: u32) -> Vec<u8> {
    [number, mix(number)].map(u32::to_le_bytes).concat()
}

#[test]
fn it_accepts_the_tables_in_which_a_lookup_reaches_every_record() {
    let mut rng = Rng::with_seed(10);
    // By whether a chain was long, and by the verdict.
    let mut tables = [[0; 2]; 2];
    for _ in 0..30_000 {
        let last = [1, 2, 5, 17, 18, 40, 255, 256][rng.usize(..8)];
        let key_bytes = [0, 1, 2, 3, 8][rng.usize(..5)];
        let keys = if key_bytes == 8 {
            let range = [last as u32 * 40, u32::MAX][rng.usize(..2)];
            let count = rng.usize(..last + 3);
            (0..count)
                .map(|_| colliding_key(rng.u32(..range)))
                .collect()
        } else {
            let buckets = [1, 3, last as u32][rng.usize(..3)];
            crowded_keys(&mut rng, last, key_bytes, buckets)
        };
        let mut loaded = Loaded::with_keys(last, key_bytes, &keys);
        (0..rng.u8(..4)).for_each(|_| loaded.free_any(&mut rng));
        let table = loaded.split().1;
        let is_long = keys.first().is_some_and(|key| {
            let head = table.follow(table.bucket(&key[..], SEED), Link::Head);
            let mut chain = std::iter::successors(head, |&place| table.follow(place, Link::Chain));
            chain.nth(SHORT_CHAIN as usize).is_some()
        });
        (0..rng.u8(..3)).for_each(|_| loaded.damage(&mut rng));
        let is_sound = loaded.is_sound();
        assert_eq!(loaded.is_accepted(), is_sound, "{:?}", loaded.table);
        tables[usize::from(is_long)][usize::from(is_sound)] += 1;
    }
    let are_many = tables.as_flattened().iter().all(|&count| count > 1_000);
    assert!(are_many, "{tables:?}");
}

#[test]
fn a_repeated_key_is_found_anywhere_in_a_chain() {
    for length in 2..2 * SHORT_CHAIN {
        let distinct: Vec<_> = (0..length).map(colliding_key).collect();
        assert!(Loaded::with_keys(40, 8, &distinct).is_accepted());
        for copy in 0..distinct.len() {
            for original in 0..copy {
                let mut keys = distinct.clone();
                keys[copy] = distinct[original].clone();
                assert!(!Loaded::with_keys(40, 8, &keys).is_accepted());
            }
        }
    }
}

/// Looking up each key would take 2^31 steps for one of these tables, and this test many minutes.
#[test]
fn the_largest_history_is_checked_with_all_its_keys_in_one_bucket() {
    const LAST: usize = 65_535;
    let mut rng = Rng::with_seed(11);
    for _ in 0..40 {
        let start = rng.u32(..1 << 31);
        let mut keys: Vec<_> = (start..).take(LAST).map(colliding_key).collect();
        let mut loaded = Loaded::with_keys(LAST, 8, &keys);
        let table = loaded.split().1;
        let heads = (0..LAST as u32)
            .filter_map(|bucket| table.follow(Place::new(table.shape, bucket)?, Link::Head));
        assert_eq!(heads.count(), 1);
        assert!(loaded.is_accepted());
        keys[0] = keys[rng.usize(1..LAST)].clone();
        assert!(!Loaded::with_keys(LAST, 8, &keys).is_accepted());
    }
}
