//! A trace through the window filter, beside a plain ring of the same RAM.

use std::fmt;

use anyhow::{Result, ensure};
use protocol::Losses;
use protocol::replay::{Filter, Verdict};
use sievelet_cli::analysis::audit::{self, Tally, Window};
use sievelet_cli::analysis::ring::{self, Ring};
use sievelet_cli::analysis::sightings::Sightings;
use sievelet_cli::reading::trace::{self, Record};
use sievelet_cli::reports::words::figure;

use crate::outcome::{Outcome, describe_losses, describe_window};
use crate::replay::Replay;
use crate::stage::Stage;
use crate::table;

/// What the firmware made of a trace.
pub struct Report {
    /// For each record, whether the firmware answered "new".
    pub is_new: Vec<bool>,
    /// Those answers against exact bookkeeping.
    pub tally: Tally,
    /// What a ring would have done.
    pub ring: Ring,
    /// The seed that the firmware used.
    pub seed: u32,
    /// The size of the filter.
    pub ram_bytes: u32,
    /// What the UART lost.
    pub losses: Losses,
    window: String,
}

/// Plays `records` through a `TimedDedup` of this shape.
pub fn run(
    stage: &Stage,
    records: &[Record],
    last: u32,
    within_ms: u32,
    rate: f64,
) -> Result<Report> {
    let filter = Filter::Window {
        last,
        within_ms,
        rate,
    };
    let mut replay = Replay::start(stage, filter)?;
    stage.expect_steps(records.len());
    let verdicts = replay.play(records.iter().zip(trace::ticks(records)))?;
    let is_new: Vec<_> = verdicts.iter().map(|v| *v != Verdict::Duplicate).collect();
    let window = Window {
        last,
        within_ms: Some(within_ms),
    };
    Ok(Report {
        tally: audit::check(&Sightings::of(records), window, &is_new),
        ring: ring::compare(&Sightings::of(records), window, replay.ram_bytes as usize),
        is_new,
        seed: replay.seed,
        ram_bytes: replay.ram_bytes,
        losses: replay.stop()?,
        window: format!("{}, rate {rate:e}", describe_window(last, within_ms)),
    })
}

impl Outcome for Report {
    fn verify(&self) -> Result<()> {
        ensure!(self.tally.missed == 0, "the firmware missed duplicates");
        Ok(())
    }

    fn verdicts(&self) -> &[bool] {
        &self.is_new
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "TimedDedup: {}, seed {}", self.window, self.seed)?;
        writeln!(f, "{}", describe_losses(self.losses))?;
        let row = |name: &str, count: fn(&Tally) -> u64| {
            let [ours, ring] = [&self.tally, &self.ring.tally].map(|tally| figure(count(tally)));
            [name.to_owned(), ours, ring]
        };
        let ring_bytes = (self.ring.slots * ring::SLOT_BYTES) as u64;
        let rows = [
            row("packets", |tally| tally.packets),
            row("new", |tally| tally.new),
            row("duplicates", |tally| tally.duplicates),
            row("missed duplicates", |tally| tally.missed),
            row("wrongly dropped", |tally| tally.wrongly_dropped),
            [
                "RAM, bytes".into(),
                figure(self.ram_bytes),
                figure(ring_bytes),
            ],
        ];
        let ring = format!("plain ring of {}", figure(self.ring.slots as u64));
        table::write(f, ["", "firmware", &ring], rows)
    }
}
