//! What the managed flood saved and what it cost, beside a yes-or-no window.

use std::fmt;

use anyhow::{Result, bail};
use protocol::mesh::{Reply, Rules};
use sievelet_cli::reports::words::figure;

use super::judge::{Findings, MixUps};
use super::traffic::{Event, Step};
use super::yes_or_no::YesOrNo;
use crate::outcome::{Outcome, describe_window};
use crate::table;

/// What the router did.
pub struct Report {
    /// The seed of the traffic and of the router.
    pub seed: u32,
    /// The router's constants.
    pub rules: Rules,
    /// What happened to it.
    pub steps: Vec<Step>,
    /// Its reply to each step.
    pub replies: Vec<Reply>,
    /// Its log.
    pub log: Vec<String>,
    /// Those replies, judged.
    pub findings: Findings,
    /// The same traffic through a yes-or-no window.
    pub yes_or_no: YesOrNo,
}

impl Report {
    /// The window's transmissions less the router's. Forwards that the router lost are no saving,
    /// so they count as if it had sent them.
    pub fn saved(&self) -> i64 {
        let counts = self.findings.counts;
        let wanted = counts.first_forwards + counts.added - counts.cancelled;
        i64::from(self.yes_or_no.sent) - i64::from(wanted)
    }

    fn count(&self, is_counted: fn(Event) -> bool) -> String {
        let steps = self.steps.iter().filter(|step| is_counted(step.event));
        figure(steps.count() as u64)
    }

    fn write_transmissions(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (counts, window_sent) = (self.findings.counts, self.yes_or_no.sent);
        let both = |name: &str, count| [name.to_owned(), figure(count), figure(window_sent)];
        let change = |name: &str, sign: char, count: u32| {
            let count = format!("{sign}{}", figure(count));
            [name.to_owned(), count, "0".to_owned()]
        };
        let never_queued = counts.turned_away - counts.retried;
        let rows = [
            both("new packets with hops left", counts.first_forwards),
            change("  added for a higher hop limit", '+', counts.added),
            change("  cancelled after enough copies", '-', counts.cancelled),
            change("  lost to a full queue", '-', never_queued),
            change("  lost in a reboot", '-', counts.lost_in_reboot),
            both("sent", counts.sent),
        ];
        table::write(f, ["Transmissions", "router", "yes-or-no window"], rows)
    }

    fn write_mix_ups(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |name: &str, count: fn(&MixUps) -> u32| {
            let [router, window] = [&self.findings.mix_ups, &self.yes_or_no.mix_ups].map(count);
            [name.to_owned(), figure(router), figure(window)]
        };
        let rows = [
            row("new packets taken for copies", |m| m.new_taken_for_copy),
            row("copies taken for new packets", |m| m.copy_taken_for_new),
        ];
        table::write(f, ["Mix-ups", "router", "yes-or-no window"], rows)
    }
}

impl Outcome for Report {
    fn verify(&self) -> Result<()> {
        match self.findings.wrong.first() {
            Some(first) => bail!("the router departed from the model: {first:?}"),
            None => Ok(()),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (rules, findings) = (self.rules, &self.findings);
        writeln!(
            f,
            "Router: {}, a queue of {}, {} bytes, seed {}",
            describe_window(rules.last, rules.within_ms),
            rules.queue_places,
            figure(rules.ram_bytes),
            self.seed,
        )?;
        writeln!(
            f,
            "Simulated traffic: {} copies of {} packets, over {} boots of the router",
            self.count(|event| matches!(event, Event::Heard { .. })),
            figure(findings.mix_ups.packets()),
            self.count(|event| event == Event::Boot),
        )?;
        writeln!(
            f,
            "{} answers judged against a model: {} wrong",
            figure(self.steps.len() as u64),
            figure(findings.wrong.len() as u64),
        )?;
        // The counts are the model's, and say nothing about a router that departed from it.
        if !findings.wrong.is_empty() {
            return Ok(());
        }
        self.write_transmissions(f)?;
        self.write_mix_ups(f)?;

        let difference = self.saved().unsigned_abs() as u32;
        writeln!(
            f,
            "\nThe managed flood {} {} transmissions ({}). Lost forwards do not count as saved.",
            if self.saved() < 0 { "added" } else { "saved" },
            figure(difference),
            table::percent(difference, self.yes_or_no.sent),
        )?;
        writeln!(
            f,
            "It raised the hop limit of {} waiting forwards at no cost, and pushed {} records out early.",
            figure(findings.counts.raised),
            figure(findings.counts.pushed_out),
        )
    }
}
