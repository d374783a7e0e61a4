//! Moves the records of a stored history into one with another size or horizon.

use super::Shape;
use super::records::Records;
use super::ring::{AgeRing, Walk};
use crate::StorageMut;
use crate::generic::{Design, Inner, State, Wrapper};
use crate::hash::Seed;
use crate::raw::{Inconsistent, Layout, Migrate, PartsMut};

type Table<'a> = Records<'a, &'a [u8]>;

#[diagnostic::do_not_recommend]
impl<F: Wrapper<Shape = Shape, Storage: StorageMut<Shape>>> Migrate for F {
    #[inline(never)]
    fn __migrate(
        &mut self,
        layout: &Layout,
        seed: u32,
        registers: &[u32],
        table: &[u8],
    ) -> Option<Result<(), Inconsistent>> {
        let (Ok(shape), own) = (&Shape::from_layout(*layout), self.inner().shape()) else {
            return None;
        };
        if shape.key_bytes() != own.key_bytes() || shape.value_bytes() != own.value_bytes() {
            return None;
        }
        let mut ring = AgeRing::EMPTY;
        ring.load(shape, registers, table);
        if !ring.seems_to_agree_with(shape, Seed::new(seed), table) {
            if !F::MUST_NOT_FORGET {
                self.__reset(seed);
            }
            return Some(Inconsistent::unless(!F::MUST_NOT_FORGET));
        }
        let (table, mut kept) = (&Records { shape, table }, ring.walk());
        let surplus = skip_unwanted(&mut kept, &ring, table, own);
        if surplus > 0 && F::MUST_NOT_FORGET {
            return None;
        }
        self.__reset(seed);
        self.inner_mut().take_records(&mut kept, &ring, table);
        self.inner_mut().state.pushed_out = ring.pushed_out.saturating_add(surplus);
        Some(self.__clear_unless_sound())
    }
}

/// Leaves in the walk the records that a history of the `new` shape keeps. Returns how many live
/// ones it has no room for.
#[inline(always)]
fn skip_unwanted(walk: &mut Walk, ring: &AgeRing, table: &Table<'_>, new: &Shape) -> u32 {
    let mut surplus = 0;
    while let Some(oldest) = walk.clone().take_oldest(table) {
        let age = ring.age(table, oldest);
        let is_live = age <= table.shape.horizon() && (age <= new.horizon() || !new.has_clock());
        if is_live && walk.left <= new.last() {
            break;
        }
        surplus += u32::from(is_live);
        walk.take_oldest(table);
    }
    surplus
}

impl<S: StorageMut<Shape>> Inner<Shape, S> {
    /// It looks up no key, so its time is linear whatever the keys are. A key that comes twice
    /// makes the table unsound.
    #[inline(always)]
    fn take_records(&mut self, walk: &mut Walk, ring: &AgeRing, table: &Table<'_>) {
        // The history's own time ends at the horizon, so that no record was made before time 0.
        let horizon = self.shape().horizon();
        while let Some(place) = walk.take_oldest(table) {
            self.state.elapsed = [horizon.saturating_sub(ring.age(table, place)), 0];
            self.append(table.key(place), table.value(place));
        }
        self.state.elapsed = [horizon, 0];
        if self.shape().has_clock() {
            self.state.clock = ring.clock;
        }
    }
}
