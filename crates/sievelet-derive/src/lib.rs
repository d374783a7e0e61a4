//! The derive macros of `sievelet`. Use them through its feature `derive`.

#![warn(missing_docs)]

mod input;
mod key;
mod plain;
mod transparent;

use proc_macro::TokenStream;
use syn::{DeriveInput, Error, parse_macro_input};

/// Makes a struct or a fieldless enum a key.
///
/// - A struct is the same key as the tuple of its fields, and has their `WIDTH` together.
/// - With `#[sievelet(transparent)]`, a struct of one field is the same key as that field. Without
///   it, a field that is not an integer or a `bool` is followed by its length.
/// - An enum is the same key as its discriminant: a `u8`, or the integer in its `#[repr]`.
///
/// Once you have stored a filter, do not change the order or the types of the fields, or the
/// discriminants.
///
/// ```
/// use sievelet::{Dedup, Key};
///
/// #[derive(Key)]
/// struct PacketId {
///     source: u16,
///     id: u32,
/// }
///
/// let mut recent = <Dedup![last: 64, exact: u64]>::new();
/// let _ = recent.observe(&PacketId { source: 7, id: 1 });
/// assert!(recent.contains(&(7_u16, 1_u32)));
/// ```
///
/// A transparent struct finds the plain bytes in a list from `sievelet build`:
///
/// ```
/// #[derive(sievelet::Key)]
/// #[sievelet(transparent)]
/// struct Uid([u8; 7]);
///
/// let mut seen = <sievelet::Bloom![keys: 100, rate: 1e-6]>::new();
/// seen.insert(&[4_u8, 1, 2, 3, 4, 5, 6]);
/// assert!(seen.contains(&Uid([4, 1, 2, 3, 4, 5, 6])));
/// ```
#[proc_macro_derive(Key, attributes(sievelet))]
pub fn derive_key(item: TokenStream) -> TokenStream {
    let code = key::expand(&parse_macro_input!(item as DeriveInput));
    code.unwrap_or_else(Error::into_compile_error).into()
}

/// Lets a struct or a fieldless enum be a key or a value of a `History` or a `Changes`.
///
/// - A struct is stored as the tuple of its fields.
/// - An enum is stored as its discriminant: a `u8`, or the integer in its `#[repr]`. A number that
///   is no discriminant reads as the first variant.
///
/// A new record's value is all zeros, whatever the type's `Default` is.
///
/// ```
/// use sievelet::{History, Plain};
///
/// #[derive(Plain, Debug, PartialEq)]
/// struct Seen {
///     hop_limit: u8,
///     relayers: [u8; 3],
/// }
///
/// let mut packets = <History![key: u32, value: Seen, last: 64, within: 9_000]>::new();
/// assert_eq!(packets.entry(&7, 0).get(), Seen { hop_limit: 0, relayers: [0; 3] });
/// ```
#[proc_macro_derive(Plain)]
pub fn derive_plain(item: TokenStream) -> TokenStream {
    let code = plain::expand(&parse_macro_input!(item as DeriveInput));
    code.unwrap_or_else(Error::into_compile_error).into()
}
