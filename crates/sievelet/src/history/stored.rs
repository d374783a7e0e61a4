//! The ring as registers, and the check of a table that has been loaded.

use super::chains;
use super::records::{Link, Place, Records};
use super::ring::AgeRing;
use super::shape::{FREED_PER_CALL, Shape};
use crate::clock::Clock;
use crate::generic::State;
use crate::hash::Seed;
use crate::raw::Inconsistent;

/// `quiet_ticks` only saves work, so it is neither stored nor compared.
impl State<Shape> for AgeRing {
    const EMPTY: Self = Self {
        newest: 0,
        oldest: 0,
        records: 0,
        used: 0,
        pushed_out: 0,
        clock: Clock::UNSET,
        elapsed: [0; 2],
        quiet_ticks: 0,
    };
    const REGISTERS: usize = 9;

    fn register(&self, index: usize) -> Option<u32> {
        Some(match index {
            0 => self.newest,
            1 => self.oldest,
            2 => self.records,
            3 => self.used,
            4 => self.pushed_out,
            5 => self.clock.time,
            6 => self.clock.is_set,
            _ => *self.elapsed.get(index - 7)?,
        })
    }

    #[inline(always)]
    fn check(shape: &Shape, registers: &[u32]) -> Result<(), Inconsistent> {
        let &[newest, oldest, records, used, _, time, is_set, low, high] = registers else {
            return Err(Inconsistent);
        };
        Inconsistent::unless(
            newest.max(oldest) < used.max(1)
                && records <= used
                && used <= shape.last()
                && Clock { time, is_set }.is_possible()
                && (high == 0 || shape.has_long_stamps())
                && (is_set | low == 0 || shape.has_clock()),
        )
    }

    #[inline(always)]
    fn load(&mut self, _shape: &Shape, registers: &[u32], _table: &[u8]) {
        if let &[
            newest,
            oldest,
            records,
            used,
            pushed_out,
            time,
            is_set,
            low,
            high,
        ] = registers
        {
            *self = Self {
                newest,
                oldest,
                records,
                used,
                pushed_out,
                clock: Clock { time, is_set },
                elapsed: [low, high],
                quiet_ticks: 0,
            };
        }
    }

    #[inline(always)]
    fn agrees_with(&self, shape: &Shape, seed: Seed, table: &mut [u8]) -> bool {
        let table = &mut Records { shape, table };
        self.ring_is_closed(&table.view())
            && self.records_are_in_order(&table.view())
            && chains::lead_to_the_records(self, table, seed)
    }

    #[inline(always)]
    fn seems_to_agree_with(&self, shape: &Shape, seed: Seed, table: &[u8]) -> bool {
        let table = &Records { shape, table };
        self.ring_is_closed(table)
            && self.records_are_in_order(table)
            && chains::seem_sound(self, table, seed)
    }

    #[inline(always)]
    fn note_loss(&mut self) {
        self.pushed_out = 1;
    }
}

impl PartialEq for AgeRing {
    fn eq(&self, other: &Self) -> bool {
        (self.newest, self.oldest, self.records, self.used)
            == (other.newest, other.oldest, other.records, other.used)
            && (self.pushed_out, self.clock, self.now())
                == (other.pushed_out, other.clock, other.now())
    }
}

impl AgeRing {
    /// Whether one ring runs through all the used places. Where each link is matched by the link
    /// back, a walk can meet no place twice before it returns to its start.
    #[inline(always)]
    pub(super) fn ring_is_closed(&self, table: &Records<'_, &[u8]>) -> bool {
        let length = self.used.max(1);
        let (mut place, mut steps_left) = (Place::new(table.shape, self.newest), length);
        while steps_left > 0 {
            let from = place;
            (place, steps_left) = (
                from.and_then(|from| table.neighbour(from, Link::Older)),
                steps_left - 1,
            );
            let Some(to) = place else {
                return false;
            };
            if to.number() >= length
                || table.neighbour(to, Link::Newer) != from
                || (to.number() == self.newest) != (steps_left == 0)
            {
                return false;
            }
        }
        true
    }

    /// Whether each record is no younger than the one before it, and will be freed before
    /// its age can wrap.
    #[inline(always)]
    pub(super) fn records_are_in_order(&self, table: &Records<'_, &[u8]>) -> bool {
        let shape = table.shape;
        let (mut walk, mut previous_age) = (self.walk(), 0);
        let newest = Place::new(shape, self.newest);
        let mut last_seen = newest.and_then(|newest| table.neighbour(newest, Link::Newer));
        while let Some(place) = walk.take_newest(table) {
            let age = self.long_age(table, place);
            let greatest_age = if shape.has_long_stamps() {
                u64::MAX / 2
            } else {
                let calls = walk.left / FREED_PER_CALL + 1;
                (u32::MAX - calls * (shape.horizon() + 1)).into()
            };
            if !(previous_age..=greatest_age).contains(&age) {
                return false;
            }
            (last_seen, previous_age) = (Some(place), age);
        }
        last_seen.map(Place::number) == Some(self.oldest)
    }
}
