//! The relay proper: a fixed filter, on the board's own timer.

use std::fmt;

use anyhow::{Result, ensure};
use protocol::relay::{Reply, Request, Status};
use protocol::{Losses, Packet};
use sievelet_cli::analysis::audit::{self, Tally, Window};
use sievelet_cli::analysis::sightings::Sightings;
use sievelet_cli::reading::trace::Record;
use sievelet_cli::reports::words::figure;

use crate::link::{Link, packet, unexpected};
use crate::outcome::{Outcome, describe_losses, describe_window};
use crate::simulation;
use crate::stage::Stage;

/// The flood is sent without its pauses, so only the part before any number is used again.
const FLOOD_MS: u64 = 20_000;

/// What the relay did.
pub struct Report {
    /// Its filter at the end.
    pub status: Status,
    /// Its verdicts against exact bookkeeping, by its own clock.
    pub tally: Tally,
    /// What the UART lost.
    pub losses: Losses,
}

/// Sends the relay the start of the built-in flood.
pub fn run(stage: &Stage) -> Result<Report> {
    let mut link = stage.connect(&[])?;
    let seed = match stage.seed_unless_board_draws() {
        Some(seed) => seed,
        None => status(&mut link)?.seed,
    };
    // This also empties the window, which on a port may hold the last run's packets.
    link.ask(Request::Reseed(seed))?;
    let mut flood = simulation::mesh_flood();
    flood.retain(|record| record.time_ms < FLOOD_MS);
    let packets: Vec<_> = flood.iter().map(packet).collect();
    let (heard, is_new): (Vec<_>, Vec<_>) = hear(&mut link, &packets)?.into_iter().unzip();

    let (status, losses) = (status(&mut link)?, link.losses()?);
    link.close()?;
    Ok(Report {
        tally: audit::check(&Sightings::of(&heard), window(status), &is_new),
        status,
        losses,
    })
}

/// Sends packets, and returns each with the time on the board's clock and whether it was new.
pub fn hear(link: &mut Link<Request>, packets: &[Packet]) -> Result<Vec<(Record, bool)>> {
    let mut answered = packets.iter();
    let requests = packets.iter().copied().map(Request::Packet);
    link.ask_all(requests, |reply| match (reply, answered.next()) {
        (Reply::Verdict { new, at_ms }, Some(&Packet { source, sequence })) => {
            let record = Record {
                time_ms: at_ms.into(),
                source,
                sequence,
            };
            Ok((record, new))
        }
        _ => unexpected(reply),
    })
}

/// Asks the relay about its filter.
pub fn status(link: &mut Link<Request>) -> Result<Status> {
    match link.ask(Request::Status)? {
        Reply::Status(status) => Ok(status),
        other => unexpected(other),
    }
}

/// What a filter in this state promises.
pub fn window(status: Status) -> Window {
    Window {
        last: status.last,
        within_ms: Some(status.within_ms),
    }
}

impl Outcome for Report {
    fn verify(&self) -> Result<()> {
        ensure!(self.tally.missed == 0, "the relay missed duplicates");
        Ok(())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (status, tally) = (self.status, self.tally);
        writeln!(
            f,
            "Relay: {}, {} bytes, seed {}",
            describe_window(status.last, status.within_ms),
            figure(status.ram_bytes),
            status.seed,
        )?;
        writeln!(f, "{}", describe_losses(self.losses))?;
        writeln!(
            f,
            "{} packets: {} new, {} duplicates; {} missed, {} wrongly dropped, {} pushed out early",
            figure(tally.packets),
            figure(tally.new),
            figure(tally.duplicates),
            tally.missed,
            tally.wrongly_dropped,
            status.pushed_out,
        )
    }
}
