//! The calls of the two Bloom types whose cells are bits: union, intersection and batches.

macro_rules! bit_set_basics {
    ($Filter:ident, $Shape:ty) => {
        impl<S: $crate::Storage<$Shape>> $Filter<S> {
            /// As [`contains`](Self::contains) for each key in turn, and faster on a 64-bit host.
            #[inline]
            pub fn contains_batch<K: $crate::Key>(&self, keys: &[K]) -> impl Iterator<Item = bool> {
                keys.chunks($crate::bloom::batch::BATCH).flat_map(|keys| {
                    let (shape, table) = self.storage.lend();
                    let missing = $crate::bloom::batch::missing(shape, table, self.seed, keys);
                    missing.into_iter().take(keys.len()).map(|bits| bits == 0)
                })
            }

            fn occupied(&self) -> u32 {
                let (words, _) = self.table().as_chunks();
                words
                    .iter()
                    .map(|&word| u32::from_le_bytes(word).count_ones())
                    .sum()
            }
        }

        impl<S: $crate::StorageMut<$Shape>> $Filter<S> {
            /// As [`insert`](Self::insert) for each key, and faster on a 64-bit host.
            #[inline]
            pub fn insert_batch<K: $crate::Key>(&mut self, keys: &[K]) {
                let (shape, table) = self.storage.lend_mut();
                for keys in keys.chunks($crate::bloom::batch::BATCH) {
                    $crate::bloom::batch::insert(shape, table, self.seed, keys);
                }
            }

            /// Adds every key of `other`, exactly as if each had been inserted here.
            ///
            /// # Errors
            ///
            /// [`Incompatible`](crate::Incompatible), and then nothing has changed.
            pub fn union(
                &mut self,
                other: &$Filter<impl $crate::Storage<$Shape>>,
            ) -> Result<(), $crate::Incompatible> {
                self.combine(other, |ours, theirs| ours | theirs)
            }

            /// Keeps every key that both hold. A key that only one holds stays at the other's
            /// false-positive rate.
            ///
            /// # Errors
            ///
            /// [`Incompatible`](crate::Incompatible), and then nothing has changed.
            pub fn intersect(
                &mut self,
                other: &$Filter<impl $crate::Storage<$Shape>>,
            ) -> Result<(), $crate::Incompatible> {
                self.combine(other, |ours, theirs| ours & theirs)
            }
        }
    };
}
pub(crate) use bit_set_basics;
