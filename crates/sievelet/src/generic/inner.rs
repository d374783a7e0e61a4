use super::design::{Design, State};
use crate::error::ShapeError;
use crate::hash::Seed;
use crate::raw::Inconsistent;
use crate::storage::{Buffer, Inline, Storage, StorageMut};

/// The inside of every filter.
///
/// The table comes last, because Cortex-M0 reaches only the first 128 bytes of a struct in one
/// instruction.
#[derive(Clone)]
#[repr(C)]
pub(crate) struct Inner<D: Design, S> {
    pub(crate) seed: Seed,
    pub(crate) state: D::State,
    pub(crate) storage: S,
}

impl<D: Design, const BYTES: usize, const SHAPE: u128> Inner<D, Inline<BYTES, SHAPE>> {
    /// A constant, because an unoptimised build would copy a function's result on the stack.
    pub(crate) const EMPTY: Self = Self {
        seed: Seed::new(0),
        state: D::State::EMPTY,
        storage: Inline([0; BYTES]),
    };
}

impl<D: Design, B: AsRef<[u8]>> Inner<D, Buffer<D, B>> {
    pub(crate) fn with_buffer(shape: D, buffer: B) -> Result<Self, ShapeError>
    where
        B: AsMut<[u8]>,
    {
        if buffer.as_ref().len() < shape.table_bytes() {
            return Err(ShapeError::BufferTooSmall);
        }
        let mut filter = Self {
            seed: Seed::new(0),
            state: D::State::EMPTY,
            storage: Buffer {
                shape,
                bytes: buffer,
            },
        };
        filter.clear();
        Ok(filter)
    }

    #[inline(always)]
    pub(crate) fn from_table(shape: D, seed: u32, table: B) -> Result<Self, ShapeError> {
        if table.as_ref().len() != shape.table_bytes() {
            return Err(ShapeError::TableLength);
        }
        Ok(Self::around(
            seed,
            Buffer {
                shape,
                bytes: table,
            },
        ))
    }
}

impl<D: Design, S: Storage<D>> Inner<D, S> {
    /// For a kind with no registers, whose table says everything.
    #[inline(always)]
    pub(crate) fn around(seed: u32, storage: S) -> Self {
        let (mut state, (shape, table)) = (D::State::EMPTY, storage.lend());
        state.load(shape, &[], table);
        Self {
            seed: Seed::new(seed),
            state,
            storage,
        }
    }

    /// A reference, because a copy of a shape that is known only at run time would take stack.
    #[inline(always)]
    pub(crate) fn shape(&self) -> &D {
        self.storage.lend().0
    }

    #[inline(always)]
    pub(crate) fn capacity(&self) -> usize {
        self.shape().capacity()
    }

    /// Exactly the table, without any spare bytes of a buffer.
    #[inline(always)]
    pub(crate) fn table(&self) -> &[u8] {
        let (shape, table) = self.storage.lend();
        table.get(..shape.table_bytes()).unwrap_or_default()
    }
}

impl<D: Design, S: StorageMut<D>> Inner<D, S> {
    #[inline(always)]
    pub(crate) fn table_mut(&mut self) -> &mut [u8] {
        let (shape, table) = self.storage.lend_mut();
        table.get_mut(..shape.table_bytes()).unwrap_or_default()
    }

    pub(crate) fn clear(&mut self) {
        self.state = D::State::EMPTY;
        self.table_mut().fill(0);
    }

    #[inline(always)]
    pub(crate) fn reset(&mut self, seed: u32) {
        self.seed = Seed::new(seed);
        self.clear();
    }

    #[inline(always)]
    pub(crate) fn take_registers(
        &mut self,
        seed: u32,
        registers: &[u32],
    ) -> Result<(), Inconsistent> {
        D::State::check(self.shape(), registers)?;
        let (shape, table) = self.storage.lend();
        self.state.load(shape, registers, table);
        self.seed = Seed::new(seed);
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn is_sound(&mut self) -> bool {
        let (shape, table) = self.storage.lend_mut();
        self.state.agrees_with(shape, self.seed, table)
    }
}

impl<D: Design, S: Storage<D>, T: Storage<D>> PartialEq<Inner<D, T>> for Inner<D, S> {
    fn eq(&self, other: &Inner<D, T>) -> bool {
        self.shape() == other.shape()
            && self.seed == other.seed
            && self.state == other.state
            && self.table() == other.table()
    }
}

#[cfg(feature = "defmt")]
impl<D: Design, S: Storage<D>> defmt::Format for Inner<D, S> {
    fn format(&self, f: defmt::Formatter<'_>) {
        let (keys, bytes) = (self.capacity(), self.shape().table_bytes());
        defmt::write!(f, "{}({} keys in {} bytes)", D::KIND, keys, bytes);
    }
}
