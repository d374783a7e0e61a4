//! Real firmware under QEMU, judged from outside by what it sends.

mod allowlist;
mod command_line;
mod failures;
mod freertos;
mod images;
mod mesh;
mod port;
mod relay;
mod scenarios;
#[cfg(unix)]
#[path = "../support/mod.rs"]
mod support;
mod traces;

use std::process::{Command, Output};

use demo::{Scenario, Stage};
use emulator::Board;

const SEED: u32 = 2_024;

/// Every board but the later revisions, which run the same code from another address.
fn first_revisions() -> impl Iterator<Item = Board> {
    let boards = Board::all().iter().copied();
    boards.filter(|&board| board == board.first_revision())
}

fn stage(board: Board, scenario: Scenario) -> Stage {
    let mut stage = Stage::build(board, scenario).unwrap();
    stage.seed = Some(SEED);
    stage.progress = indicatif::ProgressBar::hidden();
    stage
}

/// `cargo demo`, with arguments that hold no spaces.
fn cargo_demo(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_demo"));
    command.args(arguments.split_whitespace());
    command
}

/// The runner behind `cargo run` in a board's folder, likewise.
fn run_image(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_run-image"));
    command.args(arguments.split_whitespace());
    command
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// Standard output of a command that must succeed.
#[track_caller]
fn stdout(command: &mut Command) -> String {
    let Output {
        status,
        stdout,
        stderr,
    } = command.output().unwrap();
    assert!(status.success(), "{}{}", text(&stdout), text(&stderr));
    text(&stdout)
}

/// The reason that a failed command gave, which must be its last line and its only error.
#[track_caller]
fn reason(output: Output) -> String {
    let stderr = text(&output.stderr);
    assert_eq!(output.status.code(), Some(1), "{stderr}");
    let (_, reason) = stderr.split_once("error: ").expect(&stderr);
    assert_eq!(reason.lines().count(), 1, "{stderr}");
    reason.trim_end().to_owned()
}
