//! The check that a loaded table's chains lead to its records, in a time linear in its size.
//!
//! That needs a note for each record, and there is no memory but the table. In a closed ring the
//! `Older` links follow from the `Newer` ones, so the check borrows them and then writes them again.

use super::records::{Link, Place, Records};
use super::ring::AgeRing;
use crate::hash::Seed;

type Table<'a> = Records<'a, &'a mut [u8]>;

/// The borrowed link. First it marks a record by leading to the record itself. Later it links the
/// records of one chain in a list that may be reordered.
const SPARE: Link = Link::Older;
/// Up to this length, comparing every pair of keys is quicker than grouping them.
pub(super) const SHORT_CHAIN: u32 = 16;

/// Whether the chains hold exactly the records, and a lookup of each one's key reaches it. The ring
/// must be closed. If the answer is yes, the table is as it was. If not, it must be cleared.
#[inline(always)]
pub(super) fn lead_to_the_records(ring: &AgeRing, table: &mut Table<'_>, seed: Seed) -> bool {
    mark_records(ring, table);
    let is_marked = |place: Place| table.link(place, SPARE) == place.number();
    let is_sound =
        records_left_over(ring, &table.view(), seed, is_marked) == Some(0) && keys_differ(table);
    restore_older_links(ring, table);
    is_sound
}

/// The part of that check that needs no notes, for a table that cannot be written: the chains hold
/// as many keys as there are records, and each lies in its own bucket.
#[inline(always)]
pub(super) fn seem_sound(ring: &AgeRing, table: &Records<'_, &[u8]>, seed: Seed) -> bool {
    records_left_over(ring, table, seed, |_| true) == Some(0)
}

#[inline(always)]
fn mark_records(ring: &AgeRing, table: &mut Table<'_>) {
    let mut walk = ring.walk();
    while let Some(place) = walk.take_newest(&table.view()) {
        table.set_link(place, SPARE, place.number());
    }
}

#[inline(always)]
fn restore_older_links(ring: &AgeRing, table: &mut Table<'_>) {
    for number in 0..ring.used {
        let place = Place::new(table.shape, number);
        if let Some(newer) = place.and_then(|place| table.neighbour(place, Link::Newer)) {
            table.set_link(newer, Link::Older, number);
        }
    }
}

/// How many records are in no chain, or `None` if a chain is wrong. No record counts twice: its key
/// belongs to one bucket, and a chain that comes back to it runs out of records.
#[inline(always)]
fn records_left_over(
    ring: &AgeRing,
    table: &Records<'_, &[u8]>,
    seed: Seed,
    is_marked: impl Fn(Place) -> bool,
) -> Option<u32> {
    let mut left = ring.records;
    for number in 0..table.shape.last() {
        let bucket = Place::new(table.shape, number)?;
        let mut next = table.follow(bucket, Link::Head);
        while let Some(place) = next {
            let is_record = place.number() < ring.used && is_marked(place);
            if !is_record || table.bucket(table.key(place), seed) != bucket {
                return None;
            }
            (left, next) = (left.checked_sub(1)?, table.follow(place, Link::Chain));
        }
    }
    Some(left)
}

/// Whether no chain holds a key twice. Each chain must be known to end.
#[inline(always)]
fn keys_differ(table: &mut Table<'_>) -> bool {
    for number in 0..table.shape.last() {
        let bucket = Place::new(table.shape, number);
        let Some(first) = bucket.and_then(|bucket| table.follow(bucket, Link::Head)) else {
            continue;
        };
        let length = list_chain(table, first);
        let has_repeat = if length <= SHORT_CHAIN {
            has_repeat_by_pairs(&table.view(), first)
        } else {
            has_repeat_by_grouping(table, first, length).unwrap_or(true)
        };
        if has_repeat {
            return false;
        }
    }
    true
}

/// Copies a chain into the spare links, and returns its length.
#[inline(always)]
fn list_chain(table: &mut Table<'_>, first: Place) -> u32 {
    let (mut place, mut length) = (first, 1);
    while let Some(next) = table.follow(place, Link::Chain) {
        table.set_link(place, SPARE, next.number());
        (place, length) = (next, length + 1);
    }
    length
}

#[inline(always)]
fn has_repeat_by_pairs(table: &Records<'_, &[u8]>, first: Place) -> bool {
    let mut place = first;
    while let Some(next) = table.follow(place, Link::Chain) {
        let mut later = Some(next);
        while let Some(other) = later {
            if table.key(place) == table.key(other) {
                return true;
            }
            later = table.follow(other, Link::Chain);
        }
        place = next;
    }
    false
}

/// As in a radix sort, one pass for each bit of a key brings equal keys together.
#[inline(always)]
fn has_repeat_by_grouping(table: &mut Table<'_>, first: Place, length: u32) -> Option<bool> {
    let mut place = first;
    for bit in 0..table.shape.key_bytes() * 8 {
        place = split_by_bit(table, place, length, bit)?;
    }
    for _ in 1..length {
        let next = table.neighbour(place, SPARE)?;
        if table.view().key(place) == table.view().key(next) {
            return Some(true);
        }
        place = next;
    }
    Some(false)
}

/// Moves the list's keys that have this bit to its back and the others to its front, and returns
/// the new front. Keys that were together stay together if they agree in the bit.
#[inline(always)]
fn split_by_bit(table: &mut Table<'_>, first: Place, length: u32, bit: usize) -> Option<Place> {
    let (mut front, mut back) = (first, first);
    let mut next = table.neighbour(first, SPARE);
    for _ in 1..length {
        let place = next?;
        next = table.neighbour(place, SPARE);
        if table.view().key(place).get(bit / 8)? >> (bit % 8) & 1 == 1 {
            table.set_link(back, SPARE, place.number());
            back = place;
        } else {
            table.set_link(place, SPARE, front.number());
            front = place;
        }
    }
    Some(front)
}
