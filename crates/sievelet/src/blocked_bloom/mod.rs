//! A Bloom filter that sets several bits in each word that it touches.

mod shape;

pub use shape::Shape;

use crate::bloom::batch::Places;
use crate::bloom::{bit_set_basics, bloom_basics};
use crate::fields::Fields;
use crate::hash::Seed;
use crate::raw::Stateless;
use crate::sizing::pow;
use crate::{Key, Storage, StorageMut};

/// A [`Bloom`](struct@crate::Bloom) filter that touches at most four words per key: faster, and 4%
/// larger at 1%. Name its type with [`BlockedBloom!`](crate::BlockedBloom!).
///
/// An inserted key is always found. Up to the stated number of keys, any other key is found at no
/// more than the stated rate.
///
/// ```
/// use sievelet::BlockedBloom;
///
/// let mut seen = <BlockedBloom![keys: 1_000, rate: 0.01]>::new();
/// assert!(seen.insert(&0xC0FFEE_u32));
/// assert!(seen.contains(&0xC0FFEE_u32));
/// assert!(!seen.contains(&0xBEEF_u32));
/// ```
#[derive(Clone)]
#[repr(C)]
pub struct BlockedBloom<S> {
    seed: Seed,
    state: Stateless,
    storage: S,
}

impl<S: StorageMut<Shape>> BlockedBloom<S> {
    /// Stores the key. True if it is certainly new; false if it was probably there.
    #[inline]
    pub fn insert<K: Key + ?Sized>(&mut self, key: &K) -> bool {
        let (shape, table) = self.storage.lend_mut();
        let mut probes = shape.probes_of(key, self.seed);
        let mut newly_set = 0;
        for segment in 0..shape.words_per_key() {
            let (index, bits) = shape.place(segment, &mut probes);
            let word = Fields::WORDS.get(table, index);
            newly_set |= bits & !word;
            Fields::WORDS.set(table, index, word | bits);
        }
        newly_set != 0
    }
}

impl<S: Storage<Shape>> BlockedBloom<S> {
    #[inline(always)]
    fn holds<K: Key + ?Sized>(&self, key: &K) -> bool {
        let (shape, table) = self.storage.lend();
        let mut probes = shape.probes_of(key, self.seed);
        for segment in 0..shape.words_per_key() {
            let (index, bits) = shape.place(segment, &mut probes);
            if bits & !Fields::WORDS.get(table, index) != 0 {
                return false;
            }
        }
        true
    }

    /// The false-positive rate as it is now. Reads the whole table, and uses floating point.
    #[must_use]
    pub fn expected_rate(&self) -> f64 {
        let (shape, table) = self.storage.lend();
        let words = shape.segment_words;
        let matches = |index| {
            let occupied = Fields::WORDS.get(table, index).count_ones();
            pow(f64::from(occupied) / 32.0, shape.bits_per_word.into())
        };
        let in_segment = |segment| {
            (segment * words..(segment + 1) * words)
                .map(matches)
                .sum::<f64>()
        };
        let segments =
            (0..shape.words_per_key()).map(|segment| in_segment(segment) / f64::from(words));
        shape
            .fill()
            .expected_rate(self.occupied(), segments.product())
    }
}

bloom_basics!(BlockedBloom, Shape);
bit_set_basics!(BlockedBloom, Shape);
