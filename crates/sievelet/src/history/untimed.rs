//! The history with no clock.

use core::marker::PhantomData;

use super::{Entry, Shape, forward_counts};
use crate::generic::{Inner, Wrapper, forward_common_calls};
use crate::{Buffer, Full, Plain, ShapeError, Storage, StorageMut};

/// A [`History`](struct@crate::History) with no clock. Name its type with
/// [`History!`](crate::History!), and leave out `within`.
///
/// A record leaves only when it is pushed out or removed. When every place is taken, a new key
/// pushes out the record that was made or [renewed](Entry::renew) longest ago. All else is as for a
/// `History`, and each record is 4 bytes smaller.
///
/// With [`try_entry`](Self::try_entry) and [`oldest`](Self::oldest), you see every record leave:
///
/// ```
/// let mut present = <sievelet::History![key: u32, value: (), last: 2]>::new();
/// let mut have_left = Vec::new();
///
/// for badge in [7, 8, 7, 9] {
///     match present.try_entry(&badge) {
///         Ok(mut record) => record.renew(),
///         Err(sievelet::Full) => {
///             have_left.extend(present.oldest().map(|record| record.key()));
///             present.entry(&badge); // this pushes the oldest out
///         }
///     }
/// }
/// assert_eq!(have_left, [8]);
/// ```
#[repr(C)]
pub struct UntimedHistory<S, K: ?Sized, V: ?Sized> {
    inner: Inner<Shape, S>,
    types: PhantomData<fn(&K, &V)>,
}

impl<S: StorageMut<Shape>, K: Plain, V: Plain> UntimedHistory<S, K, V> {
    /// The key's record. If it has none, this makes one whose value is all zeros, and pushes out the
    /// oldest if there is no room.
    #[inline(always)]
    pub fn entry(&mut self, key: &K) -> Entry<'_, S, V, K, false> {
        Entry::new(&mut self.inner, key)
    }

    /// As [`entry`](Self::entry), but it pushes nothing out.
    ///
    /// # Errors
    ///
    /// [`Full`], if the key has no record and every place is taken.
    #[inline(always)]
    pub fn try_entry(&mut self, key: &K) -> Result<Entry<'_, S, V, K, false>, Full> {
        Entry::try_new(&mut self.inner, key)
    }

    /// The key's record, if it has one.
    #[inline(always)]
    #[must_use]
    pub fn find(&mut self, key: &K) -> Option<Entry<'_, S, V, K, false>> {
        Entry::find(&mut self.inner, key)
    }

    /// The record that would be pushed out next.
    #[inline(always)]
    #[must_use]
    pub fn oldest(&mut self) -> Option<Entry<'_, S, V, K, false>> {
        Entry::oldest(&mut self.inner)
    }

    /// Removes the key's record, and returns its value. The place is free at once.
    #[inline]
    pub fn remove(&mut self, key: &K) -> Option<V> {
        self.inner.remove(key)
    }

    /// Shows `keep` each record, newest first, and removes those for which it returns false. It may
    /// change their values, which renews nothing.
    pub fn retain(&mut self, keep: impl FnMut(&K, &mut V) -> bool) {
        self.inner.retain(keep);
    }
}

impl<S: Storage<Shape>, K: Plain, V: Plain> UntimedHistory<S, K, V> {
    /// The key's value, if it has a record. This records and renews nothing.
    #[inline]
    #[must_use]
    pub fn peek(&self, key: &K) -> Option<V> {
        self.inner.get(key)
    }

    /// The same as [`peek`](Self::peek), since there is no clock to move.
    #[inline]
    #[must_use]
    pub fn get(&self, key: &K) -> Option<V> {
        self.peek(key)
    }

    /// Whether the key has a record. This records and renews nothing.
    #[inline]
    #[must_use]
    pub fn contains(&self, key: &K) -> bool {
        self.inner.find(key).is_some()
    }

    /// The key and value of each record, newest first. `rev` gives the oldest first.
    #[inline]
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (K, V)> {
        self.inner.iter().map(|(key, value, _)| (key, value))
    }

    /// How many records were pushed out by new keys.
    #[must_use]
    pub fn pushed_out(&self) -> u32 {
        self.inner.pushed_out()
    }
}

impl<B: AsRef<[u8]> + AsMut<[u8]>, K: Plain, V: Plain> UntimedHistory<Buffer<Shape, B>, K, V> {
    /// An empty history with seed 0 in the first `shape.table_bytes()` of `buffer`, which it clears.
    ///
    /// ```
    /// use sievelet::{UntimedHistory, history::Shape};
    ///
    /// let shape = Shape::untimed::<u32, u16>(5_000)?;
    /// let mut counts = UntimedHistory::<_, u32, u16>::with_buffer(shape, vec![0; shape.table_bytes()])?;
    /// assert!(counts.entry(&7).is_new());
    /// # Ok::<(), sievelet::ShapeError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`ShapeError::BufferTooSmall`], [`ShapeError::OtherWidths`] or [`ShapeError::OtherClock`].
    pub fn with_buffer(shape: Shape, buffer: B) -> Result<Self, ShapeError> {
        shape.check_use::<K, V>(false)?;
        Inner::with_buffer(shape, buffer).map(Self::wrap)
    }
}

forward_counts!(UntimedHistory<K, V>);
forward_common_calls!(UntimedHistory<K, V>);
