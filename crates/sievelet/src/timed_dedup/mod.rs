//! A sliding window over the last keys, with expiry.

mod at;
mod epochs;
mod shape;

pub use shape::Shape;

use core::marker::PhantomData;

use crate::dedup::{Lookup, Outcome};
use crate::generic::{Inner, forward_common_calls, forward_shape, forward_with_buffer};
use crate::{AnyKey, Key, Stats, Storage, StorageMut, Takes, Verdict};
use epochs::TimedRing;

/// Drops copies of the latest keys, for a limited time. Name its type with
/// [`TimedDedup!`](crate::TimedDedup!).
///
/// It is a [`Dedup`](struct@crate::Dedup) whose keys also expire. It remembers a *window* of W new
/// keys for a *horizon* of T ticks, where W is the macro's `last` and T is its `within`.
///
/// - A key answered `New` is answered `Duplicate` while it is among the last W answered `New` and
///   at most T ticks old. It is forgotten after W more, or from age T + ceil(T / 4).
/// - `Duplicate` refreshes nothing, so a periodic sender is never blocked for good.
/// - A fresh key is wrongly answered `Duplicate` at no more than the stated rate, and never with
///   `exact`. **That drops a real packet**, and its retransmissions until the key with the same
///   fingerprint leaves.
/// - No call pauses to rotate or clear.
///
/// # The clock
///
/// `now` is in any unit, and may wrap, **but only at 2^32**: widen a 16- or 24-bit counter first.
/// The first call sets the filter's clock. A step backwards of up to T holds it; any other step
/// advances it, so a larger step backwards expires everything. Calls must come less than
/// 2^32 - T ticks apart.
///
/// ```
/// use sievelet::{TimedDedup, Verdict};
///
/// let mut heard = <TimedDedup![last: 128, exact: u32, within: 9_000]>::new();
/// let packet = (0x1A2B_u16, 200_u8);
/// assert_eq!(heard.observe(&packet, 1_000), Verdict::New);
/// assert_eq!(heard.observe(&packet, 10_000), Verdict::Duplicate);
/// // The sender's counter has come round.
/// assert_eq!(heard.observe(&packet, 60_000), Verdict::New);
/// ```
#[repr(C)]
pub struct TimedDedup<S, T: ?Sized = AnyKey> {
    inner: Inner<Shape, S>,
    types: PhantomData<fn(&T)>,
}

/// The type of a [`TimedDedup`](struct@crate::TimedDedup) filter: as [`Dedup!`](crate::Dedup!), with a horizon in
/// the caller's ticks.
///
/// Put `key: TYPE` first to make it [take only that type](crate::Takes). With a rate, put
/// `bucket_size: 2` or `1` last to make it [quicker and larger](crate::dedup::Shape::with_bucket_size).
///
/// ```
/// use sievelet::TimedDedup;
///
/// type Heard = TimedDedup![last: 1_000, rate: 0.001, within: 600_000];
/// type Quick = TimedDedup![last: 1_000, rate: 0.001, within: 600_000, bucket_size: 2];
/// type Frames = TimedDedup![last: 128, exact: u32, within: 9_000];
///
/// assert_eq!((size_of::<Heard>(), size_of::<Quick>()), (3_332, 3_708));
/// assert_eq!(Frames::SHAPE.horizon(), 9_000);
/// ```
#[macro_export]
macro_rules! TimedDedup {
    ($(key: $key:ty,)? last: $last:expr, rate: $rate:expr, within: $within:expr $(, bucket_size: $size:expr)? $(,)?) => {
        $crate::TimedDedup<
            $crate::__timed!($crate::__window!($last, rate: $rate $(, bucket_size: $size)?), $within)
            $(, $key)?
        >
    };
    ($(key: $key:ty,)? last: $last:expr, exact: $exact:ty, within: $within:expr $(,)?) => {
        $crate::TimedDedup<$crate::__timed!($crate::__window!($last, exact: $exact), $within) $(, $key)?>
    };
    ($($mistake:tt)*) => {
        $crate::__usage!(
            "write `last: W, rate: R, within: T` or `last: W, exact: u32, within: T`, after any `key: TYPE`; with a rate, `bucket_size: B` may come last"
        )
    };
}

/// The storage of a `TimedDedup`, from the shape of its window and its horizon.
#[doc(hidden)]
#[macro_export]
macro_rules! __timed {
    ($window:expr, $within:expr) => {
        $crate::__inline!(match $window {
            ::core::result::Result::Ok(window) => window.within($crate::__count!($within)),
            ::core::result::Result::Err(error) => ::core::result::Result::Err(error),
        })
    };
}

impl<S: StorageMut<Shape>, T: ?Sized> TimedDedup<S, T> {
    /// Tells whether the key is new, and remembers it if so.
    ///
    /// A key too wide for a macro's `exact` type fails `cargo build`, though not `cargo check`.
    /// For a shape chosen at run time, ask [`check_key`](crate::dedup::Shape::check_key) once.
    #[inline]
    pub fn observe<K: Key + ?Sized>(&mut self, key: &K, now: u32) -> Verdict
    where
        T: Takes<K>,
    {
        const { Self::require_key::<K>() }
        self.advance(now);
        self.observe_now(key)
    }

    /// Whether the key is in the window. It moves the clock, and remembers nothing. Ask this first,
    /// authenticate the packet, and only then `observe` it, so that a forgery cannot block the real one.
    #[inline]
    #[must_use]
    pub fn contains<K: Key + ?Sized>(&mut self, key: &K, now: u32) -> bool
    where
        T: Takes<K>,
    {
        const { Self::require_key::<K>() }
        self.advance(now);
        self.holds(key)
    }

    /// Forgets the key, so that it is new again: after failing to forward a packet, say.
    /// False if the key is not in the window. Its slot still counts towards the window.
    ///
    /// Use it only for keys that were answered `New`. On a false positive it erases another key.
    #[inline]
    pub fn forget<K: Key + ?Sized>(&mut self, key: &K, now: u32) -> bool
    where
        T: Takes<K>,
    {
        const { Self::require_key::<K>() }
        self.advance(now);
        let lookup = self.search(key);
        let (shape, table) = self.inner.storage.lend_mut();
        self.inner.state.ring.forget(&shape.window, table, &lookup)
    }

    /// Tells the time with no key: before saving, or to bridge a silence of 2^32 - T ticks.
    #[inline(always)]
    pub fn advance(&mut self, now: u32) {
        self.inner.state.set_time(self.inner.storage.lend().0, now);
    }

    /// Carries on under a clock that has restarted, as after a reboot. Every key ages by
    /// `ticks_off` (pass 0 if it is unknown), and the next call sets the clock afresh.
    pub fn resume(&mut self, ticks_off: u32) {
        self.inner
            .state
            .resume(self.inner.storage.lend().0, ticks_off);
    }

    #[inline(always)]
    fn observe_now<K: Key + ?Sized>(&mut self, key: &K) -> Verdict {
        let Inner {
            seed,
            state,
            storage,
        } = &mut self.inner;
        let (shape, table) = storage.lend_mut();
        let window = &shape.window;
        window.specialised(
            #[inline(always)]
            || {
                let lookup = state.ring.search(window, table, *seed, key);
                state.observe(window, table, &lookup)
            },
        )
    }
}

impl<S: Storage<Shape>, T: ?Sized> TimedDedup<S, T> {
    /// How much of the window was taken at the last call, with forgotten keys.
    #[must_use]
    pub fn len(&self) -> usize {
        self.inner.state.ring.live as usize
    }

    /// Whether none of the window was taken at the last call.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How many keys left a full window before they had expired. If this grows, the window is
    /// too small for the traffic, and late copies get through. It counts every key pushed out
    /// before T, and may count some up to a quarter older, and the slots of forgotten keys.
    #[must_use]
    pub fn pushed_out(&self) -> u32 {
        self.inner.state.pushed_out
    }

    /// How many keys met a full chain: see [`Dedup::refused`](crate::Dedup::refused).
    #[must_use]
    pub fn refused(&self) -> u32 {
        self.inner.state.ring.refused
    }

    /// How full it is, with its counters, to log or to send.
    #[must_use]
    pub fn stats(&self) -> Stats {
        Stats {
            len: self.len() as u32,
            capacity: self.capacity() as u32,
            pushed_out: self.pushed_out(),
            refused: self.refused(),
        }
    }

    #[inline(always)]
    fn holds<K: Key + ?Sized>(&self, key: &K) -> bool {
        self.search(key).outcome == Outcome::Found
    }

    /// Each public call checks for itself, so that the compiler points at its caller.
    const fn require_key<K: Key + ?Sized>() {
        if let Some(shape) = S::FIXED {
            shape.window.require_key::<K>();
        }
    }

    #[inline(always)]
    fn search<K: Key + ?Sized>(&self, key: &K) -> Lookup {
        let (shape, table) = self.inner.storage.lend();
        self.inner
            .state
            .ring
            .search(&shape.window, table, self.inner.seed, key)
    }
}

forward_shape!(TimedDedup, TimedRing);
forward_common_calls!(TimedDedup<T>);
forward_with_buffer!(TimedDedup);
