//! A Cuckoo filter whose failed insert loses nothing.

mod buckets;
mod shape;
mod tuning;

pub use shape::Shape;
pub use tuning::Tuning;

use crate::common::{filter_basics, set_basics};
use crate::hash::Seed;
use crate::raw::State;
use crate::{Full, Key, Storage, StorageMut};
use buckets::{Buckets, EMPTY, Entry};

/// A multiset of fingerprints, with removal. Name its type with [`Cuckoo!`](crate::Cuckoo!).
///
/// - The stated number of distinct keys fits, in all but fewer than 1 fill in 100,000. Up to that
///   number, any other key is found at no more than the stated rate.
/// - Each successful insert needs its own remove. One key fits at most twice the bucket size.
/// - A failed insert leaves every bit as it was.
/// - **Remove only keys that are stored.** Any other may be a false positive, and removing it takes
///   another key's fingerprint away.
///
/// ```
/// use sievelet::Cuckoo;
///
/// let mut peers = <Cuckoo![keys: 100, rate: 0.001]>::new();
/// peers.insert(&7_u32)?;
/// assert!(peers.contains(&7_u32));
/// assert!(peers.remove(&7_u32));
/// assert!(peers.is_empty());
/// # Ok::<(), sievelet::Full>(())
/// ```
#[derive(Clone)]
#[repr(C)]
pub struct Cuckoo<S> {
    seed: Seed,
    state: Occupancy,
    storage: S,
}

impl<S: StorageMut<Shape>> Cuckoo<S> {
    /// Stores the key, again if it is already there. It moves at most the shape's
    /// [`relocations`](Shape::relocations) other fingerprints.
    ///
    /// # Errors
    ///
    /// [`Full`], after moving them all back.
    #[inline]
    pub fn insert<K: Key + ?Sized>(&mut self, key: &K) -> Result<(), Full> {
        self.store(key)
    }

    /// Stores the key unless it seems to be there, and tells whether it did.
    ///
    /// **A key that was skipped is not stored.** It may only share another key's fingerprint: do not
    /// remove it, and expect it to vanish when that key is removed.
    ///
    /// # Errors
    ///
    /// [`Full`], with nothing changed.
    #[inline]
    pub fn insert_if_absent<K: Key + ?Sized>(&mut self, key: &K) -> Result<bool, Full> {
        let entry = self.buckets().entry(key);
        if self.buckets().holds_in_either(self.storage.lend().1, entry) {
            return Ok(false);
        }
        // Otherwise the compiler keeps both buckets on the stack, to save reading them again.
        self.place(core::hint::black_box(entry)).map(|()| true)
    }

    /// Removes one copy of the key. False, with nothing changed, if it is absent.
    ///
    /// Removing a key that was never stored, but is a false positive, loses another key.
    #[inline]
    pub fn remove<K: Key + ?Sized>(&mut self, key: &K) -> bool {
        let (shape, table) = self.storage.lend_mut();
        let buckets = Buckets {
            shape,
            seed: self.seed,
        };
        let entry = buckets.entry(key);
        let removed = buckets.replace_in_either(table, entry, entry.fingerprint, EMPTY);
        self.state.0 = self.state.0.wrapping_sub(removed.into());
        removed
    }

    #[inline(always)]
    fn store<K: Key + ?Sized>(&mut self, key: &K) -> Result<(), Full> {
        self.place(self.buckets().entry(key))
    }

    #[inline(always)]
    fn place(&mut self, entry: Entry) -> Result<(), Full> {
        let (shape, table) = self.storage.lend_mut();
        let buckets = Buckets {
            shape,
            seed: self.seed,
        };
        if !buckets.replace_in_either(table, entry, EMPTY, entry.fingerprint) {
            buckets.make_room(table, entry)?;
        }
        self.state.0 = self.state.0.wrapping_add(1);
        Ok(())
    }
}

impl<S: Storage<Shape>> Cuckoo<S> {
    #[inline(always)]
    fn buckets(&self) -> Buckets<'_> {
        Buckets {
            shape: self.lent_shape(),
            seed: self.seed,
        }
    }

    #[inline(always)]
    fn holds<K: Key + ?Sized>(&self, key: &K) -> bool {
        self.buckets()
            .holds_in_either(self.storage.lend().1, self.buckets().entry(key))
    }

    /// How often the key is stored, or more by chance.
    #[inline]
    #[must_use]
    pub fn count<K: Key + ?Sized>(&self, key: &K) -> usize {
        let (buckets, table) = (self.buckets(), self.storage.lend().1);
        let entry = buckets.entry(key);
        buckets.count(table, entry) + buckets.count(table, buckets.other(entry))
    }

    /// The number of stored keys, with every copy.
    #[must_use]
    pub fn len(&self) -> usize {
        self.state.0 as usize
    }

    /// Whether it holds no key.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether it holds more than its capacity, so that the rate no longer holds and `Full` is near.
    #[must_use]
    pub fn is_overfull(&self) -> bool {
        self.len() > self.capacity()
    }

    /// The share of the slots that are taken, from 0 to 1. Uses floating point.
    #[must_use]
    pub fn load_factor(&self) -> f64 {
        f64::from(self.state.0) / f64::from(self.lent_shape().slots())
    }

    /// The false-positive rate as it is now. Uses floating point.
    #[must_use]
    pub fn expected_rate(&self) -> f64 {
        self.lent_shape().rate_with(self.state.0)
    }
}

/// The number of taken slots. It is counted again on loading, so it cannot disagree with the table.
#[derive(Clone, PartialEq)]
struct Occupancy(u32);

impl Occupancy {
    const EMPTY: Self = Self(0);
}

impl State<Shape> for Occupancy {
    fn load(&mut self, shape: &Shape, _registers: &[u32], table: &[u8]) {
        let taken = |&slot: &u32| shape.fingerprints().get(table, slot) != EMPTY;
        self.0 = (0..shape.slots()).filter(taken).count() as u32;
    }
}

filter_basics!(Cuckoo, Shape, Occupancy);
set_basics!(Cuckoo, Shape);
