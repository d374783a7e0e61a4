use core::convert::Infallible;
use core::marker::PhantomData;

use crate::{Plain, ShapeError};

/// With fewer bits, the 32 counters of a record would be more than half of all.
const MIN_BITS: u32 = 7;

/// The counter of a [`Sequences`](struct@crate::Sequences): `u8`, `u16`, `u32`, or one of those in
/// [`Bits`]. Sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the counter of a `Sequences`",
    note = "write `counter: u8`, `u16` or `u32`; for a 64-bit counter, pass its low 32 bits or use a `ReplayGuard`"
)]
pub trait Counter: Sealed {
    /// The type in which you pass it.
    type Number: Plain + Copy + Into<u32>;

    /// The width at which it wraps.
    const BITS: u32;
}

pub trait Sealed {}

/// A counter that wraps at `BITS` bits, which is from 7 up to the width of `T`. The macro's `bits`
/// names this type.
#[derive(Debug)]
pub struct Bits<T, const BITS: u32>(Infallible, PhantomData<T>);

macro_rules! counters {
    ($($number:ty),*) => {$(
        impl Sealed for $number {}

        impl Counter for $number {
            type Number = Self;
            const BITS: u32 = <$number>::BITS;
        }
    )*};
}

counters!(u8, u16, u32);

impl<T, const BITS: u32> Sealed for Bits<T, BITS> {}

impl<T: Counter, const BITS: u32> Counter for Bits<T, BITS> {
    type Number = T::Number;
    const BITS: u32 = BITS;
}

pub(super) const fn check_bits<C: Counter>() -> Result<(), ShapeError> {
    if C::BITS >= MIN_BITS && C::BITS <= 8 * C::Number::BYTES as u32 {
        Ok(())
    } else {
        Err(ShapeError::CounterBitsOutOfRange)
    }
}

/// How far `to` is ahead of `from`, going round the counter's range.
#[inline(always)]
pub(super) fn distance<C: Counter>(from: C::Number, to: C::Number) -> u32 {
    let mask = u32::MAX.unbounded_shr(u32::BITS.saturating_sub(C::BITS));
    to.into().wrapping_sub(from.into()) & mask
}
