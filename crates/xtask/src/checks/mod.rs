//! `cargo xtask test`: chooses the steps, sets the machine up for them, and runs them.

mod arduino;
mod c_reference;
mod commands;
mod lanes;
mod renode;
mod snapshot;
mod steps;
mod workspace;

use anyhow::{Result, ensure};
use tooling::setup;

use steps::{LANES, QUICK, Step};

/// The options of `cargo xtask test`.
#[derive(clap::Args)]
pub struct Args {
    /// Run only these steps
    #[arg(value_parser = steps::all().map(|step| step.name).collect::<Vec<_>>())]
    steps: Vec<String>,
    /// For the edit loop: formatting, and the top workspace's lints and fast tests. No firmware
    #[arg(long, conflicts_with = "steps")]
    quick: bool,
}

/// Runs the steps. One that fails does not stop the rest.
pub fn run(args: &Args) -> Result<()> {
    let lanes = args.lanes();
    set_up_for(lanes.iter().flatten().copied())?;
    let failed = match &lanes[..] {
        [only] => lanes::run_alone(only),
        several => lanes::run_side_by_side(several)?,
    };
    ensure!(
        failed.is_empty(),
        "these steps failed: {}",
        failed.join(", ")
    );
    Ok(())
}

/// Installs what any step needs.
pub fn set_up() -> Result<()> {
    set_up_for(steps::all())
}

fn set_up_for(mut steps: impl Iterator<Item = &'static Step>) -> Result<()> {
    steps.try_for_each(|step| setup::ensure(&(step.needs)()))
}

impl Args {
    /// The chosen steps, in lanes of which none is empty.
    fn lanes(&self) -> Vec<Vec<&'static Step>> {
        let is_chosen =
            |step: &&Step| self.steps.is_empty() || self.steps.iter().any(|name| name == step.name);
        let lanes: &[_] = if self.quick { &[QUICK] } else { &LANES };
        let chosen = lanes
            .iter()
            .map(|lane| lane.iter().filter(is_chosen).collect::<Vec<_>>());
        chosen.filter(|lane| !lane.is_empty()).collect()
    }
}
