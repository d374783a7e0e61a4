use core::fmt;

use super::{Inconsistent, State, Stateless};
use crate::dedup::Ring;
use crate::timed_dedup::TimedRing;
use crate::{ShapeError, blocked_bloom, bloom, counting_bloom, cuckoo, dedup, timed_dedup};

/// Which filter it is. The numbers are those of stored filters, and never change.
///
/// ```
/// use sievelet::raw::Kind;
///
/// assert_eq!(Kind::from_number(4), Some(Kind::Cuckoo));
/// assert_eq!(Kind::Cuckoo as u8, 4);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
// A word, so that a layout has no padding: Cortex-M0 would copy that with `memcpy`.
#[repr(u32)]
pub enum Kind {
    /// [`Bloom`](struct@crate::Bloom).
    Bloom = 1,
    /// [`BlockedBloom`](struct@crate::BlockedBloom).
    BlockedBloom = 2,
    /// [`CountingBloom`](struct@crate::CountingBloom).
    CountingBloom = 3,
    /// [`Cuckoo`](struct@crate::Cuckoo).
    Cuckoo = 4,
    /// [`Dedup`](struct@crate::Dedup).
    Dedup = 5,
    /// [`TimedDedup`](struct@crate::TimedDedup).
    TimedDedup = 6,
}

impl Kind {
    /// The kind with this number.
    #[must_use]
    pub const fn from_number(number: u8) -> Option<Self> {
        Some(match number {
            1 => Self::Bloom,
            2 => Self::BlockedBloom,
            3 => Self::CountingBloom,
            4 => Self::Cuckoo,
            5 => Self::Dedup,
            6 => Self::TimedDedup,
            _ => return None,
        })
    }

    /// How many registers a filter of this kind has.
    #[must_use]
    pub const fn registers(self) -> usize {
        match self {
            Self::Dedup => Ring::REGISTERS,
            Self::TimedDedup => TimedRing::REGISTERS,
            _ => 0,
        }
    }
}

/// The kind and shape of any filter, as numbers that can be stored. It converts from each filter's
/// `Shape`, and back with `try_from`.
///
/// ```
/// use sievelet::bloom;
/// use sievelet::raw::Layout;
///
/// let shape = bloom::Shape::with_rate(1_000, 0.01)?;
/// let sent = Layout::from(shape);
/// let received = Layout::new(sent.kind(), sent.parameters())?;
/// assert_eq!(bloom::Shape::try_from(received)?, shape);
/// # Ok::<(), sievelet::ShapeError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Layout {
    kind: Kind,
    parameters: [u32; 3],
}

/// Evaluates `$body` with the layout's own type of shape and of state.
macro_rules! with_shape {
    ($layout:expr, |$shape:ident, $State:ident| $body:expr) => {
        with_shape!($layout, $shape, $State, $body;
            Bloom bloom Stateless, BlockedBloom blocked_bloom Stateless,
            CountingBloom counting_bloom Stateless, Cuckoo cuckoo Stateless,
            Dedup dedup Ring, TimedDedup timed_dedup TimedRing)
    };
    ($layout:expr, $shape:ident, $State:ident, $body:expr; $($kind:ident $module:ident $state:ty),*) => {
        match $layout.kind {$(
            Kind::$kind => match $module::Shape::from_parameters($layout.parameters) {
                Ok($shape) => {
                    #[allow(dead_code)]
                    type $State = $state;
                    Ok($body)
                }
                Err(error) => Err(error),
            },
        )*}
    };
}

impl Layout {
    /// Checks stored numbers. docs/format.md gives their meaning.
    ///
    /// # Errors
    ///
    /// [`ShapeError::InvalidLayout`].
    pub const fn new(kind: Kind, parameters: [u32; 3]) -> Result<Self, ShapeError> {
        let layout = Self::trusted(kind, parameters);
        with_shape!(layout, |_shape, Own| layout)
    }

    pub(crate) const fn trusted(kind: Kind, parameters: [u32; 3]) -> Self {
        Self { kind, parameters }
    }

    /// Which filter it is.
    #[must_use]
    pub const fn kind(&self) -> Kind {
        self.kind
    }

    /// The numbers that make up the shape.
    #[must_use]
    pub const fn parameters(&self) -> [u32; 3] {
        self.parameters
    }

    /// The length of the table.
    #[must_use]
    pub const fn table_bytes(&self) -> usize {
        match with_shape!(self, |shape, Own| shape.table_bytes()) {
            Ok(bytes) => bytes,
            Err(_) => 0,
        }
    }

    /// Whether a filter of this layout could have these registers.
    ///
    /// # Errors
    ///
    /// [`Inconsistent`].
    #[inline(always)]
    pub fn check(&self, registers: &[u32]) -> Result<(), Inconsistent> {
        with_shape!(self, |shape, Own| Own::check(&shape, registers)).unwrap_or(Err(Inconsistent))
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        with_shape!(self, |shape, Own| write!(f, "{:?}({shape})", self.kind)).unwrap_or(Ok(()))
    }
}

/// A layout as a const generic parameter, which cannot be a struct.
pub(crate) const fn encode(kind: Kind, [first, second, third]: [u32; 3]) -> u128 {
    (kind as u128) << 96 | (third as u128) << 64 | (second as u128) << 32 | first as u128
}

pub(crate) const fn decode(code: u128) -> [u32; 3] {
    [code as u32, (code >> 32) as u32, (code >> 64) as u32]
}
