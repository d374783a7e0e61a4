//! Reports a reading when it changes.

use core::marker::PhantomData;

use crate::generic::{Inner, Wrapper, forward_common_calls};
use crate::history::{Entry, Shape, forward_clock_calls, forward_counts};
use crate::{Buffer, Plain, ShapeError, StorageMut, Verdict};

/// Tells whether a sender's reading is worth reporting. Name its type with
/// [`Changes!`](crate::Changes!).
///
/// A reading is a `Duplicate` only if it equals that sender's last `New` one, and that one is at
/// most T ticks old. So a reading that returns to an earlier value is `New`, and a steady sensor is
/// reported once in each T. A sender that was pushed out is `New` again: no change is ever dropped.
///
/// It is a [`History`](struct@crate::History) of each sender's last reported reading, and has that
/// type's clock, shape and snapshots. If the `pushed_out` of its [`stats`](Self::stats) grows,
/// `senders` is too small.
///
/// ```
/// use sievelet::Changes;
/// use sievelet::Verdict::{Duplicate, New};
///
/// let mut doors = <Changes![key: u16, value: bool, senders: 64, within: 60_000]>::new();
/// let is_open = [false, true, true, false, true];
/// let verdicts = is_open.map(|is_open| doors.observe(&7, &is_open, 0));
/// assert_eq!(verdicts, [New, New, Duplicate, New, New]);
/// ```
#[repr(C)]
pub struct Changes<S, K: ?Sized, V: ?Sized> {
    inner: Inner<Shape, S>,
    types: PhantomData<fn(&K, &V)>,
}

/// The type of a [`Changes`](struct@crate::Changes), from a number of senders and a horizon.
///
/// Give the [`Plain`] types of a sender and of a reading, the number of senders from 1 to 65,535,
/// and a horizon in your ticks.
///
/// ```
/// type Doors = sievelet::Changes![key: u16, value: u8, senders: 64, within: 60_000];
/// assert_eq!(size_of::<Doors>(), 812);
/// ```
#[macro_export]
macro_rules! Changes {
    (key: $key:ty, value: $value:ty, senders: $senders:expr, within: $within:expr $(,)?) => {
        $crate::Changes<$crate::__records!($key, $value, $senders, $within), $key, $value>
    };
    ($($mistake:tt)*) => {
        $crate::__usage!("write `key: K, value: V, senders: N, within: T`")
    };
}

impl<S: StorageMut<Shape>, K: Plain, V: Plain> Changes<S, K, V> {
    /// Tells whether to report the reading, and remembers it if so.
    #[inline]
    pub fn observe(&mut self, sender: &K, reading: &V, now: u32) -> Verdict {
        let mut record: Entry<S, V> = Entry::new(self.inner.at(now), sender);
        if !record.is_new() && record.holds(reading) {
            return Verdict::Duplicate;
        }
        record.write(reading);
        record.renew();
        Verdict::New
    }

    /// Forgets the sender's reading, so that its next one is `New`: after failing to report it,
    /// say. False if there was none.
    #[inline]
    pub fn forget(&mut self, sender: &K, now: u32) -> bool {
        self.inner.at(now).forget(sender)
    }

    /// The sender's last reported reading, if that is at most T ticks old.
    #[inline]
    #[must_use]
    pub fn get(&mut self, sender: &K, now: u32) -> Option<V> {
        self.inner.at(now).get(sender)
    }

    /// Each sender, its last reported reading and the age of that report, newest first.
    #[inline]
    pub fn iter(&mut self, now: u32) -> impl DoubleEndedIterator<Item = (K, V, u32)> {
        self.inner.at(now).iter()
    }
}

impl<B: AsRef<[u8]> + AsMut<[u8]>, K: Plain, V: Plain> Changes<Buffer<Shape, B>, K, V> {
    /// As [`History::with_buffer`](crate::History::with_buffer).
    ///
    /// # Errors
    ///
    /// [`ShapeError::BufferTooSmall`], [`ShapeError::OtherWidths`] or [`ShapeError::OtherClock`].
    pub fn with_buffer(shape: Shape, buffer: B) -> Result<Self, ShapeError> {
        shape.check_use::<K, V>(true)?;
        Inner::with_buffer(shape, buffer).map(Self::wrap)
    }
}

forward_clock_calls!(Changes<K, V>);
forward_counts!(Changes<K, V>);
forward_common_calls!(Changes<K, V>);
