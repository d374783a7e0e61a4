//! A Bloom filter with removal.

mod shape;

pub use shape::Shape;

use crate::bloom::{self, Bloom, bloom_basics};
use crate::fields::Fields;
use crate::hash::Seed;
use crate::raw::{PartsMut, Stateless};
use crate::{Incompatible, Key, Storage, StorageMut};

/// A counter that gets here has lost count. It stays, so that no key can be lost.
const STUCK: u32 = 15;

/// A multiset with a four-bit counter for each bit of a [`Bloom`](struct@Bloom) filter. Name its
/// type with [`CountingBloom!`](crate::CountingBloom!).
///
/// A key is found until it has been removed as often as it was inserted, **provided that only
/// stored keys are removed**. An insert never fails. Up to the stated number of distinct keys, any
/// other key is found at no more than the stated rate.
///
/// ```
/// use sievelet::CountingBloom;
///
/// let mut leases = <CountingBloom![keys: 100, rate: 0.01]>::new();
/// assert!(leases.insert(&7_u32));
/// assert!(!leases.insert(&7_u32));
/// assert_eq!(leases.count(&7_u32), 2);
///
/// assert!(leases.remove(&7_u32) && leases.remove(&7_u32));
/// assert!(!leases.contains(&7_u32));
/// ```
#[derive(Clone)]
#[repr(C)]
pub struct CountingBloom<S> {
    seed: Seed,
    state: Stateless,
    storage: S,
}

impl<S: StorageMut<Shape>> CountingBloom<S> {
    /// Counts the key once more. True if it is certainly new; false if it was probably there, and
    /// it is counted all the same.
    #[inline]
    pub fn insert<K: Key + ?Sized>(&mut self, key: &K) -> bool {
        let (shape, table) = self.storage.lend_mut();
        let mut new = false;
        for cell in shape.0.cells_of(key, self.seed) {
            let count = counter(table, cell);
            new |= count == 0;
            if count != STUCK {
                add(table, cell, 1);
            }
        }
        new
    }

    /// Counts the key once less. False, with nothing changed, if it is absent.
    ///
    /// Removing a key that was never inserted, but is a false positive, can lose other keys.
    #[inline]
    pub fn remove<K: Key + ?Sized>(&mut self, key: &K) -> bool {
        let (shape, table) = self.storage.lend_mut();
        let cells = shape.0.cells_of(key, self.seed);
        if !all_counted(table, cells.clone()) {
            return false;
        }
        for cell in cells {
            // A false positive with two probes on one counter can find it already at zero.
            if let 1..STUCK = counter(table, cell) {
                add(table, cell, -1);
            }
        }
        true
    }

    /// Adds every count of `other`, exactly as if its keys had been inserted here.
    ///
    /// # Errors
    ///
    /// [`Incompatible`], and then nothing has changed.
    pub fn union(
        &mut self,
        other: &CountingBloom<impl Storage<Shape>>,
    ) -> Result<(), Incompatible> {
        self.combine(other, |ours, theirs| {
            let sum = |cell| (counter(&[ours], cell) + counter(&[theirs], cell)).min(STUCK);
            (sum(1) << 4 | sum(0)) as u8
        })
    }
}

impl<S: Storage<Shape>> CountingBloom<S> {
    #[inline(always)]
    fn holds<K: Key + ?Sized>(&self, key: &K) -> bool {
        let (shape, table) = self.storage.lend();
        all_counted(table, shape.0.cells_of(key, self.seed))
    }

    /// How often the key is stored, or more by chance. 15 stands for any number.
    #[inline]
    #[must_use]
    pub fn count<K: Key + ?Sized>(&self, key: &K) -> usize {
        let (shape, table) = self.storage.lend();
        let counts = shape
            .0
            .cells_of(key, self.seed)
            .map(|cell| counter(table, cell));
        counts.fold(STUCK, u32::min) as usize
    }

    /// How many counters have reached 15 and will stay there until `clear`. They raise the rate,
    /// and a key with no other counters can no longer be removed. Reads the whole table.
    #[must_use]
    pub fn saturated_counters(&self) -> usize {
        self.counters().filter(|&count| count == STUCK).count()
    }

    /// The false-positive rate as it is now. Reads the whole table, and uses floating point.
    #[must_use]
    pub fn expected_rate(&self) -> f64 {
        self.lent_shape().0.rate_with(self.occupied())
    }

    /// Makes `plain` the filter that gives the same answers in a quarter of the bytes, seed and all.
    ///
    /// ```
    /// use sievelet::{Bloom, CountingBloom};
    ///
    /// let mut leases = <CountingBloom![keys: 100, rate: 0.01]>::new();
    /// let mut to_send = <Bloom![keys: 100, rate: 0.01]>::new();
    /// leases.insert(&7_u32);
    /// leases.copy_to_bloom(&mut to_send)?;
    /// assert!(to_send.contains(&7_u32));
    /// # Ok::<(), sievelet::Incompatible>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Incompatible::Shape`] unless `plain` has the shape [`Shape::bloom`].
    pub fn copy_to_bloom(
        &self,
        plain: &mut Bloom<impl StorageMut<bloom::Shape>>,
    ) -> Result<(), Incompatible> {
        if *plain.lent_shape() != self.lent_shape().0 {
            return Err(Incompatible::Shape);
        }
        plain.reset(self.seed());
        let mut counters = self.counters();
        for byte in PartsMut::table_mut(plain) {
            for (bit, count) in (0..8).zip(&mut counters) {
                *byte |= u8::from(count != 0) << bit;
            }
        }
        Ok(())
    }

    fn occupied(&self) -> u32 {
        self.counters().filter(|&count| count != 0).count() as u32
    }

    fn counters(&self) -> impl Iterator<Item = u32> {
        let table = self.table();
        (0..table.len() as u32 * 2).map(move |cell| counter(table, cell))
    }
}

#[inline(always)]
fn counter(table: &[u8], cell: u32) -> u32 {
    Fields::BYTES.get(table, cell / 2) >> (cell % 2 * 4) & STUCK
}

/// The counter must stay within its four bits, so its neighbour needs no mask.
#[inline(always)]
fn add(table: &mut [u8], cell: u32, step: i32) {
    let pair = Fields::BYTES.get(table, cell / 2);
    Fields::BYTES.set(
        table,
        cell / 2,
        pair.wrapping_add_signed(step << (cell % 2 * 4)),
    );
}

#[inline(always)]
fn all_counted(table: &[u8], cells: impl Iterator<Item = u32>) -> bool {
    for cell in cells {
        if counter(table, cell) == 0 {
            return false;
        }
    }
    true
}

bloom_basics!(CountingBloom, Shape);
