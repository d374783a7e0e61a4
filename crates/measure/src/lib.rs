//! `cargo xtask bench`, `size`, `stores` and `accuracy`: measurements, and the parts of the manual that show them.

pub mod accuracy;
mod build;
pub mod c_header;
mod charts;
pub mod compiler;
mod cores;
mod cycles;
mod figures;
mod host;
mod instruction_tables;
pub mod instructions;
mod manual;
mod no_panic;
mod ranking;
mod report;
pub mod size;
mod small_windows;
pub mod stores;
mod thumb;
