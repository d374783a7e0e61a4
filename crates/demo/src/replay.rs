//! Drives the firmware's replay mode.

use anyhow::{Result, bail};
use protocol::replay::{Filter, Load, Reply, Request, Verdict};
use sievelet_cli::reading::trace::Record;
use sievelet_cli::reports::words::figure;

use crate::link::{Link, packet, unexpected};
use crate::stage::Stage;

/// Firmware that has set a filter up.
pub struct Replay<'a> {
    stage: &'a Stage,
    link: Link<Request>,
    pub seed: u32,
    pub ram_bytes: u32,
}

impl<'a> Replay<'a> {
    pub fn start(stage: &'a Stage, filter: Filter) -> Result<Self> {
        let mut link = stage.connect(&[])?;
        let seed = stage.seed_unless_board_draws();
        match link.ask(Request::Start { filter, seed })? {
            Reply::Started { seed, ram_bytes } => Ok(Self {
                stage,
                link,
                seed,
                ram_bytes,
            }),
            Reply::TooLarge { needed, available } => bail!(
                "this filter needs {} bytes and {} has {} to spare: ask for fewer keys, \
                 a higher --rate or a larger --board",
                figure(needed),
                stage.board,
                figure(available),
            ),
            other => unexpected(other),
        }
    }

    /// Plays records, each with the time to tell the filter.
    pub fn play<'r>(
        &mut self,
        records: impl Iterator<Item = (&'r Record, u32)>,
    ) -> Result<Vec<Verdict>> {
        let requests = records.map(|(record, now_ms)| Request::Packet {
            packet: packet(record),
            now_ms,
        });
        self.link
            .ask_all(self.stage.counting(requests), |reply| match reply {
                Reply::Verdict(verdict) => Ok(verdict),
                other => unexpected(other),
            })
    }

    pub fn measure(&mut self, probes: u32, now_ms: u32) -> Result<Load> {
        match self.link.ask(Request::Measure { probes, now_ms })? {
            Reply::Measured(load) => Ok(load),
            other => unexpected(other),
        }
    }

    /// Closes the link, and returns what it lost.
    pub fn stop(mut self) -> Result<protocol::Losses> {
        let losses = self.link.losses()?;
        self.link.close()?;
        Ok(losses)
    }
}
