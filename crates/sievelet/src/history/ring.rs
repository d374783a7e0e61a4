//! The records in order of age, and their expiry.
//!
//! Every place that was ever used lies in one ring, linked both ways. Going newer, the ring runs
//! from `oldest` to `newest`, and then through the free places back to `oldest`. So a record is
//! made or freed at either end without a change to the ring.
//!
//! An expired record is invisible at once, and freed by a later call, a few at a time. With no
//! clock, every age is 0 and the fields for time stay 0.
//!
//! A step gives up at a link that leads nowhere. Only a table that was overwritten with no `adopt`
//! has such links.

use super::records::{Link, Place, Records};
use super::shape::Shape;
use crate::clock::Clock;
use crate::hash::Seed;

type Table<'a> = Records<'a, &'a [u8]>;
type TableMut<'a> = Records<'a, &'a mut [u8]>;

#[derive(Clone)]
#[repr(C)]
pub(crate) struct AgeRing {
    pub(super) newest: u32,
    /// The place after `newest`, if there are no records.
    pub(super) oldest: u32,
    /// The records, with those that have expired but are not yet freed.
    pub(super) records: u32,
    /// The ring is made of the places below this number.
    pub(super) used: u32,
    pub(super) pushed_out: u32,
    pub(super) clock: Clock,
    /// The table's own time, low word first, which a restart of the caller's clock does not
    /// disturb. A `u64` would need more alignment.
    pub(super) elapsed: [u32; 2],
    /// No record expires in fewer ticks, so most calls need not look. It is 0 while the clock is
    /// not set.
    pub(super) quiet_ticks: u32,
}

impl AgeRing {
    /// Moves the clock, if that is a step forwards in which no record can expire. Otherwise it
    /// returns false.
    #[inline(always)]
    pub(super) fn step_quietly(&mut self, shape: &Shape, now: u32) -> bool {
        let ticks = now.wrapping_sub(self.clock.time);
        let is_quiet = ticks < self.quiet_ticks;
        if is_quiet {
            self.clock.time = now;
            self.quiet_ticks -= ticks;
            self.add_to_elapsed(shape, ticks);
        }
        is_quiet
    }

    /// Lets time pass in which records may expire. `free_expired` must follow.
    #[inline(always)]
    pub(super) fn age_by(&mut self, shape: &Shape, ticks: u32) {
        // A longer step would expire nothing more, and could make an age wrap.
        self.add_to_elapsed(shape, ticks.min(shape.horizon() + 1));
        self.quiet_ticks = 0;
    }

    /// Frees the oldest record if it has expired. If not, it notes when it will, and returns `None`.
    #[inline(always)]
    pub(super) fn free_expired(&mut self, table: &mut TableMut<'_>, seed: Seed) -> Option<()> {
        let oldest = Place::new(table.shape, self.oldest)?;
        let age = if self.records == 0 {
            0
        } else {
            self.age(&table.view(), oldest)
        };
        if let Some(ticks_left) = table.shape.horizon().checked_sub(age) {
            self.quiet_ticks = ticks_left + 1;
            return None;
        }
        self.records -= 1;
        self.drop_oldest(table, seed, oldest);
        Some(())
    }

    #[inline(always)]
    fn add_to_elapsed(&mut self, shape: &Shape, ticks: u32) {
        let [low, high] = &mut self.elapsed;
        let has_wrapped;
        (*low, has_wrapped) = low.overflowing_add(ticks);
        if shape.has_long_stamps() {
            *high = high.wrapping_add(has_wrapped.into());
        }
    }

    #[inline(always)]
    pub(super) fn now(&self) -> u64 {
        let [low, high] = self.elapsed;
        u64::from(high) << 32 | u64::from(low)
    }

    /// The age, modulo the range of the table's time stamps.
    #[inline(always)]
    pub(super) fn long_age(&self, table: &Table<'_>, place: Place) -> u64 {
        let age = self.now().wrapping_sub(table.stamp(place));
        if table.shape.stamp_bytes == 4 {
            (age as u32).into()
        } else if table.shape.has_long_stamps() {
            age
        } else {
            0
        }
    }

    #[inline(always)]
    pub(super) fn age(&self, table: &Table<'_>, place: Place) -> u32 {
        self.long_age(table, place).try_into().unwrap_or(u32::MAX)
    }

    #[inline(always)]
    pub(super) fn is_live(&self, table: &Table<'_>, place: Place) -> bool {
        self.quiet_ticks > 0 || self.age(table, place) <= table.shape.horizon()
    }

    /// As `is_live` would be at `now`, to which the clock has not moved.
    #[inline(always)]
    pub(super) fn is_live_at(&self, table: &Table<'_>, place: Place, now: u32) -> bool {
        let (mut clock, horizon) = (self.clock, table.shape.horizon());
        let ticks = clock.step_to(now, horizon).unwrap_or(0);
        self.age(table, place).saturating_add(ticks) <= horizon
    }

    /// The time must have been set, so that a full table holds no expired record.
    #[inline(always)]
    pub(super) fn is_full(&self, shape: &Shape) -> bool {
        self.records == shape.last()
    }

    #[inline(always)]
    pub(super) fn walk(&self) -> Walk {
        Walk {
            newest: self.newest,
            oldest: self.oldest,
            left: self.records,
        }
    }

    /// The number of live records.
    #[inline(always)]
    pub(super) fn len(&self, table: &Table<'_>) -> u32 {
        let mut walk = self.walk();
        self.oldest_live(table, &mut walk)
            .map_or(0, |_| walk.left + 1)
    }

    /// Takes the newest record of the walk, unless it has expired. Then all the rest have too.
    #[inline(always)]
    pub(super) fn newest_live(&self, table: &Table<'_>, walk: &mut Walk) -> Option<Place> {
        walk.take_newest(table)
            .filter(|&place| self.is_live(table, place))
    }

    /// Takes the oldest live record of the walk, with a step for each expired one.
    #[inline(always)]
    pub(super) fn oldest_live(&self, table: &Table<'_>, walk: &mut Walk) -> Option<Place> {
        loop {
            let place = walk.take_oldest(table)?;
            if self.is_live(table, place) {
                return Some(place);
            }
        }
    }

    /// Finds a place for a new record, and makes it the newest.
    #[inline(always)]
    pub(super) fn claim(&mut self, table: &mut TableMut<'_>, seed: Seed) -> Option<Place> {
        if self.is_full(table.shape) {
            let place = Place::new(table.shape, self.oldest)?;
            self.pushed_out = self.pushed_out.saturating_add(1);
            // This comes first, so that fewer registers are needed while the old key is hashed.
            self.make_newest(table, place);
            self.drop_oldest(table, seed, place);
            return Some(place);
        }
        let newest = Place::new(table.shape, self.newest)?;
        if self.records == self.used {
            insert(table, newest, Place::new(table.shape, self.used)?)?;
            self.used += 1;
        }
        let place = table.neighbour(newest, Link::Newer)?;
        self.records += 1;
        self.make_newest(table, place);
        Some(place)
    }

    #[inline(always)]
    fn make_newest(&mut self, table: &mut TableMut<'_>, place: Place) {
        self.newest = place.number();
        table.set_stamp(place, self.now());
    }

    #[inline(always)]
    pub(super) fn renew(&mut self, table: &mut TableMut<'_>, place: Place) -> Option<()> {
        table.set_stamp(place, self.now());
        if place.number() != self.newest {
            let newer = table.neighbour(place, Link::Newer)?;
            join(table, table.neighbour(place, Link::Older)?, newer);
            if place.number() == self.oldest {
                self.oldest = newer.number();
            }
            let newest = core::mem::replace(&mut self.newest, place.number());
            insert(table, Place::new(table.shape, newest)?, place)?;
        }
        Some(())
    }

    /// Frees any record, by way of the newest end.
    #[inline(always)]
    pub(super) fn free(&mut self, table: &mut TableMut<'_>, seed: Seed, place: Place) {
        table.unchain(place, seed);
        self.renew(table, place);
        self.newest = table.link(place, Link::Older);
        self.records = self.records.saturating_sub(1);
    }

    #[inline(always)]
    fn drop_oldest(&mut self, table: &mut TableMut<'_>, seed: Seed, oldest: Place) {
        self.oldest = table.link(oldest, Link::Newer);
        table.unchain(oldest, seed);
    }
}

/// A walk over the records, from either end. It does not borrow the table, so that they can change
/// on the way.
#[derive(Clone)]
pub(super) struct Walk {
    newest: u32,
    oldest: u32,
    pub(super) left: u32,
}

impl Walk {
    /// The caller may free the place that this gives.
    #[inline(always)]
    pub(super) fn take_newest(&mut self, table: &Table<'_>) -> Option<Place> {
        self.left = self.left.checked_sub(1)?;
        let place = Place::new(table.shape, self.newest)?;
        self.newest = table.link(place, Link::Older);
        Some(place)
    }

    #[inline(always)]
    pub(super) fn take_oldest(&mut self, table: &Table<'_>) -> Option<Place> {
        self.left = self.left.checked_sub(1)?;
        let place = Place::new(table.shape, self.oldest)?;
        self.oldest = table.link(place, Link::Newer);
        Some(place)
    }
}

/// Puts `place` in the ring, just newer than `older`.
#[inline(always)]
fn insert(table: &mut TableMut<'_>, older: Place, place: Place) -> Option<()> {
    let newer = table.link(older, Link::Newer);
    join(table, older, place);
    join(table, place, Place::new(table.shape, newer)?);
    Some(())
}

#[inline(always)]
fn join(table: &mut TableMut<'_>, older: Place, newer: Place) {
    table.set_link(older, Link::Newer, newer.number());
    table.set_link(newer, Link::Older, older.number());
}
