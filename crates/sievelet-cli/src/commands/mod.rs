//! The command line, and a module for each subcommand.

mod build;
mod inspect;
mod merge;
mod plan;
mod query;
mod replay;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

use crate::reports::console::{self, Console};
use crate::{Error, Result};

const BAD_DATA: u8 = 1;
const BAD_USAGE: u8 = 2;

/// Size a filter from your own capture, and build, query and inspect snapshots
#[derive(Parser)]
#[command(name = "sievelet", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Report in JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Size a filter, from figures or from a trace, and print its line of Rust or C
    Plan(plan::Args),
    /// Run a trace through a window filter, and count its errors exactly
    Replay(replay::Args),
    /// Make a snapshot of a set filter from a list of keys
    Build(build::Args),
    /// Ask a snapshot about keys
    Query(query::Args),
    /// Combine snapshots into one that holds the keys of all
    Merge(merge::Args),
    /// Describe a snapshot, a Guava file, or the newest snapshot in a flash dump
    Inspect(inspect::Args),
    /// Print the completion script for a shell
    Completions { shell: Shell },
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    let Arguments { command, json } = Arguments::parse();
    let Err(error) = run(command, Console::new(json)) else {
        return ExitCode::SUCCESS;
    };
    let status = match error {
        Error::ClosedPipe => return ExitCode::SUCCESS,
        Error::Data(_) => BAD_DATA,
        Error::Usage(_) => BAD_USAGE,
    };
    console::tell(format_args!("error: {error}"));
    status.into()
}

fn run(command: Command, console: Console) -> Result<()> {
    match command {
        Command::Plan(args) => plan::run(args, console),
        Command::Replay(args) => replay::run(args, console),
        Command::Build(args) => build::run(args, console),
        Command::Query(args) => query::run(args, console),
        Command::Merge(args) => merge::run(args, console),
        Command::Inspect(args) => inspect::run(args, console),
        Command::Completions { shell } => {
            // The generator panics when its output fails.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "sievelet", &mut script);
            console::print(&script)
        }
    }
}
