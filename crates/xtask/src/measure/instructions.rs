//! `cargo xtask bench`: counts instructions under emulation, or times the filters on this host.

use std::time::Duration;

use anyhow::{Result, ensure};

use super::figures::{Figures, is_ours};
use super::{host, instruction_tables};
use crate::qemu::{self, Machine};
use crate::{cargo, setup};

const BASELINE: &str = "instructions.tsv";
const TIME_LIMIT: Duration = Duration::from_secs(600);
/// No call of a window filter with a rate may take more on the Cortex-M0.
const WINDOW_BOUND: f64 = 1_400.0;

/// A core's name, its machine, and the flags that make its counter exact.
pub(super) const CORES: [(&str, Machine, &[&str]); 3] = [
    // A micro:bit has too little RAM for the peers. This board runs the same Armv6-M image.
    (
        "M0",
        Machine {
            name: "mps2-an385",
            ..qemu::MICROBIT
        },
        ARM_FLAGS,
    ),
    ("M4", qemu::MPS2_AN386, ARM_FLAGS),
    (
        "RV32",
        Machine {
            name: "virt",
            ..qemu::SIFIVE_E
        },
        RISC_V_FLAGS,
    ),
];
const ARM_FLAGS: &[&str] = &["-icount", "shift=7,align=off,sleep=off"];
const RISC_V_FLAGS: &[&str] = &["-icount", "shift=0,align=off,sleep=off", "-bios", "none"];

/// The options of `cargo xtask bench`.
#[derive(clap::Args)]
pub struct Args {
    /// Time the filters on this host instead, with a million and ten million keys
    #[arg(long)]
    host: bool,
    /// Write the result into the manual, and make instruction counts the new baseline
    #[arg(long)]
    save: bool,
}

/// Measures, and prints the tables.
pub fn run(args: &Args) -> Result<()> {
    if args.host {
        return host::time(args.save);
    }
    let figures = count()?;
    instruction_tables::show(&figures, args.save)?;
    if args.save {
        costs(&figures).save_as_baseline(BASELINE)?;
    }
    Ok(())
}

/// The step of `cargo xtask test`.
pub fn check() -> Result<()> {
    let costs = costs(&count()?);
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

/// Figures named by core, filter, key bytes and quantity.
fn count() -> Result<Figures> {
    let mut figures = Figures::default();
    for (core, machine, flags) in CORES {
        setup::ensure(&setup::for_machine(&machine))?;
        eprintln!("counting on {core}");
        let elf = cargo::build_firmware(
            "bench/firmware",
            machine.target,
            &["--locked", "--bin", "counts"],
        )?;
        let output = qemu::run_to_exit(machine.command(&elf).args(flags), TIME_LIMIT)?;
        figures.add_lines(&[core], &String::from_utf8(output)?)?;
    }
    Ok(figures)
}

fn costs(figures: &Figures) -> Figures {
    figures.only(|name| is_ours(name[1]) && !matches!(name[3], "strangers" | "false positives"))
}
