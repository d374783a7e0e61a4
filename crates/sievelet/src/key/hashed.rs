use core::fmt;
use core::hash::Hash;
use core::marker::PhantomData;

use hash32::Murmur3Hasher;

use super::{Key, Sink};
use crate::hash::{Digest, Seed};

/// Makes a key of any [`Hash`] type, through any [`hash32::Hasher`].
///
/// **Only for filters that stay in RAM.** `Hash` feeds native-endian bytes and `usize` lengths, and
/// may change with the compiler, so another build could miss keys in a stored filter.
///
/// ```
/// use sievelet::{Bloom, Hashed};
///
/// #[derive(Hash)]
/// enum Event {
///     Door(u8),
///     Alarm,
/// }
///
/// let mut seen = <Bloom![keys: 100, rate: 0.01]>::new();
/// seen.insert(&Hashed::new(Event::Door(3)));
/// assert!(seen.contains(&Hashed::new(Event::Door(3))));
///
/// seen.insert(&Hashed::with::<hash32::FnvHasher>(Event::Alarm));
/// ```
pub struct Hashed<T, H = Murmur3Hasher> {
    value: T,
    hasher: PhantomData<fn() -> H>,
}

impl<T: Hash> Hashed<T> {
    /// Hashes `value` with Murmur3.
    #[must_use]
    pub const fn new(value: T) -> Self {
        Self::with(value)
    }

    /// Hashes `value` with `H`.
    #[must_use]
    pub const fn with<H: hash32::Hasher + Default>(value: T) -> Hashed<T, H> {
        Hashed {
            value,
            hasher: PhantomData,
        }
    }
}

impl<T: Hash, H: hash32::Hasher + Default> Hashed<T, H> {
    /// A `hash32` hasher has no seed and one lane, so a prefix stands in for both. The lanes'
    /// prefixes differ in their lowest bit: FNV's collisions depend on little but its low bits.
    #[inline]
    fn hash_after(&self, prefix: u32) -> u32 {
        let mut hasher = H::default();
        hasher.write_u32(prefix);
        self.value.hash(&mut hasher);
        hasher.finish32()
    }
}

impl<T: Hash, H: hash32::Hasher + Default> Key for Hashed<T, H> {
    #[inline]
    fn write_key(&self, sink: &mut impl Sink) {
        sink.field(&self.hash_after(0)).field(&self.hash_after(1));
    }

    #[inline]
    fn __digest(&self, seed: Seed, two_lanes: bool) -> Digest {
        // Mixing again repairs a weak hasher: raw FNV gives several times the rate.
        let lane = |prefix| self.hash_after(prefix).__digest(seed, false).first;
        Digest {
            first: lane(seed.spread()),
            second: if two_lanes {
                lane(seed.spread() ^ 1)
            } else {
                0
            },
        }
    }
}

impl<T: Clone, H> Clone for Hashed<T, H> {
    fn clone(&self) -> Self {
        Self {
            value: self.value.clone(),
            hasher: PhantomData,
        }
    }
}

impl<T: Copy, H> Copy for Hashed<T, H> {}

impl<T: fmt::Debug, H> fmt::Debug for Hashed<T, H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Hashed").field(&self.value).finish()
    }
}
