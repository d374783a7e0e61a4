//! The kinds of set, as a user names them.

use crate::error::ShapeError;
use crate::generic::Design;
use crate::raw::{Kind, Layout};

/// A kind of set, for a tool whose user chooses one.
#[derive(Clone, Copy, Debug)]
pub struct SetKind {
    /// Which filter it is.
    pub kind: Kind,
    /// The name of its type and of its macro.
    pub name: &'static str,
    /// The name of its module, and of the `Snapshot` method that opens it.
    pub module: &'static str,
    /// The word that `--filter` takes for it.
    pub word: &'static str,
    /// Its shape's `with_rate(keys, rate)`.
    pub with_rate: fn(usize, f64) -> Result<Layout, ShapeError>,
    /// Its shape's `with_budget(bytes, keys)`.
    pub with_budget: fn(usize, usize) -> Result<Layout, ShapeError>,
}

macro_rules! list_sets {
    ($($number:literal $Filter:ident $module:ident $(set $word:literal)?;)*) => {
        &[$($(SetKind {
            kind: Kind::$Filter,
            name: stringify!($Filter),
            module: stringify!($module),
            word: $word,
            with_rate: |keys, rate| Ok(crate::$module::Shape::with_rate(keys, rate)?.layout()),
            with_budget: |bytes, keys| Ok(crate::$module::Shape::with_budget(bytes, keys)?.layout()),
        },)?)*]
    };
}

impl SetKind {
    /// Every kind of set.
    pub const ALL: &[Self] = crate::__with_kinds!(list_sets);

    /// The set whose [`Kind`] has this number.
    #[must_use]
    pub fn from_number(number: u8) -> Option<Self> {
        let mut sets = Self::ALL.iter().copied();
        sets.find(|set| set.kind as u8 == number)
    }
}
