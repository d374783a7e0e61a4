//! The traits that generic code uses, in terms of the filter's own calls.

use super::{Dedup, Shape};
use crate::{Filter, FilterMut, Full, Key, Storage, StorageMut, Takes, Verdict};

impl<S: Storage<Shape>, T: ?Sized> Filter<T> for Dedup<S, T> {
    #[inline]
    fn contains<K: Key + ?Sized>(&self, key: &K) -> bool
    where
        T: Takes<K>,
    {
        self.contains(key)
    }
}

impl<S: StorageMut<Shape>, T: ?Sized> FilterMut<T> for Dedup<S, T> {
    #[inline]
    fn insert<K: Key + ?Sized>(&mut self, key: &K) -> Result<(), Full>
    where
        T: Takes<K>,
    {
        let stored = self.observe(key) == Verdict::New || Self::contains(self, key);
        stored.then_some(()).ok_or(Full)
    }

    fn clear(&mut self) {
        self.clear();
    }

    fn reset(&mut self, seed: u32) {
        self.reset(seed);
    }
}

/// Observes each key in turn.
impl<S: StorageMut<Shape>, T: Takes<K> + ?Sized, K: Key> Extend<K> for Dedup<S, T> {
    fn extend<I: IntoIterator<Item = K>>(&mut self, keys: I) {
        for key in keys {
            let _ = self.observe(&key);
        }
    }
}
