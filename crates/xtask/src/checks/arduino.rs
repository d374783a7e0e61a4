//! The step that builds the Arduino library's sketches for the Uno, and runs them.

use anyhow::Result;
use tooling::setup::{Need, Package};
use tooling::{command, skip};

use super::commands::in_top_workspace;

const TOOLS: [Package; 3] = [
    Package::ArduinoBuilder,
    Package::ArduinoCore,
    Package::Simavr,
];

/// Nothing, unless all of the tools can be had.
pub(super) fn needs() -> Vec<Need> {
    match unavailable() {
        Some(_) => Vec::new(),
        None => TOOLS.map(Need::Package).into(),
    }
}

pub(super) fn check() -> Result<()> {
    if let Some(tool) = unavailable() {
        let file = tool.file();
        skip::because(&format!("no package manager of this machine has {file}"));
        return Ok(());
    }
    let mut cargo = in_top_workspace("test");
    command::run(cargo.args(["--test", "sketches", "--", "--ignored", "--nocapture"]))
}

fn unavailable() -> Option<Package> {
    TOOLS.into_iter().find(|tool| !tool.is_available())
}
