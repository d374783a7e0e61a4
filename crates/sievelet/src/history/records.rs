//! The table: where a record's parts lie, and the chains that find a record by its key.
//!
//! Any bytes are safe here. A link that leads outside the table leads nowhere, and no walk along a chain
//! takes more steps than there are places.

use core::ops::Range;

use super::shape::Shape;
use crate::bytes::Bytes;
use crate::fields::Fields;
use crate::hash::{Hasher, Seed};
use crate::plain::{Comparer, Plain, Reader, Writer};

/// A key or a value that gives the bytes that are stored for it.
pub(crate) trait Content {
    fn write_to(&self, sink: &mut impl Bytes);

    #[inline(always)]
    fn equals(&self, stored: &[u8]) -> bool {
        let mut comparer = Comparer::new(stored);
        self.write_to(&mut comparer);
        comparer.is_equal
    }
}

impl<T: Plain> Content for T {
    #[inline(always)]
    fn write_to(&self, sink: &mut impl Bytes) {
        self.__write(sink);
    }
}

impl Content for [u8] {
    #[inline(always)]
    fn write_to(&self, sink: &mut impl Bytes) {
        sink.push_all(self);
    }
}

/// The links of a place, in the order in which they are stored.
#[derive(Clone, Copy)]
pub(super) enum Link {
    /// The first record of the bucket that has this place's number. It is no part of the record.
    Head,
    /// The next record of the same bucket. This and `Head` hold a place plus one, or 0 for none.
    Chain,
    Newer,
    Older,
}

/// The number of a place in the table.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Place(u32);

impl Place {
    /// Every table has this one.
    pub(super) const FIRST: Self = Self(0);

    /// This check lets the compiler drop all the others.
    #[inline(always)]
    pub(super) fn new(shape: &Shape, number: u32) -> Option<Self> {
        (number < shape.last()).then_some(Self(number))
    }

    #[inline(always)]
    pub(super) fn number(self) -> u32 {
        self.0
    }
}

pub(super) struct Records<'a, B> {
    pub(super) shape: &'a Shape,
    pub(super) table: B,
}

impl<'a> Records<'a, &'a [u8]> {
    #[inline(always)]
    pub(super) fn key(&self, place: Place) -> &'a [u8] {
        self.table.get(self.key_range(place)).unwrap_or_default()
    }

    #[inline(always)]
    pub(super) fn value(&self, place: Place) -> &'a [u8] {
        self.table.get(self.value_range(place)).unwrap_or_default()
    }
}

impl<B: AsRef<[u8]>> Records<'_, B> {
    #[inline(always)]
    pub(super) fn view(&self) -> Records<'_, &[u8]> {
        Records {
            shape: self.shape,
            table: self.table.as_ref(),
        }
    }

    #[inline(always)]
    fn start(&self, place: Place) -> u32 {
        place.0 * u32::from(self.shape.record_bytes)
    }

    #[inline(always)]
    fn key_range(&self, place: Place) -> Range<usize> {
        let start = self.start(place) as usize + self.shape.key_offset();
        start..start + self.shape.key_bytes()
    }

    #[inline(always)]
    fn value_range(&self, place: Place) -> Range<usize> {
        let start = self.key_range(place).end;
        start..start + self.shape.value_bytes()
    }

    /// The offset of a link in the table.
    #[inline(always)]
    fn link_offset(&self, place: Place, link: Link) -> usize {
        let in_record = self.shape.stamp_bytes + link as u8 * self.shape.link_bytes;
        self.start(place) as usize + usize::from(in_record)
    }

    #[inline(always)]
    fn bytes_from(&self, offset: usize) -> &[u8] {
        self.table.as_ref().get(offset..).unwrap_or_default()
    }

    #[inline(always)]
    pub(super) fn link(&self, place: Place, link: Link) -> u32 {
        let bytes = self.bytes_from(self.link_offset(place, link));
        match self.shape.link_bytes {
            1 => Fields::BYTES.get(bytes, 0),
            _ => Fields::HALF_WORDS.get(bytes, 0),
        }
    }

    /// Where a `Newer` or an `Older` link leads.
    #[inline(always)]
    pub(super) fn neighbour(&self, place: Place, link: Link) -> Option<Place> {
        Place::new(self.shape, self.link(place, link))
    }

    /// Where a `Head` or a `Chain` link leads.
    #[inline(always)]
    pub(super) fn follow(&self, place: Place, link: Link) -> Option<Place> {
        Place::new(self.shape, self.link(place, link).wrapping_sub(1))
    }

    /// The time at which the record was made or last renewed. The shape must have a clock.
    #[inline(always)]
    pub(super) fn stamp(&self, place: Place) -> u64 {
        let mut stamp = Reader(self.bytes_from(self.start(place) as usize));
        if self.shape.has_long_stamps() {
            u64::__read(&mut stamp)
        } else {
            u32::__read(&mut stamp).into()
        }
    }

    /// The place that holds the head of the key's bucket.
    #[inline(always)]
    pub(super) fn bucket(&self, key: &(impl Content + ?Sized), seed: Seed) -> Place {
        let mut hasher = Hasher::with_seed(seed);
        key.write_to(&mut hasher);
        Place(self.shape.places.reduce(hasher.digest().first))
    }

    /// The key's record, even if it has expired.
    #[inline(always)]
    pub(super) fn find(&self, key: &(impl Content + ?Sized), bucket: Place) -> Option<Place> {
        let mut link = self.link(bucket, Link::Head);
        for _ in 0..self.shape.last() {
            let place = Place::new(self.shape, link.wrapping_sub(1))?;
            if key.equals(self.view().key(place)) {
                return Some(place);
            }
            link = self.link(place, Link::Chain);
        }
        None
    }
}

impl Records<'_, &mut [u8]> {
    #[inline(always)]
    fn writer(&mut self, range: Range<usize>) -> Writer<'_> {
        Writer(self.table.get_mut(range).unwrap_or_default())
    }

    #[inline(always)]
    pub(super) fn set_link(&mut self, place: Place, link: Link, number: u32) {
        let offset = self.link_offset(place, link);
        match self.shape.link_bytes {
            1 => self.writer(offset..offset + 1).push(number, 1),
            _ => self.writer(offset..offset + 2).push(number, 2),
        }
    }

    #[inline(always)]
    pub(super) fn set_stamp(&mut self, place: Place, time: u64) {
        let start = self.start(place) as usize;
        if self.shape.stamp_bytes == 4 {
            (time as u32).write_to(&mut self.writer(start..start + 4));
        } else if self.shape.has_long_stamps() {
            time.write_to(&mut self.writer(start..start + 8));
        }
    }

    #[inline(always)]
    pub(super) fn set_value(&mut self, place: Place, value: &(impl Content + ?Sized)) {
        value.write_to(&mut self.writer(self.value_range(place)));
    }

    #[inline(always)]
    pub(super) fn clear_value(&mut self, place: Place) {
        self.writer(self.value_range(place)).0.fill(0);
    }

    /// Gives a free place this key, and puts it first in the key's bucket.
    #[inline(always)]
    pub(super) fn chain(&mut self, place: Place, key: &(impl Content + ?Sized), bucket: Place) {
        key.write_to(&mut self.writer(self.key_range(place)));
        self.set_link(place, Link::Chain, self.link(bucket, Link::Head));
        self.set_link(bucket, Link::Head, place.0 + 1);
    }

    /// Takes a record out of its bucket.
    #[inline(always)]
    pub(super) fn unchain(&mut self, place: Place, seed: Seed) {
        let bucket = self.bucket(self.view().key(place), seed);
        let mut link = self.link(bucket, Link::Head);
        if link == place.0 + 1 {
            return self.set_link(bucket, Link::Head, self.link(place, Link::Chain));
        }
        for _ in 0..self.shape.last() {
            let Some(previous) = Place::new(self.shape, link.wrapping_sub(1)) else {
                return;
            };
            link = self.link(previous, Link::Chain);
            if link == place.0 + 1 {
                return self.set_link(previous, Link::Chain, self.link(place, Link::Chain));
            }
        }
    }
}
