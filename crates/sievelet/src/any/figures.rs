//! The figures of a shape of any kind.

use crate::kinds::with_shape;
use crate::raw::{Kind, Layout};

/// What a shape of any kind promises, and what it costs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Figures {
    /// The number of keys that it is sized for.
    pub capacity: usize,
    /// The false-positive rate with that many.
    pub rate: f64,
    /// The size of the macro's type.
    pub ram_bytes: usize,
}

impl From<Layout> for Figures {
    fn from(layout: Layout) -> Self {
        let figures = with_shape!(layout, |shape| Self {
            capacity: shape.capacity(),
            rate: shape.rate(),
            ram_bytes: shape.ram_bytes(),
        });
        figures.unwrap_or_default()
    }
}
