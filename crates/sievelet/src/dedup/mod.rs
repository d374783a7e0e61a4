//! A sliding window over the last keys.

mod ring;
mod shape;
mod traits;

pub use crate::verdict::Verdict;
pub(crate) use ring::{Lookup, Outcome, Ring};
pub use shape::Shape;

use core::marker::PhantomData;

use crate::generic::{Inner, forward_common_calls, forward_shape, forward_with_buffer};
use crate::{AnyKey, Key, Stats, Storage, StorageMut, Takes};

/// Drops copies of the latest keys. Name its type with [`Dedup!`](crate::Dedup!).
///
/// It remembers a *window* of W new keys, where W is the macro's `last`.
///
/// - A key answered `New` is answered `Duplicate` while it is among the last W answered `New`, and
///   it is forgotten after that. `Duplicate` refreshes nothing.
/// - A fresh key is wrongly answered `Duplicate` at no more than the stated rate, and never with
///   `exact`. **That drops a real packet**, and its retransmissions until the key with the same
///   fingerprint leaves.
/// - A call reads at most 24 fingerprints, whatever W is. With `exact` it reads one or two on
///   average, and W if someone who knows the seed chooses the keys.
///
/// The window holds a *fingerprint* of each key, which is a part of the key's hash. With `exact`,
/// the fingerprint is the whole key, held as one number, so give that filter keys of one type.
///
/// Where keys come round again, as from a short counter, use
/// [`TimedDedup`](struct@crate::TimedDedup).
///
/// ```
/// use sievelet::{Dedup, Verdict};
///
/// let mut recent = <Dedup![last: 2, rate: 0.001]>::new();
/// assert_eq!(recent.observe("a"), Verdict::New);
/// assert_eq!(recent.observe("b"), Verdict::New);
/// assert_eq!(recent.observe("a"), Verdict::Duplicate);
/// assert_eq!(recent.observe("c"), Verdict::New);
/// assert!(!recent.contains("a"));
/// ```
#[repr(C)]
pub struct Dedup<S, T: ?Sized = AnyKey> {
    inner: Inner<Shape, S>,
    types: PhantomData<fn(&T)>,
}

/// The type of a [`Dedup`](struct@crate::Dedup) filter, from a window and either a rate or the type
/// of an exact key.
///
/// Put `key: TYPE` first to make it [take only that type](crate::Takes). With a rate, put
/// `bucket_size: 2` or `1` last to make it [quicker and larger](Shape::with_bucket_size).
///
/// ```
/// use sievelet::Dedup;
///
/// type Recent = Dedup![last: 1_000, rate: 0.001];
/// type Quick = Dedup![last: 1_000, rate: 0.001, bucket_size: 2];
/// type Frames = Dedup![last: 128, exact: u64];
///
/// assert_eq!((size_of::<Recent>(), size_of::<Quick>()), (3_272, 3_648));
/// assert_eq!(Frames::RATE, 0.0);
/// ```
#[macro_export]
macro_rules! Dedup {
    ($(key: $key:ty,)? last: $last:expr, rate: $rate:expr $(, bucket_size: $size:expr)? $(,)?) => {
        $crate::Dedup<
            $crate::__inline!($crate::__window!($last, rate: $rate $(, bucket_size: $size)?))
            $(, $key)?
        >
    };
    ($(key: $key:ty,)? last: $last:expr, exact: $exact:ty $(,)?) => {
        $crate::Dedup<$crate::__inline!($crate::__window!($last, exact: $exact)) $(, $key)?>
    };
    ($($mistake:tt)*) => {
        $crate::__usage!("write `last: W, rate: R` or `last: W, exact: u32`, after any `key: TYPE`; with a rate, `bucket_size: B` may come last")
    };
}

/// The shape of a `Dedup`, which is also the window of a `TimedDedup`.
#[doc(hidden)]
#[macro_export]
macro_rules! __window {
    ($last:expr, rate: $rate:expr) => {
        $crate::dedup::Shape::with_rate($crate::__count!($last), $rate)
    };
    ($last:expr, rate: $rate:expr, bucket_size: $size:expr) => {
        $crate::dedup::Shape::with_bucket_size(
            $crate::__count!($last),
            $rate,
            $crate::__count!($size),
        )
    };
    ($last:expr, exact: $exact:ty) => {
        $crate::dedup::Shape::exact::<$exact>($crate::__count!($last))
    };
}

impl<S: StorageMut<Shape>, T: ?Sized> Dedup<S, T> {
    /// Tells whether the key is new, and remembers it if so.
    ///
    /// A key too wide for a macro's `exact` type fails `cargo build`, though not `cargo check`.
    /// For a shape chosen at run time, ask [`check_key`](Shape::check_key) once.
    #[inline]
    pub fn observe<K: Key + ?Sized>(&mut self, key: &K) -> Verdict
    where
        T: Takes<K>,
    {
        const { Self::require_key::<K>() }
        let Inner {
            seed,
            state,
            storage,
        } = &mut self.inner;
        let (shape, table) = storage.lend_mut();
        shape.specialised(
            #[inline(always)]
            || {
                let lookup = state.search(shape, table, *seed, key);
                // In the benchmark, any other window is quicker without this.
                let frees_registers = const {
                    matches!(S::FIXED, Some(shape) if shape.exact_width == 0 && shape.last > 4)
                };
                state.observe(shape, table, &lookup, frees_registers)
            },
        )
    }

    /// Forgets the key, so that it is new again: after failing to forward a packet, say.
    /// False if the key is not in the window. Its slot still counts towards the window.
    ///
    /// Use it only for keys that were answered `New`. On a false positive it erases another key.
    #[inline]
    pub fn forget<K: Key + ?Sized>(&mut self, key: &K) -> bool
    where
        T: Takes<K>,
    {
        const { Self::require_key::<K>() }
        let lookup = self.search(key);
        let (shape, table) = self.inner.storage.lend_mut();
        self.inner.state.forget(shape, table, &lookup)
    }
}

impl<S: Storage<Shape>, T: ?Sized> Dedup<S, T> {
    /// Whether the key is in the window, without remembering it. Ask this first, authenticate the
    /// packet, and only then `observe` it, so that a forgery cannot block the real one.
    #[inline]
    #[must_use]
    pub fn contains<K: Key + ?Sized>(&self, key: &K) -> bool
    where
        T: Takes<K>,
    {
        const { Self::require_key::<K>() }
        self.search(key).outcome == Outcome::Found
    }

    /// How much of the window is taken, with forgotten keys.
    #[must_use]
    pub fn len(&self) -> usize {
        self.inner.state.live as usize
    }

    /// Whether none of the window is taken.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How many keys met a full chain, and were answered `Duplicate` without being remembered.
    /// Ordinary keys do so once in 10^11: any count suggests chosen keys, and calls for a new seed.
    #[must_use]
    pub fn refused(&self) -> u32 {
        self.inner.state.refused
    }

    /// How full it is, with its counters, to log or to send.
    #[must_use]
    pub fn stats(&self) -> Stats {
        Stats {
            len: self.len() as u32,
            capacity: self.capacity() as u32,
            pushed_out: 0,
            refused: self.refused(),
        }
    }

    /// Each public call checks for itself, so that the compiler points at its caller.
    const fn require_key<K: Key + ?Sized>() {
        if let Some(shape) = S::FIXED {
            shape.require_key::<K>();
        }
    }

    #[inline(always)]
    fn search<K: Key + ?Sized>(&self, key: &K) -> Lookup {
        let (shape, table) = self.inner.storage.lend();
        self.inner.state.search(shape, table, self.inner.seed, key)
    }
}

forward_shape!(Dedup, Ring);
forward_common_calls!(Dedup<T>);
forward_with_buffer!(Dedup);
