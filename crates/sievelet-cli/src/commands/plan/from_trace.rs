//! A window filter for the traffic in a trace.

use std::fmt::{self, Display};
use std::path::Path;

use serde::Serialize;

use super::args::Args;
use crate::analysis::advice;
use crate::analysis::audit::Window;
use crate::analysis::doubt::{self, Doubt};
use crate::analysis::horizon::{self, Horizon};
use crate::analysis::odd_senders::{self, OddSender};
use crate::analysis::search::largest;
use crate::analysis::sightings::Sightings;
use crate::analysis::sweep::{self, Point};
use crate::analysis::trade_off::{self, Choice};
use crate::analysis::traffic::{Counters, Judgement, Repeats, Spread, peak};
use crate::filters::offer::Offer;
use crate::filters::window::{Accuracy, DEFAULT_RATE, WindowFilter};
use crate::reading::duration::describe;
use crate::reading::trace_args::TraceSummary;
use crate::reports::console::{Console, field};
use crate::reports::language::Language;
use crate::reports::plot;
use crate::reports::progress;
use crate::reports::words::{counted, figure, quoted};
use crate::{Error, Result};

/// Two times in whole milliseconds fall in one second if they are at most this far apart.
const ONE_SECOND_MS: u64 = 999;

pub fn run(file: &Path, within_ms: Option<u32>, args: Args, mut console: Console) -> Result<()> {
    let accuracy = Accuracy::Rate(args.rate.unwrap_or(DEFAULT_RATE));
    // A rate that no window can have is refused before a long read.
    WindowFilter::new(1, within_ms, accuracy).map_err(Error::usage)?;
    let picture = args
        .plot
        .map(|path| console.destination(&path, &[file]))
        .transpose()?;
    let (trace, summary) = args.trace_options.read(file, console)?;
    let records = &trace.records;

    let progress = progress::bar("weighing the repeats", 4);
    let sightings = Sightings::of(records);
    progress.inc(1);
    let judgement = Judgement::of(&sightings, trace.has_numeric_sequence);
    progress.inc(1);
    let observed = Repeats::find(&sightings, &judgement, None);
    let Horizon {
        ms: horizon_ms,
        reason: horizon_reason,
    } = match within_ms {
        Some(ms) => Horizon {
            ms,
            reason: "set by --within".into(),
        },
        None => horizon::choose(&observed),
    };
    let under_horizon = Repeats::find(&sightings, &judgement, Some(horizon_ms));
    progress.inc(1);
    let trade_off = trade_off::choices(&sightings, &observed, horizon_ms, accuracy);
    drop(progress);
    let (wanted, window_reason) = advice::window(&under_horizon, horizon_ms);
    let sized = |last| WindowFilter::new(last, Some(horizon_ms), accuracy);
    let last = largest(wanted, |last| sized(last).is_ok());
    let window = Window {
        last,
        within_ms: Some(horizon_ms),
    };
    let mut warnings = advice::warnings(&under_horizon, window);
    warnings.extend(advice::blind_spots(&trace, horizon_ms));
    if last < wanted {
        let wanted = figure(wanted);
        warnings.push(format!(
            "the traffic asks for a window of {wanted}, more than a filter holds: shorten --within"
        ));
    }

    let mut sweep = None;
    if let Some(picture) = picture {
        let points = sweep::run(&sightings, window, accuracy)?;
        let svg = plot::draw(file, horizon_ms, &points, &observed)?;
        picture.write(|out| out.write_all(svg.as_bytes()))?;
        sweep = Some(points);
    }
    let arrivals: Vec<_> = records.iter().map(|record| record.time_ms).collect();
    let shown = if within_ms.is_some() {
        &under_horizon
    } else {
        &observed
    };
    console.report(&Report {
        doubt: doubt::find(&observed, horizon_ms).filter(|_| within_ms.is_none()),
        hint: doubt::hint(&observed, &judgement, args.language),
        odd_senders: odd_senders::find(&trace, &judgement, &observed, window),
        trade_off,
        summary,
        new: shown.new_at_ms.len() as u64,
        copies: shown.copies.len() as u64,
        doubtful: shown.doubtful.len() as u64,
        late_ms: Spread::of(&shown.copies, |copy| copy.after_ms),
        late_keys: Spread::of(&shown.late_keys, |&keys| keys.into()),
        counters: judgement.counters,
        reused_keys: shown.reused.len() as u64,
        peak_packets_per_second: peak(&arrivals, ONE_SECOND_MS),
        peak_new_per_second: peak(&shown.new_at_ms, ONE_SECOND_MS),
        horizon_needed: !shown.reused.is_empty(),
        horizon_ms,
        horizon_reason,
        window: last,
        window_reason,
        warnings,
        filter: sized(last).map_err(Error::usage)?.offer,
        sweep,
        language: args.language,
    })
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    summary: TraceSummary,
    new: u64,
    copies: u64,
    doubtful: u64,
    late_ms: Option<Spread>,
    late_keys: Option<Spread>,
    counters: Counters,
    reused_keys: u64,
    peak_packets_per_second: u64,
    peak_new_per_second: u64,
    horizon_needed: bool,
    horizon_ms: u32,
    horizon_reason: String,
    window: u32,
    window_reason: String,
    warnings: Vec<String>,
    doubt: Option<Doubt>,
    hint: Option<String>,
    odd_senders: Vec<OddSender>,
    trade_off: Vec<Choice>,
    filter: Offer,
    sweep: Option<Vec<Point>>,
    #[serde(skip)]
    language: Language,
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(doubt) = &self.doubt {
            field(f, "Unsure", &doubt.message)?;
            writeln!(f)?;
        }
        writeln!(f, "{}", self.summary)?;
        field(f, "New", figure(self.new))?;
        field(f, "Copies", figure(self.copies))?;
        if let (Some(time), Some(keys)) = (self.late_ms, self.late_keys) {
            field(f, "Late, in time", in_words(time, describe))?;
            field(f, "Late, in keys", in_words(keys, figure))?;
        }
        field(f, "Counters", &self.counters)?;
        let (all, new) = (
            counted(self.peak_packets_per_second, "packet"),
            figure(self.peak_new_per_second),
        );
        field(f, "Peak rate", format_args!("{all} in a second; {new} new"))?;
        for OddSender { sender, habit } in &self.odd_senders {
            field(f, "Odd sender", format_args!("{} {habit}", quoted(sender)))?;
        }
        writeln!(f)?;
        trade_off::write(f, &self.trade_off, self.horizon_ms)?;
        writeln!(f)?;
        field(
            f,
            "Horizon",
            format_args!(
                "{}: {}",
                describe(self.horizon_ms.into()),
                self.horizon_reason
            ),
        )?;
        field(
            f,
            "Window",
            format_args!("{}: {}", figure(self.window), self.window_reason),
        )?;
        self.warnings
            .iter()
            .try_for_each(|warning| field(f, "Warning", warning))?;
        self.hint
            .iter()
            .try_for_each(|hint| field(f, "Hint", hint))?;
        self.filter.write(f, self.language)?;
        field(f, "", self.language.tick_note(1))
    }
}

fn in_words(spread: Spread, show: fn(u64) -> String) -> String {
    let [median, p99, max] = [spread.median, spread.p99, spread.max].map(show);
    format!("median {median}, 99th percentile {p99}, maximum {max}")
}

impl Display for Counters {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.counting == 0 {
            return f.write_str("none could be followed, so repeats are judged by their timing");
        }
        write!(
            f,
            "in {} of {}: {}",
            figure(self.counting),
            counted(self.sources, "source"),
            counted(self.wraps, "wrap")
        )?;
        if let Some(bits) = self.bits {
            write!(f, " at {bits} bits")?;
        }
        write!(f, ", {}", counted(self.resets, "reset"))
    }
}
