//! Gives every filter the traits of [`raw`](crate::raw).

use super::design::{Design, State};
use super::inner::Inner;
use crate::hash::Seed;
use crate::raw::{FixedParts, Inconsistent, Kind, Layout, Parts, PartsMut};
use crate::sealed::Sealed;
use crate::storage::{Inline, Storage, StorageMut};

/// A public filter, which is a struct around an [`Inner`].
pub(crate) trait Wrapper {
    type Shape: Design;
    type Storage;

    /// Whether a lost key would do harm. Such a filter takes an unsound table for an error, and
    /// keeps a note of it when a failed load has emptied it.
    const MUST_NOT_FORGET: bool = false;

    fn wrap(inner: Inner<Self::Shape, Self::Storage>) -> Self;

    fn inner(&self) -> &Inner<Self::Shape, Self::Storage>;

    fn inner_mut(&mut self) -> &mut Inner<Self::Shape, Self::Storage>;
}

impl<F: Wrapper> Sealed for F {}

/// Every filter.
#[diagnostic::do_not_recommend]
impl<F: Wrapper<Storage: Storage<F::Shape>>> Parts for F {
    #[inline(always)]
    fn layout(&self) -> Layout {
        self.inner().shape().layout()
    }

    fn seed(&self) -> u32 {
        self.inner().seed.get()
    }

    fn register(&self, index: usize) -> Option<u32> {
        self.inner().state.register(index)
    }

    fn table(&self) -> &[u8] {
        self.inner().table()
    }

    #[inline(always)]
    fn __layout_of_same_kind(&self, parameters: [u32; 3]) -> Option<Layout> {
        let is_valid = F::Shape::from_parameters(parameters).is_ok();
        is_valid.then_some(Layout::unchecked(F::Shape::KIND, parameters))
    }
}

/// Every filter that can be written.
#[diagnostic::do_not_recommend]
impl<F: Wrapper<Storage: StorageMut<F::Shape>>> PartsMut for F {
    fn table_mut(&mut self) -> &mut [u8] {
        self.inner_mut().table_mut()
    }

    fn discard(&mut self) {
        self.inner_mut().clear();
        if F::MUST_NOT_FORGET {
            self.inner_mut().state.note_loss();
        }
    }

    #[inline(always)]
    fn check(&self, registers: &[u32]) -> Result<(), Inconsistent> {
        <F::Shape as Design>::State::check(self.inner().shape(), registers)
    }

    #[inline(always)]
    fn __take_registers(&mut self, seed: u32, registers: &[u32]) -> Result<(), Inconsistent> {
        let taken = self.inner_mut().take_registers(seed, registers);
        taken.inspect_err(|_| self.discard())
    }

    #[inline(always)]
    fn __clear_unless_sound(&mut self) -> Result<(), Inconsistent> {
        if self.inner_mut().is_sound() {
            return Ok(());
        }
        self.discard();
        Inconsistent::unless(!F::MUST_NOT_FORGET)
    }

    #[inline(always)]
    fn __must_not_forget(&self) -> bool {
        F::MUST_NOT_FORGET
    }

    #[inline(always)]
    fn __check_table(
        &self,
        seed: u32,
        registers: &[u32],
        table: &[u8],
    ) -> Result<(), Inconsistent> {
        let (shape, mut state) = (self.inner().shape(), <F::Shape as Design>::State::EMPTY);
        state.load(shape, registers, table);
        Inconsistent::unless(state.seems_to_agree_with(shape, Seed::new(seed), table))
    }

    #[inline(always)]
    fn __reset(&mut self, seed: u32) {
        self.inner_mut().reset(seed);
    }
}

#[diagnostic::do_not_recommend]
impl<F, const BYTES: usize, const SHAPE: u128> FixedParts for F
where
    F: Wrapper<Storage = Inline<BYTES, SHAPE>> + PartsMut,
{
    const KIND: Kind = F::Shape::KIND;
    const TABLE_BYTES: usize = BYTES;
}
