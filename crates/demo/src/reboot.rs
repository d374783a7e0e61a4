//! A relay that is reset again and again in mid-trace, with and without its snapshot.

use std::fmt;
use std::ops::Range;

use anyhow::{Result, ensure};
use protocol::reboot::{Reply, Request, STALLED};
use sievelet_cli::analysis::audit::{self, Tally, Window};
use sievelet_cli::analysis::sightings::Sightings;
use sievelet_cli::reading::trace::{self, Record};
use sievelet_cli::reports::words::figure;

use crate::link::{Link, packet, unexpected};
use crate::outcome::{Outcome, describe_window};
use crate::stage::Stage;
use crate::{relay, table};

/// Every other one comes in the middle of a save.
pub const RESETS: usize = 8;
const SAVE_EVERY: usize = 50;
/// Packets since the last save at a reset that does not interrupt one.
const UNSAVED_AT_PLAIN_RESET: usize = 10;

/// The two runs.
pub struct Report {
    /// With a save every so many packets.
    pub with_snapshot: Run,
    /// With the same resets, and no saves.
    pub without: Run,
    seed: u32,
}

/// One run through the trace.
pub struct Run {
    /// All verdicts against exact bookkeeping that knows of no reset.
    pub whole: Tally,
    /// The same, leaving out the packets between each reset and the last save before it.
    pub saved: Tally,
    /// Boots that found a snapshot.
    pub restores: usize,
    window: Window,
}

/// The records between two boots.
struct Leg {
    records: Range<usize>,
    /// Where its last completed save comes.
    saved_to: usize,
    end: End,
}

#[derive(Clone, Copy, PartialEq)]
enum End {
    Reset,
    /// After so many eighths of a save's flash operations.
    ResetInSave {
        eighths: u32,
    },
    OfTrace,
}

/// Plays `records` twice.
pub fn run(stage: &Stage, records: &[Record]) -> Result<Report> {
    let (legs, seed) = (plan(records.len())?, stage.seed_or_random());
    stage.expect_steps(2 * records.len());
    let play = |saving| {
        let relay = Relay {
            stage,
            link: stage.connect(&[])?,
            is_new: Vec::new(),
            operations_per_save: 0,
            stalls: 0,
        };
        relay.play(records, &legs, seed, saving)
    };
    Ok(Report {
        with_snapshot: play(true)?,
        without: play(false)?,
        seed,
    })
}

fn plan(records: usize) -> Result<Vec<Leg>> {
    let saves_per_leg = records / (RESETS + 1) / SAVE_EVERY;
    let least = 2 * (RESETS + 1) * SAVE_EVERY;
    ensure!(
        saves_per_leg >= 2,
        "this scenario needs a trace of {least} packets or more"
    );
    let mut legs = Vec::new();
    let mut start = 0;
    for reset in 0..RESETS as u32 {
        let saved_to = start + (saves_per_leg - 1) * SAVE_EVERY;
        let (unsaved, end) = match reset % 2 {
            0 => (UNSAVED_AT_PLAIN_RESET, End::Reset),
            _ => (SAVE_EVERY, End::ResetInSave { eighths: reset }),
        };
        legs.push(Leg {
            records: start..saved_to + unsaved,
            saved_to,
            end,
        });
        start = saved_to + unsaved;
    }
    legs.push(Leg {
        records: start..records,
        saved_to: records,
        end: End::OfTrace,
    });
    Ok(legs)
}

struct Relay<'a> {
    stage: &'a Stage,
    link: Link<Request>,
    is_new: Vec<bool>,
    operations_per_save: u32,
    stalls: usize,
}

impl Relay<'_> {
    fn play(mut self, records: &[Record], legs: &[Leg], seed: u32, saving: bool) -> Result<Run> {
        let (mut saved_ms, mut restores, mut promise) = (0, 0, None);
        for leg in legs {
            let since_save_ms = records[leg.records.start].time_ms - saved_ms;
            let start = Request::Start {
                seed,
                since_save_ms: since_save_ms.try_into().unwrap_or(u32::MAX),
            };
            let reply = self.link.ask(start)?;
            let Reply::Started { restored, window } = reply else {
                return unexpected(reply);
            };
            restores += usize::from(restored);
            promise = Some(relay::window(window));
            self.play_leg(records, leg, saving)?;
            saved_ms = records[leg.saved_to - 1].time_ms;
        }
        self.link.close()?;

        let window = promise.expect("there is a leg");
        let saved = legs.iter().flat_map(|leg| leg.records.start..leg.saved_to);
        let (saved, saved_is_new): (Vec<_>, Vec<_>) =
            saved.map(|at| (records[at], self.is_new[at])).unzip();
        Ok(Run {
            whole: audit::check(&Sightings::of(records), window, &self.is_new),
            saved: audit::check(&Sightings::of(&saved), window, &saved_is_new),
            restores,
            window,
        })
    }

    fn play_leg(&mut self, records: &[Record], leg: &Leg, saving: bool) -> Result<()> {
        let records = &records[leg.records.clone()];
        let ticks: Vec<_> = trace::ticks(records).collect();
        let requests = records
            .iter()
            .zip(&ticks)
            .map(|(record, tick)| Request::Packet {
                packet: packet(record),
                // The clock restarts at each boot.
                now_ms: tick.wrapping_sub(ticks[0]),
            });
        for batch in requests.collect::<Vec<_>>().chunks(SAVE_EVERY) {
            let batch = self.stage.counting(batch.iter().copied());
            let verdicts = self.link.ask_all(batch, |reply| match reply {
                Reply::Verdict { new } => Ok(new),
                other => unexpected(other),
            });
            self.is_new.extend(verdicts?);
            if saving && self.is_new.len() <= leg.saved_to {
                self.save()?;
            }
        }
        match leg.end {
            End::OfTrace => return Ok(()),
            End::ResetInSave { eighths } if saving => self.stall_in_save(eighths)?,
            End::ResetInSave { .. } | End::Reset => {}
        }
        self.link.reset()
    }

    fn save(&mut self) -> Result<()> {
        self.operations_per_save = match self.link.ask(Request::Save { stall_after: None })? {
            Reply::Saved { operations } => operations,
            other => return unexpected(other),
        };
        Ok(())
    }

    fn stall_in_save(&mut self, eighths: u32) -> Result<()> {
        let stall_after = Some(self.operations_per_save * eighths / 8);
        let save = protocol::ToBoard::Request(Request::Save { stall_after });
        self.link.send(&save)?;
        self.stalls += 1;
        self.link.emulator()?.await_log(STALLED, self.stalls)
    }
}

impl Outcome for Report {
    fn verify(&self) -> Result<()> {
        let missed = self.with_snapshot.saved.missed;
        ensure!(missed == 0, "the relay forgot packets that it had saved");
        Ok(())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Run { whole, window, .. } = self.with_snapshot;
        let window = describe_window(window.last, window.within_ms.unwrap_or_default());
        writeln!(f, "Relay: {window}, seed {}", self.seed)?;
        writeln!(
            f,
            "{} packets, a save after every {SAVE_EVERY}, and {RESETS} resets, {} in mid-save",
            figure(whole.packets),
            RESETS / 2,
        )?;
        let row = |name: &str, count: fn(&Run) -> u64| {
            let [with, without] = [&self.with_snapshot, &self.without].map(count);
            [name.to_owned(), figure(with), figure(without)]
        };
        let rows = [
            row("windows restored", |run| run.restores as u64),
            row("copies forwarded again", |run| run.whole.missed),
            row("  of packets before the last save", |run| run.saved.missed),
            row("wrongly dropped", |run| run.whole.wrongly_dropped),
        ];
        table::write(f, ["", "with snapshot", "without"], rows)
    }
}
