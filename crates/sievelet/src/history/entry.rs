use core::fmt;
use core::marker::PhantomData;

use super::records::{Content, Place};
use super::shape::Shape;
use crate::generic::Inner;
use crate::{AnyKey, Full, Plain, StorageMut};

/// A record of a history. Each call takes effect at once.
///
/// `S` is the history's storage, and `V` and `K` are the types of its values and keys. `TIMED` tells
/// whether it has a clock.
///
/// ```
/// let mut copies = <sievelet::History![key: u32, value: u8, last: 16, within: 9_000]>::new();
/// for now in [0, 400, 700] {
///     copies.entry(&7, now).update(|count| *count = count.saturating_add(1));
/// }
/// let record = copies.oldest(1_000).unwrap();
/// assert_eq!((record.key(), record.get(), record.age()), (7, 3, 1_000));
/// assert_eq!(record.remove(), 3);
/// ```
pub struct Entry<'a, S, V, K = AnyKey, const TIMED: bool = true> {
    history: &'a mut Inner<Shape, S>,
    place: Place,
    is_new: bool,
    types: PhantomData<fn(V, K) -> V>,
}

/// A key type other than [`AnyKey`]. It exists for the compiler's message.
#[diagnostic::on_unimplemented(
    message = "the record from a timed History's `entry` has no `key`",
    note = "use the key that you passed; the records from `try_entry`, `find` and `oldest` have `key`"
)]
pub trait NamedKey: Plain {}

#[diagnostic::do_not_recommend]
impl<K: Plain> NamedKey for K {}

impl<'a, S: StorageMut<Shape>, V: Plain, K, const TIMED: bool> Entry<'a, S, V, K, TIMED> {
    #[inline(always)]
    fn at(history: &'a mut Inner<Shape, S>, (place, is_new): (Place, bool)) -> Self {
        Self {
            history,
            place,
            is_new,
            types: PhantomData,
        }
    }

    #[inline(always)]
    pub(crate) fn new(history: &'a mut Inner<Shape, S>, key: &impl Plain) -> Self {
        let found = history.find_or_make(key, true);
        Self::at(history, found.unwrap_or((Place::FIRST, true)))
    }

    #[inline(always)]
    pub(crate) fn try_new(
        history: &'a mut Inner<Shape, S>,
        key: &impl Plain,
    ) -> Result<Self, Full> {
        let found = history.find_or_make(key, false).ok_or(Full)?;
        Ok(Self::at(history, found))
    }

    #[inline(always)]
    pub(crate) fn find(history: &'a mut Inner<Shape, S>, key: &impl Plain) -> Option<Self> {
        let place = history.find(key)?;
        Some(Self::at(history, (place, false)))
    }

    #[inline(always)]
    pub(super) fn oldest(history: &'a mut Inner<Shape, S>) -> Option<Self> {
        let place = history.live_places().next_back()?;
        Some(Self::at(history, (place, false)))
    }

    /// Whether `entry` or `try_entry` has just made the record, because the key had none.
    #[inline(always)]
    #[must_use]
    pub fn is_new(&self) -> bool {
        self.is_new
    }

    /// The record's key.
    ///
    /// Every record has this call except that from the timed [`History::entry`](crate::History::entry),
    /// whose type does not name the key. There, use the key that you passed.
    #[inline(always)]
    #[must_use]
    pub fn key(&self) -> K
    where
        K: NamedKey,
    {
        self.history.key(self.place)
    }

    /// A copy of the value. That of a new record is all zeros. To change the value, use
    /// [`update`](Self::update).
    #[inline(always)]
    #[must_use]
    pub fn get(&self) -> V {
        self.history.value(self.place)
    }

    /// Changes the value. This does not renew the record.
    #[inline(always)]
    pub fn set(&mut self, value: V) {
        self.write(&value);
    }

    /// Changes part of the value. [`get`](Self::get) gives only a copy, so a change to that is lost.
    #[inline(always)]
    pub fn update(&mut self, change: impl FnOnce(&mut V)) {
        let mut value = self.get();
        change(&mut value);
        self.set(value);
    }

    /// Makes the record the newest, and so the last to be pushed out. Its age starts again from 0.
    ///
    /// If senders reuse their keys, renewing on every copy can keep a record alive for good.
    #[inline(always)]
    pub fn renew(&mut self) {
        let (ring, mut table, _) = self.history.split();
        ring.renew(&mut table, self.place);
    }

    /// Removes the record, and returns its value. The place is free at once.
    #[inline(always)]
    pub fn remove(self) -> V {
        self.history.free(self.place);
        self.get()
    }

    #[inline(always)]
    pub(crate) fn holds(&self, value: &V) -> bool {
        value.equals(self.history.records().value(self.place))
    }

    #[inline(always)]
    pub(crate) fn write(&mut self, value: &V) {
        self.history.split().1.set_value(self.place, value);
    }
}

impl<S: StorageMut<Shape>, V: Plain, K> Entry<'_, S, V, K> {
    /// The ticks since the record was made or last renewed.
    #[inline(always)]
    #[must_use]
    pub fn age(&self) -> u32 {
        self.history.age(self.place)
    }
}

impl<S: StorageMut<Shape>, V: Plain + fmt::Debug, K, const TIMED: bool> fmt::Debug
    for Entry<'_, S, V, K, TIMED>
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut entry = f.debug_struct("Entry");
        entry.field("is_new", &self.is_new);
        if TIMED {
            entry.field("age", &self.history.age(self.place));
        }
        entry.field("value", &self.get()).finish()
    }
}
