use core::fmt;

/// A note in a snapshot of what its keys were.
///
/// `7_u32`, `7_u64` and `"7"` are different keys, and a filter that is asked in the wrong type just
/// says no. The tag lets a reader notice. Numbers from 128 up are free for types of your own.
///
/// ```
/// use sievelet_snapshot::KeyType;
///
/// const DEVICE_EUI: KeyType = KeyType(128);
/// assert_eq!(DEVICE_EUI.to_string(), "type 128");
/// assert_eq!(KeyType::U32.to_string(), "u32");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct KeyType(pub u8);

impl KeyType {
    /// The writer did not say.
    pub const UNTAGGED: Self = Self(0);
    /// UTF-8 strings.
    pub const STR: Self = Self(1);
    /// Byte strings.
    pub const BYTES: Self = Self(2);
    /// `u32`.
    pub const U32: Self = Self(3);
    /// `u64`.
    pub const U64: Self = Self(4);

    /// Whether the number is one of those that are free for the user's own types.
    #[inline(always)]
    pub(crate) fn is_users_own(self) -> bool {
        const FIRST_FREE: u8 = 128;
        self.0 >= FIRST_FREE
    }

    /// Whether the two are the same, or either is untagged.
    #[inline(always)]
    pub(crate) fn suits(self, other: Self) -> bool {
        self == other || self == Self::UNTAGGED || other == Self::UNTAGGED
    }
}

impl fmt::Display for KeyType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match *self {
            Self::UNTAGGED => "untagged",
            Self::STR => "str",
            Self::BYTES => "bytes",
            Self::U32 => "u32",
            Self::U64 => "u64",
            Self(number) => return write!(f, "type {number}"),
        })
    }
}
