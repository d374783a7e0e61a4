//! The traits that generic code uses, in terms of the list's own calls.
//!
//! `forward_common_calls!` does not suit this kind, which has no `new`, `clear` or `reset`.

use core::fmt;
use core::marker::PhantomData;

use super::{Shape, Xor};
use crate::generic::{Inner, Wrapper};
use crate::{Filter, Key, Storage, Takes};

impl<S: Storage<Shape>, const BITS: u32, T: ?Sized> Filter<T> for Xor<S, BITS, T> {
    #[inline]
    fn contains<K: Key + ?Sized>(&self, key: &K) -> bool
    where
        T: Takes<K>,
    {
        self.contains(key)
    }
}

impl<S, const BITS: u32, T: ?Sized> Wrapper for Xor<S, BITS, T> {
    type Shape = Shape;
    type Storage = S;

    #[inline(always)]
    fn wrap(inner: Inner<Shape, S>) -> Self {
        Self {
            inner,
            types: PhantomData,
        }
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

impl<S: Clone, const BITS: u32, T: ?Sized> Clone for Xor<S, BITS, T> {
    fn clone(&self) -> Self {
        Self::wrap(self.inner.clone())
    }
}

/// Equal in shape, seed and every bit of the table, wherever the tables lie.
impl<S: Storage<Shape>, O: Storage<Shape>, const BITS: u32, T: ?Sized> PartialEq<Xor<O, BITS, T>>
    for Xor<S, BITS, T>
{
    fn eq(&self, other: &Xor<O, BITS, T>) -> bool {
        self.inner == other.inner
    }
}

impl<S: Storage<Shape>, const BITS: u32, T: ?Sized> Eq for Xor<S, BITS, T> {}

impl<S: Storage<Shape>, const BITS: u32, T: ?Sized> fmt::Debug for Xor<S, BITS, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Xor({})", self.inner.shape())
    }
}

#[cfg(feature = "defmt")]
impl<S: Storage<Shape>, const BITS: u32, T: ?Sized> defmt::Format for Xor<S, BITS, T> {
    fn format(&self, f: defmt::Formatter<'_>) {
        self.inner.format(f);
    }
}

#[cfg(feature = "serde")]
impl<S: Storage<Shape>, const BITS: u32, T: ?Sized> serde::Serialize for Xor<S, BITS, T> {
    fn serialize<O: serde::Serializer>(&self, output: O) -> Result<O::Ok, O::Error> {
        crate::generic::serde::serialize(self, output)
    }
}
