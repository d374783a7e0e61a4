//! What firmware would use instead of a `History`.

use const_lru::ConstLru;
use heapless::index_map::FnvIndexMap;
use heapless::{Deque, Vec};

use crate::ours::HORIZON;
use crate::{Subject, Value, value_at};

#[derive(Clone, Copy)]
struct Record {
    /// Two words, so that the record needs no padding.
    key: [u32; 2],
    value: Value,
    stamp: u32,
}

/// One scan looks for the key. Only if that fails does a second look for the oldest record.
pub struct Scan<const LAST: usize>(Vec<Record, LAST>);

fn words(key: u64) -> [u32; 2] {
    [key as u32, (key >> 32) as u32]
}

impl<const LAST: usize> Scan<LAST> {
    #[inline(always)]
    fn find(&mut self, key: u64, now: u32) -> Option<&mut Record> {
        let [low, high] = words(key);
        let record = self
            .0
            .iter_mut()
            .find(|record| record.key[0] == low && record.key[1] == high)?;
        (now.wrapping_sub(record.stamp) <= HORIZON).then_some(record)
    }
}

impl<const LAST: usize> Subject<u64> for Scan<LAST> {
    fn create() -> Self {
        Self(Vec::new())
    }

    fn reset(&mut self, _seed: u32) {
        self.0.clear();
    }

    #[inline(always)]
    fn insert(&mut self, &key: &u64, now: u32) -> bool {
        if let Some(record) = self.find(key, now) {
            record.stamp = now;
            return false;
        }
        let new = Record {
            key: words(key),
            value: value_at(now),
            stamp: now,
        };
        if self.0.push(new).is_err()
            && let Some(oldest) = self
                .0
                .iter_mut()
                .max_by_key(|record| now.wrapping_sub(record.stamp))
        {
            *oldest = new;
        }
        true
    }

    #[inline(always)]
    fn contains(&mut self, &key: &u64, now: u32) -> bool {
        self.find(key, now)
            .map(|record| core::hint::black_box(record.value))
            .is_some()
    }
}

/// A hash map, with a queue that says which key leaves next. A `Deque` cannot move a renewed key,
/// so renewing only marks it, and it goes round again when it reaches the front. That is quick, but
/// the record that leaves is not always the oldest.
pub struct IndexedMap<const LAST: usize, const SLOTS: usize> {
    map: FnvIndexMap<u64, Marked, SLOTS>,
    order: Deque<u64, LAST>,
}

struct Marked {
    value: Value,
    stamp: u32,
    is_renewed: bool,
}

impl<const LAST: usize, const SLOTS: usize> IndexedMap<LAST, SLOTS> {
    #[inline(always)]
    fn find(&mut self, key: &u64, now: u32) -> Option<&mut Marked> {
        let record = self.map.get_mut(key)?;
        (now.wrapping_sub(record.stamp) <= HORIZON).then_some(record)
    }

    #[inline(always)]
    fn make_room(&mut self) {
        while self.order.is_full()
            && let Some(front) = self.order.pop_front()
        {
            match self.map.get_mut(&front) {
                Some(record) if record.is_renewed => {
                    record.is_renewed = false;
                    let _ = self.order.push_back(front);
                }
                _ => _ = self.map.swap_remove(&front),
            }
        }
    }
}

impl<const LAST: usize, const SLOTS: usize> Subject<u64> for IndexedMap<LAST, SLOTS> {
    fn create() -> Self {
        Self {
            map: FnvIndexMap::new(),
            order: Deque::new(),
        }
    }

    fn reset(&mut self, _seed: u32) {
        self.map.clear();
        self.order.clear();
    }

    #[inline(always)]
    fn insert(&mut self, key: &u64, now: u32) -> bool {
        if let Some(record) = self.find(key, now) {
            (record.stamp, record.is_renewed) = (now, true);
            return false;
        }
        self.make_room();
        let new = Marked {
            value: value_at(now),
            stamp: now,
            is_renewed: false,
        };
        if let Ok(None) = self.map.insert(*key, new) {
            let _ = self.order.push_back(*key);
        }
        true
    }

    #[inline(always)]
    fn contains(&mut self, key: &u64, now: u32) -> bool {
        self.find(key, now)
            .map(|record| core::hint::black_box(record.value))
            .is_some()
    }
}

/// The const-lru crate, which has no clock. Its third parameter is the type of its links.
macro_rules! lru_subjects {
    ($($Link:ty),*) => {$(
        impl<const LAST: usize> Subject<u64> for ConstLru<u64, Value, LAST, $Link> {
            fn create() -> Self {
                Self::new()
            }

            fn reset(&mut self, _seed: u32) {
                self.clear();
            }

            /// `entry` searches once, and `get_mut` renews.
            #[inline(always)]
            fn insert(&mut self, &key: &u64, now: u32) -> bool {
                match self.entry(key) {
                    const_lru::Entry::Occupied(mut known) => {
                        known.get_mut();
                        false
                    }
                    const_lru::Entry::Vacant(place) => {
                        place.insert(value_at(now));
                        true
                    }
                }
            }

            #[inline(always)]
            fn contains(&mut self, key: &u64, _now: u32) -> bool {
                self.get_untouched(key).is_some()
            }
        }
    )*};
}

lru_subjects!(u8, u16);
