//! The command line of `cargo xtask`.

mod checks;
mod forward;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

/// Builds, runs and checks Sievelet.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build an example's firmware, boot it under QEMU, and show what it does
    Demo(forward::Args),
    /// Boot an image that is already built: the runner behind `cargo run` in a board's folder
    Run(forward::Args),
    /// Install whatever the checks need and this machine lacks
    Setup,
    /// Run every check: formatting, clippy, docs, host tests and the firmware under QEMU
    Test(checks::Args),
    /// Count the instructions of every filter and its peers under QEMU
    Bench(measure::instructions::Args),
    /// Measure the flash and stack that each filter adds, and the flash of snapshots
    Size(measure::size::Args),
    /// Measure the flash store beside sequential-storage, under QEMU
    Stores(measure::stores::Args),
    /// Measure the whole grid of false-positive rates, and write the manual's table and plot
    Accuracy,
    /// Make the Arduino library's zip, and use the crates as a new user would: by a git URL, and
    /// from the archives to be published
    Package,
    /// Check that programs written against any release still compile
    Semver(release::semver::Args),
}

fn run(task: Task) -> Result<()> {
    match task {
        Task::Demo(args) => forward::to("demo", &args),
        Task::Run(args) => forward::to("run-image", &args),
        Task::Setup => checks::set_up(),
        Task::Test(args) => checks::run(&args),
        Task::Bench(args) => measure::instructions::run(&args),
        Task::Size(args) => measure::size::run(&args),
        Task::Stores(args) => measure::stores::run(&args),
        Task::Accuracy => measure::accuracy::run(),
        Task::Package => release::package::run(),
        Task::Semver(args) => release::semver::run(&args),
    }
}

fn main() -> ExitCode {
    tooling::exit_code(run(Task::parse()))
}
