//! An exact window that keeps a value with each key.

mod calls;
mod chains;
mod entry;
mod forward;
mod migrate;
mod records;
mod ring;
mod shape;
mod stored;
#[cfg(test)]
mod tests;
mod untimed;
// A part of `__any` that needs this module's private calls.
#[cfg(feature = "__any")]
#[path = "../any/history.rs"]
mod untyped;

pub use entry::Entry;
pub(crate) use forward::{forward_clock_calls, forward_counts};
pub use shape::Shape;
pub use untimed::UntimedHistory;

use core::marker::PhantomData;

use crate::generic::{Inner, Wrapper, forward_common_calls};
use crate::{Buffer, Full, Plain, ShapeError, Storage, StorageMut};

/// Keeps a record for each of the latest keys, with a value, for a limited time. Name its type with
/// [`History!`](crate::History!).
///
/// The *horizon* of T ticks is the macro's `within`. With no `within`, the macro names an
/// [`UntimedHistory`].
///
/// - It is exact. Keys are stored whole, so there is no false positive, and they can be listed.
/// - A record's age counts from when it was made or last [renewed](Entry::renew). It is there while
///   its age is at most T, and gone after that. Nothing but `renew` renews it.
/// - When every place holds a live record, a new key pushes out the record with the greatest age.
///   Of equals, that is the one made or renewed first. Renewing takes no further place.
/// - No call pauses to clear: each frees at most eight expired records. It finds a key in one or
///   two steps on average, and in `last` steps if someone who knows the seed chooses the keys.
///
/// A snapshot checks the widths of keys and values, but not their types. If one with a right
/// checksum has links that no history could have, it restores as an empty history.
///
/// `now` follows the rules of [`TimedDedup`'s clock](struct@crate::TimedDedup#the-clock). Every
/// call that takes it, except `peek`, moves the clock, and so needs `&mut self`.
///
/// ```
/// use sievelet::History;
///
/// // The highest hop limit with which each packet has arrived.
/// let mut packets = <History![key: (u32, u32), value: u8, last: 240, within: 600_000]>::new();
///
/// let mut should_forward = |packet, hop_limit, now| {
///     let mut record = packets.entry(&packet, now);
///     let is_better = record.is_new() || hop_limit > record.get();
///     if is_better {
///         record.set(hop_limit);
///     }
///     is_better
/// };
/// assert!(should_forward((7, 1), 2, 0));
/// assert!(!should_forward((7, 1), 1, 300));
/// assert!(should_forward((7, 1), 3, 450));
/// ```
#[repr(C)]
pub struct History<S, K: ?Sized = [u8], V: ?Sized = [u8]> {
    inner: Inner<Shape, S>,
    types: PhantomData<fn(&K, &V)>,
}

/// The type of a [`History`](struct@crate::History), or of an [`UntimedHistory`].
///
/// Give the [`Plain`] types of its keys and values, its number of records from 1 to 65,535, and a
/// horizon from 1 to 2^30 of your ticks. Leave out `within` for an `UntimedHistory`, which has no clock.
/// [`history::Shape`](Shape) gives the bytes of a record.
///
/// ```
/// use sievelet::History;
///
/// type Packets = History![key: (u32, u32), value: [u8; 8], last: 240, within: 600_000];
/// type Neighbours = History![key: u16, value: (), last: 32, within: 30_000];
/// type Routes = History![key: (u32, u32), value: [u8; 8], last: 240];
///
/// assert_eq!((size_of::<Packets>(), size_of::<Neighbours>()), (5_804, 428));
/// assert_eq!(size_of::<Routes>(), 4_844);
/// ```
#[macro_export]
macro_rules! History {
    (key: $key:ty, value: $value:ty, last: $last:expr, within: $within:expr $(,)?) => {
        $crate::History<$crate::__records!($key, $value, $last, $within), $key, $value>
    };
    (key: $key:ty, value: $value:ty, last: $last:expr $(,)?) => {
        $crate::UntimedHistory<$crate::__records!($key, $value, $last), $key, $value>
    };
    ($($mistake:tt)*) => {
        $crate::__usage!("write `key: K, value: V, last: N`, and then any `within: T`; with no value, write `value: ()`")
    };
}

/// The storage of a `History`, or of a type that is built on one.
#[doc(hidden)]
#[macro_export]
macro_rules! __records {
    ($key:ty, $value:ty, $last:expr, $within:expr) => {
        $crate::__inline!($crate::history::Shape::new::<$key, $value>(
            $crate::__count!($last),
            $crate::__count!($within),
        ))
    };
    ($key:ty, $value:ty, $last:expr) => {
        $crate::__inline!($crate::history::Shape::untimed::<$key, $value>(
            $crate::__count!($last)
        ))
    };
}

impl<S: StorageMut<Shape>, K: Plain, V: Plain> History<S, K, V> {
    /// The key's record. If it has none, this makes one whose value is all zeros, and pushes out the
    /// oldest if there is no room.
    #[inline(always)]
    pub fn entry(&mut self, key: &K, now: u32) -> Entry<'_, S, V> {
        Entry::new(self.inner.at(now), key)
    }

    /// As [`entry`](Self::entry), but it pushes nothing out.
    ///
    /// # Errors
    ///
    /// [`Full`], if the key has no record and every place holds a live one.
    #[inline(always)]
    pub fn try_entry(&mut self, key: &K, now: u32) -> Result<Entry<'_, S, V, K>, Full> {
        Entry::try_new(self.inner.at(now), key)
    }

    /// The key's record, if it has one.
    #[inline(always)]
    #[must_use]
    pub fn find(&mut self, key: &K, now: u32) -> Option<Entry<'_, S, V, K>> {
        Entry::find(self.inner.at(now), key)
    }

    /// The record that would leave next. It takes as long as [`len`](Self::len).
    ///
    /// Records expire in silence. To see every record leave, use an [`UntimedHistory`].
    #[inline(always)]
    #[must_use]
    pub fn oldest(&mut self, now: u32) -> Option<Entry<'_, S, V, K>> {
        Entry::oldest(self.inner.at(now))
    }

    /// The key's value, if it has a record. This records and renews nothing.
    #[inline]
    #[must_use]
    pub fn get(&mut self, key: &K, now: u32) -> Option<V> {
        self.inner.at(now).get(key)
    }

    /// Whether the key has a record. This records and renews nothing.
    #[inline]
    #[must_use]
    pub fn contains(&mut self, key: &K, now: u32) -> bool {
        self.inner.at(now).find(key).is_some()
    }

    /// Removes the key's record, and returns its value. The place is free at once.
    #[inline]
    pub fn remove(&mut self, key: &K, now: u32) -> Option<V> {
        self.inner.at(now).remove(key)
    }

    /// The key, value and age of each record, newest first. `rev` gives the oldest first.
    #[inline]
    pub fn iter(&mut self, now: u32) -> impl DoubleEndedIterator<Item = (K, V, u32)> {
        self.inner.at(now).iter()
    }

    /// Shows `keep` each record, newest first, and removes those for which it returns false. It may
    /// change their values, which renews nothing.
    pub fn retain(&mut self, now: u32, keep: impl FnMut(&K, &mut V) -> bool) {
        self.inner.at(now).retain(keep);
    }
}

impl<S: Storage<Shape>, K: Plain, V: Plain> History<S, K, V> {
    /// As [`get`](Self::get), but it does not move the clock, and so needs only `&self`.
    #[inline]
    #[must_use]
    pub fn peek(&self, key: &K, now: u32) -> Option<V> {
        self.inner.get_at(key, now)
    }
}

impl<S: Storage<Shape>, K, V> History<S, K, V> {
    /// How many live records were pushed out by new keys. If this grows, `last` is too small for
    /// the traffic.
    #[must_use]
    pub fn pushed_out(&self) -> u32 {
        self.inner.pushed_out()
    }
}

impl<B: AsRef<[u8]> + AsMut<[u8]>, K: Plain, V: Plain> History<Buffer<Shape, B>, K, V> {
    /// An empty history with seed 0 in the first `shape.table_bytes()` of `buffer`, which it clears.
    ///
    /// ```
    /// use sievelet::{History, history::Shape};
    ///
    /// let shape = Shape::new::<u32, u16>(5_000, 60_000)?;
    /// let mut counts: History<_, u32, u16> = History::with_buffer(shape, vec![0; shape.table_bytes()])?;
    /// assert!(counts.entry(&7, 0).is_new());
    /// # Ok::<(), sievelet::ShapeError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`ShapeError::BufferTooSmall`], [`ShapeError::OtherWidths`] or [`ShapeError::OtherClock`].
    pub fn with_buffer(shape: Shape, buffer: B) -> Result<Self, ShapeError> {
        shape.check_use::<K, V>(true)?;
        Inner::with_buffer(shape, buffer).map(Self::wrap)
    }
}

forward_clock_calls!(History<K, V>);
forward_counts!(History<K, V>);
forward_common_calls!(History<K, V>);
