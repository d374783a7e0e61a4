//! `cargo xtask bench`: counts instructions under emulation and models their cycles, or times the
//! filters on this host.

use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use tooling::setup::{self, Need};

use crate::build::{Build, FAST};
use crate::cores::CORES;
use crate::figures::{Figures, is_ours};
use crate::{c_header, cycles, host, report};

const BASELINE: &str = "instructions.tsv";
const CYCLES_BASELINE: &str = "cycles.tsv";
const SMALL_WINDOWS_BASELINE: &str = "small-windows.tsv";
const TIME_LIMIT: Duration = Duration::from_secs(600);
/// No call of a window filter with a rate may take more on the Cortex-M0.
const WINDOW_BOUND: f64 = 1_400.0;

/// Starts the name of a filter whose macro has `key:`.
const TYPED: &str = "Typed ";

/// The features that choose whose filters an image counts.
const OURS: &str = "";
const PEERS: &str = "peers";
/// With the peers' feature, this part makes an image of the small windows and their scans.
const SMALL_WINDOWS: &[&str] = &["small-windows"];

/// One call in this many is traced: every call where there are bounds to find, and fewer where
/// calls are long. They are odd, so as not to keep step with a table's size.
const OUR_STRIDE: u32 = 1;
const PEERS_STRIDE: u32 = 7;
const SMALL_WINDOWS_STRIDE: u32 = 5;

/// What counting needs of the machine.
pub fn needs() -> Vec<Need> {
    let machines = CORES.iter().map(|(_, machine, _)| machine);
    machines.flat_map(|machine| machine.needs()).collect()
}

/// The options of `cargo xtask bench`.
#[derive(clap::Args)]
pub struct Args {
    /// Time the filters on this host instead, with a million keys
    #[arg(long)]
    host: bool,
    /// Write the result into the manual, and make the counts and cycles the new baseline
    #[arg(long)]
    save: bool,
}

/// Measures, and prints the tables.
pub fn run(args: &Args) -> Result<()> {
    if args.host {
        return host::time(args.save);
    }
    setup::ensure(&[needs(), c_header::needs()].concat())?;
    let mut figures = count(&[OURS, PEERS])?;
    eprintln!("modelling cycles");
    let mut cycles = cycles::model(&mut on_m0(OURS, &[])?, OUR_STRIDE, &figures)?;
    cycles.append(cycles::model(
        &mut on_m0(PEERS, &[])?,
        PEERS_STRIDE,
        &figures,
    )?);
    let small = small_windows()?;
    let (instructions, our_cycles) = (costs(&figures), costs(&cycles));
    figures.append(cycles);
    report::show(&figures, &small, args.save)?;
    c_header::show(args.save)?;
    if args.save {
        instructions.save_as_baseline(BASELINE)?;
        our_cycles.save_as_baseline(CYCLES_BASELINE)?;
        costs(&small).save_as_baseline(SMALL_WINDOWS_BASELINE)
    } else {
        // `cargo xtask test` measures neither of these.
        our_cycles.check_against_baseline(CYCLES_BASELINE)?;
        costs(&small).check_against_baseline(SMALL_WINDOWS_BASELINE)
    }
}

/// The step of `cargo xtask test`, which leaves the peers out.
pub fn check() -> Result<()> {
    let costs = costs(&count(&[OURS])?);
    for (name, value) in costs.iter() {
        let is_window_bound =
            matches!(name[..], ["M0", filter, _, "bound"] if filter.contains("Dedup"));
        ensure!(
            !is_window_bound || value <= WINDOW_BOUND,
            "{} is {value}, over {WINDOW_BOUND}",
            name.join(", ")
        );
    }
    costs.check_against_baseline(BASELINE)
}

/// Figures named by core, filter, key bytes and quantity, from an image for each of `features`.
fn count(features: &[&str]) -> Result<Figures> {
    let mut figures = Figures::default();
    for (core, machine, flags) in CORES {
        eprintln!("counting on {core}");
        for features in features {
            let build = Build {
                program: "counts",
                target: machine.target,
                opt_level: FAST,
                features,
            };
            let mut qemu = machine.command(&build.link(&[])?);
            let output = emulator::run_to_exit(qemu.args(flags), TIME_LIMIT)?;
            figures.add_lines(&[core], &String::from_utf8(output)?)?;
        }
    }
    without_typed_twins(&figures)
}

/// Instructions and cycles on the M0.
fn small_windows() -> Result<Figures> {
    eprintln!("counting small windows");
    let output = emulator::run_to_exit(&mut on_m0(PEERS, SMALL_WINDOWS)?, TIME_LIMIT)?;
    let mut figures = Figures::default();
    figures.add_lines(&["M0"], &String::from_utf8(output)?)?;
    let mut qemu = on_m0(PEERS, SMALL_WINDOWS)?;
    figures.append(cycles::model(&mut qemu, SMALL_WINDOWS_STRIDE, &figures)?);
    Ok(figures)
}

/// Builds an image for the M0, and returns the command that counts with it.
fn on_m0(features: &str, parts: &[&str]) -> Result<Command> {
    let [(_, machine, flags), ..] = CORES;
    let build = Build {
        program: "counts",
        target: machine.target,
        opt_level: FAST,
        features,
    };
    let mut qemu = machine.command(&build.link(parts)?);
    qemu.args(flags);
    Ok(qemu)
}

/// Checks that each filter with a key type has exactly the figures of the one without, which then
/// stand for both.
fn without_typed_twins(figures: &Figures) -> Result<Figures> {
    let mut compared = 0;
    for (mut name, typed) in costs(figures).iter() {
        let Some(twin) = name[1].strip_prefix(TYPED) else {
            continue;
        };
        name[1] = twin;
        ensure!(
            figures.get(&name) == Some(typed),
            "a key type changes {}",
            name.join(", ")
        );
        compared += 1;
    }
    ensure!(compared > 0, "no filter with a key type was counted");
    Ok(figures.only(|name| !name[1].starts_with(TYPED)))
}

fn costs(figures: &Figures) -> Figures {
    figures.only(|name| is_ours(name[1]) && !matches!(name[3], "strangers" | "false positives"))
}
