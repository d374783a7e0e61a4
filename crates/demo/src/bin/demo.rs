//! The command line of `cargo demo`.

use std::process::ExitCode;

use clap::Parser;

/// Build an example's firmware, boot it under QEMU, and show what it does. Or drive a board with --port
#[derive(Parser)]
#[command(bin_name = "cargo demo")]
struct CommandLine {
    #[command(flatten)]
    args: demo::Args,
}

fn main() -> ExitCode {
    tooling::exit_code(demo::run(&CommandLine::parse().args))
}
