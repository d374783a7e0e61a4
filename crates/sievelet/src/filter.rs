use crate::sealed::Sealed;
use crate::{Full, Key};

/// What every writable filter can do, for code that takes any of them. Sealed.
///
/// A window filter holds a key only while it is recent. Through this trait a
/// [`TimedDedup`](struct@crate::TimedDedup) works at the time that it was last told.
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
        keys.into_iter().try_for_each(|key| self.insert(&key))
    }
}
