//! The classic Bloom filter.

mod shape;

pub use shape::Shape;

use core::marker::PhantomData;
use core::ops::{BitAnd, BitOr};

use crate::bloom_family::{BloomDesign, Fill, count_ones, fixed_limit};
use crate::fields::Fields;
use crate::generic::{
    Inner, Stateless, Wrapper, forward_common_calls, forward_shape, forward_with_buffer,
};
use crate::{AnyKey, Buffer, Incompatible, Key, ShapeError, Storage, StorageMut, Takes};

/// A set that only grows, in 9.6 bits per key at a rate of 1%. Name its type with
/// [`Bloom!`](crate::Bloom!).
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
#[repr(C)]
pub struct Bloom<S, T: ?Sized = AnyKey> {
    inner: Inner<Shape, S>,
    types: PhantomData<fn(&T)>,
}

/// The type of a [`Bloom`](struct@crate::Bloom) filter, from keys and a rate or from a byte budget.
///
/// Put `key: TYPE` first to make it [take only that type](crate::Takes).
///
/// ```
/// use sievelet::Bloom;
///
/// type Orders = Bloom![keys: 1_000_000, rate: 0.01];
/// type Small = Bloom![bytes: 512, keys: 400];
///
/// assert!(size_of::<Orders>() <= 1_200_000);
/// assert!(size_of::<Small>() <= 512 && Small::RATE < 0.008);
/// ```
#[macro_export]
macro_rules! Bloom {
    ($(key: $key:ty,)? keys: $keys:expr, rate: $rate:expr $(,)?) => {
        $crate::Bloom<$crate::__set!(bloom, keys: $keys, rate: $rate) $(, $key)?>
    };
    ($(key: $key:ty,)? bytes: $bytes:expr, keys: $keys:expr $(,)?) => {
        $crate::Bloom<$crate::__set!(bloom, bytes: $bytes, keys: $keys) $(, $key)?>
    };
    ($($mistake:tt)*) => {
        $crate::__usage!("write `keys: N, rate: R` or `bytes: B, keys: N`, after any `key: TYPE`")
    };
}

impl<S: StorageMut<Shape>, T: ?Sized> Bloom<S, T> {
    /// Stores the key. True if it is certainly new; false if it was probably there.
    #[inline]
    pub fn insert<K: Key + ?Sized>(&mut self, key: &K) -> bool
    where
        T: Takes<K>,
    {
        let (shape, table) = self.inner.storage.lend_mut();
        let mut newly_set = 0;
        for cell in shape.cells_of(key, self.inner.seed) {
            let (byte, bit) = (Fields::BYTES.get(table, cell / 8), 1 << (cell % 8));
            newly_set |= bit & !byte;
            Fields::BYTES.set(table, cell / 8, byte | bit);
        }
        newly_set != 0
    }

    /// As [`insert`](Self::insert) for each key, and faster on a 64-bit host. On x86-64, turn on
    /// the feature `simd`.
    #[inline]
    pub fn insert_batch<K: Key>(&mut self, keys: &[K])
    where
        T: Takes<K>,
    {
        self.inner.insert_batch(keys);
    }

    /// Adds every key of `other`, exactly as if each had been inserted here.
    ///
    /// # Errors
    ///
    /// [`Incompatible`], and then nothing has changed.
    pub fn union(
        &mut self,
        other: &Bloom<impl Storage<Shape>, impl Takes<T> + ?Sized>,
    ) -> Result<(), Incompatible> {
        self.inner.combine(&other.inner, BitOr::bitor)
    }

    /// Keeps every key that both hold. A key that only one holds stays at the other's
    /// false-positive rate.
    ///
    /// # Errors
    ///
    /// [`Incompatible`], and then nothing has changed.
    pub fn intersect(
        &mut self,
        other: &Bloom<impl Storage<Shape>, impl Takes<T> + ?Sized>,
    ) -> Result<(), Incompatible> {
        self.inner.combine(&other.inner, BitAnd::bitand)
    }
}

impl<S: Storage<Shape>, T: ?Sized> Bloom<S, T> {
    /// False if the key is certainly absent; true if it is probably present.
    #[inline]
    #[must_use]
    pub fn contains<K: Key + ?Sized>(&self, key: &K) -> bool
    where
        T: Takes<K>,
    {
        let (shape, table) = self.inner.storage.lend();
        for cell in shape.cells_of(key, self.inner.seed) {
            if Fields::BYTES.get(table, cell / 8) >> (cell % 8) & 1 == 0 {
                return false;
            }
        }
        true
    }

    /// As [`contains`](Self::contains) for each key in turn, and faster on a 64-bit host. On
    /// x86-64, turn on the feature `simd`.
    #[inline]
    pub fn contains_batch<K: Key>(&self, keys: &[K]) -> impl Iterator<Item = bool>
    where
        T: Takes<K>,
    {
        self.inner.contains_batch(keys)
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

    /// Whether it is fuller than its capacity explains, so that the rate no longer holds. This
    /// turns true some 4% past a capacity of 1,000 keys, and later in a smaller filter. Reads the
    /// whole table; with a macro's type it needs no floating point.
    #[must_use]
    pub fn is_overfull(&self) -> bool {
        self.inner.is_overfull(fixed_limit!(S))
    }

    /// Whether the two have the same shape and seed, and so can be combined.
    #[must_use]
    pub fn is_compatible(
        &self,
        other: &Bloom<impl Storage<Shape>, impl Takes<T> + ?Sized>,
    ) -> bool {
        self.inner.check_compatible(&other.inner).is_ok()
    }

    /// The false-positive rate as it is now. Reads the whole table, and uses floating point.
    #[must_use]
    pub fn expected_rate(&self) -> f64 {
        self.inner.shape().rate_with(self.inner.occupied())
    }
}

impl<B: AsRef<[u8]>> Bloom<Buffer<Shape, B>> {
    /// A filter over the [`table`](Self::table) of another, where it lies: in flash, say. Nothing
    /// checks that the shape and seed are the table's own, and with others it misses keys;
    /// `sievelet-snapshot` stores all three together.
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
        count_ones(table)
    }
}

forward_shape!(Bloom, Stateless);
forward_common_calls!(Bloom<T>);
forward_with_buffer!(Bloom);
