//! The accuracy of a filter of device IDs, as firmware measures it.

use std::fmt;

use anyhow::{Result, ensure};
use protocol::DeviceIds;
use sievelet_cli::reports::words::figure;

use crate::outcome::Outcome;
use crate::stage::Stage;
use crate::table;

/// IDs in one request: few enough that the board answers promptly.
const BATCH: u32 = 10_000;

/// How a filter answered for its members, and for as many strangers.
pub struct Report {
    /// What the filter is and where it lies.
    pub title: String,
    /// The IDs that it was given.
    pub members: DeviceIds,
    /// Members that it contains.
    pub found: u32,
    /// Strangers that it contains.
    pub false_positives: u32,
}

/// As many IDs again, none of them a member.
pub fn strangers(members: DeviceIds) -> DeviceIds {
    DeviceIds {
        first: members.first + members.count,
        ..members
    }
}

/// Measures a filter through `count`, which has the firmware test a run of IDs.
pub(crate) fn measure(
    stage: &Stage,
    title: String,
    members: DeviceIds,
    mut count: impl FnMut(DeviceIds) -> Result<u32>,
) -> Result<Report> {
    stage.expect_steps(2 * members.count as usize);
    let mut count_all = |ids: DeviceIds| -> Result<u32> {
        let batches = (0..ids.count)
            .step_by(BATCH as usize)
            .map(|done| DeviceIds {
                first: ids.first + done,
                count: BATCH.min(ids.count - done),
            });
        let shown = batches.inspect(|batch| stage.progress.inc(batch.count.into()));
        shown.map(&mut count).sum()
    };
    Ok(Report {
        title,
        members,
        found: count_all(members)?,
        false_positives: count_all(strangers(members))?,
    })
}

impl Outcome for Report {
    fn verify(&self) -> Result<()> {
        ensure!(self.found == self.members.count, "the filter lost keys");
        Ok(())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.title)?;
        let asked = self.members.count;
        let rows = [("members", self.found), ("strangers", self.false_positives)];
        let rows = rows.map(|(name, accepted)| {
            let share = table::percent(accepted, asked);
            [name.to_owned(), figure(asked), figure(accepted), share]
        });
        table::write(f, ["", "asked", "accepted", "share"], rows)
    }
}
