//! The traits that generic code uses, in terms of each Bloom type's own calls.

use crate::{BlockedBloom, Bloom, CountingBloom, blocked_bloom, bloom, counting_bloom};
use crate::{Filter, FilterMut, Full, Key, Storage, StorageMut, Takes};

macro_rules! forward_filter_traits {
    ($Filter:ident, $module:ident) => {
        impl<S: Storage<$module::Shape>, T: ?Sized> Filter<T> for $Filter<S, T> {
            #[inline]
            fn contains<K: Key + ?Sized>(&self, key: &K) -> bool
            where
                T: Takes<K>,
            {
                self.contains(key)
            }
        }

        impl<S: StorageMut<$module::Shape>, T: ?Sized> FilterMut<T> for $Filter<S, T> {
            #[inline]
            fn insert<K: Key + ?Sized>(&mut self, key: &K) -> Result<(), Full>
            where
                T: Takes<K>,
            {
                self.insert(key);
                Ok(())
            }

            fn clear(&mut self) {
                self.clear();
            }

            fn reset(&mut self, seed: u32) {
                self.reset(seed);
            }
        }

        impl<S: StorageMut<$module::Shape>, T: Takes<K> + ?Sized, K: Key> Extend<K>
            for $Filter<S, T>
        {
            fn extend<I: IntoIterator<Item = K>>(&mut self, keys: I) {
                for key in keys {
                    self.insert(&key);
                }
            }
        }
    };
}

forward_filter_traits!(Bloom, bloom);
forward_filter_traits!(BlockedBloom, blocked_bloom);
forward_filter_traits!(CountingBloom, counting_bloom);
