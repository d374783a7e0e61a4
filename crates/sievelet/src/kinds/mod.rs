//! The code that must know every filter, written from the table of kinds.
//!
//! It stands above the filters. Firmware links it only by asking about a kind that is not known
//! until run time.

mod dispatch;
mod sets;

#[cfg(feature = "__any")]
pub(crate) use dispatch::with_shape;
