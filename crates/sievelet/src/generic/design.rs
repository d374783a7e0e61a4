//! What each kind of filter supplies to the shared code.

use core::fmt;

use crate::error::ShapeError;
use crate::hash::Seed;
use crate::raw::{Inconsistent, Kind, Layout};

/// A filter's shape, which also stands for its kind.
///
/// The macros need these functions at compile time, and a trait cannot have a `const fn`. So each
/// shape has a `const fn` of the same name, and `forward_design!` passes the calls on.
pub(crate) trait Design: Copy + Eq + fmt::Display + 'static {
    const KIND: Kind;

    type State: State<Self>;

    /// The numbers that are stored for the shape. docs/format.md gives their meaning.
    fn parameters(&self) -> [u32; 3];

    /// Refuses any numbers that `parameters` cannot give.
    fn from_parameters(parameters: [u32; 3]) -> Result<Self, ShapeError>;

    fn table_bytes(&self) -> usize;

    fn capacity(&self) -> usize;

    #[inline(always)]
    fn layout(&self) -> Layout {
        Layout::unchecked(Self::KIND, self.parameters())
    }

    #[inline(always)]
    fn from_layout(layout: Layout) -> Result<Self, ShapeError> {
        if layout.kind() != Self::KIND {
            return Err(ShapeError::InvalidLayout);
        }
        Self::from_parameters(layout.parameters())
    }
}

/// What a filter keeps beside its seed and table. It is stored as a few words, the registers.
pub(crate) trait State<Shape>: Clone + PartialEq {
    /// The state of an empty filter. It must be all zeros, so that a `static` lies in `.bss`.
    const EMPTY: Self;
    const REGISTERS: usize = 0;

    fn register(&self, _index: usize) -> Option<u32> {
        None
    }

    /// Whether a filter of this shape could have these registers.
    fn check(_shape: &Shape, registers: &[u32]) -> Result<(), Inconsistent> {
        Inconsistent::unless(registers.is_empty())
    }

    /// Takes registers that have passed `check`, once the table is in place.
    fn load(&mut self, _shape: &Shape, _registers: &[u32], _table: &[u8]) {}

    /// Whether the filter can keep its contract with a table that has just been loaded. If not, it
    /// starts empty. Most kinds can with any bytes. The check may write in the table, but leaves
    /// one that it accepts as it was.
    #[inline(always)]
    fn agrees_with(&self, _shape: &Shape, _seed: Seed, _table: &mut [u8]) -> bool {
        true
    }

    /// As much of `agrees_with` as can be checked without writing.
    #[inline(always)]
    fn seems_to_agree_with(&self, _shape: &Shape, _seed: Seed, _table: &[u8]) -> bool {
        true
    }

    /// Records in an empty filter that it has lost keys.
    #[inline(always)]
    fn note_loss(&mut self) {}
}

/// The state of a filter that is nothing but its table.
#[derive(Clone, PartialEq)]
pub(crate) struct Stateless;

impl<Shape> State<Shape> for Stateless {
    const EMPTY: Self = Self;
}
