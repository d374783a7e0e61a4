//! The calls that read or combine the whole table.

use super::fill::Fill;
use crate::error::Incompatible;
use crate::generic::{Design, Inner};
use crate::storage::{Storage, StorageMut};

/// The shape of a Bloom type. Its table is an array of cells, which are zero while they are free.
pub(crate) trait BloomDesign: Design {
    fn fill(&self) -> Fill;

    /// The number of cells that are not free.
    fn occupied(table: &[u8]) -> u32;
}

impl<D: BloomDesign, S: Storage<D>> Inner<D, S> {
    pub(crate) fn occupied(&self) -> u32 {
        D::occupied(self.table())
    }

    pub(crate) fn is_all_free(&self) -> bool {
        self.table().iter().all(|&byte| byte == 0)
    }

    pub(crate) fn estimated_len(&self) -> usize {
        self.shape().fill().estimated_keys(self.occupied())
    }

    /// `fixed_limit` comes from the macro of that name.
    #[inline(always)]
    pub(crate) fn is_overfull(&self, fixed_limit: Option<u32>) -> bool {
        self.occupied() > fixed_limit.unwrap_or_else(|| self.shape().fill().limit())
    }

    pub(crate) fn check_compatible(
        &self,
        other: &Inner<D, impl Storage<D>>,
    ) -> Result<(), Incompatible> {
        if self.shape() != other.shape() {
            return Err(Incompatible::Shape);
        }
        if self.seed != other.seed {
            return Err(Incompatible::Seed);
        }
        Ok(())
    }
}

impl<D: BloomDesign, S: StorageMut<D>> Inner<D, S> {
    /// Replaces each byte of the table with `operation` of it and the other's.
    pub(crate) fn combine(
        &mut self,
        other: &Inner<D, impl Storage<D>>,
        operation: impl Fn(u8, u8) -> u8,
    ) -> Result<(), Incompatible> {
        self.check_compatible(other)?;
        for (ours, &theirs) in self.table_mut().iter_mut().zip(other.table()) {
            *ours = operation(*ours, theirs);
        }
        Ok(())
    }
}

/// [`BloomDesign::occupied`], where a cell is a bit.
pub(crate) fn count_ones(table: &[u8]) -> u32 {
    let words = table.as_chunks().0.iter();
    words
        .map(|&word| u32::from_le_bytes(word).count_ones())
        .sum()
}

/// [`Fill::limit`], worked out at compile time if the storage fixes the shape, so that firmware
/// needs no floating point. Generic code cannot call the shape's `const fn`.
macro_rules! fixed_limit {
    ($Storage:ident) => {
        const {
            match $Storage::FIXED {
                Some(shape) => Some(shape.fill().limit()),
                None => None,
            }
        }
    };
}
pub(crate) use fixed_limit;
