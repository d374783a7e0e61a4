use core::fmt;

use super::{Census, Uniform};
use crate::error::{Full, Incompatible, ShapeError};
use crate::generic::{Inner, Wrapper};
use crate::key::Key;
use crate::raw::{Inconsistent, Kind, Layout, Parts, PartsMut};
use crate::sealed::Sealed;
use crate::storage::Buffer;

macro_rules! declare_any_filter {
    ($($number:literal $Filter:ident $module:ident $(set $word:literal)?;)*) => {
        /// A filter whose kind is chosen at run time, with its table in `B`. [`Uniform`] has its
        /// calls.
        #[derive(Clone)]
        pub enum AnyFilter<B> {$(
            #[doc = stringify!($Filter)]
            $Filter(crate::$Filter<Buffer<crate::$module::Shape, B>>),
        )*}

        impl<B: AsRef<[u8]> + AsMut<[u8]>> AnyFilter<B> {
            /// An empty filter with seed 0.
            ///
            /// # Errors
            ///
            /// [`ShapeError::BufferTooSmall`].
            pub fn with_buffer(layout: Layout, buffer: B) -> Result<Self, ShapeError> {
                Ok(match layout.kind() {$(
                    Kind::$Filter => Self::$Filter(Wrapper::wrap(Inner::with_buffer(layout.try_into()?, buffer)?)),
                )*})
            }
        }
    };
}

crate::__with_kinds!(declare_any_filter);

/// Evaluates `$body` with the filter inside `$any`. With two, it is `None` if their kinds differ.
macro_rules! with_filter {
    ($any:expr, |$($filter:ident),+| $body:expr) => {
        crate::__with_kinds!(with_filter, $any, ($($filter)+), $body;)
    };
    ($any:expr, ($filter:ident), $body:expr;
        $($number:literal $Filter:ident $module:ident $(set $word:literal)?;)*) => {
        match $any {
            $(AnyFilter::$Filter($filter) => $body,)*
        }
    };
    ($pair:expr, ($first:ident $second:ident), $body:expr;
        $($number:literal $Filter:ident $module:ident $(set $word:literal)?;)*) => {
        match $pair {
            $((AnyFilter::$Filter($first), AnyFilter::$Filter($second)) => Some($body),)*
            _ => None,
        }
    };
}

impl<B: AsRef<[u8]> + AsMut<[u8]>> AnyFilter<B> {
    /// Forgets every key, and takes a new seed.
    pub fn reset(&mut self, seed: u32) {
        self.__reset(seed);
    }

    /// The shape in words.
    pub fn shape(&self) -> &dyn fmt::Display {
        with_filter!(self, |filter| filter.inner().shape())
    }
}

impl<B: AsRef<[u8]> + AsMut<[u8]>> Uniform for AnyFilter<B> {
    #[inline]
    fn contains<K: Key + ?Sized>(&mut self, key: &K, now: u32) -> bool {
        with_filter!(self, |filter| Uniform::contains(filter, key, now))
    }

    #[inline]
    fn insert<K: Key + ?Sized>(&mut self, key: &K, now: u32) -> Result<bool, Full> {
        with_filter!(self, |filter| Uniform::insert(filter, key, now))
    }

    fn insert_if_absent<K: Key + ?Sized>(&mut self, key: &K, now: u32) -> Result<bool, Full> {
        with_filter!(self, |filter| Uniform::insert_if_absent(filter, key, now))
    }

    fn insert_batch<K: Key>(&mut self, keys: &[K]) -> bool {
        with_filter!(self, |filter| Uniform::insert_batch(filter, keys))
    }

    fn contains_batch<K: Key>(&mut self, keys: &[K], now: u32, answer: impl FnMut(bool)) {
        with_filter!(self, |filter| Uniform::contains_batch(
            filter, keys, now, answer
        ));
    }

    fn remove<K: Key + ?Sized>(&mut self, key: &K, now: u32) -> bool {
        with_filter!(self, |filter| Uniform::remove(filter, key, now))
    }

    fn count<K: Key + ?Sized>(&mut self, key: &K, now: u32) -> usize {
        with_filter!(self, |filter| Uniform::count(filter, key, now))
    }

    fn union(&mut self, other: &Self) -> Option<Result<(), Incompatible>> {
        with_filter!((self, other), |ours, theirs| Uniform::union(ours, theirs))
            .unwrap_or(Some(Err(Incompatible::Shape)))
    }

    fn advance(&mut self, now: u32) {
        with_filter!(self, |filter| Uniform::advance(filter, now));
    }

    fn resume(&mut self, ticks_off: u32) {
        with_filter!(self, |filter| Uniform::resume(filter, ticks_off));
    }

    fn exact_width(&self) -> Option<usize> {
        with_filter!(self, |filter| filter.exact_width())
    }

    fn census(&self) -> Census {
        with_filter!(self, |filter| filter.census())
    }
}

impl<B> Sealed for AnyFilter<B> {}

impl<B: AsRef<[u8]>> Parts for AnyFilter<B> {
    fn layout(&self) -> Layout {
        with_filter!(self, |filter| filter.layout())
    }

    fn seed(&self) -> u32 {
        with_filter!(self, |filter| filter.seed())
    }

    fn register(&self, index: usize) -> Option<u32> {
        with_filter!(self, |filter| filter.register(index))
    }

    fn table(&self) -> &[u8] {
        with_filter!(self, |filter| filter.table())
    }

    fn __layout_of_same_kind(&self, parameters: [u32; 3]) -> Option<Layout> {
        Layout::new(self.layout().kind(), parameters).ok()
    }
}

impl<B: AsRef<[u8]> + AsMut<[u8]>> PartsMut for AnyFilter<B> {
    fn table_mut(&mut self) -> &mut [u8] {
        with_filter!(self, |filter| filter.table_mut())
    }

    fn discard(&mut self) {
        with_filter!(self, |filter| filter.discard());
    }

    fn check(&self, registers: &[u32]) -> Result<(), Inconsistent> {
        with_filter!(self, |filter| filter.check(registers))
    }

    fn __take_registers(&mut self, seed: u32, registers: &[u32]) -> Result<(), Inconsistent> {
        with_filter!(self, |filter| filter.__take_registers(seed, registers))
    }

    fn __clear_unless_sound(&mut self) -> Result<(), Inconsistent> {
        with_filter!(self, |filter| filter.__clear_unless_sound())
    }

    fn __reset(&mut self, seed: u32) {
        with_filter!(self, |filter| filter.__reset(seed));
    }
}

impl<B: AsRef<[u8]>> PartialEq for AnyFilter<B> {
    fn eq(&self, other: &Self) -> bool {
        with_filter!((self, other), |ours, theirs| ours == theirs).unwrap_or(false)
    }
}

impl<B: AsRef<[u8]>> fmt::Debug for AnyFilter<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        with_filter!(self, |filter| filter.fmt(f))
    }
}

#[cfg(feature = "defmt")]
impl<B: AsRef<[u8]>> defmt::Format for AnyFilter<B> {
    fn format(&self, f: defmt::Formatter<'_>) {
        with_filter!(self, |filter| filter.format(f));
    }
}
