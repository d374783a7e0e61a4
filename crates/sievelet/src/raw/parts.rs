use core::fmt;

use super::kind::Kind;
use super::layout::Layout;
use crate::sealed::Sealed;

/// The parts of any filter. Sealed.
///
/// ```
/// use sievelet::raw::{Kind, Parts};
///
/// let peers = <sievelet::Cuckoo![keys: 100, rate: 0.001]>::new();
/// let any: &dyn Parts = &peers;
/// assert_eq!(any.layout().kind(), Kind::Cuckoo);
/// assert_eq!(any.table().len(), any.layout().table_bytes());
/// ```
pub trait Parts: Sealed {
    /// The kind and shape.
    #[must_use]
    fn layout(&self) -> Layout;

    /// The seed of the hash.
    #[must_use]
    fn seed(&self) -> u32;

    /// One of the [`Kind::registers`] numbers that the filter keeps outside its table.
    #[must_use]
    fn register(&self, index: usize) -> Option<u32>;

    /// The [`Layout::table_bytes`] bytes of the table.
    #[must_use]
    fn table(&self) -> &[u8];

    /// As [`Layout::new`] for this filter's kind, without the code for other kinds.
    #[doc(hidden)]
    fn __layout_of_same_kind(&self, parameters: [u32; 3]) -> Option<Layout>;
}

/// Puts stored parts into a filter of the same layout. Sealed.
///
/// ```
/// use sievelet::Dedup;
/// use sievelet::raw::{Parts, PartsMut};
///
/// type Recent = Dedup![last: 100, rate: 0.001];
/// let (mut original, mut copy) = (Recent::new(), Recent::new());
/// original.extend([3_u32, 5, 8]);
///
/// let registers: Vec<u32> = (0..).map_while(|index| original.register(index)).collect();
/// copy.table_mut().copy_from_slice(original.table());
/// copy.adopt(original.seed(), &registers)?;
/// assert_eq!(copy, original);
/// # Ok::<(), sievelet::raw::Inconsistent>(())
/// ```
pub trait PartsMut: Parts {
    /// The table, to be overwritten. Call [`adopt`](Self::adopt) or [`discard`](Self::discard)
    /// afterwards.
    fn table_mut(&mut self) -> &mut [u8];

    /// Empties the filter, as after a load that could not be finished. A
    /// [`ReplayGuard`](struct@crate::ReplayGuard) is then shut.
    fn discard(&mut self);

    /// As [`Layout::check`], without the code for other kinds of filter.
    ///
    /// # Errors
    ///
    /// [`Inconsistent`].
    fn check(&self, registers: &[u32]) -> Result<(), Inconsistent>;

    /// Takes the seed and registers that belong to what is now in the table. A
    /// [`History`](struct@crate::History) then checks the links in that table, and is left empty if
    /// no history could have them. For a [`ReplayGuard`](struct@crate::ReplayGuard) that is an error.
    ///
    /// # Errors
    ///
    /// [`Inconsistent`], and then the filter is as after [`discard`](Self::discard).
    #[inline(always)]
    fn adopt(&mut self, seed: u32, registers: &[u32]) -> Result<(), Inconsistent> {
        self.__take_registers(seed, registers)?;
        self.__clear_unless_sound()
    }

    /// The first half of `adopt`. A caller that takes the halves apart needs less stack, because
    /// the registers are gone before the second.
    #[doc(hidden)]
    fn __take_registers(&mut self, seed: u32, registers: &[u32]) -> Result<(), Inconsistent>;

    /// The second half of `adopt`.
    #[doc(hidden)]
    fn __clear_unless_sound(&mut self) -> Result<(), Inconsistent>;

    /// Whether the second half can fail.
    #[doc(hidden)]
    fn __must_not_forget(&self) -> bool {
        false
    }

    /// Foresees that failure, as far as is possible from a table that is only read, so that the
    /// filter can stay untouched. The registers must have passed `check`.
    #[doc(hidden)]
    fn __check_table(
        &self,
        _seed: u32,
        _registers: &[u32],
        _table: &[u8],
    ) -> Result<(), Inconsistent> {
        Ok(())
    }

    /// The filter's `reset`.
    #[doc(hidden)]
    fn __reset(&mut self, seed: u32);
}

/// A [`History`](struct@crate::History), or a type that is built on one. It can take the records of
/// another size or horizon, through `Snapshot::migrate` in `sievelet-snapshot`. Sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot take the records of another shape",
    note = "only `History`, `Changes`, `Sequences` and `ReplayGuard` keep whole keys that can move; `restore` any other filter"
)]
pub trait Migrate: PartsMut {
    /// Replaces its content with the records of a stored filter, whose registers have passed `check`.
    /// `None`, with nothing changed, if they do not suit it. An unsound table has the effect that it has in `adopt`.
    #[doc(hidden)]
    fn __migrate(
        &mut self,
        layout: &Layout,
        seed: u32,
        registers: &[u32],
        table: &[u8],
    ) -> Option<Result<(), Inconsistent>>;
}

/// What is known at compile time of a filter that a macro has sized.
#[doc(hidden)]
pub trait FixedParts: PartsMut {
    const KIND: Kind;
    const TABLE_BYTES: usize;
}

/// A set that a macro has sized, whose table can also be read where it lies.
#[doc(hidden)]
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be queried where it lies",
    note = "name a set's type with its macro, such as `Bloom!`, or restore the snapshot"
)]
pub trait FixedSet: FixedParts {
    type View<'a>;

    /// The width of its key type, if it has one.
    const KEY_WIDTH: Option<usize>;

    fn fixed_layout() -> Layout;

    /// `None` if the table has another length.
    fn view(seed: u32, table: &[u8]) -> Option<Self::View<'_>>;
}

/// No filter of this layout could have these registers.
///
/// ```
/// use sievelet::raw::{Inconsistent, Layout};
///
/// let layout = Layout::from(<sievelet::Dedup![last: 100, rate: 0.001]>::SHAPE);
/// assert!(matches!(layout.check(&[u32::MAX; 4]), Err(Inconsistent { .. })));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Inconsistent;

impl Inconsistent {
    pub(crate) fn unless(consistent: bool) -> Result<(), Self> {
        if consistent { Ok(()) } else { Err(Self) }
    }
}

impl fmt::Display for Inconsistent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the filter's stored state is inconsistent")
    }
}

impl core::error::Error for Inconsistent {}
