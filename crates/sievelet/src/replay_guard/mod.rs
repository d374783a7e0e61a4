//! Never accepts a sender's counter twice.

mod refusal;

pub use refusal::Refusal;

use core::marker::PhantomData;
use core::ops::Sub;

use crate::generic::{Inner, Wrapper, forward_common_calls};
use crate::history::{Entry, Shape, forward_counts};
use crate::raw::PartsMut;
use crate::trail::Trail;
use crate::{Buffer, Plain, ShapeError, Storage, StorageMut};

/// Stops replays: it accepts each counter of each sender at most once. Name its type with
/// [`ReplayGuard!`](crate::ReplayGuard!).
///
/// For each sender it keeps the highest counter, and which of the 31 before it have come. It errs
/// towards refusing.
///
/// - Counters never wrap. One that is 32 or more behind the highest is refused.
/// - No record expires or is pushed out. When every place is taken, a new sender is refused.
/// - A refusal changes nothing.
///
/// **The sender and the counter must be authenticated** before you call [`accept`](Self::accept).
/// Otherwise one forged frame with a high counter locks the true sender out.
///
/// **What it has accepted since the last save can be replayed after a reboot.**
///
/// It is an [`UntimedHistory`](crate::UntimedHistory), and has that type's snapshots. Restoring a
/// table whose links are unsound is an error. If a failed restore has overwritten its records, the
/// guard is [shut](Self::shut).
///
/// ```
/// use sievelet::{Refusal, ReplayGuard};
///
/// let mut guard = <ReplayGuard![key: u16, counter: u32, senders: 64]>::new();
/// let verdicts = [100, 100, 99, 68].map(|counter| guard.accept(&7, counter));
/// assert_eq!(verdicts, [Ok(()), Err(Refusal::Seen), Ok(()), Err(Refusal::TooOld)]);
/// ```
#[repr(C)]
pub struct ReplayGuard<S, K: ?Sized, C: ?Sized> {
    inner: Inner<Shape, S>,
    types: PhantomData<fn(&K, &C)>,
}

/// The type of a [`ReplayGuard`](struct@crate::ReplayGuard), from a number of senders.
///
/// Give the [`Plain`] type of a sender, the counter's type, which is `u32` or `u64`, and the number
/// of senders from 1 to 65,535.
///
/// ```
/// type Guard = sievelet::ReplayGuard![key: u16, counter: u32, senders: 64];
/// assert_eq!(size_of::<Guard>(), 1_068);
/// ```
#[macro_export]
macro_rules! ReplayGuard {
    (key: $key:ty, counter: $counter:ty, senders: $senders:expr $(,)?) => {
        $crate::ReplayGuard<
            $crate::__inline!($crate::replay_guard::shape::<$key, $counter>($crate::__count!($senders))),
            $key,
            $counter,
        >
    };
    ($($mistake:tt)*) => {
        $crate::__usage!("write `key: K, counter: C, senders: N`; a guard has no `bits` or `within`")
    };
}

/// The counter of a [`ReplayGuard`](struct@crate::ReplayGuard): `u32` or `u64`. Sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the counter of a `ReplayGuard`",
    note = "write `counter: u32` or `u64`; for a shorter counter that wraps, use `Sequences`"
)]
pub trait Counter: Plain + Copy + Ord + Sub<Output = Self> + TryInto<u32> + sealed::Sealed {}

impl Counter for u32 {}
impl Counter for u64 {}

mod sealed {
    pub trait Sealed {}

    impl Sealed for u32 {}
    impl Sealed for u64 {}
}

/// The highest counter, and the bits of its [`Trail`].
type Value<C> = (C, u32);
type Record<'a, S, C> = Entry<'a, S, Value<C>, (), false>;

/// The shape for [`ReplayGuard::with_buffer`].
///
/// # Errors
///
/// Those of [`Shape::untimed`].
pub const fn shape<K: Plain, C: Counter>(senders: usize) -> Result<Shape, ShapeError> {
    Shape::untimed::<K, Value<C>>(senders)
}

impl<S: Storage<Shape>, K: Plain, C: Counter> ReplayGuard<S, K, C> {
    /// What [`accept`](Self::accept) would answer. It changes nothing, so call it before you spend
    /// time on authenticating the frame.
    ///
    /// # Errors
    ///
    /// The [`Refusal`].
    #[inline]
    pub fn check(&self, sender: &K, counter: C) -> Result<(), Refusal> {
        match self.inner.get(sender) {
            Some(value) => with_counter(value, counter).map(drop),
            None if self.has_room() => Ok(()),
            None => Err(Refusal::Full),
        }
    }

    /// Each sender and its highest counter, with the sender that came last first.
    #[inline]
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (K, C)> {
        let records = self.inner.iter::<K, Value<C>>();
        records.map(|(sender, (highest, _), _)| (sender, highest))
    }

    /// Whether [`shut`](Self::shut) or a failed restore has shut it.
    #[inline(always)]
    #[must_use]
    pub fn is_shut(&self) -> bool {
        // Once it has lost records, a sender that seems new may be one of those.
        self.inner.pushed_out() > 0
    }

    #[inline(always)]
    fn has_room(&self) -> bool {
        !self.inner.is_full() && !self.is_shut()
    }
}

impl<S: StorageMut<Shape>, K: Plain, C: Counter> ReplayGuard<S, K, C> {
    /// Checks the counter of an authenticated frame, and remembers it. Act on the frame only
    /// after `Ok`.
    ///
    /// # Errors
    ///
    /// The [`Refusal`].
    #[inline]
    pub fn accept(&mut self, sender: &K, counter: C) -> Result<(), Refusal> {
        if let Some(mut record) = Record::find(&mut self.inner, sender) {
            record.set(with_counter(record.get(), counter)?);
            return Ok(());
        }
        self.admit(sender, counter)
    }

    /// This happens once for each sender.
    #[cold]
    #[inline(never)]
    fn admit(&mut self, sender: &K, counter: C) -> Result<(), Refusal> {
        if !self.has_room() {
            return Err(Refusal::Full);
        }
        self.inner
            .append(sender, &(counter, Trail::ONLY_THE_HIGHEST.0));
        Ok(())
    }

    /// Forgets the sender and frees its place. False if it had none.
    ///
    /// All its old frames are then accepted again, so call this only when its key has changed.
    #[inline]
    pub fn forget(&mut self, sender: &K) -> bool {
        self.inner.forget(sender)
    }

    /// Forgets every sender, and from then on refuses everything as [`Refusal::Full`]. Call it at
    /// boot if the last save cannot be loaded.
    ///
    /// Its snapshot is shut too. Only `clear`, `reset` or restoring an open guard opens it.
    pub fn shut(&mut self) {
        self.discard();
    }
}

/// A sender's record once this counter has come.
#[inline(always)]
fn with_counter<C: Counter>((highest, bits): Value<C>, counter: C) -> Result<Value<C>, Refusal> {
    let distance = |low: C, high: C| (high - low).try_into().unwrap_or(u32::MAX);
    if counter > highest {
        return Ok((counter, Trail(bits).moved_up(distance(highest, counter)).0));
    }
    let behind = distance(counter, highest);
    if behind >= Trail::LENGTH {
        return Err(Refusal::TooOld);
    }
    let trail = Trail(bits).filled_in(behind).ok_or(Refusal::Seen)?;
    Ok((highest, trail.0))
}

impl<B: AsRef<[u8]> + AsMut<[u8]>, K: Plain, C: Counter> ReplayGuard<Buffer<Shape, B>, K, C> {
    /// As [`History::with_buffer`](crate::History::with_buffer).
    ///
    /// ```
    /// use sievelet::{ReplayGuard, replay_guard};
    ///
    /// let shape = replay_guard::shape::<u16, u64>(500)?;
    /// let mut guard = ReplayGuard::<_, u16, u64>::with_buffer(shape, vec![0; shape.table_bytes()])?;
    /// assert_eq!(guard.accept(&7, 1 << 40), Ok(()));
    /// # Ok::<(), sievelet::ShapeError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of `History::with_buffer`.
    pub fn with_buffer(shape: Shape, buffer: B) -> Result<Self, ShapeError> {
        shape.check_use::<K, Value<C>>(false)?;
        Inner::with_buffer(shape, buffer).map(Self::wrap)
    }
}

forward_counts!(ReplayGuard<K, C>);
forward_common_calls!(ReplayGuard<K, C>, const MUST_NOT_FORGET: bool = true;);
