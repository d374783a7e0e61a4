//! `cargo xtask bench`, `size` and `accuracy`: measurements, and the parts of the manual that show them.

pub mod accuracy;
mod charts;
mod figures;
pub mod instructions;
mod manual;
pub mod size;
pub mod thumb;
