//! `sievelet replay`: a window filter against exact bookkeeping.

use std::fmt::{self, Display};
use std::path::PathBuf;

use serde::Serialize;

use crate::analysis::audit::{self, Window};
use crate::analysis::ring;
use crate::analysis::sightings::Sightings;
use crate::analysis::swallowed::Swallowed;
use crate::analysis::traffic::lossless_window;
use crate::filters::offer::Offer;
use crate::filters::window::{Accuracy, DEFAULT_RATE, WindowFilter};
use crate::reading::duration::{describe, parse_horizon};
use crate::reading::numbers::{parse_count, parse_rate, parse_seed};
use crate::reading::trace_args::{FORMATS_HELP, TraceArgs, TraceSummary};
use crate::reports::console::{Console, field};
use crate::reports::findings::{self, Losses};
use crate::reports::language::Language;
use crate::reports::words::{counted, figure};
use crate::{Error, Result};

#[derive(clap::Args)]
#[command(after_help = FORMATS_HELP)]
pub struct Args {
    /// The trace
    file: PathBuf,
    /// The window: how many of the latest new keys the filter holds
    #[arg(long, value_name = "W", value_parser = parse_count)]
    last: u32,
    /// The horizon, such as 9s [default: no clock]
    #[arg(long, value_name = "T", value_parser = parse_horizon)]
    within: Option<u32>,
    /// How often a new packet may be taken for a copy
    #[arg(long, value_name = "R", value_parser = parse_rate, default_value_t = DEFAULT_RATE)]
    rate: f64,
    /// The filter's seed; firmware with the same one gives the same verdicts
    #[arg(long, value_name = "S", value_parser = parse_seed, default_value_t = 0)]
    seed: u32,
    /// Write `new` or `duplicate` for each arrival, in order of time
    #[arg(long, value_name = "OUT")]
    verdicts: Option<PathBuf>,
    /// The language of the filter's declaration
    #[arg(long, default_value = "rust", ignore_case = true)]
    language: Language,
    #[command(flatten)]
    trace_options: TraceArgs,
}

pub fn run(args: Args, mut console: Console) -> Result<()> {
    let filter = WindowFilter::new(args.last, args.within, Accuracy::Rate(args.rate))
        .map_err(Error::usage)?;
    let verdicts = args
        .verdicts
        .map(|path| console.destination(&path, &[&args.file]))
        .transpose()?;
    let (trace, summary) = args.trace_options.read(&args.file, console)?;

    let run = filter.run(&trace.records, args.seed)?;
    let window = Window {
        last: args.last,
        within_ms: args.within,
    };
    let sightings = Sightings::of(&trace.records);
    let tally = audit::check(&sightings, window, &run.is_new);
    let ring = ring::compare(&sightings, window, filter.offer.ram_bytes as usize);
    let missed_in_horizon = run.pushed_out.map(|pushed_out| match pushed_out {
        0 => tally.missed,
        _ => {
            audit::check(
                &sightings,
                lossless_window(&trace.records, window),
                &run.is_new,
            )
            .missed
        }
    });
    if let Some(verdicts) = verdicts {
        verdicts.write_verdicts(&run.is_new)?;
    }
    console.report(&Report {
        summary,
        swallowed: findings::losses(
            &trace,
            &Swallowed::find(&trace, &sightings, &run.is_new, args.within),
        ),
        filter: filter.offer,
        language: args.language,
        seed: args.seed,
        new: tally.new,
        duplicates: tally.duplicates,
        latest_duplicate_ms: tally.latest_duplicate_ms,
        missed: tally.missed,
        missed_in_horizon,
        wrongly_dropped: tally.wrongly_dropped,
        wrongly_dropped_keys: tally.wrongly_dropped_keys,
        pushed_out: run.pushed_out,
        refused: run.refused,
        ring: Ring {
            slots: ring.slots as u64,
            missed: ring.tally.missed,
            wrongly_dropped: ring.tally.wrongly_dropped,
        },
    })
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    summary: TraceSummary,
    #[serde(flatten)]
    swallowed: Losses,
    filter: Offer,
    #[serde(skip)]
    language: Language,
    seed: u32,
    new: u64,
    duplicates: u64,
    latest_duplicate_ms: u64,
    missed: u64,
    missed_in_horizon: Option<u64>,
    wrongly_dropped: u64,
    wrongly_dropped_keys: u64,
    pushed_out: Option<u32>,
    refused: u32,
    ring: Ring,
}

#[derive(Serialize)]
struct Ring {
    slots: u64,
    missed: u64,
    wrongly_dropped: u64,
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.summary.fmt(f)?;
        self.filter.write(f, self.language)?;
        field(f, "Seed", self.seed)?;
        writeln!(f)?;
        field(f, "New", figure(self.new))?;
        field(f, "Duplicates", figure(self.duplicates))?;
        let missed = figure(self.missed);
        match self.missed_in_horizon {
            Some(in_horizon) if in_horizon > self.missed => {
                let beyond = figure(in_horizon - self.missed);
                let both = format!(
                    "{missed} inside the window, and {beyond} that came within the horizon but after their keys had left it"
                );
                field(f, "Missed", both)?;
            }
            _ => field(f, "Missed", missed)?,
        }
        let dropped = figure(self.wrongly_dropped);
        match self.wrongly_dropped_keys {
            0 => field(f, "Wrongly dropped", dropped)?,
            keys => field(
                f,
                "Wrongly dropped",
                format_args!("{dropped}, of {}", counted(keys, "key")),
            )?,
        }
        self.swallowed
            .warnings
            .iter()
            .try_for_each(|warning| field(f, "Warning", warning))?;
        if let Some(keys @ 1..) = self.pushed_out {
            let advice = "left the window before the horizon: a larger --last would keep them";
            field(
                f,
                "Pushed out",
                format_args!("{} {advice}", counted(keys, "key")),
            )?;
        }
        if self.filter.horizon_ticks.is_none() && self.duplicates > 0 {
            let latest = describe(self.latest_duplicate_ms);
            let caveat = format!(
                "duplicates came up to {latest} late. Any that reuse a key are lost packets"
            );
            field(f, "No horizon", caveat)?;
        }
        if self.refused > 0 {
            field(
                f,
                "Refused",
                format_args!("{} met a full chain", counted(self.refused, "key")),
            )?;
        }
        let Ring {
            slots,
            missed,
            wrongly_dropped,
        } = self.ring;
        let (slots, missed, dropped) = (
            counted(slots, "slot"),
            figure(missed),
            figure(wrongly_dropped),
        );
        field(
            f,
            "Plain ring",
            format_args!(
                "{missed} missed and {dropped} wrongly dropped, with {slots} in the same RAM"
            ),
        )
    }
}
