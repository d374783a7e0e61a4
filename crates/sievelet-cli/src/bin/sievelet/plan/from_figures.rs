//! Every filter that fits a number of keys, a rate or a budget.

use std::fmt::{self, Display};

use serde::Serialize;
use sievelet::ShapeError;
use sievelet_cli::words::{figure, rate_in_words};
use sievelet_cli::{Error, Result};

use super::{Args, Horizon, largest};
use crate::offer::Offer;
use crate::sets::{self, SetKind, Sizing};
use crate::window::{self, Accuracy, WindowFilter};

/// The rates that are tried against a budget have one digit, and go down to ten to the minus this.
const FINEST_RATE_EXPONENT: u32 = 9;

#[derive(Default, Serialize)]
pub struct Report {
    filters: Vec<Offer>,
    unfit: Vec<Unfit>,
    /// The length of a tick that `within` assumes, if the horizon had a unit.
    tick: Option<&'static str>,
    #[serde(skip)]
    budget: Option<u32>,
}

#[derive(Serialize)]
struct Unfit {
    filter: String,
    reason: String,
}

pub fn plan(args: &Args) -> Result<Report> {
    let mut report = Report {
        budget: args.bytes,
        ..Report::default()
    };
    match args.last {
        Some(last) => report.add_windows(last, args),
        None if args.within.is_some() => {
            return Err(Error::usage("--within needs --last or --trace"));
        }
        None => SetKind::ALL
            .into_iter()
            .for_each(|kind| report.add_set(kind, args)),
    }
    if report.filters.is_empty() {
        let mut reasons: Vec<_> = report.unfit.iter().collect();
        reasons.dedup_by_key(|unfit| &unfit.reason);
        let reasons: Vec<_> = reasons.iter().map(|unfit| unfit.to_string()).collect();
        return Err(Error::usage(format!(
            "no filter fits. {}",
            reasons.join("; ")
        )));
    }
    Ok(report)
}

impl Report {
    fn add_set(&mut self, kind: SetKind, args: &Args) {
        let rate = args.rate.unwrap_or(sets::DEFAULT_RATE);
        let at_rate = |keys| kind.offer(keys, Sizing::Rate(rate));
        let offer = match (args.keys, args.bytes, args.rate) {
            (Some(keys), Some(bytes), None) => kind.offer(keys, Sizing::Bytes(bytes)),
            (Some(keys), ..) => at_rate(keys),
            (None, ..) => at_rate(largest(u32::MAX, |keys| self.admits(at_rate(keys)))),
        };
        self.add(kind.type_name(), offer);
    }

    fn add_windows(&mut self, last: u32, args: &Args) {
        let (name, ticks) = match args.within {
            Some(Horizon::Ticks(ticks) | Horizon::Milliseconds(ticks)) => {
                ("TimedDedup", Some(ticks))
            }
            None => ("Dedup", None),
        };
        self.tick = matches!(args.within, Some(Horizon::Milliseconds(_))).then_some("1 ms");
        let offer = |accuracy| WindowFilter::new(last, ticks, accuracy).map(|filter| filter.offer);
        let rate = match (args.rate, args.bytes) {
            (None, Some(_)) => {
                let digit_rates = (1..=FINEST_RATE_EXPONENT).rev().flat_map(|exponent| {
                    (1..10).filter_map(move |digit| format!("{digit}e-{exponent}").parse().ok())
                });
                let mut fitting =
                    digit_rates.filter(|&rate| self.admits(offer(Accuracy::Rate(rate))));
                fitting.next().unwrap_or(window::DEFAULT_RATE)
            }
            (rate, _) => rate.unwrap_or(window::DEFAULT_RATE),
        };
        self.add(name, offer(Accuracy::Rate(rate)));
        self.add(
            &format!("{name} with exact: u32"),
            offer(Accuracy::ExactU32),
        );
        self.add(
            &format!("{name} with exact: u64"),
            offer(Accuracy::ExactU64),
        );
    }

    fn is_within_budget(&self, offer: &Offer) -> bool {
        self.budget
            .is_none_or(|budget| offer.bytes <= budget.into())
    }

    fn admits(&self, offer: Result<Offer, ShapeError>) -> bool {
        offer.is_ok_and(|offer| self.is_within_budget(&offer))
    }

    fn add(&mut self, filter: &str, offer: Result<Offer, ShapeError>) {
        let reason = match offer {
            Ok(offer) if self.is_within_budget(&offer) => return self.filters.push(offer),
            Ok(offer) => format!("it needs {} bytes", figure(offer.bytes)),
            Err(error) => error.to_string(),
        };
        self.unfit.push(Unfit {
            filter: filter.to_owned(),
            reason,
        });
    }
}

impl Display for Unfit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.filter, self.reason)
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut row = |[filter, keys, bytes, rate, rust]: [&str; 5]| {
            writeln!(f, "{filter:<13} {keys:>11} {bytes:>11}  {rate:<9}  {rust}")
        };
        row(["Filter", "Keys", "Bytes", "Real rate", "Rust"])?;
        for offer in &self.filters {
            let (keys, bytes) = (figure(offer.keys), figure(offer.bytes));
            row([
                offer.filter,
                &keys,
                &bytes,
                &rate_in_words(offer.rate),
                &offer.rust,
            ])?;
        }
        if let Some(tick) = self.tick {
            writeln!(f, "\n`within` counts ticks of {tick}.")?;
        }
        if !self.unfit.is_empty() {
            writeln!(f, "\nThese do not fit:")?;
        }
        self.unfit
            .iter()
            .try_for_each(|unfit| writeln!(f, "  {unfit}"))
    }
}
