//! Macros that pass calls on, and do nothing else.
//!
//! Each filter is a struct of its own, so that it has its own name, page and calls. The calls that
//! all have in common must therefore be repeated for each, and a trait cannot hold a `const fn`.

/// What every shape has, for the type `Shape` of this kind.
macro_rules! forward_shape {
    ($Kind:ident, $State:ty) => {
        const _: () = {
            use core::fmt;

            use $crate::generic::{self, Design, Inner};
            use $crate::raw::{self, Kind, Layout};
            use $crate::storage::{FixedShape, Inline};

            generic::forward_design!($Kind, $State);
            generic::forward_shape_traits!();
        };
    };
}
pub(crate) use forward_shape;

/// What every filter has. Its struct has the fields `inner` and `types`, and its first parameter is
/// its storage. Any items go into its `Wrapper`.
macro_rules! forward_common_calls {
    ($Filter:ident<$($T:ident),+> $(, $item:item)*) => {
        const _: () = {
            use core::fmt;
            use core::marker::PhantomData;

            use $crate::generic::{self, Inner, Wrapper};
            use $crate::storage::{Buffer, FixedShape, Inline, Storage, StorageMut};

            generic::forward_constructors!($Filter<$($T),+>);
            generic::forward_accessors!($Filter<$($T),+>);
            generic::forward_standard_traits!($Filter<$($T),+> $(, $item)*);
            generic::forward_serde!($Filter<$($T),+>);
        };
    };
}
pub(crate) use forward_common_calls;

/// Connects the shape's `const fn`s to generic code.
macro_rules! forward_design {
    ($Kind:ident, $State:ty) => {
        impl Design for Shape {
            const KIND: Kind = Kind::$Kind;

            type State = $State;

            #[inline(always)]
            fn parameters(&self) -> [u32; 3] {
                self.parameters()
            }

            #[inline(always)]
            fn from_parameters(parameters: [u32; 3]) -> Result<Self, $crate::ShapeError> {
                Self::from_parameters(parameters)
            }

            #[inline(always)]
            fn table_bytes(&self) -> usize {
                self.table_bytes()
            }

            #[inline(always)]
            fn capacity(&self) -> usize {
                self.capacity()
            }
        }

        impl Shape {
            /// The size of the filter that the macro makes for this shape.
            #[must_use]
            pub const fn ram_bytes(&self) -> usize {
                size_of::<Inner<Self, ()>>() + self.table_bytes()
            }

            #[doc(hidden)]
            #[must_use]
            pub const fn __code(&self) -> u128 {
                raw::encode(Self::KIND, self.parameters())
            }
        }

        impl<const BYTES: usize, const SHAPE: u128> FixedShape<Shape> for Inline<BYTES, SHAPE> {
            const SHAPE: &Shape = &match Shape::from_parameters(raw::decode(SHAPE)) {
                Ok(shape) if shape.__code() == SHAPE && shape.table_bytes() == BYTES => shape,
                _ => panic!("name this type with the filter's macro"),
            };
        }
    };
}
pub(crate) use forward_design;

macro_rules! forward_shape_traits {
    () => {
        impl From<Shape> for Layout {
            fn from(shape: Shape) -> Self {
                shape.layout()
            }
        }

        impl TryFrom<Layout> for Shape {
            type Error = $crate::ShapeError;

            fn try_from(layout: Layout) -> Result<Self, Self::Error> {
                Self::from_layout(layout)
            }
        }

        impl fmt::Debug for Shape {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "Shape({self})")
            }
        }

        #[cfg(feature = "defmt")]
        impl defmt::Format for Shape {
            fn format(&self, f: defmt::Formatter<'_>) {
                self.layout().format(f);
            }
        }
    };
}
pub(crate) use forward_shape_traits;

macro_rules! forward_constructors {
    ($Filter:ident<$($T:ident),+>) => {
        impl<const BYTES: usize, const SHAPE: u128, $($T: ?Sized),+>
            $Filter<Inline<BYTES, SHAPE>, $($T),+> {
            /// How the macro sized this type.
            pub const SHAPE: Shape = *<Inline<BYTES, SHAPE> as FixedShape<Shape>>::SHAPE;

            /// The false-positive rate that this type does not pass at its capacity.
            pub const RATE: f64 = Self::SHAPE.rate();

            /// An empty filter with seed 0. It is all zeros, so a `static` costs no flash.
            #[must_use]
            pub const fn new() -> Self {
                Self {
                    inner: Inner::EMPTY,
                    types: PhantomData,
                }
            }
        }

        /// Returns the whole filter through the stack; a `static` with `new()` does not.
        impl<const BYTES: usize, const SHAPE: u128, $($T: ?Sized),+> Default
            for $Filter<Inline<BYTES, SHAPE>, $($T),+> {
            fn default() -> Self {
                Self::new()
            }
        }

        impl<B: AsRef<[u8]>, $($T: ?Sized),+> $Filter<Buffer<Shape, B>, $($T),+> {
            /// Gives the buffer back.
            #[must_use]
            pub fn into_buffer(self) -> B {
                self.inner.storage.bytes
            }
        }
    };
}
pub(crate) use forward_constructors;

macro_rules! forward_accessors {
    ($Filter:ident<$($T:ident),+>) => {
        impl<S: Storage<Shape>, $($T: ?Sized),+> $Filter<S, $($T),+> {
            /// How the filter is sized.
            #[inline(always)]
            #[must_use]
            pub fn shape(&self) -> Shape {
                *self.inner.shape()
            }

            /// The seed of the hash.
            #[must_use]
            pub fn seed(&self) -> u32 {
                self.inner.seed.get()
            }

            /// The number of keys that the filter was sized for.
            #[must_use]
            pub fn capacity(&self) -> usize {
                self.inner.capacity()
            }

            /// The `shape().table_bytes()` bytes of the table, which are the same on every
            /// machine. They are not the whole filter: `sievelet-snapshot` stores that.
            #[inline(always)]
            #[must_use]
            pub fn table(&self) -> &[u8] {
                self.inner.table()
            }
        }

        impl<S: StorageMut<Shape>, $($T: ?Sized),+> $Filter<S, $($T),+> {
            /// Forgets every key, and keeps the seed. A window's counters and clock start afresh.
            /// The time grows with the table.
            #[inline]
            pub fn clear(&mut self) {
                self.inner.clear();
            }

            /// Forgets every key, and takes a new seed. With a random seed on each device,
            /// neighbours do not make the same mistakes.
            pub fn reset(&mut self, seed: u32) {
                self.inner.reset(seed);
            }
        }
    };
}
pub(crate) use forward_accessors;

macro_rules! forward_standard_traits {
    ($Filter:ident<$($T:ident),+> $(, $item:item)*) => {
        impl<S, $($T: ?Sized),+> Wrapper for $Filter<S, $($T),+> {
            type Shape = Shape;
            type Storage = S;

            $($item)*

            #[inline(always)]
            fn wrap(inner: Inner<Shape, S>) -> Self {
                let types = PhantomData;
                Self { inner, types }
            }

            #[inline(always)]
            fn inner(&self) -> &Inner<Shape, S> {
                &self.inner
            }

            #[inline(always)]
            fn inner_mut(&mut self) -> &mut Inner<Shape, S> {
                &mut self.inner
            }
        }

        impl<S: Clone, $($T: ?Sized),+> Clone for $Filter<S, $($T),+> {
            fn clone(&self) -> Self {
                Self { inner: self.inner.clone(), types: PhantomData }
            }
        }

        /// Equal in shape, seed and every bit of state, wherever the tables lie.
        impl<S: Storage<Shape>, O: Storage<Shape>, $($T: ?Sized),+>
            PartialEq<$Filter<O, $($T),+>> for $Filter<S, $($T),+> {
            fn eq(&self, other: &$Filter<O, $($T),+>) -> bool {
                self.inner == other.inner
            }
        }

        impl<S: Storage<Shape>, $($T: ?Sized),+> Eq for $Filter<S, $($T),+> {}

        impl<S: Storage<Shape>, $($T: ?Sized),+> fmt::Debug for $Filter<S, $($T),+> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}({})", stringify!($Filter), self.inner.shape())
            }
        }

        #[cfg(feature = "defmt")]
        impl<S: Storage<Shape>, $($T: ?Sized),+> defmt::Format for $Filter<S, $($T),+> {
            fn format(&self, f: defmt::Formatter<'_>) {
                self.inner.format(f);
            }
        }
    };
}
pub(crate) use forward_standard_traits;

macro_rules! forward_serde {
    ($Filter:ident<$($T:ident),+>) => {
        #[cfg(feature = "serde")]
        impl<S: Storage<Shape>, $($T: ?Sized),+> serde::Serialize for $Filter<S, $($T),+> {
            fn serialize<O: serde::Serializer>(&self, output: O) -> Result<O::Ok, O::Error> {
                generic::serde::serialize(self, output)
            }
        }

        /// Returns the whole filter through the stack; `sievelet-snapshot` restores in place.
        #[cfg(feature = "serde")]
        impl<'de, const BYTES: usize, const SHAPE: u128, $($T: ?Sized),+> serde::Deserialize<'de>
            for $Filter<Inline<BYTES, SHAPE>, $($T),+>
        {
            fn deserialize<D: serde::Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
                let mut filter = Self::new();
                generic::serde::deserialize(&mut filter, source)?;
                Ok(filter)
            }
        }
    };
}
pub(crate) use forward_serde;

/// Only for a filter with no key type, or callers would have to name one.
macro_rules! forward_with_buffer {
    ($Filter:ident) => {
        impl<B: AsRef<[u8]>> $Filter<$crate::Buffer<Shape, B>> {
            /// An empty filter with seed 0 in the first `shape.table_bytes()` of `buffer`, which
            /// it clears.
            ///
            /// # Errors
            ///
            /// [`ShapeError::BufferTooSmall`](crate::ShapeError::BufferTooSmall).
            pub fn with_buffer(shape: Shape, buffer: B) -> Result<Self, $crate::ShapeError>
            where
                B: AsMut<[u8]>,
            {
                Inner::with_buffer(shape, buffer).map($crate::generic::Wrapper::wrap)
            }
        }
    };
}
pub(crate) use forward_with_buffer;
