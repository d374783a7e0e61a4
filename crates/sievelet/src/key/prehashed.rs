use super::{Key, KeyForm, Sink};
use crate::hash::{Digest, Seed};

/// A key that is hashed once, to ask several filters with the same seed.
///
/// It goes wherever the key does. A filter with another seed hashes the key again, so a mismatch
/// costs time and never an answer.
///
/// ```
/// use sievelet::{Bloom, Cuckoo, Prehashed};
///
/// let mut blocked = <Bloom![keys: 100, rate: 0.01]>::new();
/// let peers = <Cuckoo![keys: 100, rate: 0.001]>::new();
/// blocked.insert("a long topic name");
///
/// let topic = Prehashed::new("a long topic name", blocked.seed());
/// assert!(blocked.contains(&topic));
/// assert!(!peers.contains(&topic));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Prehashed<K> {
    key: K,
    seed: Seed,
    digest: Digest,
}

impl<K: Key> Prehashed<K> {
    /// Hashes `key` for filters with this `seed`.
    #[inline]
    #[must_use]
    pub fn new(key: K, seed: u32) -> Self {
        let seed = Seed::new(seed);
        Self {
            digest: key.__digest(seed, true),
            key,
            seed,
        }
    }
}

impl<K: Key> Key for Prehashed<K> {
    const WIDTH: Option<usize> = K::WIDTH;
    const __FRAMED: bool = K::__FRAMED;
    const __FORM: KeyForm = K::__FORM;

    #[inline(always)]
    fn write_key(&self, sink: &mut impl Sink) {
        self.key.write_key(sink);
    }

    #[inline(always)]
    fn __digest(&self, seed: Seed, two_lanes: bool) -> Digest {
        if seed == self.seed {
            self.digest
        } else {
            self.key.__digest(seed, two_lanes)
        }
    }
}
