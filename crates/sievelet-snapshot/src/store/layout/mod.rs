//! Where things lie in the flash. docs/format.md is the specification.

mod label;
mod pages;
mod record;
mod sizes;

pub(crate) use label::{Form, LABEL_BYTES, Label};
pub(crate) use pages::{Pages, Piece};
pub use record::Stored;
pub(crate) use record::{Rank, Record};
pub(crate) use sizes::{DEFAULT_BUFFER, ERASED, Sizes, fill_erased};
