//! The report of `plan --trace`.

use std::fmt::{self, Display};

use serde::Serialize;

use crate::analysis::advice::Advice;
use crate::analysis::by_counter::ByCounter;
use crate::analysis::sweep::Point;
use crate::analysis::trade_off::Choice;
use crate::analysis::traffic::{Counters, Spread, peak};
use crate::filters::offer::Offer;
use crate::reading::duration::describe;
use crate::reading::trace::Trace;
use crate::reading::trace_args::TraceSummary;
use crate::reports::console::field;
use crate::reports::findings::{self, NamedSender, Unsure};
use crate::reports::language::Language;
use crate::reports::words::{counted, figure, quoted};

/// Two times in whole milliseconds fall in one second if they are at most this far apart.
const ONE_SECOND_MS: u64 = 999;

/// The types that would follow the advice.
pub struct Offers {
    pub smallest: Offer,
    pub quicker: Option<Offer>,
    pub by_counter: Option<ByCounter>,
}

#[derive(Serialize)]
pub struct Report {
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
    doubt: Option<Unsure>,
    hint: Option<String>,
    odd_senders: Vec<NamedSender>,
    trade_off: Vec<Choice>,
    filter: Offer,
    quicker: Option<Offer>,
    sequences: Option<Offer>,
    sequences_reason: Option<String>,
    sweep: Option<Vec<Point>>,
    #[serde(skip)]
    language: Language,
}

impl Report {
    pub fn new(
        trace: &Trace,
        summary: TraceSummary,
        advice: Advice,
        offers: Offers,
        sweep: Option<Vec<Point>>,
        language: Language,
    ) -> Self {
        let arrivals: Vec<_> = trace.records.iter().map(|record| record.time_ms).collect();
        let shown = advice.repeats();
        let named = |odd| findings::odd_sender(trace, odd);
        Self {
            summary,
            new: shown.new_at_ms.len() as u64,
            copies: shown.copies.len() as u64,
            doubtful: shown.doubtful.len() as u64,
            late_ms: Spread::of(&shown.copies, |copy| copy.after_ms),
            late_keys: Spread::of(&shown.late_keys, |&keys| keys.into()),
            reused_keys: shown.reused.len() as u64,
            peak_packets_per_second: peak(&arrivals, ONE_SECOND_MS),
            peak_new_per_second: peak(&shown.new_at_ms, ONE_SECOND_MS),
            horizon_needed: !shown.reused.is_empty(),
            horizon_ms: advice.horizon_ms,
            horizon_reason: findings::horizon_reason(&advice),
            window: advice.last,
            window_reason: findings::window_reason(&advice),
            warnings: advice.warnings.iter().map(findings::warning).collect(),
            doubt: advice
                .doubt
                .map(|doubt| findings::unsure(doubt, advice.horizon_ms)),
            hint: advice
                .has_no_counter
                .then(|| findings::hint_without_counter(language)),
            odd_senders: advice.odd_senders.iter().map(named).collect(),
            counters: advice.counters,
            trade_off: advice.trade_off,
            filter: offers.smallest,
            quicker: offers.quicker,
            sequences_reason: offers.by_counter.as_ref().map(findings::sequences_reason),
            sequences: offers.by_counter.map(|found| found.offer),
            sweep,
            language,
        }
    }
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
        for NamedSender { sender, habit } in &self.odd_senders {
            field(f, "Odd sender", format_args!("{} {habit}", quoted(sender)))?;
        }
        writeln!(f)?;
        write_trade_off(f, &self.trade_off, self.horizon_ms)?;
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
        field(f, "", self.language.tick_note(1))?;
        if let Some(offer) = &self.quicker {
            writeln!(f)?;
            offer.write_as_quicker(f, self.language)?;
        }
        if let (Some(offer), Some(reason)) = (&self.sequences, &self.sequences_reason) {
            writeln!(f)?;
            field(f, "Or, by counter", reason)?;
            offer.write(f, self.language)?;
        }
        Ok(())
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

fn write_trade_off(f: &mut fmt::Formatter, choices: &[Choice], chosen_ms: u32) -> fmt::Result {
    let has_doubt = choices.iter().any(|choice| choice.doubtful_dropped > 0);
    let mut row = |[horizon, passed, copies, dropped, doubtful, bytes, mark]: [&str; 7]| {
        let doubtful = if has_doubt {
            format!(" {doubtful:>16}")
        } else {
            String::new()
        };
        writeln!(
            f,
            "{horizon:>9} {passed:>13} {copies:>12} {dropped:>13}{doubtful} {bytes:>10}{mark}"
        )
    };
    row([
        "Horizon",
        "Packets pass",
        "Copies pass",
        "New dropped",
        "Unsure dropped",
        "Bytes",
        "",
    ])?;
    choices.iter().try_for_each(|choice| {
        row([
            &describe(choice.horizon_ms.into()),
            &figure(choice.passed),
            &figure(choice.copies_passed),
            &figure(choice.packets_dropped),
            &figure(choice.doubtful_dropped),
            &choice.ram_bytes.map_or("too many".into(), figure),
            if choice.horizon_ms == chosen_ms {
                "  <"
            } else {
                ""
            },
        ])
    })
}
