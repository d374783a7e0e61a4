//! The step that runs firmware in Renode.

use anyhow::Result;
use emulator::machine::MPS2_AN386;
use tooling::setup::{Need, renode};
use tooling::{command, skip};

use super::commands::in_top_workspace;

pub(super) fn needs() -> Vec<Need> {
    let emulator = renode::is_available().then_some(Need::Renode);
    emulator
        .into_iter()
        .chain([Need::Target(MPS2_AN386.target)])
        .collect()
}

pub(super) fn check() -> Result<()> {
    if !renode::is_available() {
        skip::unless_in_ci(&format!("there is no Renode: {}", renode::INSTRUCTIONS));
        return Ok(());
    }
    let mut cargo = in_top_workspace("test");
    command::run(cargo.args(["--test", "renode", "--", "--ignored"]))
}
