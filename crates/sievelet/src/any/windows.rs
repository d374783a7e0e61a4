//! The windows, in terms of their own calls.

use super::{Census, Uniform};
use crate::{Dedup, Full, Key, StorageMut, TimedDedup, Verdict, dedup, timed_dedup};

/// Whether what a slot leaves of a key's hash is whole bytes, which a call need not unpack.
#[must_use]
pub fn has_whole_bytes(shape: dedup::Shape) -> bool {
    shape.rests.width.is_multiple_of(8)
}

impl<S: StorageMut<dedup::Shape>> Uniform for Dedup<S> {
    #[inline(always)]
    fn contains<K: Key + ?Sized>(&mut self, key: &K, _now: u32) -> bool {
        Self::contains(self, key)
    }

    #[inline(always)]
    fn insert<K: Key + ?Sized>(&mut self, key: &K, _now: u32) -> Result<bool, Full> {
        Ok(self.observe(key) == Verdict::New)
    }

    #[inline(always)]
    fn remove<K: Key + ?Sized>(&mut self, key: &K, _now: u32) -> bool {
        self.forget(key)
    }

    fn exact_width(&self) -> Option<usize> {
        self.shape().exact_width()
    }

    fn census(&self) -> Census {
        Census {
            keys: self.len(),
            refused: Some(self.refused()),
            ..Census::default()
        }
    }
}

impl<S: StorageMut<timed_dedup::Shape>> Uniform for TimedDedup<S> {
    #[inline(always)]
    fn contains<K: Key + ?Sized>(&mut self, key: &K, now: u32) -> bool {
        Self::contains(self, key, now)
    }

    #[inline(always)]
    fn insert<K: Key + ?Sized>(&mut self, key: &K, now: u32) -> Result<bool, Full> {
        Ok(self.observe(key, now) == Verdict::New)
    }

    #[inline(always)]
    fn remove<K: Key + ?Sized>(&mut self, key: &K, now: u32) -> bool {
        self.forget(key, now)
    }

    fn advance(&mut self, now: u32) {
        self.advance(now);
    }

    fn resume(&mut self, ticks_off: u32) {
        self.resume(ticks_off);
    }

    fn exact_width(&self) -> Option<usize> {
        self.shape().window().exact_width()
    }

    fn census(&self) -> Census {
        Census {
            keys: self.len(),
            horizon: Some(self.shape().horizon()),
            pushed_out: Some(self.pushed_out()),
            refused: Some(self.refused()),
            ..Census::default()
        }
    }
}
