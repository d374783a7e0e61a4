//! A Bloom filter with removal.

mod shape;

pub use shape::Shape;

use core::marker::PhantomData;

use crate::bloom::{self, Bloom};
use crate::bloom_family::{BloomDesign, Fill, fixed_limit};
use crate::fields::Fields;
use crate::generic::{
    Inner, Stateless, Wrapper, forward_common_calls, forward_shape, forward_with_buffer,
};
use crate::{AnyKey, Buffer, Incompatible, Key, ShapeError, Storage, StorageMut, Takes};

/// A counter that gets here has lost count. It stays, so that no key can be lost.
const STUCK: u32 = 15;

/// A set with removal, which has a four-bit counter for each bit of a [`Bloom`](struct@Bloom) filter.
/// Name its type with [`CountingBloom!`](crate::CountingBloom!).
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
#[repr(C)]
pub struct CountingBloom<S, T: ?Sized = AnyKey> {
    inner: Inner<Shape, S>,
    types: PhantomData<fn(&T)>,
}

/// The type of a [`CountingBloom`](struct@crate::CountingBloom) filter, from keys and a rate or
/// from a byte budget.
///
/// Put `key: TYPE` first to make it [take only that type](crate::Takes).
///
/// ```
/// use sievelet::CountingBloom;
///
/// type Leases = CountingBloom![keys: 1_000, rate: 0.01];
/// type Small = CountingBloom![bytes: 512, keys: 100];
///
/// assert!(size_of::<Leases>() <= 4_850 && size_of::<Small>() <= 512);
/// ```
#[macro_export]
macro_rules! CountingBloom {
    ($(key: $key:ty,)? keys: $keys:expr, rate: $rate:expr $(,)?) => {
        $crate::CountingBloom<$crate::__set!(counting_bloom, keys: $keys, rate: $rate) $(, $key)?>
    };
    ($(key: $key:ty,)? bytes: $bytes:expr, keys: $keys:expr $(,)?) => {
        $crate::CountingBloom<$crate::__set!(counting_bloom, bytes: $bytes, keys: $keys) $(, $key)?>
    };
    ($($mistake:tt)*) => {
        $crate::__usage!("write `keys: N, rate: R` or `bytes: B, keys: N`, after any `key: TYPE`")
    };
}

impl<S: StorageMut<Shape>, T: ?Sized> CountingBloom<S, T> {
    /// Counts the key once more. True if it is certainly new; false if it was probably there, and
    /// it is counted all the same.
    #[inline]
    pub fn insert<K: Key + ?Sized>(&mut self, key: &K) -> bool
    where
        T: Takes<K>,
    {
        let (shape, table) = self.inner.storage.lend_mut();
        let mut new = false;
        for cell in shape.0.cells_of(key, self.inner.seed) {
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
    pub fn remove<K: Key + ?Sized>(&mut self, key: &K) -> bool
    where
        T: Takes<K>,
    {
        let (shape, table) = self.inner.storage.lend_mut();
        let cells = shape.0.cells_of(key, self.inner.seed);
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
        other: &CountingBloom<impl Storage<Shape>, impl Takes<T> + ?Sized>,
    ) -> Result<(), Incompatible> {
        self.inner.combine(&other.inner, |ours, theirs| {
            let sum = |cell| (counter(&[ours], cell) + counter(&[theirs], cell)).min(STUCK);
            (sum(1) << 4 | sum(0)) as u8
        })
    }
}

impl<S: Storage<Shape>, T: ?Sized> CountingBloom<S, T> {
    /// False if the key is certainly absent; true if it is probably present.
    #[inline]
    #[must_use]
    pub fn contains<K: Key + ?Sized>(&self, key: &K) -> bool
    where
        T: Takes<K>,
    {
        let (shape, table) = self.inner.storage.lend();
        all_counted(table, shape.0.cells_of(key, self.inner.seed))
    }

    /// How often the key is stored, or more by chance. 15 stands for any number.
    #[inline]
    #[must_use]
    pub fn count<K: Key + ?Sized>(&self, key: &K) -> usize
    where
        T: Takes<K>,
    {
        let (shape, table) = self.inner.storage.lend();
        let counts = shape
            .0
            .cells_of(key, self.inner.seed)
            .map(|cell| counter(table, cell));
        counts.fold(STUCK, u32::min) as usize
    }

    /// How many counters have reached 15 and will stay there until `clear`. They raise the rate,
    /// and a key with no other counters can no longer be removed. Reads the whole table.
    #[must_use]
    pub fn saturated_counters(&self) -> usize {
        counters(self.table())
            .filter(|&count| count == STUCK)
            .count()
    }

    /// Whether it holds no key. Reads the whole table.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.inner.is_all_free()
    }

    /// About how many distinct keys it holds; `usize::MAX` once every cell is taken. Reads the
    /// whole table, and uses floating point.
    #[must_use]
    pub fn estimated_len(&self) -> usize {
        self.inner.estimated_len()
    }

    /// Whether the rate no longer holds: see [`Bloom::is_overfull`](crate::Bloom::is_overfull).
    #[must_use]
    pub fn is_overfull(&self) -> bool {
        self.inner.is_overfull(fixed_limit!(S))
    }

    /// Whether the two have the same shape and seed, and so can be combined.
    #[must_use]
    pub fn is_compatible(
        &self,
        other: &CountingBloom<impl Storage<Shape>, impl Takes<T> + ?Sized>,
    ) -> bool {
        self.inner.check_compatible(&other.inner).is_ok()
    }

    /// The false-positive rate as it is now. Reads the whole table, and uses floating point.
    #[must_use]
    pub fn expected_rate(&self) -> f64 {
        self.inner.shape().0.rate_with(self.inner.occupied())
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
        plain: &mut Bloom<impl StorageMut<bloom::Shape>, impl Takes<T> + ?Sized>,
    ) -> Result<(), Incompatible> {
        if *plain.inner().shape() != self.inner.shape().0 {
            return Err(Incompatible::Shape);
        }
        plain.reset(self.seed());
        let mut counters = counters(self.table());
        for byte in plain.inner_mut().table_mut() {
            for (bit, count) in (0..8).zip(&mut counters) {
                *byte |= u8::from(count != 0) << bit;
            }
        }
        Ok(())
    }
}

impl<B: AsRef<[u8]>> CountingBloom<Buffer<Shape, B>> {
    /// A filter over the [`table`](Self::table) of another, where it lies. The shape and seed must
    /// be the table's own: see [`Bloom::from_table`](crate::Bloom::from_table).
    ///
    /// # Errors
    ///
    /// [`ShapeError::TableLength`].
    pub fn from_table(shape: Shape, seed: u32, table: B) -> Result<Self, ShapeError> {
        Inner::from_table(shape, seed, table).map(Self::wrap)
    }
}

impl BloomDesign for Shape {
    fn fill(&self) -> Fill {
        self.fill()
    }

    fn occupied(table: &[u8]) -> u32 {
        counters(table).filter(|&count| count != 0).count() as u32
    }
}

forward_shape!(CountingBloom, Stateless);
forward_common_calls!(CountingBloom<T>);
forward_with_buffer!(CountingBloom);

fn counters(table: &[u8]) -> impl Iterator<Item = u32> {
    (0..table.len() as u32 * 2).map(move |cell| counter(table, cell))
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
