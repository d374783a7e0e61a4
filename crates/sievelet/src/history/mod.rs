//! An exact window that keeps a value with each key.

mod calls;
mod chains;
mod entry;
mod records;
mod ring;
mod shape;
mod stored;
#[cfg(test)]
mod tests;
mod traits;

pub use entry::Entry;
pub use shape::Shape;

use core::marker::PhantomData;

use crate::generic::{Inner, Wrapper, forward_common_calls};
use crate::plain::Reader;
use crate::{Buffer, Plain, ShapeError, Stats, Storage, StorageMut};
use records::Link;

/// Keeps a record for each of the latest keys, with a value, for a horizon of T ticks. Name its
/// type with [`History!`](crate::History!).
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
/// call that takes it moves the clock, and so needs `&mut self`.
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

/// The type of a [`History`](struct@crate::History), from the [`Plain`] types of its keys and
/// values, its number of records from 1 to 65,535, and a horizon from 1 to 2^30 of the caller's
/// ticks. [`history::Shape`](Shape) gives the bytes of a record.
///
/// ```
/// use sievelet::History;
///
/// type Packets = History![key: (u32, u32), value: [u8; 8], last: 240, within: 600_000];
/// type Neighbours = History![key: u16, value: (), last: 32, within: 30_000];
///
/// assert_eq!((size_of::<Packets>(), size_of::<Neighbours>()), (5_804, 428));
/// ```
#[macro_export]
macro_rules! History {
    (key: $key:ty, value: $value:ty, last: $last:expr, within: $within:expr $(,)?) => {
        $crate::History<$crate::__records!($key, $value, $last, $within), $key, $value>
    };
    ($($other:tt)*) => {
        ::core::compile_error!("write `key: K, value: V, last: N, within: T`; with no value, write `value: ()`")
    };
}

/// The storage of a `History` or a `Changes`.
#[doc(hidden)]
#[macro_export]
macro_rules! __records {
    ($key:ty, $value:ty, $last:expr, $within:expr) => {
        $crate::__inline!($crate::history::Shape::new::<$key, $value>(
            $crate::__count!($last),
            $crate::__count!($within),
        ))
    };
}

impl<S: StorageMut<Shape>, K: Plain, V: Plain> History<S, K, V> {
    /// The key's record. If it has none, this makes one whose value is all zeros.
    #[inline(always)]
    pub fn entry(&mut self, key: &K, now: u32) -> Entry<'_, S, V> {
        Entry::new(&mut self.inner, key, now)
    }

    /// The key's value, if it has a record. This records and renews nothing.
    #[inline]
    #[must_use]
    pub fn get(&mut self, key: &K, now: u32) -> Option<V> {
        let place = self.inner.find(key, now)?;
        Some(read(self.inner.records().value(place)))
    }

    /// Whether the key has a record. This records and renews nothing.
    #[inline]
    #[must_use]
    pub fn contains(&mut self, key: &K, now: u32) -> bool {
        self.inner.find(key, now).is_some()
    }

    /// Removes the key's record, and returns its value. The place is free at once.
    #[inline]
    pub fn remove(&mut self, key: &K, now: u32) -> Option<V> {
        let place = self.inner.find(key, now)?;
        self.inner.free(place);
        Some(read(self.inner.records().value(place)))
    }

    /// The key, value and age of each record, newest first.
    #[inline]
    pub fn iter(&mut self, now: u32) -> impl Iterator<Item = (K, V, u32)> {
        self.inner.advance(now);
        let records = self.inner.live_records();
        records.map(|(key, value, age)| (read(key), read(value), age))
    }

    /// Shows `keep` each record, newest first, and removes those for which it returns false. It may
    /// change their values, which renews nothing.
    pub fn retain(&mut self, now: u32, mut keep: impl FnMut(&K, &mut V) -> bool) {
        self.inner.advance(now);
        let mut walk = self.inner.state.walk(Link::Older);
        while let Some(place) = self.inner.next_live(&mut walk) {
            let table = self.inner.records();
            let mut value = read(table.value(place));
            if keep(&read(table.key(place)), &mut value) {
                self.inner.split().1.set_value(place, &value);
            } else {
                self.inner.free(place);
            }
        }
    }

    /// Tells the time with no key: before saving, or to bridge a silence of 2^32 - T ticks.
    #[inline]
    pub fn advance(&mut self, now: u32) {
        self.inner.advance(now);
    }

    /// Carries on under a clock that has restarted, as after a reboot. Every record ages by
    /// `ticks_off` (pass 0 if it is unknown), and the next call sets the clock afresh.
    pub fn resume(&mut self, ticks_off: u32) {
        self.inner.resume(ticks_off);
    }
}

impl<S: Storage<Shape>, K, V> History<S, K, V> {
    /// The number of records at the time of the last call. It takes a step for each expired record
    /// that is not yet freed. There are none of those unless more than eight expired at once.
    #[must_use]
    pub fn len(&self) -> usize {
        self.stats().len as usize
    }

    /// Whether there was no record at the time of the last call.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.inner.live_records().next().is_none()
    }

    /// How many live records were pushed out by new keys. If this grows, `last` is too small for
    /// the traffic.
    #[must_use]
    pub fn pushed_out(&self) -> u32 {
        self.inner.state.pushed_out
    }

    /// How full it was at the last call, with its counters, to log or to send. Call
    /// [`advance`](Self::advance) first to bring it up to date. It takes as long as [`len`](Self::len).
    #[must_use]
    pub fn stats(&self) -> Stats {
        self.inner.stats()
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
    /// [`ShapeError::BufferTooSmall`], or [`ShapeError::OtherWidths`].
    pub fn with_buffer(shape: Shape, buffer: B) -> Result<Self, ShapeError> {
        shape.check_types::<K, V>()?;
        Inner::with_buffer(shape, buffer).map(Self::wrap)
    }
}

forward_common_calls!(History<K, V>);

#[inline(always)]
fn read<T: Plain>(stored: &[u8]) -> T {
    T::__read(&mut Reader(stored))
}
