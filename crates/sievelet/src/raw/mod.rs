//! A filter taken apart, for code that stores or sends one. Most programs want
//! `sievelet-snapshot`, which is built on this.
//!
//! A filter is a [`Layout`], a seed, a few registers and a table. Any bytes make a usable table:
//! none can cause a panic or an endless loop. Only the registers need checking.

mod kind;
mod layout;
mod parts;

#[doc(hidden)]
pub use crate::key::KeyForm;
pub use kind::Kind;
pub use layout::Layout;
pub(crate) use layout::{decode, encode};
#[doc(hidden)]
pub use parts::{FixedParts, FixedSet};
pub use parts::{Inconsistent, Migrate, Parts, PartsMut};
