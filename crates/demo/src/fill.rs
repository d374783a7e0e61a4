//! A trace through a set filter, which forgets nothing and so fills up.

use std::collections::HashSet;
use std::fmt;

use anyhow::{Context, Result, ensure};
use protocol::replay::{Filter, Load, Verdict};
use sievelet::__any::SetKind;
use sievelet_cli::reading::trace::Record;
use sievelet_cli::reports::words::figure;

use crate::outcome::Outcome;
use crate::replay::Replay;
use crate::stage::Stage;
use crate::table;

/// Absent keys that the firmware tests at each stop.
pub const PROBES: u32 = 50_000;

/// A set filter ignores the time.
const NO_CLOCK: u32 = 0;

/// Where to stop and measure, in percent of the keys that the filter was sized for.
const STOPS: [u64; 8] = [25, 50, 75, 100, 125, 150, 200, 400];

/// How a set filter fared.
pub struct Report {
    /// For each record, whether the firmware took it for new.
    pub is_new: Vec<bool>,
    /// In order; the last is at the end of the trace.
    pub stops: Vec<Stop>,
    /// Packets answered "new" although the filter had recorded them.
    pub false_negatives: u32,
    keys: u32,
    title: String,
}

/// The filter after some part of the trace.
pub struct Stop {
    /// Different keys so far.
    pub distinct: u32,
    /// Of those, taken for a copy at first sight.
    pub mistaken: u32,
    /// Packets that a full filter could not record.
    pub refused: u32,
    /// As the firmware measured it.
    pub load: Load,
}

/// Plays `records` through the set whose `Kind` has this number, sized for `keys` at `rate`.
pub fn run(stage: &Stage, records: &[Record], kind: u8, keys: u32, rate: f64) -> Result<Report> {
    let name = SetKind::from_number(kind).context("no such set")?.name;
    let mut replay = Replay::start(stage, Filter::Set { kind, keys, rate })?;
    stage.expect_steps(records.len());
    let (mut seen, mut recorded) = (HashSet::new(), HashSet::new());
    let (mut mistaken, mut refused, mut false_negatives) = (0, 0, 0);
    let (mut is_new, mut stops) = (Vec::new(), Vec::new());
    for end in stretch_ends(records, keys) {
        let stretch = &records[is_new.len()..end];
        let verdicts = replay.play(stretch.iter().map(|record| (record, NO_CLOCK)))?;
        for (record, verdict) in stretch.iter().zip(verdicts) {
            let (key, new) = (record.key(), verdict != Verdict::Duplicate);
            mistaken += u32::from(seen.insert(key) && !new);
            false_negatives += u32::from(new && recorded.contains(&key));
            match verdict {
                Verdict::New => _ = recorded.insert(key),
                Verdict::Unrecorded => refused += 1,
                Verdict::Duplicate => {}
            }
            is_new.push(new);
        }
        stops.push(Stop {
            distinct: seen.len() as u32,
            mistaken,
            refused,
            load: replay.measure(PROBES, NO_CLOCK)?,
        });
    }
    let (sized_for, bytes) = (figure(keys), figure(replay.ram_bytes));
    let seed = replay.seed;
    replay.stop()?;
    Ok(Report {
        is_new,
        stops,
        false_negatives,
        keys,
        title: format!("{name}: {sized_for} keys at rate {rate}, {bytes} bytes, seed {seed}"),
    })
}

/// How many records have been played at each stop.
fn stretch_ends(records: &[Record], keys: u32) -> Vec<usize> {
    let stops = STOPS.map(|percent| (u64::from(keys) * percent).div_ceil(100));
    let mut seen = HashSet::new();
    let mut is_stop = |end: &usize| {
        let at_stop = seen.insert(records[end - 1].key()) && stops.contains(&(seen.len() as u64));
        at_stop || *end == records.len()
    };
    (1..=records.len()).filter(&mut is_stop).collect()
}

impl Outcome for Report {
    fn verify(&self) -> Result<()> {
        ensure!(self.false_negatives == 0, "the filter lost keys");
        Ok(())
    }

    fn verdicts(&self) -> &[bool] {
        &self.is_new
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.title)?;
        let heading = [
            "distinct keys",
            "its own count",
            "false positives",
            "keys mistaken",
            "refused",
            "overfull",
        ];
        let rows = self.stops.iter().map(|stop| {
            let percent = u64::from(stop.distinct) * 100 / u64::from(self.keys);
            [
                format!("{} ({percent}%)", figure(stop.distinct)),
                figure(stop.load.keys),
                table::percent(stop.load.false_positives, PROBES),
                figure(stop.mistaken),
                figure(stop.refused),
                if stop.load.overfull { "yes" } else { "no" }.to_owned(),
            ]
        });
        table::write(f, heading, rows)?;
        let (packets, probes) = (figure(self.is_new.len() as u64), figure(PROBES));
        let lost = self.false_negatives;
        writeln!(f, "\n{packets} packets, {lost} false negatives.")?;
        writeln!(f, "False positives are among {probes} absent keys.")?;
        writeln!(
            f,
            "A set never forgets: it also drops every packet whose number is used again."
        )
    }
}
