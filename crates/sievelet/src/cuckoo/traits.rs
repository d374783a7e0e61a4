//! The traits that generic code uses, in terms of the filter's own calls.

use super::{Cuckoo, Shape};
use crate::{Filter, FilterMut, Full, Key, Storage, StorageMut, Takes};

impl<S: Storage<Shape>, T: ?Sized> Filter<T> for Cuckoo<S, T> {
    #[inline]
    fn contains<K: Key + ?Sized>(&self, key: &K) -> bool
    where
        T: Takes<K>,
    {
        self.contains(key)
    }
}

impl<S: StorageMut<Shape>, T: ?Sized> FilterMut<T> for Cuckoo<S, T> {
    #[inline]
    fn insert<K: Key + ?Sized>(&mut self, key: &K) -> Result<(), Full>
    where
        T: Takes<K>,
    {
        self.insert(key)
    }

    fn clear(&mut self) {
        self.clear();
    }

    fn reset(&mut self, seed: u32) {
        self.reset(seed);
    }
}
