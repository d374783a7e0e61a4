//! What `cargo demo` and `cargo xtask` both stand on: running programs, and installing them.

pub mod arm_gcc;
pub mod cargo;
pub mod command;
pub mod manual;
pub mod setup;
pub mod skip;
pub mod stand_ins;
pub mod window_model;

use std::path::Path;
use std::process::ExitCode;

/// The top folder of the repository.
pub fn root() -> &'static Path {
    let this_crate = Path::new(env!("CARGO_MANIFEST_DIR"));
    this_crate
        .ancestors()
        .nth(2)
        .expect("this crate lies in crates/")
}

/// Ends a program's `main`, with any error and its causes on one line.
pub fn exit_code(result: anyhow::Result<()>) -> ExitCode {
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
