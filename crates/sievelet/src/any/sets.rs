//! The sets, in terms of their own calls.

use super::{Census, Uniform};
use crate::bloom_family::BloomDesign;
use crate::generic::{Inner, Wrapper};
use crate::{BlockedBloom, Bloom, CountingBloom, Cuckoo, Xor};
use crate::{Full, Incompatible, Key, Storage, StorageMut};
use crate::{blocked_bloom, bloom, counting_bloom, cuckoo, xor};

macro_rules! forward_bits {
    ($Filter:ident, $module:ident) => {
        impl<S: StorageMut<$module::Shape>> Uniform for $Filter<S> {
            #[inline(always)]
            fn contains<K: Key + ?Sized>(&mut self, key: &K, _now: u32) -> bool {
                Self::contains(self, key)
            }

            #[inline(always)]
            fn insert<K: Key + ?Sized>(&mut self, key: &K, _now: u32) -> Result<bool, Full> {
                Ok(self.insert(key))
            }

            fn insert_batch<K: Key>(&mut self, keys: &[K]) -> bool {
                self.insert_batch(keys);
                true
            }

            fn contains_batch<K: Key>(&mut self, keys: &[K], _now: u32, answer: impl FnMut(bool)) {
                Self::contains_batch(self, keys).for_each(answer);
            }

            fn union(&mut self, other: &Self) -> Option<Result<(), Incompatible>> {
                Some(self.union(other))
            }

            fn census(&self) -> Census {
                bloom_census(self.inner(), self.expected_rate())
            }
        }
    };
}

forward_bits!(Bloom, bloom);
forward_bits!(BlockedBloom, blocked_bloom);

impl<S: StorageMut<counting_bloom::Shape>> Uniform for CountingBloom<S> {
    #[inline(always)]
    fn contains<K: Key + ?Sized>(&mut self, key: &K, _now: u32) -> bool {
        Self::contains(self, key)
    }

    #[inline(always)]
    fn insert<K: Key + ?Sized>(&mut self, key: &K, _now: u32) -> Result<bool, Full> {
        Ok(self.insert(key))
    }

    fn insert_if_absent<K: Key + ?Sized>(&mut self, key: &K, _now: u32) -> Result<bool, Full> {
        Ok(!Self::contains(self, key) && self.insert(key))
    }

    #[inline(always)]
    fn remove<K: Key + ?Sized>(&mut self, key: &K, _now: u32) -> bool {
        self.remove(key)
    }

    fn count<K: Key + ?Sized>(&mut self, key: &K, _now: u32) -> usize {
        Self::count(self, key)
    }

    fn union(&mut self, other: &Self) -> Option<Result<(), Incompatible>> {
        Some(self.union(other))
    }

    fn census(&self) -> Census {
        bloom_census(self.inner(), self.expected_rate())
    }
}

fn bloom_census<D: BloomDesign>(inner: &Inner<D, impl Storage<D>>, rate: f64) -> Census {
    Census {
        keys: inner.estimated_len(),
        is_estimate: true,
        rate: Some(rate),
        is_overfull: Some(inner.is_overfull(None)),
        ..Census::default()
    }
}

impl<S: StorageMut<cuckoo::Shape>> Uniform for Cuckoo<S> {
    #[inline(always)]
    fn contains<K: Key + ?Sized>(&mut self, key: &K, _now: u32) -> bool {
        Self::contains(self, key)
    }

    #[inline(always)]
    fn insert<K: Key + ?Sized>(&mut self, key: &K, _now: u32) -> Result<bool, Full> {
        self.insert(key).map(|()| true)
    }

    fn insert_if_absent<K: Key + ?Sized>(&mut self, key: &K, _now: u32) -> Result<bool, Full> {
        self.insert_if_absent(key)
    }

    #[inline(always)]
    fn remove<K: Key + ?Sized>(&mut self, key: &K, _now: u32) -> bool {
        self.remove(key)
    }

    fn count<K: Key + ?Sized>(&mut self, key: &K, _now: u32) -> usize {
        Self::count(self, key)
    }

    fn census(&self) -> Census {
        Census {
            keys: self.len(),
            rate: Some(self.expected_rate()),
            is_overfull: Some(self.is_overfull()),
            ..Census::default()
        }
    }
}

impl<S: StorageMut<xor::Shape>> Uniform for Xor<S> {
    #[inline(always)]
    fn contains<K: Key + ?Sized>(&mut self, key: &K, _now: u32) -> bool {
        Self::contains(self, key)
    }

    fn insert<K: Key + ?Sized>(&mut self, _key: &K, _now: u32) -> Result<bool, Full> {
        Err(Full)
    }

    fn census(&self) -> Census {
        let (shape, is_empty) = (self.shape(), self.is_empty());
        Census {
            keys: if is_empty { 0 } else { shape.capacity() },
            rate: Some(if is_empty { 0.0 } else { shape.rate() }),
            is_overfull: Some(false),
            ..Census::default()
        }
    }
}
