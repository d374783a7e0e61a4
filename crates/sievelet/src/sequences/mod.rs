//! Drops copies by each sender's counter.

mod counter;

pub use counter::{Bits, Counter};

use core::marker::PhantomData;

use crate::generic::{Inner, Wrapper, forward_common_calls};
use crate::history::{Entry, Shape, forward_clock_calls, forward_counts};
use crate::sizing::check;
use crate::trail::Trail;
use crate::{Buffer, Plain, ShapeError, StorageMut, Verdict};
use counter::{check_bits, distance};

/// Drops the copies of packets that each sender numbers in order. Name its type with
/// [`Sequences!`](crate::Sequences!).
///
/// For each sender it keeps the highest counter, and which of the 31 before it have come. So its RAM
/// follows the senders, and not the traffic.
///
/// - A counter that is less than half the range ahead is `New`, and becomes the highest.
/// - The highest and the 31 before it are `New` once, and `Duplicate` after that.
/// - Any other counter is taken for a restart. It is `New`, and the record starts again from it.
/// - A record lasts for T ticks after its sender's last `New`. A sender with no record is `New`.
///
/// It errs towards passing, so it does not stop an attacker: [`ReplayGuard`](struct@crate::ReplayGuard)
/// does. It drops a new packet only if a sender reuses one of its last 32 counters, and then for at
/// most T ticks. It does not suit an address that carries two counters.
///
/// It is a [`History`](struct@crate::History), and has that type's clock and snapshots.
///
/// ```
/// use sievelet::Sequences;
/// use sievelet::Verdict::{Duplicate, New};
///
/// let mut heard = <Sequences![key: u16, counter: u8, senders: 16, within: 9_000]>::new();
/// let verdicts = [254, 254, 0, 255, 0].map(|sequence| heard.observe(&7, sequence, 0));
/// assert_eq!(verdicts, [New, Duplicate, New, New, Duplicate]);
/// ```
#[repr(C)]
pub struct Sequences<S, K: ?Sized, C: ?Sized> {
    inner: Inner<Shape, S>,
    types: PhantomData<fn(&K, &C)>,
}

/// The type of a [`Sequences`](struct@crate::Sequences), from a number of senders and a horizon.
///
/// Give the [`Plain`] type of a sender, the counter's type, the number of senders from 1 to 65,535,
/// and a horizon in your ticks.
///
/// The counter is a `u8`, a `u16` or a `u32`. If it wraps sooner than its type, add `bits`, from 7 up.
/// Higher bits are then ignored.
///
/// ```
/// use sievelet::Sequences;
///
/// type Zigbee = Sequences![key: u16, counter: u8, senders: 16, within: 9_000];
/// type WiFi = Sequences![key: [u8; 6], counter: u16, bits: 12, senders: 32, within: 500];
/// assert_eq!((size_of::<Zigbee>(), size_of::<WiFi>()), (300, 684));
/// ```
#[macro_export]
macro_rules! Sequences {
    (key: $key:ty, counter: $counter:ty, senders: $senders:expr, within: $within:expr $(,)?) => {
        $crate::Sequences<
            $crate::__inline!($crate::sequences::shape::<$key, $counter>(
                $crate::__count!($senders),
                $crate::__count!($within),
            )),
            $key,
            $counter,
        >
    };
    (key: $key:ty, counter: $counter:ty, bits: $bits:expr, senders: $senders:expr, within: $within:expr $(,)?) => {
        $crate::Sequences![
            key: $key,
            counter: $crate::sequences::Bits<$counter, { $crate::__count!($bits) }>,
            senders: $senders,
            within: $within,
        ]
    };
    ($($mistake:tt)*) => {
        $crate::__usage!("write `key: K, counter: C, senders: N, within: T`, with any `bits: B` after `counter`")
    };
}

/// The highest counter, and the bits of its [`Trail`].
type Value<C> = (<C as Counter>::Number, u32);

/// The shape for [`Sequences::with_buffer`].
///
/// # Errors
///
/// Those of [`Shape::new`], or [`ShapeError::CounterBitsOutOfRange`].
pub const fn shape<K: Plain, C: Counter>(senders: usize, within: u32) -> Result<Shape, ShapeError> {
    check!(check_bits::<C>());
    Shape::new::<K, Value<C>>(senders, within)
}

impl<S: StorageMut<Shape>, K: Plain, C: Counter> Sequences<S, K, C> {
    /// Tells whether the sender's packet with this counter has come before, and remembers it.
    #[inline]
    pub fn observe(&mut self, sender: &K, counter: C::Number, now: u32) -> Verdict {
        let mut record: Entry<S, Value<C>> = Entry::new(self.inner.at(now), sender);
        if record.is_new() {
            record.set((counter, Trail::ONLY_THE_HIGHEST.0));
            return Verdict::New;
        }
        let (highest, bits) = record.get();
        let behind = distance::<C>(counter, highest);
        let (highest, trail) = if behind < Trail::LENGTH {
            let Some(trail) = Trail(bits).filled_in(behind) else {
                return Verdict::Duplicate;
            };
            (highest, trail)
        } else {
            // A restart needs no case of its own: like a long leap, it leaves no bit of the trail.
            (
                counter,
                Trail(bits).moved_up(distance::<C>(highest, counter)),
            )
        };
        record.set((highest, trail.0));
        record.renew();
        Verdict::New
    }

    /// Forgets the sender's counters, as when it joins the network again. False if it had no record.
    #[inline]
    pub fn forget(&mut self, sender: &K, now: u32) -> bool {
        self.inner.at(now).forget(sender)
    }
}

impl<B: AsRef<[u8]> + AsMut<[u8]>, K: Plain, C: Counter> Sequences<Buffer<Shape, B>, K, C> {
    /// As [`History::with_buffer`](crate::History::with_buffer).
    ///
    /// ```
    /// use sievelet::{Sequences, Verdict, sequences};
    ///
    /// let shape = sequences::shape::<u16, u8>(500, 9_000)?;
    /// let mut heard = Sequences::<_, u16, u8>::with_buffer(shape, vec![0; shape.table_bytes()])?;
    /// assert_eq!(heard.observe(&7, 200, 0), Verdict::New);
    /// # Ok::<(), sievelet::ShapeError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of `History::with_buffer`, or [`ShapeError::CounterBitsOutOfRange`].
    pub fn with_buffer(shape: Shape, buffer: B) -> Result<Self, ShapeError> {
        check_bits::<C>()?;
        shape.check_use::<K, Value<C>>(true)?;
        Inner::with_buffer(shape, buffer).map(Self::wrap)
    }
}

forward_clock_calls!(Sequences<K, C>);
forward_counts!(Sequences<K, C>);
forward_common_calls!(Sequences<K, C>);
