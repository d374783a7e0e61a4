//! A set that is built once, and then only read.

mod build;
mod shape;
mod shard;
mod solver;
mod sort;
mod traits;

pub use build::scratch_words;
pub use shape::Shape;

use core::marker::PhantomData;

use crate::fields::Fields;
use crate::generic::{Inner, Wrapper};
use crate::{AnyKey, Buffer, Key, ShapeError, Storage, Takes};
use shape::{MAX_BITS, MIN_BITS};
use shard::Shard;

/// The `BITS` of a list whose slots may have any width, because its shape says how wide they are.
pub const ANY_BITS: u32 = 0;

/// The smallest set for a list that never changes, such as one in flash.
///
/// - Every key that it was built from is found. Any other is found at a rate of 2^-`bits`, where
///   `bits` is the width of a slot, from 4 to 32.
/// - A key takes 1.024 slots and an eighth of a bit: 8.3 bits at a rate of 0.39%.
/// - It holds up to 15,000,000 keys. No key can be added or removed: build the list again.
/// - A list with no keys contains nothing. Neither does a table of zeros, which is what a failed
///   load leaves.
///
/// ```
/// use sievelet::{Xor, xor};
///
/// let badges = [1_017_u32, 2_204, 3_958];
/// let (mut scratch, mut table) = ([0; xor::scratch_words(3)], [0; 16]);
/// let allowed = Xor::build_with_key::<u32>(badges, 8, 0x5EED, &mut scratch, &mut table)?;
/// assert!(allowed.contains(&2_204));
/// assert!(!allowed.contains(&2_205));
/// # Ok::<(), sievelet::ShapeError>(())
/// ```
///
/// `sievelet build --filter xor` makes one from a file, and `sievelet-snapshot` queries that where
/// it lies. `BITS` is [`ANY_BITS`] unless [`with_bits`](Self::with_bits) has fixed the width.
///
/// `T` is the one type of key that the list [takes](Takes). It comes from
/// [`build_with_key`](Xor::build_with_key), or from `Snapshot::xor_with_key`. A list without it
/// takes any type, and **finds none of its keys if you ask with the wrong one.**
pub struct Xor<S, const BITS: u32 = ANY_BITS, T: ?Sized = AnyKey> {
    inner: Inner<Shape, S>,
    types: PhantomData<fn(&T)>,
}

impl<S: Storage<Shape>, const BITS: u32, T: ?Sized> Xor<S, BITS, T> {
    /// False if the key is certainly absent; true if it is probably present.
    #[inline]
    #[must_use]
    pub fn contains<K: Key + ?Sized>(&self, key: &K) -> bool
    where
        T: Takes<K>,
    {
        match self.difference(key) {
            Some(difference) => difference == 0,
            None => absent(),
        }
    }

    /// The XOR of the key's fingerprint and its four slots, unless its shard is empty or lies
    /// outside the table.
    #[inline(always)]
    fn difference<K: Key + ?Sized>(&self, key: &K) -> Option<u32> {
        let (shape, table) = self.inner.storage.lend();
        let bits = if BITS == ANY_BITS { shape.bits() } else { BITS };
        let digest = key.__digest(self.inner.seed, true);
        let shard = Shard::read(table, Shard::number(digest, shape.shards))?;
        let (first, len) = (shard.first as usize, usize::from(shard.len));

        let mut difference = digest.fingerprint(bits, true);
        if bits == u8::BITS {
            // A slice of the shard saves adding `first` to each slot.
            let bytes = table.get(first..first + len)?;
            for slot in shard.slots_of(digest) {
                difference ^= u32::from(*bytes.get(slot as usize)?);
            }
        } else if len == 0 || (first + len) * bits as usize > table.len().saturating_mul(8) {
            return None;
        } else {
            for slot in shard.slots_of(digest) {
                difference ^= Fields::new(bits).get_unaligned(table, shard.first + slot);
            }
        }
        Some(difference)
    }

    /// How the list is sized.
    #[must_use]
    pub fn shape(&self) -> Shape {
        *self.inner.shape()
    }

    /// The number of distinct keys that the list was built from.
    #[must_use]
    pub fn capacity(&self) -> usize {
        self.inner.capacity()
    }

    /// Whether the list contains nothing: it was built from no keys, or its table is all zeros, as
    /// after a failed load.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.capacity() == 0 || self.table().iter().all(|&byte| byte == 0)
    }

    /// The seed of the hash.
    #[must_use]
    pub fn seed(&self) -> u32 {
        self.inner.seed.get()
    }

    /// The `shape().table_bytes()` bytes of the table, which are the same on every machine. They
    /// are not the whole list: `sievelet-snapshot` stores that.
    #[must_use]
    pub fn table(&self) -> &[u8] {
        self.inner.table()
    }
}

impl<S: Storage<Shape>> Xor<S> {
    /// The same list, for keys of type `T` only. The caller has checked that it holds such keys.
    #[doc(hidden)]
    #[inline(always)]
    #[must_use]
    pub fn __with_key<T: ?Sized>(self) -> Xor<S, ANY_BITS, T> {
        Xor::wrap(self.inner)
    }
}

impl<S: Storage<Shape>, T: ?Sized> Xor<S, ANY_BITS, T> {
    /// The same list, with the width of its slots known at compile time. Its lookup is then
    /// shorter and quicker. The number of keys may still be any. [`ANY_BITS`] changes nothing.
    ///
    /// ```
    /// use sievelet::{ShapeError, Xor};
    ///
    /// let list = Xor::build(["ann", "bob"], 8, 0, &mut [0; 64], [0; 16])?;
    /// assert_eq!(list.clone().with_bits::<16>(), Err(ShapeError::OtherBits));
    /// assert!(list.with_bits::<8>()?.contains("bob"));
    /// # Ok::<(), ShapeError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`ShapeError::OtherBits`].
    #[inline]
    pub fn with_bits<const BITS: u32>(self) -> Result<Xor<S, BITS, T>, ShapeError> {
        const {
            let is_possible = BITS == ANY_BITS || (MIN_BITS <= BITS && BITS <= MAX_BITS);
            assert!(is_possible, "{}", ShapeError::BitsOutOfRange.message());
        }
        if BITS != ANY_BITS && self.inner.shape().bits() != BITS {
            return Err(ShapeError::OtherBits);
        }
        Ok(Xor::wrap(self.inner))
    }
}

impl<B: AsRef<[u8]>> Xor<Buffer<Shape, B>> {
    /// A list over the [`table`](Self::table) of another, where it lies. The shape and seed must be
    /// the table's own: see [`Bloom::from_table`](crate::Bloom::from_table).
    ///
    /// Over a table of zeros it contains nothing, and a snapshot of this shape can be restored into
    /// it.
    ///
    /// # Errors
    ///
    /// [`ShapeError::TableLength`].
    pub fn from_table(shape: Shape, seed: u32, table: B) -> Result<Self, ShapeError> {
        Inner::from_table(shape, seed, table).map(Self::wrap)
    }
}

/// The answer for a shard with no slots. As a cold call it keeps `false` out of a register during
/// the whole lookup, and Cortex-M0 has none to spare.
#[cold]
#[inline(never)]
fn absent() -> bool {
    core::hint::black_box(false)
}
