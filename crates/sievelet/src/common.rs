//! What all filters do alike, so that each one's file holds only its algorithm.
//!
//! A filter is a struct of `seed`, `state` and `storage`, in that order: Cortex-M0 reaches only the
//! first 128 bytes of a struct in one instruction.

/// Construction, clearing, comparison, formatting and raw access.
macro_rules! filter_basics {
    ($Filter:ident, $Shape:ty, $State:ty) => {
        const _: () = {
            use core::fmt;

            use $crate::hash::Seed;
            use $crate::raw::{self, State};
            use $crate::storage::{Lend, LendMut};
            use $crate::{Buffer, Inline, ShapeError, Storage, StorageMut};

            impl $Shape {
                /// The size of the filter that the macro makes for this shape.
                #[must_use]
                pub const fn ram_bytes(&self) -> usize {
                    size_of::<$Filter<()>>() + self.table_bytes()
                }

                #[doc(hidden)]
                #[must_use]
                pub const fn __code(&self) -> u128 {
                    raw::encode(raw::Kind::$Filter, self.parameters())
                }
            }

            impl From<$Shape> for raw::Layout {
                fn from(shape: $Shape) -> Self {
                    Self::trusted(raw::Kind::$Filter, shape.parameters())
                }
            }

            impl TryFrom<raw::Layout> for $Shape {
                type Error = ShapeError;

                fn try_from(layout: raw::Layout) -> Result<Self, ShapeError> {
                    match layout.kind() {
                        raw::Kind::$Filter => Self::from_parameters(layout.parameters()),
                        _ => Err(ShapeError::InvalidLayout),
                    }
                }
            }

            impl fmt::Debug for $Shape {
                fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                    write!(f, "Shape({self})")
                }
            }

            #[cfg(feature = "defmt")]
            impl defmt::Format for $Shape {
                fn format(&self, f: defmt::Formatter<'_>) {
                    raw::Layout::from(*self).format(f);
                }
            }

            impl<const BYTES: usize, const SHAPE: u128> $Filter<Inline<BYTES, SHAPE>> {
                /// How the macro sized this type.
                pub const SHAPE: $Shape = match <$Shape>::from_parameters(raw::decode(SHAPE)) {
                    Ok(shape) if shape.__code() == SHAPE && shape.table_bytes() == BYTES => shape,
                    _ => panic!("name this type with the filter's macro"),
                };

                /// The false-positive rate that this type does not pass at its capacity.
                pub const RATE: f64 = Self::SHAPE.rate();

                /// An empty filter with seed 0. It is all zeros, so a `static` costs no flash.
                #[must_use]
                pub const fn new() -> Self {
                    Self { seed: Seed::new(0), state: <$State>::EMPTY, storage: Inline([0; BYTES]) }
                }
            }

            /// Returns the whole filter through the stack; a `static` with `new()` does not.
            impl<const BYTES: usize, const SHAPE: u128> Default for $Filter<Inline<BYTES, SHAPE>> {
                fn default() -> Self {
                    Self::new()
                }
            }

            impl<const BYTES: usize, const SHAPE: u128> Storage<$Shape> for Inline<BYTES, SHAPE> {}

            impl<const BYTES: usize, const SHAPE: u128> StorageMut<$Shape> for Inline<BYTES, SHAPE> {}

            impl<const BYTES: usize, const SHAPE: u128> Lend<$Shape> for Inline<BYTES, SHAPE> {
                const FIXED: Option<$Shape> = Some($Filter::<Self>::SHAPE);

                #[inline(always)]
                fn lend(&self) -> (&$Shape, &[u8]) {
                    (&$Filter::<Self>::SHAPE, &self.0)
                }
            }

            impl<const BYTES: usize, const SHAPE: u128> LendMut<$Shape> for Inline<BYTES, SHAPE> {
                #[inline(always)]
                fn lend_mut(&mut self) -> (&$Shape, &mut [u8]) {
                    (&$Filter::<Self>::SHAPE, &mut self.0)
                }
            }

            impl<B: AsRef<[u8]>> $Filter<Buffer<$Shape, B>> {
                fn over(shape: $Shape, seed: u32, bytes: B) -> Self {
                    let storage = Buffer { shape, bytes };
                    Self { seed: Seed::new(seed), state: <$State>::EMPTY, storage }
                }

                /// An empty filter with seed 0 in the first `shape.table_bytes()` of `buffer`,
                /// which it clears.
                ///
                /// # Errors
                ///
                /// [`ShapeError::BufferTooSmall`].
                pub fn with_buffer(shape: $Shape, buffer: B) -> Result<Self, ShapeError>
                where
                    B: AsMut<[u8]>,
                {
                    if buffer.as_ref().len() < shape.table_bytes() {
                        return Err(ShapeError::BufferTooSmall);
                    }
                    let mut filter = Self::over(shape, 0, buffer);
                    filter.clear();
                    Ok(filter)
                }

                /// Gives the buffer back.
                #[must_use]
                pub fn into_buffer(self) -> B {
                    self.storage.bytes
                }
            }

            impl<S: Storage<$Shape>> $Filter<S> {
                /// How the filter is sized.
                #[inline(always)]
                #[must_use]
                pub fn shape(&self) -> $Shape {
                    *self.lent_shape()
                }

                /// A copy of a shape that is known only at run time would take stack.
                #[inline(always)]
                pub(crate) fn lent_shape(&self) -> &$Shape {
                    self.storage.lend().0
                }

                /// The seed of the hash.
                #[must_use]
                pub fn seed(&self) -> u32 {
                    self.seed.get()
                }

                /// The number of keys that the filter was sized for.
                #[must_use]
                pub fn capacity(&self) -> usize {
                    self.lent_shape().capacity()
                }

                /// The `shape().table_bytes()` bytes of the table, which are the same on every
                /// machine. They are not the whole filter: `sievelet-snapshot` stores that.
                #[inline(always)]
                #[must_use]
                pub fn table(&self) -> &[u8] {
                    let (shape, table) = self.storage.lend();
                    table.get(..shape.table_bytes()).unwrap_or_default()
                }
            }

            impl<S: StorageMut<$Shape>> $Filter<S> {
                /// Forgets every key, and keeps the seed. A window's counters and clock start afresh.
                /// The time grows with the table.
                pub fn clear(&mut self) {
                    self.state = <$State>::EMPTY;
                    self.table_mut().fill(0);
                }

                /// Forgets every key, and takes a new seed. With a random seed on each device,
                /// neighbours do not make the same mistakes.
                pub fn reset(&mut self, seed: u32) {
                    self.seed = Seed::new(seed);
                    self.clear();
                }

                #[inline(always)]
                fn table_mut(&mut self) -> &mut [u8] {
                    let (shape, table) = self.storage.lend_mut();
                    table.get_mut(..shape.table_bytes()).unwrap_or_default()
                }
            }

            /// Equal in shape, seed and every bit of state, wherever the tables lie.
            impl<S: Storage<$Shape>, T: Storage<$Shape>> PartialEq<$Filter<T>> for $Filter<S> {
                fn eq(&self, other: &$Filter<T>) -> bool {
                    (self.lent_shape(), self.seed, &self.state, self.table())
                        == (other.lent_shape(), other.seed, &other.state, other.table())
                }
            }

            impl<S: Storage<$Shape>> Eq for $Filter<S> {}

            impl<S: Storage<$Shape>> fmt::Debug for $Filter<S> {
                fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                    write!(f, "{}({})", stringify!($Filter), self.lent_shape())
                }
            }

            #[cfg(feature = "defmt")]
            impl<S: Storage<$Shape>> defmt::Format for $Filter<S> {
                fn format(&self, f: defmt::Formatter<'_>) {
                    let (keys, bytes) = (self.capacity(), self.lent_shape().table_bytes());
                    defmt::write!(f, "{}({} keys in {} bytes)", raw::Kind::$Filter, keys, bytes);
                }
            }

            impl<S> $crate::sealed::Sealed for $Filter<S> {}

            impl<S: Storage<$Shape>> raw::Parts for $Filter<S> {
                #[inline(always)]
                fn layout(&self) -> raw::Layout {
                    raw::Layout::trusted(raw::Kind::$Filter, self.lent_shape().parameters())
                }

                fn seed(&self) -> u32 {
                    self.seed()
                }

                fn register(&self, index: usize) -> Option<u32> {
                    State::<$Shape>::register(&self.state, index)
                }

                fn table(&self) -> &[u8] {
                    self.table()
                }
            }

            impl<S: StorageMut<$Shape>> raw::PartsMut for $Filter<S> {
                fn table_mut(&mut self) -> &mut [u8] {
                    self.table_mut()
                }

                fn discard(&mut self) {
                    self.clear();
                }

                #[inline(always)]
                fn check(&self, registers: &[u32]) -> Result<(), raw::Inconsistent> {
                    <$State>::check(self.lent_shape(), registers)
                }

                #[inline(always)]
                fn adopt(&mut self, seed: u32, registers: &[u32]) -> Result<(), raw::Inconsistent> {
                    self.check(registers).inspect_err(|_| self.clear())?;
                    let (shape, table) = self.storage.lend();
                    self.state.load(shape, registers, table);
                    self.seed = Seed::new(seed);
                    Ok(())
                }
            }

            #[cfg(feature = "serde")]
            impl<S: Storage<$Shape>> serde::Serialize for $Filter<S> {
                fn serialize<T: serde::Serializer>(&self, serializer: T) -> Result<T::Ok, T::Error> {
                    raw::serde::serialize(self, serializer)
                }
            }

            /// Returns the whole filter through the stack; `sievelet-snapshot` restores in place.
            #[cfg(feature = "serde")]
            impl<'de, const BYTES: usize, const SHAPE: u128> serde::Deserialize<'de>
                for $Filter<Inline<BYTES, SHAPE>>
            {
                fn deserialize<D: serde::Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
                    let mut filter = Self::new();
                    raw::serde::deserialize(&mut filter, source)?;
                    Ok(filter)
                }
            }
        };
    };
}
pub(crate) use filter_basics;

/// What the filters whose whole state is their table have besides.
macro_rules! set_basics {
    ($Filter:ident, $Shape:ty) => {
        $crate::filter::impl_filter!($Filter, $Shape);

        impl<B: AsRef<[u8]>> $Filter<$crate::Buffer<$Shape, B>> {
            /// A filter over the [`table`](Self::table) of another, where it lies: in
            /// flash, say. Nothing checks that the shape and seed are the table's own, and with
            /// others it misses keys; `sievelet-snapshot` stores all three together.
            ///
            /// # Errors
            ///
            /// [`ShapeError::TableLength`](crate::ShapeError::TableLength).
            pub fn from_table(
                shape: $Shape,
                seed: u32,
                table: B,
            ) -> Result<Self, $crate::ShapeError> {
                if table.as_ref().len() != shape.table_bytes() {
                    return Err($crate::ShapeError::TableLength);
                }
                let mut filter = Self::over(shape, seed, table);
                $crate::raw::State::load(
                    &mut filter.state,
                    &shape,
                    &[],
                    filter.storage.bytes.as_ref(),
                );
                Ok(filter)
            }
        }

        impl<S: $crate::Storage<$Shape>> $Filter<S> {
            /// False if the key is certainly absent; true if it is probably present.
            #[inline]
            #[must_use]
            pub fn contains<K: $crate::Key + ?Sized>(&self, key: &K) -> bool {
                self.holds(key)
            }
        }
    };
}
pub(crate) use set_basics;
