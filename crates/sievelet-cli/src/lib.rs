//! The `sievelet` command, laid out by the steps that data takes: [`reading`], [`analysis`],
//! [`filters`] and [`reports`]. Each subcommand joins those steps in its module of `commands`.
//!
//! This library is no public promise: anything in it may change in any release. Depend on the
//! command line, or on the crates `sievelet` and `sievelet-snapshot`.
#![doc(hidden)]

pub mod analysis;
#[cfg(feature = "command")]
pub mod commands;
mod error;
pub mod filters;
mod progress;
pub mod reading;
pub mod reports;

pub use error::{Error, Result};
