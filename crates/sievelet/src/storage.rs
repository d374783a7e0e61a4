//! Where a filter's table lies, and where its shape comes from.

use core::fmt;

/// A readable table for a filter of this `Shape`: [`Inline`], [`Borrowed`] or [`Buffer`]. Sealed.
///
/// ```
/// use sievelet::{Bloom, Storage, bloom};
///
/// fn admits(list: &Bloom<impl Storage<bloom::Shape>>, id: u32) -> bool {
///     list.contains(&id)
/// }
///
/// assert!(!admits(&<Bloom![keys: 10, rate: 0.01]>::new(), 7));
/// ```
pub trait Storage<Shape>: Lend<Shape> {}

/// A [`Storage`] that can also be written. Sealed.
///
/// ```
/// use sievelet::{Dedup, StorageMut, Verdict, dedup};
///
/// fn is_new(recent: &mut Dedup<impl StorageMut<dedup::Shape>>, id: u32) -> bool {
///     recent.observe(&id) == Verdict::New
/// }
///
/// assert!(is_new(&mut <Dedup![last: 10, rate: 0.01]>::new(), 7));
/// ```
pub trait StorageMut<Shape>: Storage<Shape> + LendMut<Shape> {}

pub trait Lend<Shape> {
    /// The shape, where the type decides it.
    #[doc(hidden)]
    const FIXED: Option<Shape>;

    /// The table may be longer than the shape needs.
    #[doc(hidden)]
    fn lend(&self) -> (&Shape, &[u8]);
}

pub trait LendMut<Shape> {
    #[doc(hidden)]
    fn lend_mut(&mut self) -> (&Shape, &mut [u8]);
}

/// A table inside the filter, with a shape fixed at compile time.
///
/// The macros choose its parameters: the table's length, and the shape as one number.
///
/// ```
/// type Seen = sievelet::Bloom![keys: 1_000, rate: 0.01];
/// assert_eq!(size_of::<Seen>(), Seen::SHAPE.ram_bytes());
/// ```
#[derive(Clone)]
#[repr(C, align(4))]
pub struct Inline<const BYTES: usize, const SHAPE: u128>(pub(crate) [u8; BYTES]);

impl<const BYTES: usize, const SHAPE: u128> fmt::Debug for Inline<BYTES, SHAPE> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Inline<{BYTES}>")
    }
}

/// The shape that the parameters of an [`Inline`] table stand for.
pub(crate) trait FixedShape<Shape: 'static> {
    const SHAPE: &'static Shape;
}

impl<Shape: Copy + 'static, const BYTES: usize, const SHAPE: u128> Storage<Shape>
    for Inline<BYTES, SHAPE>
where
    Self: FixedShape<Shape>,
{
}

impl<Shape: Copy + 'static, const BYTES: usize, const SHAPE: u128> StorageMut<Shape>
    for Inline<BYTES, SHAPE>
where
    Self: FixedShape<Shape>,
{
}

impl<Shape: Copy + 'static, const BYTES: usize, const SHAPE: u128> Lend<Shape>
    for Inline<BYTES, SHAPE>
where
    Self: FixedShape<Shape>,
{
    const FIXED: Option<Shape> = Some(*Self::SHAPE);

    #[inline(always)]
    fn lend(&self) -> (&Shape, &[u8]) {
        (Self::SHAPE, &self.0)
    }
}

impl<Shape: 'static, const BYTES: usize, const SHAPE: u128> LendMut<Shape> for Inline<BYTES, SHAPE>
where
    Self: FixedShape<Shape>,
{
    #[inline(always)]
    fn lend_mut(&mut self) -> (&Shape, &mut [u8]) {
        (Self::SHAPE, &mut self.0)
    }
}

/// A table that is only read, where it lies, with the shape of an [`Inline`] one.
///
/// The compiler knows that shape, so lookups are quicker than in a [`Buffer`].
/// `sievelet-snapshot` makes such filters.
#[derive(Clone)]
pub struct Borrowed<'a, const BYTES: usize, const SHAPE: u128>(pub(crate) &'a [u8; BYTES]);

impl<const BYTES: usize, const SHAPE: u128> fmt::Debug for Borrowed<'_, BYTES, SHAPE> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Borrowed<{BYTES}>")
    }
}

impl<Shape: Copy + 'static, const BYTES: usize, const SHAPE: u128> Storage<Shape>
    for Borrowed<'_, BYTES, SHAPE>
where
    Inline<BYTES, SHAPE>: FixedShape<Shape>,
{
}

impl<Shape: Copy + 'static, const BYTES: usize, const SHAPE: u128> Lend<Shape>
    for Borrowed<'_, BYTES, SHAPE>
where
    Inline<BYTES, SHAPE>: FixedShape<Shape>,
{
    const FIXED: Option<Shape> = Inline::<BYTES, SHAPE>::FIXED;

    #[inline(always)]
    fn lend(&self) -> (&Shape, &[u8]) {
        (Inline::<BYTES, SHAPE>::SHAPE, self.0)
    }
}

/// A table in the caller's bytes, with a shape chosen at run time.
///
/// `B` is `&mut [u8]`, `Vec<u8>` or the like, or `&[u8]` for a filter that is only read. Any
/// alignment will do. The answers are those of an [`Inline`] filter; they take longer, because the
/// compiler knows neither the shape nor the alignment.
///
/// ```
/// use sievelet::{Buffer, Dedup, dedup};
///
/// let mut ram = [0; 512];
/// let shape = dedup::Shape::with_rate(100, 0.001)?;
/// let recent: Dedup<Buffer<dedup::Shape, &mut [u8]>> = Dedup::with_buffer(shape, &mut ram[..])?;
/// assert!(recent.is_empty());
/// # Ok::<(), sievelet::ShapeError>(())
/// ```
#[derive(Clone)]
pub struct Buffer<Shape, B> {
    pub(crate) shape: Shape,
    pub(crate) bytes: B,
}

impl<Shape: fmt::Debug, B> fmt::Debug for Buffer<Shape, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Buffer")
            .field(&self.shape)
            .finish_non_exhaustive()
    }
}

impl<Shape, B: AsRef<[u8]>> Storage<Shape> for Buffer<Shape, B> {}

impl<Shape, B: AsRef<[u8]> + AsMut<[u8]>> StorageMut<Shape> for Buffer<Shape, B> {}

impl<Shape, B: AsRef<[u8]>> Lend<Shape> for Buffer<Shape, B> {
    const FIXED: Option<Shape> = None;

    #[inline(always)]
    fn lend(&self) -> (&Shape, &[u8]) {
        (&self.shape, self.bytes.as_ref())
    }
}

impl<Shape, B: AsMut<[u8]>> LendMut<Shape> for Buffer<Shape, B> {
    #[inline(always)]
    fn lend_mut(&mut self) -> (&Shape, &mut [u8]) {
        (&self.shape, self.bytes.as_mut())
    }
}
