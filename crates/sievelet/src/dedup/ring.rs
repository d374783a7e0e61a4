//! A ring of fingerprints in order of arrival, chained by bucket.
//!
//! Everything is reckoned in ages: the newest record has age 0, and a record is live while its age
//! is under `live`. Nothing is ever erased. A link is the number of records between a record and
//! the next older one of its bucket, so every step along a chain ages, whatever the table holds.

use super::Shape;
use crate::generic::State;
use crate::hash::Seed;
use crate::hint::read_again_if;
use crate::key::pack;
use crate::range::{low_mask, nonzero_mask};
use crate::raw::Inconsistent;
use crate::{Key, Verdict};

/// Bounds the work of a call. Exact filters have no cap, since they may refuse no key.
const MAX_CHAIN: u32 = 24;

/// Outside every window, and small enough to add to a slot.
const MAX_AGE: u32 = 1 << 31;

/// A key as the ring knows it.
#[derive(Clone, Copy)]
struct Mark {
    bucket: u32,
    tag: u32,
    rest: u32,
}

impl Mark {
    #[inline(always)]
    fn new<K: Key + ?Sized>(shape: &Shape, seed: Seed, key: &K) -> Self {
        let digest = match shape.exact_width {
            0 => key.__digest(seed, shape.two_lanes),
            width => match (width, pack(key, width.into())) {
                (4, Some(packed)) => (packed as u32).__digest(seed, false),
                (_, Some(packed)) => packed.__digest(seed, true),
                (_, None) => key.__digest(seed, true),
            },
        };
        let tag_bits = u32::from(shape.tag_bits);
        let (tag, rest) = if shape.exact_width == 0 {
            let remainder = digest.fingerprint(shape.remainder_bits(), shape.two_lanes);
            (remainder, remainder.unbounded_shr(tag_bits))
        } else {
            // The digest is a bijection of the key, and all of it is kept.
            (digest.first, digest.second & low_mask(shape.rests.width))
        };
        Self {
            bucket: shape.buckets.reduce(digest.first),
            tag: tag & nonzero_mask(tag_bits),
            rest,
        }
    }
}

/// What a walk along a key's chain found.
pub(crate) struct Lookup {
    pub(crate) outcome: Outcome,
    mark: Mark,
    /// The age of the chain's newest record.
    head: u32,
    /// The slot of the record that matched, and of the one before it in the chain, if any.
    slot: u32,
    newer: Option<u32>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Outcome {
    Found,
    Absent,
    ChainFull,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Ring {
    /// The number of records ever made, wrapping.
    serial: u32,
    /// The slot of age 0. Older records follow it.
    newest: u32,
    pub(crate) live: u32,
    pub(crate) refused: u32,
}

impl Ring {
    #[inline(always)]
    pub(crate) fn search<K: Key + ?Sized>(
        &self,
        shape: &Shape,
        table: &[u8],
        seed: Seed,
        key: &K,
    ) -> Lookup {
        let mark = Mark::new(shape, seed, key);
        let head = self.head_age(shape, table, mark.bucket);
        let tag_bits = u32::from(shape.tag_bits);
        let (mut slot, mut end) = (self.newest + head.min(MAX_AGE), self.newest + self.live);
        let (mut newer, mut room) = (None, MAX_CHAIN);
        let outcome = loop {
            if slot >= end {
                break Outcome::Absent;
            }
            if slot >= shape.last {
                (slot, end) = (slot - shape.last, end - shape.last);
                // A walk passes the end only once. Saying so here removes every bounds check.
                if slot >= shape.last {
                    break Outcome::Absent;
                }
            }
            let record = shape.slots().get_unit(table, slot);
            if (record ^ mark.tag) << (32 - tag_bits) == 0
                && shape.rests.get(table, slot) == mark.rest
            {
                break Outcome::Found;
            }
            if shape.exact_width == 0 {
                room -= 1;
                if room == 0 {
                    break Outcome::ChainFull;
                }
            }
            (newer, slot) = (Some(slot), slot + 1 + record.unbounded_shr(tag_bits));
        };
        Lookup {
            outcome,
            mark,
            head,
            slot,
            newer,
        }
    }

    /// Records the key that was looked up, if it was absent. With `frees_registers`, the steps of
    /// that read the ring's fields again, so that the search need not keep them.
    #[inline(always)]
    pub(crate) fn observe(
        &mut self,
        shape: &Shape,
        table: &mut [u8],
        lookup: &Lookup,
        frees_registers: bool,
    ) -> Verdict {
        match lookup.outcome {
            Outcome::Absent => {
                self.record(shape, table, lookup.mark, lookup.head, frees_registers);
                return Verdict::New;
            }
            Outcome::ChainFull => self.refused = self.refused.saturating_add(1),
            Outcome::Found => {}
        }
        Verdict::Duplicate
    }

    /// Takes the record that was looked up out of its chain. Its slot stays taken until the ring
    /// comes round.
    #[inline(always)]
    pub(crate) fn forget(&mut self, shape: &Shape, table: &mut [u8], lookup: &Lookup) -> bool {
        if lookup.outcome != Outcome::Found {
            return false;
        }
        let tag_bits = u32::from(shape.tag_bits);
        let skipped = 1 + shape
            .slots()
            .get_unit(table, lookup.slot)
            .unbounded_shr(tag_bits);
        if let Some(newer) = lookup.newer {
            let record = shape.slots().get_unit(table, newer);
            let (link, tag) = (record.unbounded_shr(tag_bits), record & low_mask(tag_bits));
            shape
                .slots()
                .set_unit(table, newer, link_and_tag(shape, link + skipped, tag));
        } else {
            self.set_head_age(
                shape,
                table,
                lookup.mark.bucket,
                shape.last.min(lookup.head + skipped),
            );
        }
        true
    }

    #[inline(always)]
    fn record(
        &mut self,
        shape: &Shape,
        table: &mut [u8],
        mark: Mark,
        head: u32,
        frees_registers: bool,
    ) {
        read_again_if(frees_registers);
        self.serial = self.serial.wrapping_add(1);
        self.set_head_age(shape, table, mark.bucket, 0);
        if self.live < shape.last {
            self.live += 1;
        }
        let slot = self.newest.wrapping_sub(1).min(shape.last - 1);
        self.newest = slot;
        shape
            .slots()
            .set_unit(table, slot, link_and_tag(shape, head, mark.tag));
        read_again_if(frees_registers);
        shape.rests.set(table, slot, mark.rest);
        self.sweep(shape, table);
    }

    /// Holds one stale head just outside the window, before its age can wrap and look young.
    #[inline(always)]
    fn sweep(&self, shape: &Shape, table: &mut [u8]) {
        if self.serial & ((1 << shape.sweep_shift) - 1) == 0 {
            let bucket = self.serial >> shape.sweep_shift & ((1 << shape.round_bits) - 1);
            if bucket < shape.buckets.len() && self.head_age(shape, table, bucket) > shape.last {
                self.set_head_age(shape, table, bucket, shape.last);
            }
        }
    }

    #[inline(always)]
    fn head_age(&self, shape: &Shape, table: &[u8], bucket: u32) -> u32 {
        self.serial
            .wrapping_sub(shape.heads.get_unit(table, bucket))
            & nonzero_mask(shape.heads.width)
    }

    #[inline(always)]
    fn set_head_age(&self, shape: &Shape, table: &mut [u8], bucket: u32, age: u32) {
        shape
            .heads
            .set_unit(table, bucket, self.serial.wrapping_sub(age));
    }
}

/// The longest link leads out of the window from any age, and so ends a chain.
#[inline(always)]
fn link_and_tag(shape: &Shape, link: u32, tag: u32) -> u32 {
    link.min(shape.last - 1)
        .unbounded_shl(shape.tag_bits.into())
        | tag
}

impl State<Shape> for Ring {
    const EMPTY: Self = Self {
        serial: 0,
        newest: 0,
        live: 0,
        refused: 0,
    };
    const REGISTERS: usize = 4;

    #[inline(always)]
    fn register(&self, index: usize) -> Option<u32> {
        match index {
            0 => Some(self.serial),
            1 => Some(self.newest),
            2 => Some(self.live),
            3 => Some(self.refused),
            _ => None,
        }
    }

    fn check(shape: &Shape, registers: &[u32]) -> Result<(), Inconsistent> {
        Inconsistent::unless(
            matches!(*registers, [_, newest, live, _] if newest < shape.last && live <= shape.last),
        )
    }

    fn load(&mut self, _shape: &Shape, registers: &[u32], _table: &[u8]) {
        if let Some(&[serial, newest, live, refused]) = registers.first_chunk() {
            *self = Self {
                serial,
                newest,
                live,
                refused,
            };
        }
    }
}
