//! What a scenario reports, and the phrases that several reports share.

use std::fmt;

use anyhow::Result;
use protocol::Losses;
use sievelet_cli::reading::duration;
use sievelet_cli::reports::words;

/// The result of a scenario.
pub trait Outcome: fmt::Display {
    /// Fails if the firmware broke a promise that holds for every seed.
    fn verify(&self) -> Result<()> {
        Ok(())
    }

    /// For `--verdicts`, where the scenario takes it.
    fn verdicts(&self) -> &[bool] {
        &[]
    }
}

pub fn describe_window(last: u32, within_ms: u32) -> String {
    let horizon = duration::describe(within_ms.into());
    format!("last {} within {horizon}", words::figure(last))
}

pub fn describe_losses(losses: Losses) -> String {
    format!(
        "UART: {} damaged and {} over-long frames, {} bytes overrun",
        losses.damaged, losses.overlong, losses.overruns
    )
}
