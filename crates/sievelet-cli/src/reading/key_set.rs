//! Distinct keys, packed end to end so that each costs only a few bytes more than itself.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

use crate::filters::limit::MOST_KEY_BYTES;
use crate::reports::words::figure;

/// Keys in one allocation, numbered from zero in the order of their arrival.
#[derive(Default)]
pub struct Keys {
    bytes: Vec<u8>,
    ends: Vec<u32>,
}

impl Keys {
    pub fn count(&self) -> u32 {
        self.ends.len() as u32
    }

    /// The length of every key, if they all have the same.
    pub fn common_width(&self) -> Option<usize> {
        let mut widths = self.iter().map(<[u8]>::len);
        let first = widths.next()?;
        widths.all(|width| width == first).then_some(first)
    }

    /// In the order of their arrival.
    pub fn iter(&self) -> impl Iterator<Item = &[u8]> + Clone {
        (0..self.count()).map(|number| self.get(number))
    }

    /// In the order of their bytes.
    pub fn sorted(&self) -> impl Iterator<Item = &[u8]> {
        // A key's first bytes settle most comparisons, which saves fetching it from far away.
        let mut entries: Vec<_> = (0..self.count())
            .map(|number| (first_bytes(self.get(number)), number))
            .collect();
        entries.sort_unstable_by(|&(our_start, ours), &(their_start, theirs)| {
            let by_start = u64::from_be_bytes(our_start).cmp(&u64::from_be_bytes(their_start));
            by_start.then_with(|| self.get(ours).cmp(self.get(theirs)))
        });
        entries.into_iter().map(|(_, number)| self.get(number))
    }

    fn get(&self, number: u32) -> &[u8] {
        let number = number as usize;
        let start = number.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.bytes[start as usize..self.ends[number] as usize]
    }

    pub fn push(&mut self, key: &[u8]) {
        // Doubling from any other size could overshoot the limit, which is a power of two.
        let room = (self.bytes.len() + key.len()).next_power_of_two();
        self.bytes.reserve_exact(room - self.bytes.len());
        self.bytes.extend_from_slice(key);
        self.ends.push(self.bytes.len() as u32);
    }
}

/// Padded with zeros, which keeps the order of the keys.
fn first_bytes(key: &[u8]) -> [u8; 8] {
    std::array::from_fn(|index| key.get(index).copied().unwrap_or(0))
}

/// Collects keys, and keeps each only once.
#[derive(Default)]
pub struct KeySet {
    keys: Keys,
    index: HashTable<u32>,
    hasher: DefaultHashBuilder,
}

impl KeySet {
    /// Tells whether the key is new, or else which limit it would pass.
    pub fn insert(&mut self, key: &[u8], most_keys: u32) -> Result<bool, String> {
        let Self {
            keys,
            index,
            hasher,
        } = self;
        let hash = hasher.hash_one(key);
        if index.find(hash, |&known| keys.get(known) == key).is_some() {
            return Ok(false);
        }
        check_limits(keys.count() + 1, keys.bytes.len() + key.len(), most_keys)?;
        index.insert_unique(hash, keys.count(), |&known| {
            hasher.hash_one(keys.get(known))
        });
        keys.push(key);
        Ok(true)
    }

    pub fn into_keys(self) -> Keys {
        self.keys
    }
}

fn check_limits(count: u32, bytes: usize, most_keys: u32) -> Result<(), String> {
    if count > most_keys {
        let most = figure(most_keys);
        Err(format!("there are more than {most} distinct keys"))
    } else if bytes > MOST_KEY_BYTES {
        let most = MOST_KEY_BYTES >> 20;
        Err(format!("the distinct keys take more than {most} MiB"))
    } else {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use sievelet::xor::Shape;

    use super::*;
    use crate::filters::limit::{MOST_KEYS, MOST_XOR_KEYS};

    #[test]
    fn repeats_take_no_room() {
        let mut set = KeySet::default();
        for (key, is_new) in [("b", true), ("ab", true), ("b", false), ("a", true)] {
            assert_eq!(set.insert(key.as_bytes(), 3), Ok(is_new));
        }
        assert!(
            set.insert(b"c", 3)
                .unwrap_err()
                .contains("more than 3 distinct keys")
        );
        let keys = set.into_keys();
        assert_eq!(keys.bytes, b"baba");
        assert!(keys.sorted().eq(["a", "ab", "b"].map(str::as_bytes)));
    }

    #[test]
    fn the_limits_are_those_of_the_manual() {
        assert_eq!(check_limits(20_000_000, 256 << 20, MOST_KEYS), Ok(()));
        let fits = |keys: u32| Shape::with_bits(keys as usize, 8).is_ok();
        assert!(fits(MOST_XOR_KEYS) && !fits(MOST_XOR_KEYS + 1));
        let refusal = |count, bytes| check_limits(count, bytes, MOST_KEYS).unwrap_err();
        assert!(refusal(20_000_001, 0).contains("more than 20,000,000 distinct keys"));
        assert!(refusal(1, (256 << 20) + 1).contains("more than 256 MiB"));
    }
}
