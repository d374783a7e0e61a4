//! Which keys a filter takes.

use super::{Key, Prehashed};

/// Stands for the key type of a filter whose macro has no `key:`. Such a filter takes any [`Key`].
#[derive(Debug)]
pub enum AnyKey {}

/// A filter whose key type is `Self` takes a `K`. Sealed.
///
/// With `key:` first in its macro, a filter takes only that type, a reference to it, or either
/// [`Prehashed`]. It has the size, the speed and the snapshots that it would have without.
///
/// An [`Xor`](crate::Xor) has no macro: see [`build_with_key`](crate::Xor::build_with_key).
///
/// For text, write `key: str`. For bytes of any length, write `key: [u8]`, and pass an array as
/// `.as_slice()`.
///
/// ```
/// type Seen = sievelet::Bloom![key: u16, keys: 100, rate: 0.01];
///
/// let mut seen = Seen::new();
/// seen.insert(&7); // this literal is a `u16`
/// assert!(seen.contains(&7_u16));
/// ```
///
/// ```compile_fail,E0277
/// # let seen = <sievelet::Bloom![key: u16, keys: 100, rate: 0.01]>::new();
/// seen.contains(&7_u32);
/// ```
#[diagnostic::on_unimplemented(
    message = "this filter takes keys of type `{Self}`, not `{K}`",
    label = "not the type that follows `key:` in the filter's macro, or `with_key` for an `Xor`"
)]
pub trait Takes<K: ?Sized>: Sealed<K> {}

#[diagnostic::do_not_recommend]
impl<T: Sealed<K> + ?Sized, K: ?Sized> Takes<K> for T {}

pub trait Sealed<K: ?Sized> {}

impl<K: ?Sized> Sealed<K> for AnyKey {}
impl<K: Key + ?Sized> Sealed<K> for K {}
impl<K: Key + ?Sized> Sealed<&K> for K {}
impl<K: Key> Sealed<Prehashed<K>> for K {}
impl<K: Key + ?Sized> Sealed<Prehashed<&K>> for K {}
/// So that a filter with a key type combines with one that has none, such as a snapshot's.
impl<K: Key + ?Sized> Sealed<AnyKey> for K {}

/// What may follow `key:`, or stand for its absence.
pub trait KeyChoice {
    /// The bytes of every key that the filter takes, if that is known.
    const WIDTH: Option<usize>;
}

impl KeyChoice for AnyKey {
    const WIDTH: Option<usize> = None;
}

impl<K: Key + ?Sized> KeyChoice for K {
    const WIDTH: Option<usize> = <K as Key>::WIDTH;
}
