//! Sketches built by Arduino's builder, on an emulated Uno. `cargo xtask test arduino` runs these.

mod builder;
mod examples;
mod records;
mod uno;
