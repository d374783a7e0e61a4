use crate::sealed::Sealed;
use crate::{Full, Key};

/// What every writable filter can do, for code that takes any of them. Sealed.
///
/// A window filter holds a key only while it is recent. A [`TimedDedup`](struct@crate::TimedDedup)
/// needs the time, and is a `Filter` through [`at`](crate::TimedDedup::at).
///
/// ```
/// use sievelet::{Bloom, Cuckoo, Filter, Full};
///
/// fn allow(list: &mut impl Filter, ids: &[u32]) -> Result<(), Full> {
///     list.clear();
///     list.try_extend(ids)
/// }
///
/// allow(&mut <Bloom![keys: 10, rate: 0.01]>::new(), &[3, 5, 8])?;
/// allow(&mut <Cuckoo![keys: 10, rate: 0.01]>::new(), &[3, 5, 8])?;
/// # Ok::<(), Full>(())
/// ```
pub trait Filter: Sealed {
    /// Stores the key, so that [`contains`](Self::contains) is true for it.
    ///
    /// # Errors
    ///
    /// [`Full`], from a Cuckoo filter with no room or a window filter with a full chain.
    fn insert<K: Key + ?Sized>(&mut self, key: &K) -> Result<(), Full>;

    /// False if the key is certainly absent; true if it is probably present.
    #[must_use]
    fn contains<K: Key + ?Sized>(&self, key: &K) -> bool;

    /// Forgets every key, and keeps the seed.
    fn clear(&mut self);

    /// Forgets every key, and takes a new seed.
    fn reset(&mut self, seed: u32);

    /// Inserts keys in order. `Extend` cannot report a refusal, so this is the way to fill a Cuckoo
    /// filter from an iterator.
    ///
    /// # Errors
    ///
    /// [`Full`] at the first key that finds no room. Those before it are stored.
    fn try_extend<K: Key>(&mut self, keys: impl IntoIterator<Item = K>) -> Result<(), Full> {
        for key in keys {
            self.insert(&key)?;
        }
        Ok(())
    }
}

/// For a filter with the private methods `store` and `holds`.
macro_rules! impl_filter {
    ($Filter:ident, $Shape:ty) => {
        impl<S: $crate::StorageMut<$Shape>> $crate::Filter for $Filter<S> {
            #[inline]
            fn insert<K: $crate::Key + ?Sized>(&mut self, key: &K) -> Result<(), $crate::Full> {
                self.store(key)
            }

            #[inline]
            fn contains<K: $crate::Key + ?Sized>(&self, key: &K) -> bool {
                self.holds(key)
            }

            fn clear(&mut self) {
                self.clear();
            }

            fn reset(&mut self, seed: u32) {
                self.reset(seed);
            }
        }
    };
}
pub(crate) use impl_filter;
