//! The classic Bloom filter.

pub(crate) mod batch;
mod bit_set;
mod family;
mod fill;
mod probes;
mod shape;

pub(crate) use bit_set::bit_set_basics;
pub(crate) use family::bloom_basics;
pub(crate) use fill::Fill;
pub(crate) use probes::Probes;
pub use shape::Shape;

use crate::fields::Fields;
use crate::hash::Seed;
use crate::raw::Stateless;
use crate::{Key, Storage, StorageMut};

/// A set that only grows, in 9.6 bits per key at 1%. Name its type with [`Bloom!`](crate::Bloom!).
///
/// An inserted key is always found. Up to the stated number of keys, any other key is found at no
/// more than the stated rate. More keys can go in, and the rate then rises: see
/// [`is_overfull`](Self::is_overfull).
///
/// ```
/// use sievelet::Bloom;
///
/// let mut orders = <Bloom![keys: 1_000, rate: 0.01]>::new();
/// assert!(orders.insert("order-42"));
/// assert!(orders.contains("order-42"));
/// assert!(!orders.contains("order-43"));
/// assert_eq!(orders.estimated_len(), 1);
/// ```
#[derive(Clone)]
#[repr(C)]
pub struct Bloom<S> {
    seed: Seed,
    state: Stateless,
    storage: S,
}

impl<S: StorageMut<Shape>> Bloom<S> {
    /// Stores the key. True if it is certainly new; false if it was probably there.
    #[inline]
    pub fn insert<K: Key + ?Sized>(&mut self, key: &K) -> bool {
        let (shape, table) = self.storage.lend_mut();
        let mut newly_set = 0;
        for cell in shape.cells_of(key, self.seed) {
            let (byte, bit) = (Fields::BYTES.get(table, cell / 8), 1 << (cell % 8));
            newly_set |= bit & !byte;
            Fields::BYTES.set(table, cell / 8, byte | bit);
        }
        newly_set != 0
    }
}

impl<S: Storage<Shape>> Bloom<S> {
    #[inline(always)]
    fn holds<K: Key + ?Sized>(&self, key: &K) -> bool {
        let (shape, table) = self.storage.lend();
        for cell in shape.cells_of(key, self.seed) {
            if Fields::BYTES.get(table, cell / 8) >> (cell % 8) & 1 == 0 {
                return false;
            }
        }
        true
    }

    /// The false-positive rate as it is now. Reads the whole table, and uses floating point.
    #[must_use]
    pub fn expected_rate(&self) -> f64 {
        self.lent_shape().rate_with(self.occupied())
    }
}

bloom_basics!(Bloom, Shape);
bit_set_basics!(Bloom, Shape);
