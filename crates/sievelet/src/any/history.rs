//! A history for tools, which learn the widths of its keys and values only from a snapshot.
//! Its shape may also be one with no clock.

use super::records::Content;
use super::{History, Shape};
use crate::__any::{Census, Uniform};
use crate::bytes::Bytes;
use crate::{Full, Key, Sink, Storage, StorageMut};

impl<S: Storage<Shape>> History<S> {
    /// The key, value and age of each record at the time of the last call, newest first.
    #[doc(hidden)]
    pub fn __records(&self) -> impl Iterator<Item = (&[u8], &[u8], u32)> {
        let (table, places) = (self.inner.records(), self.inner.live_places());
        places.map(move |place| (table.key(place), table.value(place), self.inner.age(place)))
    }

    /// `None` if the key is too long.
    fn padded<'a, K: Key + ?Sized>(&self, key: &'a K) -> Option<Padded<'a, K>> {
        let mut length = 0;
        key.write_key(&mut Unframed(|_, bytes| length += bytes as usize));
        let zeros = self.inner.shape().key_bytes().checked_sub(length)?;
        Some(Padded { key, zeros })
    }
}

impl<S: StorageMut<Shape>> Uniform for History<S> {
    fn contains<K: Key + ?Sized>(&mut self, key: &K, now: u32) -> bool {
        Uniform::advance(self, now);
        let place = self.padded(key).and_then(|key| self.inner.find(&key));
        place.is_some()
    }

    fn insert<K: Key + ?Sized>(&mut self, key: &K, now: u32) -> Result<bool, Full> {
        let key = self.padded(key).ok_or(Full)?;
        Uniform::advance(self, now);
        let (_, is_new) = self.inner.find_or_make(&key, true).ok_or(Full)?;
        Ok(is_new)
    }

    fn remove<K: Key + ?Sized>(&mut self, key: &K, now: u32) -> bool {
        Uniform::advance(self, now);
        self.padded(key).is_some_and(|key| self.inner.forget(&key))
    }

    fn advance(&mut self, now: u32) {
        if self.inner.shape().has_clock() {
            self.inner.at(now);
        }
    }

    fn resume(&mut self, ticks_off: u32) {
        if self.inner.shape().has_clock() {
            self.inner.resume(ticks_off);
        }
    }

    fn exact_width(&self) -> Option<usize> {
        Some(self.inner.shape().key_bytes())
    }

    fn census(&self) -> Census {
        let (shape, stats) = (self.inner.shape(), self.inner.stats());
        Census {
            keys: stats.len as usize,
            horizon: shape.has_clock().then_some(shape.horizon()),
            pushed_out: Some(stats.pushed_out),
            ..Census::default()
        }
    }
}

/// A key's bytes, without length words, followed by zeros.
struct Padded<'a, K: ?Sized> {
    key: &'a K,
    zeros: usize,
}

impl<K: Key + ?Sized> Content for Padded<'_, K> {
    fn write_to(&self, sink: &mut impl Bytes) {
        self.key
            .write_key(&mut Unframed(|value, bytes| sink.push(value, bytes)));
        (0..self.zeros).for_each(|_| sink.push(0, 1));
    }
}

/// Passes each push on to a closure.
struct Unframed<F: FnMut(u32, u32)>(F);

impl<F: FnMut(u32, u32)> Sink for Unframed<F> {}

impl<F: FnMut(u32, u32)> Bytes for Unframed<F> {
    fn push(&mut self, value: u32, bytes: u32) {
        (self.0)(value, bytes);
    }
}
