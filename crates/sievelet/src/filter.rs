use crate::error::Full;
use crate::key::{AnyKey, Key, Takes};
use crate::sealed::Sealed;

/// A set or a window that generic code can ask for a key, even if it lies in flash. Sealed.
///
/// These types implement it: [`Bloom`](struct@crate::Bloom),
/// [`BlockedBloom`](struct@crate::BlockedBloom), [`CountingBloom`](struct@crate::CountingBloom),
/// [`Cuckoo`](struct@crate::Cuckoo), [`Xor`](crate::Xor) and [`Dedup`](struct@crate::Dedup).
/// A [`TimedDedup`](struct@crate::TimedDedup) needs the time, so it does not implement the trait
/// itself. Its method [`at`](crate::TimedDedup::at) returns a value that does.
///
/// The types that keep records do not implement it: `History`, `UntimedHistory`, `Changes`,
/// `Sequences` and `ReplayGuard`.
///
/// A filter with `key: T` in its macro is a `Filter<T>`, and takes only that type here too.
///
/// A window filter holds a key only while it is recent.
///
/// ```
/// use sievelet::{Bloom, Filter};
///
/// fn admits_all(list: &impl Filter, ids: &[u32]) -> bool {
///     ids.iter().all(|id| list.contains(id))
/// }
///
/// let mut in_ram = <Bloom![keys: 10, rate: 0.01]>::new();
/// in_ram.extend([3_u32, 5, 8]);
/// let read_only = Bloom::from_table(in_ram.shape(), in_ram.seed(), in_ram.table())?;
/// assert!(admits_all(&in_ram, &[3, 8]) && admits_all(&read_only, &[3, 8]));
/// # Ok::<(), sievelet::ShapeError>(())
/// ```
pub trait Filter<T: ?Sized = AnyKey>: Sealed {
    /// False if the key is certainly absent; true if it is probably present.
    #[must_use]
    fn contains<K: Key + ?Sized>(&self, key: &K) -> bool
    where
        T: Takes<K>;
}

/// A [`Filter`] that can also be written. Sealed.
///
/// Each `Filter` except [`Xor`](crate::Xor) implements it, if its storage is a
/// [`StorageMut`](crate::StorageMut).
///
/// ```
/// use sievelet::{Bloom, Cuckoo, FilterMut, Full};
///
/// fn allow(list: &mut impl FilterMut, ids: &[u32]) -> Result<(), Full> {
///     list.clear();
///     list.try_extend(ids)
/// }
///
/// allow(&mut <Bloom![keys: 10, rate: 0.01]>::new(), &[3, 5, 8])?;
/// allow(&mut <Cuckoo![keys: 10, rate: 0.01]>::new(), &[3, 5, 8])?;
/// # Ok::<(), Full>(())
/// ```
pub trait FilterMut<T: ?Sized = AnyKey>: Filter<T> {
    /// Stores the key, so that [`contains`](Filter::contains) is true for it. A Cuckoo or counting
    /// filter stores a repeated key again.
    ///
    /// # Errors
    ///
    /// [`Full`], from a Cuckoo filter with no room or a window filter with a full chain.
    fn insert<K: Key + ?Sized>(&mut self, key: &K) -> Result<(), Full>
    where
        T: Takes<K>;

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
    fn try_extend<K: Key>(&mut self, keys: impl IntoIterator<Item = K>) -> Result<(), Full>
    where
        T: Takes<K>,
    {
        for key in keys {
            self.insert(&key)?;
        }
        Ok(())
    }
}
