//! `cargo xtask bench`, `size` and `accuracy`: measurements, and the parts of the manual that show them.

pub mod accuracy;
mod charts;
mod figures;
mod host;
mod instruction_tables;
pub mod instructions;
pub mod size;
pub mod thumb;
