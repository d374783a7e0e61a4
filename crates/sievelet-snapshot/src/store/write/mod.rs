//! Saving, from a filter, a slice or pieces, and repairing.

mod attempt;
mod incoming;
mod placement;
mod receiving;
mod repairing;
mod saving;
pub(crate) mod source;

pub use receiving::Pieces;
pub(crate) use receiving::Receiving;
pub(crate) use repairing::Repairing;
pub(crate) use saving::Saving;
