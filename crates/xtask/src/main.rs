//! The command line of `cargo xtask`.

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use xtask::{checks, demo, setup};

/// Builds, runs and checks Sievelet.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build an example's firmware, boot it under QEMU, and show what it does
    #[command(bin_name = "cargo demo")]
    Demo(demo::Args),
    /// Boot an image that is already built: the runner behind `cargo run` in a board's folder
    Run(demo::RunArgs),
    /// Install whatever the checks need and this machine lacks
    Setup,
    /// Run every check: formatting, clippy, docs, host tests and the firmware under QEMU
    Test(checks::Args),
}

fn run(task: Task) -> Result<()> {
    match task {
        Task::Demo(args) => demo::run(&args),
        Task::Run(args) => demo::run_image(args),
        Task::Setup => setup::ensure(&setup::everything()),
        Task::Test(args) => checks::run(&args),
    }
}

fn main() -> ExitCode {
    match run(Task::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
