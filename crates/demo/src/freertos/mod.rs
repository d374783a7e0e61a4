//! The relay in C: two FreeRTOS tasks that share a window.

pub mod events;
pub mod judge;
pub mod recordings;

use std::{fmt, fs, path};

use anyhow::{Context, Result};
use sievelet_cli::reports::words::figure;

use crate::outcome::{Outcome, describe_window};
use crate::stage::Stage;
use crate::table;
use events::{Event, TASKS};
use judge::{Findings, Work};
use recordings::Recordings;

/// An instruction takes 256 ns of the board's time, and sleep takes none of the host's. So a tick can
/// strike between any two instructions, and it strikes at the same ones in each run.
const COUNTED_CLOCK: [&str; 2] = ["-icount", "shift=8,sleep=off"];

/// What the relay did.
pub struct Report {
    /// It seeds the window, and decides which radio hears what.
    pub seed: u32,
    /// What the radios heard.
    pub recordings: Recordings,
    /// What the tasks did, in order.
    pub events: Vec<Event>,
    /// What the judge made of that.
    pub findings: Findings,
}

/// Plays the built-in flood to the two radios.
pub fn run(stage: &Stage) -> Result<Report> {
    let seed = stage.seed_or_random();
    let recordings = recordings::record(seed);
    let events = play(stage, seed, &recordings)?;
    Ok(Report {
        findings: judge::judge(seed, &recordings, &events),
        seed,
        recordings,
        events,
    })
}

/// The firmware opens these files by semihosting, in the folder where QEMU runs.
fn play(stage: &Stage, seed: u32, recordings: &Recordings) -> Result<Vec<Event>> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("seed"), seed.to_le_bytes())?;
    for (name, recording) in TASKS.iter().zip(recordings) {
        let file = folder.path().join(format!("radio-{name}"));
        fs::write(file, recordings::encode(recording))?;
    }
    let mut qemu = stage.board.machine().command(&path::absolute(&stage.elf)?);
    qemu.args(COUNTED_CLOCK).current_dir(&folder);
    emulator::run_to_exit(&mut qemu, stage.patience)?;
    let written = fs::read(folder.path().join("events"));
    events::decode(&written.context("the firmware reported no events")?)
}

impl Outcome for Report {
    fn verify(&self) -> Result<()> {
        self.findings.verify()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (findings, tally) = (&self.findings, self.findings.tally);
        let window = describe_window(judge::LAST, judge::WITHIN_MS);
        writeln!(f, "Relay in C on FreeRTOS: {window}, seed {}", self.seed)?;
        writeln!(
            f,
            "{} packets: {} new, {} duplicates; {} missed, {} wrongly dropped, {} unlike the Rust filter",
            figure(tally.packets),
            figure(tally.new),
            figure(tally.duplicates),
            tally.missed,
            tally.wrongly_dropped,
            findings.unlike_rust,
        )?;
        let row = |name: &str, count: fn(&Work) -> u64| {
            let [a, b] = findings.tasks.each_ref().map(|work| figure(count(work)));
            [name.to_owned(), a, b]
        };
        let rows = [
            row("packets", |work| work.packets),
            row("forwarded", |work| work.forwarded),
            row("pre-empted the mutex's holder", |work| work.waits),
        ];
        let [a, b] = TASKS.map(|name| format!("task {name}"));
        table::write(f, ["", &a, &b], rows)
    }
}
