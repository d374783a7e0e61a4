//! Where fingerprints go, and the operations on one bucket.

use super::Shape;
use crate::Key;
use crate::fields::Fields;
use crate::hash::{Seed, scramble};

pub(super) const EMPTY: u32 = 0;

/// A fingerprint, and one of the two buckets in which it may lie.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) bucket: u32,
    pub(super) fingerprint: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Buckets<'a> {
    pub(super) shape: &'a Shape,
    pub(super) seed: Seed,
}

impl Buckets<'_> {
    #[inline(always)]
    pub(super) fn entry<K: Key + ?Sized>(self, key: &K) -> Entry {
        let Shape {
            buckets, two_lanes, ..
        } = *self.shape;
        let digest = key.digest(self.seed, two_lanes);
        let fingerprint = digest.fingerprint(self.shape.fingerprint_bits(), two_lanes);
        Entry {
            bucket: buckets.reduce(digest.first),
            fingerprint: fingerprint.max(EMPTY + 1),
        }
    }

    /// The same fingerprint in its other bucket. The two add up to an odd number, modulo an even
    /// one, so they always differ, and the table need not be a power of two.
    #[inline(always)]
    pub(super) fn other(
        self,
        Entry {
            bucket,
            fingerprint,
        }: Entry,
    ) -> Entry {
        let buckets = self.shape.buckets;
        let sum = buckets.reduce(scramble(fingerprint ^ self.seed.spread())) | 1;
        let other = sum.wrapping_sub(bucket);
        let wrapped = other.cast_signed() < 0;
        Entry {
            bucket: other.wrapping_add(if wrapped { buckets.len() } else { 0 }),
            fingerprint,
        }
    }

    /// Compares as many slots at once as fit in a word.
    #[inline(always)]
    pub(super) fn holds(self, table: &[u8], entry: Entry) -> bool {
        let Shape {
            groups,
            group_width,
            lane_ones,
            ..
        } = *self.shape;
        let (groups, bits) = (u32::from(groups), self.shape.fingerprint_bits());
        let wanted = entry.fingerprint.wrapping_mul(lane_ones);
        let mut borrows = 0;
        for group in 0..groups {
            let slots = Fields::new(group_width.into()).get(table, entry.bucket * groups + group);
            // Subtracting one from each lane sets a top bit that was clear only if a lane is zero.
            let differences = slots ^ wanted;
            borrows |= differences.wrapping_sub(lane_ones) & !differences;
        }
        borrows & lane_ones << (bits - 1) != 0
    }

    #[inline(always)]
    pub(super) fn count(self, table: &[u8], entry: Entry) -> usize {
        let matches = |&slot: &u32| self.shape.fingerprints().get(table, slot) == entry.fingerprint;
        self.slots(entry.bucket).filter(matches).count()
    }

    /// Puts `new` in the first slot of the bucket that holds `old`, if one does.
    #[inline(always)]
    pub(super) fn replace(self, table: &mut [u8], bucket: u32, old: u32, new: u32) -> bool {
        let fingerprints = self.shape.fingerprints();
        for slot in self.slots(bucket) {
            if fingerprints.get(table, slot) == old {
                fingerprints.set(table, slot, new);
                return true;
            }
        }
        false
    }

    #[inline(always)]
    pub(super) fn replace_in_either(
        self,
        table: &mut [u8],
        entry: Entry,
        old: u32,
        new: u32,
    ) -> bool {
        self.replace(table, entry.bucket, old, new)
            || self.replace(table, self.other(entry).bucket, old, new)
    }

    /// Exchanges the entry with the one in the slot that this step of a walk picks.
    #[inline(always)]
    pub(super) fn swap(
        self,
        table: &mut [u8],
        Entry {
            bucket,
            fingerprint,
        }: Entry,
        step: u32,
    ) -> Entry {
        let size = self.shape.bucket_size();
        let pick = scramble(step ^ self.seed.spread()) >> 29 & (size - 1);
        let (fingerprints, slot) = (self.shape.fingerprints(), bucket * size + pick);
        let evicted = fingerprints.get(table, slot);
        fingerprints.set(table, slot, fingerprint);
        Entry {
            bucket,
            fingerprint: evicted,
        }
    }

    #[inline(always)]
    fn slots(self, bucket: u32) -> impl Iterator<Item = u32> {
        let size = self.shape.bucket_size();
        (0..size).map(move |slot| bucket * size + slot)
    }
}
