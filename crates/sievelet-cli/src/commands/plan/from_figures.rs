//! Every filter that fits a number of keys, a rate or a budget.

use std::fmt::{self, Display};

use serde::Serialize;
use sievelet::__any::SetKind;
use sievelet::ShapeError;

use super::args::{Args, Horizon};
use super::history::{self, HistoryNeed};
use super::list::ListOffer;
use crate::filters::offer::Offer;
use crate::filters::search::largest;
use crate::filters::sets::{self, Sizing};
use crate::filters::window::{self, Accuracy, WindowFilter};
use crate::reports::language::Language;
use crate::reports::words::{figure, rate_in_words};
use crate::{Error, Result};

const COARSEST_RATE: f64 = 0.9;

#[derive(Default, Serialize)]
pub struct Report {
    filters: Vec<Offer>,
    unfit: Vec<Unfit>,
    quicker: Option<Offer>,
    xor: Option<ListOffer>,
    /// The length of a tick that `within` assumes, if the horizon had a unit.
    tick_ms: Option<u32>,
    /// Only a `History` has this.
    record_bytes: Option<usize>,
    #[serde(skip)]
    budget: Option<u32>,
    /// Window filters were planned, and a `History` might suit as well.
    #[serde(skip)]
    suggests_history: bool,
    #[serde(skip)]
    language: Language,
}

#[derive(Serialize)]
struct Unfit {
    kind: &'static str,
    exact: Option<&'static str>,
    reason: String,
}

pub fn plan(args: &Args) -> Result<Report> {
    let mut report = Report {
        budget: args.bytes,
        language: args.language,
        tick_ms: matches!(args.within, Some(Horizon::Milliseconds(_))).then_some(1),
        ..Report::default()
    };
    match args.last {
        _ if args.key_bytes.is_some() || args.value_bytes.is_some() => {
            report.add_history(history_need(args)?, args.last);
        }
        Some(last) => report.add_windows(last, args),
        None if args.within.is_some() => {
            return Err(Error::usage("--within needs --last or --trace"));
        }
        None => {
            for &kind in SetKind::ALL {
                report.add_set(kind, args);
            }
            report.xor = ListOffer::new(args);
        }
    }
    if report.filters.is_empty() {
        let alike = report.unfit.chunk_by(|a, b| a.reason == b.reason);
        let reason = |alike: &[Unfit]| {
            let names: Vec<_> = alike.iter().map(Unfit::name).collect();
            format!("{}: {}", names.join(", "), alike[0].reason)
        };
        let reasons: Vec<_> = alike.map(reason).collect();
        let list = report
            .xor
            .map(|list| format!(". {list}"))
            .unwrap_or_default();
        return Err(Error::usage(format!(
            "no filter fits. {}{list}",
            reasons.join("; ")
        )));
    }
    Ok(report)
}

fn history_need(args: &Args) -> Result<HistoryNeed> {
    let complaint = match args.key_bytes {
        None => "--value-bytes needs --key-bytes",
        _ if args.last.is_none() && args.bytes.is_none() => {
            "a History needs --last, its number of records, or a budget in --bytes"
        }
        _ if args.rate.is_some() => "a History has no false positives: leave out --rate",
        Some(key_bytes) => {
            return Ok(HistoryNeed {
                key_bytes,
                value_bytes: args.value_bytes.unwrap_or(0),
                within: args.within.map(Horizon::ticks),
            });
        }
    };
    Err(Error::usage(complaint))
}

impl Report {
    fn add_set(&mut self, kind: SetKind, args: &Args) {
        let rate = args.rate.unwrap_or(sets::DEFAULT_RATE);
        let at_rate = |keys| Sizing::Rate(rate).offer(kind, keys);
        let offer = match (args.keys, args.bytes, args.rate) {
            (Some(keys), Some(bytes), None) => Sizing::Bytes(bytes).offer(kind, keys),
            (Some(keys), ..) => at_rate(keys),
            (None, ..) => at_rate(largest(u32::MAX, |keys| self.admits(at_rate(keys)))),
        };
        self.add(kind.name, None, offer);
    }

    fn add_windows(&mut self, last: u32, args: &Args) {
        let ticks = args.within.map(Horizon::ticks);
        self.suggests_history = true;
        let offer = |accuracy| WindowFilter::new(last, ticks, accuracy).map(|filter| filter.offer);
        let rate = match (args.rate, args.bytes) {
            (None, Some(_)) => {
                let mut fitting =
                    window::round_rates().filter(|&rate| self.admits(offer(Accuracy::Rate(rate))));
                // If none fits, the coarsest says how much more it would take.
                fitting.next().unwrap_or(COARSEST_RATE)
            }
            (rate, _) => rate.unwrap_or(window::DEFAULT_RATE),
        };
        self.quicker =
            WindowFilter::quicker(last, ticks, rate).filter(|it| self.is_within_budget(it));
        for accuracy in [Accuracy::Rate(rate), Accuracy::ExactU32, Accuracy::ExactU64] {
            self.add(WindowFilter::kind(ticks), accuracy.exact(), offer(accuracy));
        }
    }

    fn add_history(&mut self, need: HistoryNeed, last: Option<u32>) {
        let most = largest(u32::MAX, |last| self.admits(need.offer(last)));
        let last = last.unwrap_or(most);
        self.record_bytes = need.record_bytes(last);
        self.add(history::KIND, None, need.offer(last));
        let fewer_fit = self.budget.is_some() && self.admits(need.offer(most));
        if let Some(unfit) = self.unfit.last_mut().filter(|_| fewer_fit) {
            unfit.reason += &format!(", and --last {most} is the most that fits");
        }
    }

    fn is_within_budget(&self, offer: &Offer) -> bool {
        self.budget
            .is_none_or(|budget| offer.ram_bytes_in(self.language) <= budget.into())
    }

    fn admits(&self, offer: Result<Offer, ShapeError>) -> bool {
        offer.is_ok_and(|offer| self.is_within_budget(&offer))
    }

    fn add(
        &mut self,
        kind: &'static str,
        exact: Option<&'static str>,
        offer: Result<Offer, ShapeError>,
    ) {
        let reason = match offer {
            Ok(offer) if self.is_within_budget(&offer) => return self.filters.push(offer),
            Ok(offer) => format!(
                "it needs {} bytes",
                figure(offer.ram_bytes_in(self.language))
            ),
            Err(error) => error.to_string(),
        };
        self.unfit.push(Unfit {
            kind,
            exact,
            reason,
        });
    }
}

impl Unfit {
    fn name(&self) -> String {
        match self.exact {
            Some(key) => format!("{} with exact: {key}", self.kind),
            None => self.kind.into(),
        }
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut row = |[filter, keys, bytes, rate, code]: [&str; 5]| {
            writeln!(f, "{filter:<13} {keys:>11} {bytes:>11}  {rate:<9}  {code}")
        };
        row([
            "Filter",
            "Keys",
            "Bytes",
            "Real rate",
            &self.language.to_string(),
        ])?;
        for offer in &self.filters {
            let (keys, bytes) = (
                figure(offer.capacity),
                figure(offer.ram_bytes_in(self.language)),
            );
            row([
                offer.kind,
                &keys,
                &bytes,
                &rate_in_words(offer.rate),
                offer.line_in(self.language),
            ])?;
        }
        if let Some(offer) = &self.quicker {
            writeln!(f)?;
            offer.write_as_quicker(f, self.language)?;
        }
        if let Some(list) = &self.xor {
            writeln!(f, "\n{list}:\n  {}", list.command)?;
        }
        if let Some(ms) = self.tick_ms {
            writeln!(f, "\n{}", self.language.tick_note(ms))?;
        }
        if let Some(bytes) = self.record_bytes {
            let bytes = figure(bytes as u64);
            writeln!(
                f,
                "\nA record takes {bytes} bytes. Any key and value types of the same widths give the same size."
            )?;
        }
        if self.suggests_history {
            writeln!(
                f,
                "\nTo keep a value with each key, plan a History: add --key-bytes and --value-bytes."
            )?;
        }
        if !self.unfit.is_empty() {
            writeln!(f, "\nThese do not fit:")?;
        }
        self.unfit
            .iter()
            .try_for_each(|unfit| writeln!(f, "  {}: {}", unfit.name(), unfit.reason))
    }
}
