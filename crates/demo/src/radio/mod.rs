//! The radio mesh: nRF52840 nodes in a line under Renode, of which one is reset on the way.

mod judge;
mod life;
mod report;
mod script;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use emulator::machine::MPS2_AN386;
use tooling::cargo;
use tooling::setup::{self, Need};

pub use judge::judge;
pub use life::{Event, Id, Life};
pub use report::Report;
pub use script::{NODES, RESET_NODE, SAVED_PACKET, UNSAVED_PACKET, WHOLE_RUN_MS, play};

/// The node's folder, relative to the repository.
pub const FOLDER: &str = "boards/nrf52";
/// The nRF52 has the same core as that board.
const TARGET: &str = MPS2_AN386.target;

/// What it takes to build the node and run it.
pub const NEEDS: [Need; 2] = [Need::Target(TARGET), Need::Renode];

/// Builds the image that `cargo run --release` flashes, from this folder.
pub fn build(folder: impl AsRef<Path>, flags: &[&str]) -> Result<PathBuf> {
    cargo::build_firmware(folder, TARGET, flags)
}

/// Plays the scenario, and reports.
pub(crate) fn show(seed: Option<u32>) -> Result<()> {
    setup::ensure(&NEEDS)?;
    eprintln!("Building {FOLDER} for {TARGET}");
    let elf = build(FOLDER, &[])?;
    let seed = seed.unwrap_or_else(|| fastrand::u32(..));
    eprintln!("Running {NODES} nodes in Renode, which takes about a minute");
    let nodes = play(&elf, seed, WHOLE_RUN_MS)?;
    write!(
        io::stdout(),
        "\n{}",
        Report {
            nodes: &nodes,
            seed
        }
    )?;
    judge(&nodes)
}
