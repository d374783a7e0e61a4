//! The filter for a million keys, filled and measured on the chip.

use anyhow::Result;
use protocol::DeviceIds;
use protocol::million::{Reply, Request};
use sievelet_cli::reports::words::figure;

use crate::link::unexpected;
use crate::membership;
use crate::stage::Stage;

const MEMBERS: DeviceIds = DeviceIds {
    first: 0,
    count: 1_000_000,
};

/// Has the firmware fill its filter, and then test it.
pub fn run(stage: &Stage) -> Result<membership::Report> {
    let mut link = stage.connect(&[])?;
    let seed = stage.seed_or_random();
    let title = match link.ask(Request::Fill { seed, ids: MEMBERS })? {
        Reply::Filled {
            ram_bytes,
            estimated_keys,
        } => format!(
            "Bloom: {} bytes of RAM, seed {seed}; by its own estimate it holds {} keys",
            figure(ram_bytes),
            figure(estimated_keys),
        ),
        other => return unexpected(other),
    };
    let report = membership::measure(stage, title, MEMBERS, |ids| {
        match link.ask(Request::Count(ids))? {
            Reply::Count(count) => Ok(count),
            other => unexpected(other),
        }
    })?;
    link.close()?;
    Ok(report)
}
