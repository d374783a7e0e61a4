//! Devices that panic at any breach of their rules, and fail or lie in many ways when told to.

mod cells;
mod drivers;
mod faults;

pub use cells::*;
pub use drivers::*;
pub use faults::*;
