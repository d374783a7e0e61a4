//! What a filter can remember.

mod hashed;
mod impls;
mod net;
mod packed;
mod prehashed;
mod takes;
mod traits;

pub use hashed::Hashed;
pub use impls::total_width;
pub(crate) use packed::pack;
pub use prehashed::Prehashed;
pub(crate) use takes::KeyChoice;
pub use takes::{AnyKey, Takes};
pub use traits::{Key, KeyForm, Sink};
