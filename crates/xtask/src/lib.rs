//! What `cargo xtask` and `cargo demo` do, as a library that the firmware tests share.

pub mod board;
pub mod cargo;
pub mod checks;
pub mod command;
pub mod demo;
pub mod link;
pub mod manual;
pub mod measure;
pub mod qemu;
pub mod release;
pub mod setup;

use std::path::Path;

/// The top folder of the repository.
pub fn root() -> &'static Path {
    let this_crate = Path::new(env!("CARGO_MANIFEST_DIR"));
    this_crate
        .ancestors()
        .nth(2)
        .expect("xtask lies in crates/xtask")
}
