//! What firmware would use instead, each set up as favourably as its documentation allows.

use core::hash::{BuildHasher, Hash};

use fastbloom::{BloomFilter, DefaultHasher};
use foldhash::fast::FixedState;
use heapless::index_set::FnvIndexSet;
use heapless::{Deque, HistoryBuf};

use crate::Subject;

const KEYS: usize = crate::KEYS as usize;
const SEED: u8 = 42;

pub type Fastbloom = BloomFilter<DefaultHasher>;
pub type FastbloomFoldhash = BloomFilter<FixedState>;

pub trait Seeded: BuildHasher {
    fn seeded() -> Self;
}

impl Seeded for DefaultHasher {
    fn seeded() -> Self {
        Self::seeded(&[SEED; 16])
    }
}

impl Seeded for FixedState {
    fn seeded() -> Self {
        Self::with_seed(SEED.into())
    }
}

impl<K: Hash, S: Seeded> Subject<K> for BloomFilter<S> {
    /// The bits and probes that `with_false_pos(0.01).expected_items(1_000)` arrives at, given
    /// directly so that no floating point is linked.
    fn create() -> Self {
        BloomFilter::with_num_bits(9_600)
            .hasher(S::seeded())
            .hashes(7)
    }

    fn reset(&mut self, _seed: u32) {
        self.clear();
    }

    #[inline(always)]
    fn insert(&mut self, key: &K, _now: u32) -> bool {
        !self.insert(key)
    }

    #[inline(always)]
    fn contains(&mut self, key: &K, _now: u32) -> bool {
        BloomFilter::contains(self, key)
    }
}

/// 16-bit fingerprints, in a table that it rounds up to a power of two.
pub type BloomLibCuckoo<K> = bloom_lib::CuckooFilter<K>;

impl<K: Hash> Subject<K> for BloomLibCuckoo<K> {
    fn create() -> Self {
        Self::new(KEYS).unwrap_or_else(|_| panic!("the capacity is not zero"))
    }

    fn reset(&mut self, _seed: u32) {
        self.clear();
    }

    #[inline(always)]
    fn insert(&mut self, key: &K, _now: u32) -> bool {
        self.insert(key).is_ok()
    }

    #[inline(always)]
    fn contains(&mut self, key: &K, _now: u32) -> bool {
        Self::contains(self, key)
    }

    #[inline(always)]
    fn remove(&mut self, key: &K, _now: u32) -> bool {
        self.remove(key)
    }
}

/// The plain ring, scanned from end to end.
pub type Ring<K> = HistoryBuf<K, KEYS>;

impl<K: Copy + Eq> Subject<K> for Ring<K> {
    fn create() -> Self {
        Self::new()
    }

    fn reset(&mut self, _seed: u32) {
        self.clear();
    }

    #[inline(always)]
    fn insert(&mut self, key: &K, _now: u32) -> bool {
        let new = !self.as_slice().contains(key);
        if new {
            self.write(*key);
        }
        new
    }

    #[inline(always)]
    fn contains(&mut self, key: &K, _now: u32) -> bool {
        self.as_slice().contains(key)
    }
}

/// A hash set with a queue that says which key leaves next. At 1,024 slots the set would be 98%
/// full and slow; at 2,048 it is fast and large.
pub struct IndexedRing<K, const SLOTS: usize> {
    set: FnvIndexSet<K, SLOTS>,
    order: Deque<K, KEYS>,
}

impl<K: Copy + Eq + Hash, const SLOTS: usize> Subject<K> for IndexedRing<K, SLOTS> {
    fn create() -> Self {
        Self {
            set: FnvIndexSet::new(),
            order: Deque::new(),
        }
    }

    fn reset(&mut self, _seed: u32) {
        self.set.clear();
        self.order.clear();
    }

    #[inline(always)]
    fn insert(&mut self, key: &K, _now: u32) -> bool {
        if !matches!(self.set.insert(*key), Ok(true)) {
            return false;
        }
        if self.order.is_full()
            && let Some(oldest) = self.order.pop_front()
        {
            self.set.swap_remove(&oldest);
        }
        self.order.push_back(*key).is_ok()
    }

    #[inline(always)]
    fn contains(&mut self, key: &K, _now: u32) -> bool {
        self.set.contains(key)
    }
}
