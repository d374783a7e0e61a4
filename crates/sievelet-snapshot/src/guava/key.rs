use super::murmur::Hash;

/// What one of Guava's funnels takes. Sealed.
///
/// | Java | Rust |
/// |---|---|
/// | `integerFunnel()` | `i32`, `u32` |
/// | `longFunnel()` | `i64`, `u64` |
/// | `stringFunnel(UTF_8)` | `str` |
/// | `byteArrayFunnel()` | `[u8]`, `[u8; N]` |
///
/// For a funnel of your own, pass the bytes that it feeds: numbers go in little-endian.
///
/// ```
/// use sievelet_snapshot::guava::{Bloom, Shape};
///
/// let mut filter = Bloom::with_buffer(Shape::with_rate(10, 0.01)?, [0; 22])?;
/// filter.insert(&0x0403_0201_i32);
/// assert!(filter.contains(&[1_u8, 2, 3, 4]));
/// # Ok::<(), sievelet_snapshot::guava::Error>(())
/// ```
pub trait Key: Funnel {}

pub trait Funnel {
    #[doc(hidden)]
    fn __hash(&self) -> Hash;
}

impl<K: Funnel + ?Sized> Key for K {}

macro_rules! integers {
    ($($type:ty),*) => {$(
        impl Funnel for $type {
            fn __hash(&self) -> Hash {
                Hash::of(&self.to_le_bytes())
            }
        }
    )*};
}

integers!(i32, u32, i64, u64);

impl Funnel for [u8] {
    fn __hash(&self) -> Hash {
        Hash::of(self)
    }
}

impl<const N: usize> Funnel for [u8; N] {
    fn __hash(&self) -> Hash {
        Hash::of(self)
    }
}

impl Funnel for str {
    fn __hash(&self) -> Hash {
        Hash::of(self.as_bytes())
    }
}

impl<K: Funnel + ?Sized> Funnel for &K {
    fn __hash(&self) -> Hash {
        K::__hash(self)
    }
}
