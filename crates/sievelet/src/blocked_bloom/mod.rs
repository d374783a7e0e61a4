//! A Bloom filter that sets several bits in each word that it touches.

mod shape;

pub use shape::Shape;

use core::marker::PhantomData;
use core::ops::{BitAnd, BitOr};

use crate::bloom_family::{BloomDesign, Fill, Places, count_ones, fixed_limit};
use crate::fields::Fields;
use crate::generic::{
    Inner, Stateless, Wrapper, forward_common_calls, forward_shape, forward_with_buffer,
};
use crate::sizing::pow;
use crate::{AnyKey, Buffer, Incompatible, Key, ShapeError, Storage, StorageMut, Takes};

/// A [`Bloom`](struct@crate::Bloom) filter that touches at most four words per key. It is faster,
/// and 4% larger at a rate of 1%. Name its type with [`BlockedBloom!`](crate::BlockedBloom!).
///
/// An inserted key is always found. Up to the stated number of keys, any other key is found at no
/// more than the stated rate.
///
/// ```
/// use sievelet::BlockedBloom;
///
/// let mut seen = <BlockedBloom![keys: 1_000, rate: 0.01]>::new();
/// assert!(seen.insert(&0xC0FFEE_u32));
/// assert!(seen.contains(&0xC0FFEE_u32));
/// assert!(!seen.contains(&0xBEEF_u32));
/// ```
#[repr(C)]
pub struct BlockedBloom<S, T: ?Sized = AnyKey> {
    inner: Inner<Shape, S>,
    types: PhantomData<fn(&T)>,
}

/// The type of a [`BlockedBloom`](struct@crate::BlockedBloom) filter, from keys and a rate or from
/// a byte budget.
///
/// Put `key: TYPE` first to make it [take only that type](crate::Takes).
///
/// ```
/// use sievelet::BlockedBloom;
///
/// type Quick = BlockedBloom![keys: 1_000, rate: 0.01];
/// type Small = BlockedBloom![bytes: 512, keys: 400];
///
/// assert!(size_of::<Quick>() <= 1_300 && size_of::<Small>() <= 512);
/// ```
#[macro_export]
macro_rules! BlockedBloom {
    ($(key: $key:ty,)? keys: $keys:expr, rate: $rate:expr $(,)?) => {
        $crate::BlockedBloom<$crate::__set!(blocked_bloom, keys: $keys, rate: $rate) $(, $key)?>
    };
    ($(key: $key:ty,)? bytes: $bytes:expr, keys: $keys:expr $(,)?) => {
        $crate::BlockedBloom<$crate::__set!(blocked_bloom, bytes: $bytes, keys: $keys) $(, $key)?>
    };
    ($($mistake:tt)*) => {
        $crate::__usage!("write `keys: N, rate: R` or `bytes: B, keys: N`, after any `key: TYPE`")
    };
}

impl<S: StorageMut<Shape>, T: ?Sized> BlockedBloom<S, T> {
    /// Stores the key. True if it is certainly new; false if it was probably there.
    #[inline]
    pub fn insert<K: Key + ?Sized>(&mut self, key: &K) -> bool
    where
        T: Takes<K>,
    {
        let (shape, table) = self.inner.storage.lend_mut();
        let mut probes = shape.probes_of(key, self.inner.seed);
        let mut newly_set = 0;
        for segment in 0..shape.words_per_key() {
            let (index, bits) = shape.place(segment, &mut probes);
            let word = Fields::WORDS.get(table, index);
            newly_set |= bits & !word;
            Fields::WORDS.set(table, index, word | bits);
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
        other: &BlockedBloom<impl Storage<Shape>, impl Takes<T> + ?Sized>,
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
        other: &BlockedBloom<impl Storage<Shape>, impl Takes<T> + ?Sized>,
    ) -> Result<(), Incompatible> {
        self.inner.combine(&other.inner, BitAnd::bitand)
    }
}

impl<S: Storage<Shape>, T: ?Sized> BlockedBloom<S, T> {
    /// False if the key is certainly absent; true if it is probably present.
    #[inline]
    #[must_use]
    pub fn contains<K: Key + ?Sized>(&self, key: &K) -> bool
    where
        T: Takes<K>,
    {
        let (shape, table) = self.inner.storage.lend();
        let mut probes = shape.probes_of(key, self.inner.seed);
        for segment in 0..shape.words_per_key() {
            let (index, bits) = shape.place(segment, &mut probes);
            if bits & !Fields::WORDS.get(table, index) != 0 {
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

    /// Whether the rate no longer holds: see [`Bloom::is_overfull`](crate::Bloom::is_overfull).
    #[must_use]
    pub fn is_overfull(&self) -> bool {
        self.inner.is_overfull(fixed_limit!(S))
    }

    /// Whether the two have the same shape and seed, and so can be combined.
    #[must_use]
    pub fn is_compatible(
        &self,
        other: &BlockedBloom<impl Storage<Shape>, impl Takes<T> + ?Sized>,
    ) -> bool {
        self.inner.check_compatible(&other.inner).is_ok()
    }

    /// The false-positive rate as it is now. Reads the whole table, and uses floating point.
    #[must_use]
    pub fn expected_rate(&self) -> f64 {
        let (shape, table) = self.inner.storage.lend();
        let words = shape.segment_words;
        let matches = |index| {
            let occupied = Fields::WORDS.get(table, index).count_ones();
            pow(f64::from(occupied) / 32.0, shape.bits_per_word.into())
        };
        let in_segment = |segment| {
            (segment * words..(segment + 1) * words)
                .map(matches)
                .sum::<f64>()
        };
        let segments =
            (0..shape.words_per_key()).map(|segment| in_segment(segment) / f64::from(words));
        shape
            .fill()
            .expected_rate(self.inner.occupied(), segments.product())
    }
}

impl<B: AsRef<[u8]>> BlockedBloom<Buffer<Shape, B>> {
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
        count_ones(table)
    }
}

forward_shape!(BlockedBloom, Stateless);
forward_common_calls!(BlockedBloom<T>);
forward_with_buffer!(BlockedBloom);
