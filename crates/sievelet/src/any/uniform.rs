//! The calls of every kind under one set of names.

use crate::error::{Full, Incompatible};
use crate::key::Key;
use crate::raw::PartsMut;

/// A filter as tools, benchmarks and fuzzers use it. Only a timed one looks at `now`.
///
/// The names are those of the filters' own calls. So on a filter whose type is known, write
/// `Uniform::insert(&mut filter, ..)`.
pub trait Uniform: PartsMut {
    /// Whether the key seems to be there.
    fn contains<K: Key + ?Sized>(&mut self, key: &K, now: u32) -> bool;

    /// The filter's `insert` or `observe`. False if that took the key for one that was there.
    ///
    /// # Errors
    ///
    /// [`Full`], if there was no room.
    fn insert<K: Key + ?Sized>(&mut self, key: &K, now: u32) -> Result<bool, Full>;

    /// As [`insert`](Self::insert), but a filter that counts copies does not count this one.
    ///
    /// # Errors
    ///
    /// [`Full`], if there was no room.
    fn insert_if_absent<K: Key + ?Sized>(&mut self, key: &K, now: u32) -> Result<bool, Full> {
        self.insert(key, now)
    }

    /// The filter's `insert_batch`. False, with nothing added, if it has none.
    fn insert_batch<K: Key>(&mut self, _keys: &[K]) -> bool {
        false
    }

    /// Tells `answer` whether each key seems to be there, through `contains_batch` if it has that.
    fn contains_batch<K: Key>(&mut self, keys: &[K], now: u32, answer: impl FnMut(bool)) {
        keys.iter()
            .map(|key| self.contains(key, now))
            .for_each(answer);
    }

    /// The filter's `remove` or `forget`. False if nothing was removed.
    fn remove<K: Key + ?Sized>(&mut self, _key: &K, _now: u32) -> bool {
        false
    }

    /// How often the key seems to be there.
    fn count<K: Key + ?Sized>(&mut self, key: &K, now: u32) -> usize {
        self.contains(key, now).into()
    }

    /// The filter's `union`, or `None` if it has none.
    fn union(&mut self, _other: &Self) -> Option<Result<(), Incompatible>> {
        None
    }

    /// The filter's `advance`.
    fn advance(&mut self, _now: u32) {}

    /// The filter's `resume`.
    fn resume(&mut self, _ticks_off: u32) {}

    /// The most bytes that a key may have, if keys are held as numbers.
    fn exact_width(&self) -> Option<usize> {
        None
    }

    /// What the filter can say of its content. It may read the whole table.
    fn census(&self) -> Census;
}

/// What a filter holds. `None` stands for a figure that its kind does not have.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Census {
    /// The number of keys.
    pub keys: usize,
    /// Whether `keys` is only an estimate.
    pub is_estimate: bool,
    /// The false-positive rate as it is now.
    pub rate: Option<f64>,
    /// Whether it holds more than it was sized for.
    pub is_overfull: Option<bool>,
    /// The ticks for which it remembers a key.
    pub horizon: Option<u32>,
    /// The records that left before they had expired.
    pub pushed_out: Option<u32>,
    /// The keys that met a full chain.
    pub refused: Option<u32>,
}
