//! [`Key`], [`Sink`] and [`KeyForm`], which are defined in terms of each other.

use crate::bytes::Bytes;
use crate::hash::{Digest, Hasher, Seed};

/// A value with the same bytes on every machine and under every compiler.
///
/// Integers are little-endian, `bool` is one byte, and strings are UTF-8. Equal bytes are the same
/// key in any container. Inside a tuple, slice or struct, every part other than an integer or
/// `bool` is followed by its length, so `("ab", "c")` is not `("a", "bc")`. For the same
/// reason a struct of one field is not the same key as that field, unless it is derived with
/// `#[sievelet(transparent)]` or calls `self.0.write_key(sink)`.
///
/// Width counts: `7_u16` and `7_u32` are different keys (but for an `exact` filter, which pads
/// them with zeros), and a bare `7` is an `i32`. `usize` is no
/// key, because its width varies. For a type that has only [`Hash`](core::hash::Hash), see
/// [`Hashed`](crate::Hashed).
///
/// With the feature `derive`, `#[derive(Key)]` writes what this example does by hand.
///
/// ```
/// use sievelet::{Dedup, Key, Sink, Verdict};
///
/// struct PacketId {
///     source: u16,
///     sequence: u8,
/// }
///
/// impl Key for PacketId {
///     const WIDTH: Option<usize> = Some(3); // needed by `exact` filters only
///
///     fn write_key(&self, sink: &mut impl Sink) {
///         sink.field(&self.source).field(&self.sequence);
///     }
/// }
///
/// let mut recent = <Dedup![last: 64, exact: u32]>::new();
/// assert_eq!(recent.observe(&PacketId { source: 7, sequence: 1 }), Verdict::New);
/// assert_eq!(recent.observe(&(7_u16, 1_u8)), Verdict::Duplicate);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a key",
    note = "pass a `String` with `.as_str()` and a `Vec` with `.as_slice()`; convert `usize` to `u32` or `u64`",
    note = "for a type of your own, derive `sievelet::Key` (feature `derive`) or implement it, or wrap a `Hash` type in `sievelet::Hashed`"
)]
pub trait Key {
    /// The bytes in all of the key's fields together, if that is the same for every value.
    /// An `exact` filter takes only keys whose width it can hold. If this is too small, such a
    /// filter hashes the key, and may have false positives.
    const WIDTH: Option<usize> = None;

    /// Writes the fields that identify the key.
    fn write_key(&self, sink: &mut impl Sink);

    /// Whether the key's length follows it inside a composite.
    #[doc(hidden)]
    const __FRAMED: bool = true;

    #[doc(hidden)]
    const __FORM: KeyForm = KeyForm::Other;

    /// Lets bytes go in a word at a time.
    #[doc(hidden)]
    #[inline(always)]
    fn __write_slice(items: &[Self], sink: &mut impl Sink)
    where
        Self: Sized,
    {
        for item in items {
            sink.field(item);
        }
    }

    /// The second lane has a meaning only if `two_lanes` is set.
    #[doc(hidden)]
    #[inline(always)]
    fn __digest(&self, seed: Seed, two_lanes: bool) -> Digest {
        let _ = two_lanes;
        let mut hasher = Hasher::with_seed(seed);
        self.write_key(&mut hasher);
        hasher.digest()
    }
}

/// Where a [`Key`] writes its fields. Sealed.
///
/// ```
/// use sievelet::{Key, Sink};
///
/// enum Address {
///     Short(u16),
///     Extended(u64),
/// }
///
/// impl Key for Address {
///     fn write_key(&self, sink: &mut impl Sink) {
///         // A tag keeps the variants apart.
///         match self {
///             Self::Short(address) => sink.field(&0_u8).field(address),
///             Self::Extended(address) => sink.field(&1_u8).field(address),
///         };
///     }
/// }
/// ```
pub trait Sink: Bytes + Sized {
    /// Writes one field of a key.
    #[inline(always)]
    fn field<K: Key + ?Sized>(&mut self, field: &K) -> &mut Self {
        let start = self.position();
        field.write_key(self);
        if K::__FRAMED {
            self.frame(start);
        }
        self
    }
}

impl Sink for Hasher {}

/// What a key's bytes are, as far as its type shows. A snapshot's tag is checked against it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyForm {
    /// UTF-8, with nothing after it.
    Text,
    /// A string of bytes, with nothing after it.
    Bytes,
    /// One integer of 32 bits.
    U32,
    /// One integer of 64 bits.
    U64,
    /// Several fields, an integer of another width, or a key that is written by hand.
    Other,
}

impl KeyForm {
    pub(super) const fn of_integer(bytes: usize) -> Self {
        match bytes {
            4 => Self::U32,
            8 => Self::U64,
            _ => Self::Other,
        }
    }

    pub(super) const fn of_slice<T: Key>() -> Self {
        match (T::WIDTH, T::__FRAMED) {
            (Some(1), false) => Self::Bytes,
            _ => Self::Other,
        }
    }

    /// That of a struct with one field. A length after the field makes it another key.
    #[must_use]
    pub const fn of_only_field<T: Key + ?Sized>() -> Self {
        if T::__FRAMED { Self::Other } else { T::__FORM }
    }
}
