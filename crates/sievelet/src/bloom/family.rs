//! The calls that the three Bloom types share. Each supplies `insert` and `occupied`.

macro_rules! bloom_basics {
    ($Filter:ident, $Shape:ty) => {
        $crate::common::filter_basics!($Filter, $Shape, $crate::raw::Stateless);
        $crate::common::set_basics!($Filter, $Shape);

        impl<S: $crate::Storage<$Shape>> $Filter<S> {
            /// Whether the two have the same shape and seed, and so can be combined.
            #[must_use]
            pub fn is_compatible(&self, other: &$Filter<impl $crate::Storage<$Shape>>) -> bool {
                self.lent_shape() == other.lent_shape() && self.seed == other.seed
            }

            /// Whether it holds no key. Reads the whole table.
            #[must_use]
            pub fn is_empty(&self) -> bool {
                self.table().iter().all(|&byte| byte == 0)
            }

            /// About how many distinct keys it holds; `usize::MAX` once every cell is taken. Reads
            /// the whole table, and uses floating point.
            #[must_use]
            pub fn estimated_len(&self) -> usize {
                self.lent_shape().fill().estimated_keys(self.occupied())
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
                self.occupied() > fixed.unwrap_or_else(|| self.lent_shape().fill().limit())
            }
        }

        impl<S: $crate::StorageMut<$Shape>> $Filter<S> {
            #[inline(always)]
            fn store<K: $crate::Key + ?Sized>(&mut self, key: &K) -> Result<(), $crate::Full> {
                self.insert(key);
                Ok(())
            }

            fn combine(
                &mut self,
                other: &$Filter<impl $crate::Storage<$Shape>>,
                operation: impl Fn(u8, u8) -> u8,
            ) -> Result<(), $crate::Incompatible> {
                if self.lent_shape() != other.lent_shape() {
                    return Err($crate::Incompatible::Shape);
                }
                if self.seed != other.seed {
                    return Err($crate::Incompatible::Seed);
                }
                for (ours, &theirs) in self.table_mut().iter_mut().zip(other.table()) {
                    *ours = operation(*ours, theirs);
                }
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
