//! What the number of occupied cells says about a Bloom filter of any kind.

use crate::sizing::{ln, pow};

pub(crate) struct Fill {
    pub(crate) keys: u32,
    pub(crate) cells: u32,
    /// The chance that one key leaves a given cell alone.
    pub(crate) untouched: f64,
    /// How many cells a key takes close together, which makes the fill vary more.
    pub(crate) clump: u32,
}

impl Fill {
    /// The occupied cells that the stated keys do not pass by chance: the mean and four standard
    /// deviations, each at most 0.32 of the root of the cells.
    pub(crate) const fn limit(&self) -> u32 {
        let mean = self.cells as f64 * (1.0 - pow(self.untouched, self.keys as u64));
        let margin = 1.28 * (self.cells as u64 * self.clump as u64).isqrt() as f64;
        (mean + margin + 1.0).min((self.cells - 1) as f64) as u32
    }

    pub(crate) fn estimated_keys(&self, occupied: u32) -> usize {
        let free = 1.0 - f64::from(occupied) / f64::from(self.cells);
        (ln(free) / ln(self.untouched) + 0.5) as usize
    }
}

/// The calls that the three Bloom types share. Each supplies `insert` and `occupied`.
macro_rules! bloom_basics {
    ($Filter:ident, $Shape:ty) => {
        $crate::common::filter_basics!($Filter, $Shape, $crate::raw::Stateless);
        $crate::common::set_basics!($Filter, $Shape);

        impl<S: $crate::Storage<$Shape>> $Filter<S> {
            /// Whether it holds no key. Reads the whole table.
            #[must_use]
            pub fn is_empty(&self) -> bool {
                self.table().iter().all(|&byte| byte == 0)
            }

            /// About how many distinct keys it holds; `usize::MAX` once every cell is taken. Reads
            /// the whole table, and uses floating point.
            #[must_use]
            pub fn estimated_len(&self) -> usize {
                self.shape().fill().estimated_keys(self.occupied())
            }

            /// Whether it is fuller than its capacity explains, so that the rate no longer holds.
            /// This turns true some 4% past a capacity of 1,000 keys, and later in a smaller
            /// filter. Reads the whole table; with a macro's type it needs no floating point.
            #[must_use]
            pub fn is_overfull(&self) -> bool {
                let fixed = const {
                    match S::FIXED {
                        Some(shape) => Some(shape.fill().limit()),
                        None => None,
                    }
                };
                self.occupied() > fixed.unwrap_or_else(|| self.shape().fill().limit())
            }
        }

        impl<S: $crate::StorageMut<$Shape>> $Filter<S> {
            #[inline(always)]
            fn store<K: $crate::Key + ?Sized>(&mut self, key: &K) -> Result<(), $crate::Full> {
                self.insert(key);
                Ok(())
            }
        }

        impl<S: $crate::StorageMut<$Shape>, K: $crate::Key> Extend<K> for $Filter<S> {
            fn extend<I: IntoIterator<Item = K>>(&mut self, keys: I) {
                for key in keys {
                    self.insert(&key);
                }
            }
        }
    };
}
pub(crate) use bloom_basics;
