//! The steps from which both forms of history, the types built on them and the tools make their
//! calls. None looks at the time: a caller with a clock calls `at` first.

use core::hint::black_box;

use super::records::{Content, Place, Records};
use super::ring::{AgeRing, Walk};
use super::shape::{FREED_PER_CALL, Shape};
use crate::clock::Clock;
use crate::generic::{Inner, forward_shape};
use crate::hash::Seed;
use crate::plain::Reader;
use crate::{Plain, Stats, Storage, StorageMut};

forward_shape!(History, AgeRing);

impl<S: StorageMut<Shape>> Inner<Shape, S> {
    #[inline(always)]
    pub(super) fn split(&mut self) -> (&mut AgeRing, Records<'_, &mut [u8]>, Seed) {
        let (shape, table) = self.storage.lend_mut();
        (&mut self.state, Records { shape, table }, self.seed)
    }

    /// Moves the clock.
    #[inline(always)]
    pub(crate) fn at(&mut self, now: u32) -> &mut Self {
        let (ring, table, _) = self.split();
        if !ring.step_quietly(table.shape, now) {
            self.step_clock(now);
            self.free_some_expired();
        }
        self
    }

    pub(crate) fn resume(&mut self, ticks_off: u32) {
        self.state.age_by(self.storage.lend().0, ticks_off);
        self.free_some_expired();
        (self.state.clock, self.state.quiet_ticks) = (Clock::UNSET, 0);
    }

    #[inline(always)]
    fn free_some_expired(&mut self) {
        // Hidden from the unroller, which would repeat the call.
        for _ in 0..black_box(FREED_PER_CALL) {
            if !self.free_expired() {
                break;
            }
        }
    }

    // The rare steps are out of line, so that the calls share them and keep less on the stack.

    #[cold]
    #[inline(never)]
    fn step_clock(&mut self, now: u32) {
        let (ring, table, _) = self.split();
        let ticks = ring.clock.step_to(now, table.shape.horizon());
        ring.age_by(table.shape, ticks.unwrap_or(0));
    }

    #[cold]
    #[inline(never)]
    fn free_expired(&mut self) -> bool {
        let (ring, mut table, seed) = self.split();
        ring.free_expired(&mut table, seed).is_some()
    }

    /// The key's record, and whether it had to be made. `None` if that would push out another
    /// record, and the caller does not allow it.
    #[inline(always)]
    pub(super) fn find_or_make(
        &mut self,
        key: &(impl Content + ?Sized),
        may_push_out: bool,
    ) -> Option<(Place, bool)> {
        let (ring, mut table, seed) = self.split();
        let bucket = table.bucket(key, seed);
        let place = match table.find(key, bucket) {
            Some(place) if ring.is_live(&table.view(), place) => return Some((place, false)),
            Some(expired) => {
                self.revive(expired);
                expired
            }
            None if !may_push_out && ring.is_full(table.shape) => return None,
            None => {
                let place = ring.claim(&mut table, seed).unwrap_or(Place::FIRST);
                table.chain(place, key, bucket);
                place
            }
        };
        self.split().1.clear_value(place);
        Some((place, true))
    }

    /// Makes the record of a key that is known to have none.
    #[inline(always)]
    pub(crate) fn append(
        &mut self,
        key: &(impl Content + ?Sized),
        value: &(impl Content + ?Sized),
    ) {
        let (ring, mut table, seed) = self.split();
        let place = ring.claim(&mut table, seed).unwrap_or(Place::FIRST);
        table.chain(place, key, table.bucket(key, seed));
        table.set_value(place, value);
    }

    /// Renews a record that has expired but is not yet freed, which is rare.
    #[cold]
    #[inline(never)]
    fn revive(&mut self, place: Place) {
        let (ring, mut table, _) = self.split();
        ring.renew(&mut table, place);
    }

    /// False if the key has no live record.
    #[inline(always)]
    pub(crate) fn forget(&mut self, key: &(impl Content + ?Sized)) -> bool {
        self.find(key).map(|place| self.free(place)).is_some()
    }

    #[inline(always)]
    pub(super) fn remove<V: Plain>(&mut self, key: &impl Plain) -> Option<V> {
        let place = self.find(key)?;
        self.free(place);
        Some(self.value(place))
    }

    #[inline(always)]
    pub(super) fn retain<K: Plain, V: Plain>(&mut self, mut keep: impl FnMut(&K, &mut V) -> bool) {
        let mut walk = self.state.walk();
        while let Some(place) = self.state.newest_live(&self.records(), &mut walk) {
            let mut value = self.value(place);
            if keep(&self.key(place), &mut value) {
                self.split().1.set_value(place, &value);
            } else {
                self.free(place);
            }
        }
    }

    /// The value stays in the place until another record takes it.
    #[inline(always)]
    pub(super) fn free(&mut self, place: Place) {
        let (ring, mut table, seed) = self.split();
        ring.free(&mut table, seed, place);
    }
}

impl<S: Storage<Shape>> Inner<Shape, S> {
    #[inline(always)]
    pub(super) fn records(&self) -> Records<'_, &[u8]> {
        let (shape, table) = self.storage.lend();
        Records { shape, table }
    }

    #[inline(always)]
    pub(super) fn key<K: Plain>(&self, place: Place) -> K {
        K::__read(&mut Reader(self.records().key(place)))
    }

    #[inline(always)]
    pub(super) fn value<V: Plain>(&self, place: Place) -> V {
        V::__read(&mut Reader(self.records().value(place)))
    }

    #[inline(always)]
    pub(super) fn age(&self, place: Place) -> u32 {
        self.state.age(&self.records(), place)
    }

    /// The key's record, even if it has expired.
    #[inline(always)]
    fn find_any(&self, key: &(impl Content + ?Sized)) -> Option<Place> {
        let table = self.records();
        table.find(key, table.bucket(key, self.seed))
    }

    /// The key's live record.
    #[inline(always)]
    pub(super) fn find(&self, key: &(impl Content + ?Sized)) -> Option<Place> {
        let place = self.find_any(key)?;
        self.state.is_live(&self.records(), place).then_some(place)
    }

    #[inline(always)]
    pub(crate) fn get<V: Plain>(&self, key: &impl Plain) -> Option<V> {
        Some(self.value(self.find(key)?))
    }

    /// What `get` would give after `at`.
    #[inline(always)]
    pub(super) fn get_at<V: Plain>(&self, key: &impl Plain, now: u32) -> Option<V> {
        let place = self.find_any(key)?;
        let is_live = self.state.is_live_at(&self.records(), place, now);
        is_live.then(|| self.value(place))
    }

    /// The place of each live record, newest first.
    #[inline(always)]
    pub(super) fn live_places(&self) -> LivePlaces<'_, S> {
        LivePlaces {
            history: self,
            walk: self.state.walk(),
        }
    }

    /// The key, value and age of each live record, newest first.
    #[inline(always)]
    pub(crate) fn iter<K: Plain, V: Plain>(&self) -> impl DoubleEndedIterator<Item = (K, V, u32)> {
        let places = self.live_places();
        places.map(|place| (self.key(place), self.value(place), self.age(place)))
    }

    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.live_places().next().is_none()
    }

    #[inline(always)]
    pub(crate) fn is_full(&self) -> bool {
        self.state.is_full(self.shape())
    }

    #[inline(always)]
    pub(crate) fn pushed_out(&self) -> u32 {
        self.state.pushed_out
    }

    pub(crate) fn stats(&self) -> Stats {
        Stats {
            len: self.state.len(&self.records()),
            capacity: self.shape().last(),
            pushed_out: self.state.pushed_out,
            refused: 0,
        }
    }
}

pub(super) struct LivePlaces<'a, S> {
    history: &'a Inner<Shape, S>,
    walk: Walk,
}

impl<S: Storage<Shape>> Iterator for LivePlaces<'_, S> {
    type Item = Place;

    #[inline(always)]
    fn next(&mut self) -> Option<Place> {
        let Self { history, walk } = self;
        history.state.newest_live(&history.records(), walk)
    }
}

impl<S: Storage<Shape>> DoubleEndedIterator for LivePlaces<'_, S> {
    #[inline(always)]
    fn next_back(&mut self) -> Option<Place> {
        let Self { history, walk } = self;
        history.state.oldest_live(&history.records(), walk)
    }
}
