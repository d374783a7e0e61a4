//! A sliding window over the last keys.

mod ring;
mod shape;

pub(crate) use ring::{Lookup, Outcome, Ring};
pub use shape::Shape;

use crate::common::filter_basics;
use crate::filter::impl_filter;
use crate::hash::Seed;
use crate::{Key, Storage, StorageMut};

/// What a window filter says of a key.
///
/// ```
/// use sievelet::{Dedup, Verdict};
///
/// let mut recent = <Dedup![last: 8, exact: u32]>::new();
/// let verdicts = [1_u32, 1].map(|key| recent.observe(&key));
/// assert_eq!(verdicts, [Verdict::New, Verdict::Duplicate]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use = "the key is recorded either way: act on the verdict"]
pub enum Verdict {
    /// Certainly not in the window, and now recorded.
    New,
    /// In the window, or a false positive. Nothing was recorded or refreshed.
    Duplicate,
}

/// Remembers the last W new keys. Name its type with [`Dedup!`](crate::Dedup!).
///
/// - A key answered `New` is answered `Duplicate` while it is among the last W answered `New`, and
///   its record is gone after that. `Duplicate` refreshes nothing.
/// - A fresh key is wrongly answered `Duplicate` at no more than the stated rate, and never with
///   `exact`. **That drops a real packet**, and its retransmissions until the colliding record leaves.
/// - A call reads at most 24 records, whatever W is. With `exact` it reads one or two on average,
///   and W if someone who knows the seed chooses the keys.
///
/// An `exact` filter holds a key's bytes as one number, so give it keys of one type. Where keys
/// come round again, as from a short counter, use [`TimedDedup`](struct@crate::TimedDedup).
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
#[derive(Clone)]
#[repr(C)]
pub struct Dedup<S> {
    seed: Seed,
    state: Ring,
    storage: S,
}

impl<S: StorageMut<Shape>> Dedup<S> {
    /// Tells whether the key is new, and records it if so.
    ///
    /// A key too wide for a macro's `exact` type fails `cargo build`, though not `cargo check`.
    /// For a shape chosen at run time, ask [`check_key`](Shape::check_key) once.
    #[inline]
    pub fn observe<K: Key + ?Sized>(&mut self, key: &K) -> Verdict {
        const { Self::require_key::<K>() }
        let lookup = self.search(key);
        let (shape, table) = self.storage.lend_mut();
        self.state.observe(shape, table, &lookup)
    }

    /// Erases the key's record, so that it is new again: after failing to forward a packet, say.
    /// False if it has none. The slot still counts towards the window.
    ///
    /// Use it only for keys that were answered `New`. On a false positive it erases another key.
    #[inline]
    pub fn forget<K: Key + ?Sized>(&mut self, key: &K) -> bool {
        const { Self::require_key::<K>() }
        let lookup = self.search(key);
        let (shape, table) = self.storage.lend_mut();
        self.state.forget(shape, table, &lookup)
    }

    #[inline(always)]
    fn store<K: Key + ?Sized>(&mut self, key: &K) -> Result<(), crate::Full> {
        let stored = self.observe(key) == Verdict::New || self.holds(key);
        stored.then_some(()).ok_or(crate::Full)
    }
}

impl<S: Storage<Shape>> Dedup<S> {
    /// Whether the key is in the window, without recording it. Ask this first, authenticate the
    /// packet, and only then `observe` it, so that a forgery cannot block the real one.
    #[inline]
    #[must_use]
    pub fn contains<K: Key + ?Sized>(&self, key: &K) -> bool {
        const { Self::require_key::<K>() }
        self.search(key).outcome == Outcome::Found
    }

    /// How much of the window is taken, with forgotten keys.
    #[must_use]
    pub fn len(&self) -> usize {
        self.state.live as usize
    }

    /// Whether none of the window is taken.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How many keys met a full chain, and were answered `Duplicate` without a record. Ordinary
    /// keys do so once in 10^11: any count suggests chosen keys, and calls for a new seed.
    #[must_use]
    pub fn refused(&self) -> u32 {
        self.state.refused
    }

    #[inline(always)]
    fn holds<K: Key + ?Sized>(&self, key: &K) -> bool {
        self.contains(key)
    }

    /// Each public call checks for itself, so that the compiler points at its caller.
    const fn require_key<K: Key + ?Sized>() {
        if let Some(shape) = S::FIXED {
            shape.require_key::<K>();
        }
    }

    #[inline(always)]
    fn search<K: Key + ?Sized>(&self, key: &K) -> Lookup {
        let (shape, table) = self.storage.lend();
        self.state.search(shape, table, self.seed, key)
    }
}

/// Observes each key in turn.
impl<S: StorageMut<Shape>, K: Key> Extend<K> for Dedup<S> {
    fn extend<I: IntoIterator<Item = K>>(&mut self, keys: I) {
        for key in keys {
            let _ = self.observe(&key);
        }
    }
}

filter_basics!(Dedup, Shape, Ring);
impl_filter!(Dedup, Shape);
