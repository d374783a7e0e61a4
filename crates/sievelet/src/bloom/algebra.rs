//! Union and intersection, for the Bloom types whose cells are bits.

macro_rules! bit_set_algebra {
    ($Filter:ident, $Shape:ty) => {
        impl<S: $crate::Storage<$Shape>> $Filter<S> {
            /// Whether the two have the same shape and seed, and so can be combined.
            #[must_use]
            pub fn is_compatible(&self, other: &$Filter<impl $crate::Storage<$Shape>>) -> bool {
                self.shape() == other.shape() && self.seed == other.seed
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

            fn combine(
                &mut self,
                other: &$Filter<impl $crate::Storage<$Shape>>,
                operation: impl Fn(u8, u8) -> u8,
            ) -> Result<(), $crate::Incompatible> {
                if self.shape() != other.shape() {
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
    };
}
pub(crate) use bit_set_algebra;
