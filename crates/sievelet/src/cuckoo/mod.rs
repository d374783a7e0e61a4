//! A Cuckoo filter whose failed insert loses nothing.

mod buckets;
mod occupancy;
mod shape;
mod traits;
mod tuning;

pub use shape::Shape;
pub use tuning::Tuning;

use core::marker::PhantomData;

use crate::generic::{Inner, Wrapper, forward_common_calls, forward_shape, forward_with_buffer};
use crate::{AnyKey, Buffer, Full, Key, ShapeError, Storage, StorageMut, Takes};
use buckets::{Buckets, EMPTY, Entry};
use occupancy::Occupancy;

/// A set with removal, which stores a fingerprint for each insert. Name its type with
/// [`Cuckoo!`](crate::Cuckoo!).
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
#[repr(C)]
pub struct Cuckoo<S, T: ?Sized = AnyKey> {
    inner: Inner<Shape, S>,
    types: PhantomData<fn(&T)>,
}

/// The type of a [`Cuckoo`](struct@crate::Cuckoo) filter, from keys and a rate, a fingerprint width
/// or a byte budget.
///
/// The options `bucket_size` and `relocations` may follow: see [`Tuning`](crate::cuckoo::Tuning).
///
/// Put `key: TYPE` first to make it [take only that type](crate::Takes).
///
/// ```
/// use sievelet::Cuckoo;
///
/// type Peers = Cuckoo![keys: 1_000, rate: 0.001];
/// type Small = Cuckoo![bytes: 512, keys: 200];
/// type Prompt = Cuckoo![keys: 1_000, fingerprint: 16, bucket_size: 8, relocations: 32];
///
/// assert!(size_of::<Peers>() <= 1_900 && size_of::<Small>() <= 512);
/// assert_eq!(Prompt::SHAPE.relocations(), 32);
/// ```
#[macro_export]
macro_rules! Cuckoo {
    ($(key: $key:ty,)? keys: $keys:expr, rate: $rate:expr $(, $option:ident: $value:expr)* $(,)?) => {
        $crate::Cuckoo<
            $crate::__tuned!($($option: $value),*; with_rate($crate::__count!($keys), $rate))
            $(, $key)?
        >
    };
    ($(key: $key:ty,)? keys: $keys:expr, fingerprint: $bits:expr $(, $option:ident: $value:expr)* $(,)?) => {
        $crate::Cuckoo<
            $crate::__tuned!($($option: $value),*;
                with_fingerprint($crate::__count!($keys), $crate::__count!($bits)))
            $(, $key)?
        >
    };
    ($(key: $key:ty,)? bytes: $bytes:expr, keys: $keys:expr $(, $option:ident: $value:expr)* $(,)?) => {
        $crate::Cuckoo<
            $crate::__tuned!($($option: $value),*;
                with_budget($crate::__count!($bytes), $crate::__count!($keys)))
            $(, $key)?
        >
    };
    ($($mistake:tt)*) => {
        $crate::__usage!(
            "write `keys: N, rate: R`, `keys: N, fingerprint: BITS` or `bytes: B, keys: N`, after any `key: TYPE`"
        )
    };
}

/// The storage of a `Cuckoo`, from its options and the call of `Tuning` that sizes it.
#[doc(hidden)]
#[macro_export]
macro_rules! __tuned {
    ($($option:ident: $value:expr),*; $($size:tt)*) => {
        $crate::__inline!($crate::cuckoo::Tuning::new()$(.$option($crate::__count!($value)))*.$($size)*)
    };
}

impl<S: StorageMut<Shape>, T: ?Sized> Cuckoo<S, T> {
    /// Stores the key, again if it is already there. It moves at most the shape's
    /// [`relocations`](Shape::relocations) other fingerprints.
    ///
    /// # Errors
    ///
    /// [`Full`], after moving them all back.
    #[inline]
    pub fn insert<K: Key + ?Sized>(&mut self, key: &K) -> Result<(), Full>
    where
        T: Takes<K>,
    {
        self.place(self.buckets().entry(key))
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
    pub fn insert_if_absent<K: Key + ?Sized>(&mut self, key: &K) -> Result<bool, Full>
    where
        T: Takes<K>,
    {
        let entry = self.buckets().entry(key);
        if self
            .buckets()
            .holds_in_either(self.inner.storage.lend().1, entry)
        {
            return Ok(false);
        }
        // Otherwise the compiler keeps both buckets on the stack, to save reading them again.
        self.place(core::hint::black_box(entry)).map(|()| true)
    }

    /// Removes one copy of the key. False, with nothing changed, if it is absent.
    ///
    /// Removing a key that was never stored, but is a false positive, loses another key.
    #[inline]
    pub fn remove<K: Key + ?Sized>(&mut self, key: &K) -> bool
    where
        T: Takes<K>,
    {
        let (shape, table) = self.inner.storage.lend_mut();
        let buckets = Buckets {
            shape,
            seed: self.inner.seed,
        };
        let entry = buckets.entry(key);
        let removed = buckets.replace_in_either(table, entry, entry.fingerprint, EMPTY);
        self.inner.state.0 = self.inner.state.0.wrapping_sub(removed.into());
        removed
    }

    #[inline(always)]
    fn place(&mut self, entry: Entry) -> Result<(), Full> {
        let (shape, table) = self.inner.storage.lend_mut();
        let buckets = Buckets {
            shape,
            seed: self.inner.seed,
        };
        if !buckets.replace_in_either(table, entry, EMPTY, entry.fingerprint) {
            buckets.make_room(table, entry)?;
        }
        self.inner.state.0 = self.inner.state.0.wrapping_add(1);
        Ok(())
    }
}

impl<S: Storage<Shape>, T: ?Sized> Cuckoo<S, T> {
    #[inline(always)]
    fn buckets(&self) -> Buckets<'_> {
        Buckets {
            shape: self.inner.shape(),
            seed: self.inner.seed,
        }
    }

    /// False if the key is certainly absent; true if it is probably present.
    #[inline]
    #[must_use]
    pub fn contains<K: Key + ?Sized>(&self, key: &K) -> bool
    where
        T: Takes<K>,
    {
        self.buckets()
            .holds_in_either(self.inner.storage.lend().1, self.buckets().entry(key))
    }

    /// How often the key is stored, or more by chance.
    #[inline]
    #[must_use]
    pub fn count<K: Key + ?Sized>(&self, key: &K) -> usize
    where
        T: Takes<K>,
    {
        let (buckets, table) = (self.buckets(), self.inner.storage.lend().1);
        let entry = buckets.entry(key);
        buckets.count(table, entry) + buckets.count(table, buckets.other(entry))
    }

    /// The number of stored keys, with every copy.
    #[must_use]
    pub fn len(&self) -> usize {
        self.inner.state.0 as usize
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
        f64::from(self.inner.state.0) / f64::from(self.inner.shape().slots())
    }

    /// The false-positive rate as it is now. Uses floating point.
    #[must_use]
    pub fn expected_rate(&self) -> f64 {
        self.inner.shape().rate_with(self.inner.state.0)
    }
}

impl<B: AsRef<[u8]>> Cuckoo<Buffer<Shape, B>> {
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

forward_shape!(Cuckoo, Occupancy);
forward_common_calls!(Cuckoo<T>);
forward_with_buffer!(Cuckoo);
