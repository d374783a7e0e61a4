//! [`Key`] for the types of `core` and heapless.

use core::num::NonZero;

use heapless::LenType;
use heapless::string::{StringInner, StringStorage};
use heapless::vec::{VecInner, VecStorage};

use super::{Key, KeyForm, Sink};
use crate::hash::{Digest, Seed};

impl Key for u8 {
    const WIDTH: Option<usize> = Some(1);
    const __FRAMED: bool = false;

    #[inline(always)]
    fn write_key(&self, sink: &mut impl Sink) {
        sink.push(u32::from(*self), 1);
    }

    #[inline(always)]
    fn __write_slice(items: &[Self], sink: &mut impl Sink) {
        sink.push_all(items);
    }
}

macro_rules! scalar {
    ($($type:ty: |$value:ident, $sink:ident| $write:expr;)*) => {$(
        impl Key for $type {
            const WIDTH: Option<usize> = Some(size_of::<$type>());
            const __FRAMED: bool = false;
            const __FORM: KeyForm = KeyForm::of_integer(size_of::<$type>());

            #[inline(always)]
            fn write_key(&self, $sink: &mut impl Sink) {
                let $value = *self;
                $write;
            }
        }
    )*};
}

scalar! {
    u16: |value, sink| sink.push(u32::from(value), 2);
    u32: |value, sink| sink.push(value, 4);
    u64: |value, sink| (value as u32, (value >> 32) as u32).write_key(sink);
    u128: |value, sink| (value as u64, (value >> 64) as u64).write_key(sink);
    i8: |value, sink| value.cast_unsigned().write_key(sink);
    i16: |value, sink| value.cast_unsigned().write_key(sink);
    i32: |value, sink| value.cast_unsigned().write_key(sink);
    i64: |value, sink| value.cast_unsigned().write_key(sink);
    i128: |value, sink| value.cast_unsigned().write_key(sink);
    bool: |value, sink| u8::from(value).write_key(sink);
}

macro_rules! non_zero {
    ($($type:ty),*) => {
        scalar! {$(NonZero<$type>: |value, sink| value.get().write_key(sink);)*}
    };
}

non_zero!(u8, u16, u32, u64, u128, i8, i16, i32, i64, i128);

impl<T: Key> Key for Option<T> {
    /// `None` is shorter, but its tag keeps it apart from whatever follows.
    const WIDTH: Option<usize> = total_width(&[u8::WIDTH, T::WIDTH]);

    #[inline(always)]
    fn write_key(&self, sink: &mut impl Sink) {
        sink.field(&self.is_some());
        if let Some(content) = self {
            sink.field(content);
        }
    }
}

impl<T: Key> Key for [T] {
    const __FORM: KeyForm = KeyForm::of_slice::<T>();

    #[inline]
    fn write_key(&self, sink: &mut impl Sink) {
        T::__write_slice(self, sink);
    }
}

impl<T: Key, const N: usize> Key for [T; N] {
    const WIDTH: Option<usize> = match T::WIDTH {
        Some(width) => width.checked_mul(N),
        None => None,
    };
    const __FORM: KeyForm = <[T]>::__FORM;

    #[inline(always)]
    fn write_key(&self, sink: &mut impl Sink) {
        T::__write_slice(self, sink);
    }
}

impl Key for str {
    const __FORM: KeyForm = KeyForm::Text;

    #[inline]
    fn write_key(&self, sink: &mut impl Sink) {
        self.as_bytes().write_key(sink);
    }
}

impl<T: Key, L: LenType, S: VecStorage<T> + ?Sized> Key for VecInner<T, L, S> {
    const __FORM: KeyForm = <[T]>::__FORM;

    #[inline]
    fn write_key(&self, sink: &mut impl Sink) {
        self.as_slice().write_key(sink);
    }
}

impl<L: LenType, S: StringStorage + ?Sized> Key for StringInner<L, S> {
    const __FORM: KeyForm = str::__FORM;

    #[inline]
    fn write_key(&self, sink: &mut impl Sink) {
        self.as_str().write_key(sink);
    }
}

macro_rules! reference {
    ($($type:ty),*) => {$(
        impl<K: Key + ?Sized> Key for $type {
            const WIDTH: Option<usize> = K::WIDTH;
            const __FRAMED: bool = K::__FRAMED;
            const __FORM: KeyForm = K::__FORM;

            #[inline(always)]
            fn write_key(&self, sink: &mut impl Sink) {
                K::write_key(self, sink);
            }

            #[inline(always)]
            fn __digest(&self, seed: Seed, two_lanes: bool) -> Digest {
                K::__digest(self, seed, two_lanes)
            }
        }
    )*};
}

reference!(&K, &mut K);

/// The [`Key::WIDTH`] of several fields together.
#[must_use]
pub const fn total_width(widths: &[Option<usize>]) -> Option<usize> {
    match widths {
        [] => Some(0),
        [first, rest @ ..] => match (first, total_width(rest)) {
            (Some(first), Some(rest)) => first.checked_add(rest),
            _ => None,
        },
    }
}

macro_rules! tuples {
    ($(($($type:ident $index:tt),+))*) => {$(
        impl<$($type: Key),+> Key for ($($type,)+) {
            const WIDTH: Option<usize> = total_width(&[$($type::WIDTH),+]);

            #[inline(always)]
            fn write_key(&self, sink: &mut impl Sink) {
                $(sink.field(&self.$index);)+
            }
        }
    )*};
}

tuples! {
    (A 0)
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7)
}
