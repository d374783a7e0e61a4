//! Follows docs/format.md for a `History`, and for a `CountingBloom`, which c/sievelet.h does not read.

use std::hash::Hasher;

use sievelet::raw::Parts;
use sievelet::{CountingBloom, History, counting_bloom, history};
use sievelet_snapshot::Save;

/// A little-endian number of up to eight bytes.
fn number(bytes: &[u8], at: usize, length: usize) -> u64 {
    let digits = bytes[at..][..length].iter().rev();
    digits.fold(0, |number, &byte| number << 8 | u64::from(byte))
}

fn bitlen(x: u32) -> u32 {
    u32::BITS - x.leading_zeros()
}

fn reduce(h: u32, n: u32) -> usize {
    let odd = bitlen(n) - n.trailing_zeros();
    let h = if odd + bitlen(n) <= 26 {
        h >> odd << odd
    } else {
        h
    };
    ((u64::from(h) * u64::from(n)) >> 32) as usize
}

struct Stored(Vec<u8>);

impl Stored {
    fn of(filter: &impl Parts) -> Self {
        let mut bytes = vec![0; Save::new(filter).byte_len()];
        Save::new(filter).to_slice(&mut bytes).unwrap();
        Self(bytes)
    }

    fn word(&self, at: usize) -> u32 {
        number(&self.0, at, 4) as u32
    }

    fn shape(&self) -> [u32; 3] {
        [16, 20, 24].map(|at| self.word(at))
    }

    fn table(&self, registers: usize) -> &[u8] {
        &self.0[28..self.0.len() - 4 - 4 * registers]
    }

    /// The tests of the header hold the hash itself to the page.
    fn hash(&self, key: &[u8]) -> (u32, u32) {
        let mut hasher = sievelet::Hasher::new(self.word(12));
        hasher.write(key);
        (hasher.finish() as u32, (hasher.finish() >> 32) as u32)
    }

    fn counting_bloom_holds(&self, key: &[u8]) -> bool {
        let ([_, words, details], table) = (self.shape(), self.table(0));
        let [probes, wide, ..] = details.to_le_bytes();
        assert_eq!((self.0[5], table.len()), (3, 16 * words as usize));
        let (mut x, b) = self.hash(key);
        (0..probes).all(|_| {
            let cell = reduce(x, 32 * words);
            x = x
                .wrapping_mul(0x93D7_65DD)
                .wrapping_add(if wide == 1 { b | 1 } else { 0 });
            table[cell / 2] >> (cell % 2 * 4) & 0xF != 0
        })
    }

    fn history_value(&self, key: &[u8], ticks_later: u32) -> Option<&[u8]> {
        let ([places, widths, horizon], table) = (self.shape(), self.table(9));
        let (key_bytes, value_bytes) = (widths as usize & 0xFFFF, widths as usize >> 16);
        let stamp_bytes = if bitlen(places.div_ceil(8)) + bitlen(horizon) <= 32 {
            4
        } else {
            8
        };
        let link_bytes = if places <= 255 { 1 } else { 2 };
        let key_at = stamp_bytes + 4 * link_bytes;
        let size = (key_at + key_bytes + value_bytes).next_multiple_of(4);
        assert_eq!((self.0[5], table.len()), (7, places as usize * size));
        let elapsed = number(&self.0, 28 + table.len() + 4 * 7, 8);

        let bucket = reduce(self.hash(key).0, places);
        let mut link = number(table, bucket * size + stamp_bytes, link_bytes);
        while link != 0 {
            let place = &table[(link as usize - 1) * size..];
            if &place[key_at..][..key_bytes] == key {
                let age = elapsed.wrapping_sub(number(place, 0, stamp_bytes))
                    & u64::MAX >> (64 - 8 * stamp_bytes);
                let is_present = age + u64::from(ticks_later) <= horizon.into();
                return is_present.then(|| &place[key_at + key_bytes..][..value_bytes]);
            }
            link = number(place, stamp_bytes + link_bytes, link_bytes);
        }
        None
    }
}

#[test]
fn the_page_gives_a_counting_bloom_filter_s_answers() {
    for (keys, rate) in [
        (1, 0.1),
        (100, 0.3),
        (1_000, 1e-8),
        (5_000, 0.01),
        (60_000, 1e-4),
    ] {
        let shape = counting_bloom::Shape::with_rate(keys as usize, rate).unwrap();
        let mut filter = CountingBloom::with_buffer(shape, vec![0; shape.table_bytes()]).unwrap();
        filter.reset(keys);
        filter.extend(0..keys);
        let stored = Stored::of(&filter);
        for key in keys.saturating_sub(1_000)..keys + 2_000 {
            assert_eq!(
                stored.counting_bloom_holds(&key.to_le_bytes()),
                filter.contains(&key)
            );
        }
    }
}

#[test]
fn the_page_gives_a_history_s_values_with_each_width_of_link_and_of_time_stamp() {
    for (last, horizon) in [
        (255, (1 << 26) - 1),
        (255, 1 << 26),
        (256, 9_000),
        (5_000, 1 << 30),
    ] {
        let shape = history::Shape::new::<u32, [u8; 3]>(last as usize, horizon).unwrap();
        let mut history: History<_, u32, [u8; 3]> =
            History::with_buffer(shape, vec![0; shape.table_bytes()]).unwrap();
        history.reset(last);
        let mut now = 0_u32;
        for key in 0..5 * last {
            now = now.wrapping_add(horizon / last);
            history.entry(&key, now).set([1, key as u8, 3]);
        }
        let stored = Stored::of(&history);
        for ticks in [0, horizon / 2, horizon] {
            let mut present = 0;
            for key in 3 * last..5 * last {
                let value = history.get(&key, now.wrapping_add(ticks));
                let by_the_page = stored.history_value(&key.to_le_bytes(), ticks);
                assert_eq!(by_the_page, value.as_ref().map(|value| &value[..]));
                present += u32::from(value.is_some());
            }
            assert!((1..=last).contains(&present));
        }
    }
}
