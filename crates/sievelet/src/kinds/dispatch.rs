//! The calls of [`Kind`] and [`Layout`] that depend on the kind.

use core::fmt;

use crate::error::ShapeError;
use crate::generic::{Design, State};
use crate::raw::{Inconsistent, Kind, Layout};

/// Evaluates `$body` with the layout as its own kind's `$shape`, unless it is no such shape.
macro_rules! with_shape {
    ($layout:ident, |$shape:ident| $body:expr) => {
        crate::__with_kinds!(with_shape, $layout, $shape, $body;)
    };
    ($layout:ident, $shape:ident, $body:expr;
        $($number:literal $Filter:ident $module:ident $(set $word:literal)?;)*) => {
        match $layout.kind() {$(
            Kind::$Filter => match crate::$module::Shape::from_parameters($layout.parameters()) {
                Ok($shape) => Ok($body),
                Err(error) => Err(error),
            },
        )*}
    };
}
#[cfg(feature = "__any")]
pub(crate) use with_shape;

macro_rules! count_registers {
    ($($number:literal $Filter:ident $module:ident $(set $word:literal)?;)*) => {
        impl Kind {
            /// How many registers a filter of this kind has.
            #[must_use]
            pub const fn registers(self) -> usize {
                match self {
                    $(Self::$Filter => registers::<crate::$module::Shape>(),)*
                }
            }
        }
    };
}

crate::__with_kinds!(count_registers);

const fn registers<D: Design>() -> usize {
    const { assert!(D::State::REGISTERS <= Kind::MAX_REGISTERS) }
    D::State::REGISTERS
}

/// A call for each kind, so that the stack holds only what that kind needs.
#[inline(never)]
fn check_registers<D: Design>(shape: &D, registers: &[u32]) -> Result<(), Inconsistent> {
    D::State::check(shape, registers)
}

impl Layout {
    /// Checks stored numbers. docs/format.md gives their meaning.
    ///
    /// # Errors
    ///
    /// [`ShapeError::InvalidLayout`].
    pub const fn new(kind: Kind, parameters: [u32; 3]) -> Result<Self, ShapeError> {
        let layout = Self::unchecked(kind, parameters);
        with_shape!(layout, |_shape| layout)
    }

    /// The length of the table.
    #[must_use]
    pub const fn table_bytes(&self) -> usize {
        match with_shape!(self, |shape| shape.table_bytes()) {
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
        with_shape!(self, |shape| check_registers(&shape, registers)).unwrap_or(Err(Inconsistent))
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        with_shape!(self, |shape| write!(f, "{:?}({shape})", self.kind())).unwrap_or(Ok(()))
    }
}
