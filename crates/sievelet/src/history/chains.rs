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
/// Up to this length, looking each key up is quicker than grouping the keys.
pub(super) const SHORT_CHAIN: u32 = 16;

/// Whether the chains hold exactly the records, and a lookup of each one's key reaches it. The ring
/// must be closed. If the answer is yes, the table is as it was. If not, it must be cleared.
#[inline(always)]
pub(super) fn lead_to_the_records(ring: &AgeRing, table: &mut Table<'_>, seed: Seed) -> bool {
    mark_records(ring, table);
    let is_sound = records_left_over(ring, table, seed) == Some(0);
    restore_older_links(ring, table);
    is_sound
}

#[inline(always)]
fn mark_records(ring: &AgeRing, table: &mut Table<'_>) {
    let mut walk = ring.walk(Link::Older);
    while let Some(place) = walk.next(&table.view()) {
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
fn records_left_over(ring: &AgeRing, table: &mut Table<'_>, seed: Seed) -> Option<u32> {
    let mut left = ring.records;
    for number in 0..table.shape.last() {
        let bucket = Place::new(table.shape, number)?;
        let (mut next, mut length) = (table.follow(bucket, Link::Head), 0);
        while let Some(place) = next {
            (left, length) = (left.checked_sub(1)?, length + 1);
            let view = table.view();
            let key = view.key(place);
            let is_record =
                place.number() < ring.used && table.link(place, SPARE) == place.number();
            if !is_record || table.bucket(key, seed) != bucket {
                return None;
            }
            if length <= SHORT_CHAIN && table.find(key, bucket) != Some(place) {
                return None;
            }
            next = table.follow(place, Link::Chain);
        }
        if length > SHORT_CHAIN && has_equal_keys(table, bucket, length)? {
            return None;
        }
    }
    Some(left)
}

/// Whether two of the `length` records of a chain have the same key. As in a radix sort, one pass
/// for each bit of a key brings equal keys together.
#[inline(always)]
fn has_equal_keys(table: &mut Table<'_>, bucket: Place, length: u32) -> Option<bool> {
    let mut first = table.follow(bucket, Link::Head)?;
    let mut place = first;
    while let Some(next) = table.follow(place, Link::Chain) {
        table.set_link(place, SPARE, next.number());
        place = next;
    }
    for bit in 0..table.shape.key_bytes() * 8 {
        first = split_by_bit(table, first, length, bit)?;
    }
    place = first;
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
