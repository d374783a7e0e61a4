//! A filter and a small cache in front of a slow store. The filter answers for most absent keys, the
//! cache for the popular ones, and no answer is ever wrong.

use std::collections::HashMap;

use heapless::HistoryBuf;
use sievelet::Bloom;

struct Guarded {
    store: HashMap<u32, u32>,
    present: Bloom![keys: 1_000, rate: 0.01],
    cache: HistoryBuf<(u32, u32), 16>,
    reads: u32,
}

impl Guarded {
    fn put(&mut self, key: u32, value: u32) {
        self.present.insert(&key);
        self.cache.clear();
        self.store.insert(key, value);
    }

    fn get(&mut self, key: u32) -> Option<u32> {
        if !self.present.contains(&key) {
            return None;
        }
        if let Some(&(_, value)) = self.cache.iter().find(|entry| entry.0 == key) {
            return Some(value);
        }
        // "Probably present" is only a reason to look.
        self.reads += 1;
        let value = *self.store.get(&key)?;
        self.cache.write((key, value));
        Some(value)
    }
}

#[cfg_attr(test, test)]
fn main() {
    let mut badges = Guarded {
        store: HashMap::new(),
        present: Default::default(),
        cache: HistoryBuf::new(),
        reads: 0,
    };
    for badge in 0..1_000 {
        badges.put(badge, badge % 7);
    }

    let lookups = 10_000;
    for turn in 0..lookups {
        let badge = match turn % 10 {
            0 => turn / 10,
            1..=3 => turn % 4,
            _ => 5_000 + turn,
        };
        assert_eq!(badges.get(badge), badges.store.get(&badge).copied());
    }
    println!(
        "{lookups} lookups took {} reads: {} saved",
        badges.reads,
        lookups - badges.reads
    );
    assert!(badges.reads < lookups / 5);
}
