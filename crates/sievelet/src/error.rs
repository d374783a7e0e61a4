use core::error::Error;
use core::fmt;

/// Why a filter cannot have the shape that was asked for. The macros give the same message at
/// compile time.
///
/// ```
/// use sievelet::{ShapeError, bloom};
///
/// assert_eq!(bloom::Shape::with_rate(100, 1.5), Err(ShapeError::RateOutOfRange));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum ShapeError {
    /// The rate is not between 0 and 1.
    RateOutOfRange,
    /// The rate is below 1e-9.
    RateTooLow,
    /// The number of keys is zero.
    NoKeys,
    /// The filter would pass 2^30 keys, or 2^31 bits or counters.
    TooLarge,
    /// The byte budget cannot hold the keys at a rate of one half or better.
    BudgetTooSmall,
    /// The window is not from 1 to 2^24 keys.
    WindowOutOfRange,
    /// The horizon is not from 1 to 2^30 ticks.
    HorizonOutOfRange,
    /// An `exact` filter cannot hold the whole key.
    KeyTooWide,
    /// A Cuckoo fingerprint is not from 6 to 32 bits.
    FingerprintOutOfRange,
    /// A Cuckoo's bucket size is not 2, 4 or 8, or a window's is not 1, 2 or 4.
    BucketSizeUnsupported,
    /// A Cuckoo relocation limit is not from 1 to 65,535.
    RelocationsOutOfRange,
    /// A Cuckoo filter with this tuning cannot promise to hold its keys.
    TuningTooWeak,
    /// The buffer is shorter than the shape's `table_bytes()`.
    BufferTooSmall,
    /// The table is not as long as the shape's `table_bytes()`, so it is another filter's.
    TableLength,
    /// Stored numbers describe no shape of this kind of filter.
    InvalidLayout,
    /// The number of records of a `History`, or of a type built on one, is not from 1 to 65,535.
    RecordsOutOfRange,
    /// A key or a value of a `History`, or of a type built on one, takes more than 1,024 bytes.
    RecordTooWide,
    /// The shape was made for keys or values of another width.
    OtherWidths,
    /// The slots of an `Xor` are not from 4 to 32 bits wide.
    BitsOutOfRange,
    /// The slots of an `Xor` do not have the width that was asked for.
    OtherBits,
    /// An `Xor` would have more than 15,000,000 distinct keys.
    ListTooLong,
    /// The scratch memory is shorter than `xor::scratch_words` of the keys.
    ScratchTooSmall,
    /// An `Xor` could not be built with its seed, or with any of the next seven.
    NoSeedSuits,
    /// The shape has a horizon and the type has no clock, or the other way round.
    OtherClock,
    /// The counter of a `Sequences` has fewer than 7 bits, or more than its type.
    CounterBitsOutOfRange,
}

impl ShapeError {
    /// The reason in plain words, for a `panic!` at compile time.
    #[must_use]
    pub const fn message(self) -> &'static str {
        match self {
            Self::RateOutOfRange => "the rate must lie between 0 and 1: write 0.01 for 1%",
            Self::RateTooLow => "the rate must be at least 1e-9",
            Self::NoKeys => "the number of keys must be at least 1",
            Self::TooLarge => {
                "the filter is too large: the limit is 2^30 keys in 2^31 bits or counters"
            }
            Self::BudgetTooSmall => "the byte budget is too small for that many keys",
            Self::WindowOutOfRange => "the window (`last`) must be from 1 to 16,777,216 keys",
            Self::HorizonOutOfRange => "the horizon (`within`) must be from 1 to 2^30 ticks",
            Self::KeyTooWide => {
                "the key does not fit this `exact` filter: it needs a fixed width of at most 4 bytes for `u32`, or 8 for `u64`"
            }
            Self::FingerprintOutOfRange => "a fingerprint must have from 6 to 32 bits",
            Self::BucketSizeUnsupported => {
                "a bucket must have 2, 4 or 8 slots in a Cuckoo, and 1, 2 or 4 in a window"
            }
            Self::RelocationsOutOfRange => "the relocation limit must be from 1 to 65,535",
            Self::TuningTooWeak => {
                "these keys would not reliably fit: allow more relocations, larger buckets or wider fingerprints"
            }
            Self::BufferTooSmall => "the buffer is shorter than the shape's `table_bytes()`",
            Self::TableLength => "the table is not as long as the shape's `table_bytes()`",
            Self::InvalidLayout => "the numbers describe no shape of this kind of filter",
            Self::RecordsOutOfRange => {
                "the number of records (`last` or `senders`) must be from 1 to 65,535"
            }
            Self::RecordTooWide => "a key and a value may each take at most 1,024 bytes",
            Self::OtherWidths => "the shape was made for keys or values of another width",
            Self::BitsOutOfRange => "the slots of an Xor must have from 4 to 32 bits",
            Self::OtherBits => "the slots of this Xor have another number of bits",
            Self::ListTooLong => "an Xor holds at most 15,000,000 distinct keys",
            Self::ScratchTooSmall => {
                "the scratch memory is shorter than `xor::scratch_words` of the keys"
            }
            Self::NoSeedSuits => {
                "these keys suit neither this seed nor the next seven: try a very different seed"
            }
            Self::OtherClock => {
                "a type with a clock needs `Shape::new`, and one without needs `Shape::untimed`"
            }
            Self::CounterBitsOutOfRange => {
                "a counter's `bits` must be from 7 up to the width of its type"
            }
        }
    }
}

impl fmt::Display for ShapeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message())
    }
}

impl Error for ShapeError {}

/// There was no room for the key. The filter holds all that it held before.
///
/// ```
/// use sievelet::{Cuckoo, Full};
///
/// let mut peers = <Cuckoo![keys: 10, rate: 0.01]>::new();
/// assert_eq!((0..1_000_u32).try_for_each(|key| peers.insert(&key)), Err(Full));
/// assert!(peers.len() >= 10);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[expect(
    clippy::exhaustive_structs,
    reason = "users match and compare with `Err(Full)`"
)]
pub struct Full;

impl fmt::Display for Full {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the filter has no room for the key")
    }
}

impl Error for Full {}

/// Two filters put the same key in different places, so they cannot be combined. Neither changed.
///
/// ```
/// use sievelet::{Bloom, Incompatible};
///
/// type Seen = Bloom![keys: 100, rate: 0.01];
/// let (mut ours, mut theirs) = (Seen::new(), Seen::new());
/// theirs.reset(1);
/// assert_eq!(ours.union(&theirs), Err(Incompatible::Seed));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Incompatible {
    /// They were sized differently.
    Shape,
    /// They have different seeds.
    Seed,
}

impl fmt::Display for Incompatible {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Shape => "the filters have different shapes",
            Self::Seed => "the filters have different seeds",
        })
    }
}

impl Error for Incompatible {}
