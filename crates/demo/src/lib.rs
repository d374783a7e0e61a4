//! `cargo demo`: boots an example's firmware, plays a scenario to it, and reports.
//!
//! Logs and progress go to standard error, and the result to standard output.

pub mod allowlist;
pub mod c_firmware;
pub mod fill;
pub mod flood;
pub mod freertos;
pub mod guard;
pub mod link;
pub mod membership;
pub mod mesh;
pub mod million;
mod options;
mod outcome;
pub mod port;
pub mod radio;
pub mod reboot;
pub mod relay;
mod replay;
mod scenario;
pub mod sensor;
pub mod simulation;
mod stage;
mod table;

use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use emulator::Board;
use protocol::replay::Filter;
use sievelet_cli::reading::trace::{self, Record};
use sievelet_cli::reports::output::Destination;
use tooling::setup;

use options::Options;
pub use options::{Args, RunArgs};
use outcome::Outcome;
pub use scenario::Scenario;
pub use stage::{Stage, qemu_path};

/// Plays a scenario to a board on a port, or else builds its firmware and emulates the board.
pub fn run(args: &Args) -> Result<()> {
    let port = args.port()?;
    if args.scenario == Scenario::Radio {
        args.check_for_radio()?;
        return radio::show(args.options.seed);
    }
    let board = args.board()?;
    perform(args.scenario, &args.options, || match port {
        Some(device) => Ok(Stage::on_port(board, args.scenario, device)),
        None => Stage::build(board, args.scenario),
    })
}

/// Plays the scenario that goes with an image, or else follows its log until it exits.
pub fn run_image(args: RunArgs) -> Result<()> {
    let options = &args.options;
    setup::ensure(&[setup::Need::Package(args.board.machine().qemu)])?;
    match example_named(&args.elf, args.board) {
        Some((board, scenario)) => perform(scenario, options, || Ok(Stage::new(board, args.elf))),
        None => {
            let mut stage = Stage::new(args.board, args.elf);
            stage.patience = options.patience().unwrap_or(stage.patience);
            stage.run_to_exit().map(drop)
        }
    }
}

/// The example that an image's name stands for. A folder has one runner for all revisions of its
/// board, so the name also tells the revision.
fn example_named(elf: &Path, board: Board) -> Option<(Board, Scenario)> {
    let revisions = Board::all().iter().filter(|b| b.folder() == board.folder());
    revisions
        .flat_map(|&board| {
            Scenario::all()
                .iter()
                .map(move |&scenario| (board, scenario))
        })
        .find(|(board, scenario)| elf.ends_with(board.binary(&scenario.program())))
}

/// Checks all input before it calls `stage`, which may install and build.
fn perform(
    scenario: Scenario,
    options: &Options,
    stage: impl FnOnce() -> Result<Stage>,
) -> Result<()> {
    options.check_for(scenario)?;
    let filter = options.filter()?;
    let inputs = options.trace.as_deref();
    let verdicts = options.verdicts.as_deref();
    let verdicts = verdicts.map(|path| Destination::new(path, inputs.as_slice()));
    let verdicts = verdicts.transpose()?;
    let records = records(options)?;

    let mut stage = stage()?;
    stage.seed = options.seed;
    stage.patience = options.patience().unwrap_or(stage.patience);
    let outcome = play(scenario, &stage, &records, filter);
    stage.progress.finish_and_clear();
    let outcome = outcome?;

    if let Some(destination) = &verdicts {
        destination.write_verdicts(outcome.verdicts())?;
    }
    if verdicts.is_some_and(|destination| destination.is_standard_output()) {
        eprint!("\n{outcome}");
    } else {
        write!(io::stdout(), "\n{outcome}")?;
    }
    outcome.verify()
}

fn records(options: &Options) -> Result<Vec<Record>> {
    let Some(path) = &options.trace else {
        return Ok(simulation::mesh_flood());
    };
    let trace = trace::read(path, &trace::Options::default())?;
    for note in &trace.notes {
        eprintln!("note: {note}");
    }
    Ok(trace.records)
}

fn play(
    scenario: Scenario,
    stage: &Stage,
    records: &[Record],
    filter: Filter,
) -> Result<Box<dyn Outcome>> {
    Ok(match scenario {
        Scenario::Flood => match filter {
            Filter::Window {
                last,
                within_ms,
                rate,
            } => Box::new(flood::run(stage, records, last, within_ms, rate)?),
            Filter::Set { kind, keys, rate } => {
                Box::new(fill::run(stage, records, kind, keys, rate)?)
            }
        },
        Scenario::Relay => Box::new(relay::run(stage)?),
        Scenario::Mesh => Box::new(mesh::run(stage)?),
        Scenario::Sensor => Box::new(sensor::run(stage)?),
        Scenario::Reboot => Box::new(reboot::run(stage, records)?),
        Scenario::Guard => Box::new(guard::run(stage)?),
        Scenario::Allowlist => Box::new(allowlist::run(stage)?),
        Scenario::Million => Box::new(million::run(stage)?),
        Scenario::Freertos => Box::new(freertos::run(stage)?),
        Scenario::Radio => unreachable!("it has no stage"),
    })
}
