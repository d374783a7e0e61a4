//! The duplicates of a replay that were probably no copies. The filter kept its contract on them,
//! so no other figure shows that they are lost.

use serde::Serialize;

use crate::analysis::odd_senders::{names, shares};
use crate::analysis::sightings::Sightings;
use crate::analysis::traffic::{Class, Judgement, Repeat, classify};
use crate::reading::duration::describe;
use crate::reading::trace::Trace;
use crate::reports::progress;
use crate::reports::words::counted;

#[derive(Serialize)]
pub struct Swallowed {
    packets_dropped: u64,
    doubtful_dropped: u64,
    pub warnings: Vec<String>,
}

impl Swallowed {
    pub fn find(trace: &Trace, sightings: &Sightings, is_new: &[bool]) -> Self {
        let progress = progress::bar("weighing the duplicates", 2);
        let judgement = Judgement::of(sightings, trace.has_numeric_sequence);
        progress.inc(1);
        // `Repeats` would list every record, and only the dropped ones are needed.
        let (mut reused, mut doubtful) = (Vec::new(), Vec::new());
        classify(sightings, &judgement, None, |index, class| match class {
            Class::Reused(repeat) if !is_new[index] => reused.push(repeat),
            Class::Doubtful(repeat) if !is_new[index] => doubtful.push(repeat),
            _ => {}
        });
        reused.sort_unstable();
        doubtful.sort_unstable();
        let warning = |dropped: &[Repeat], what: &str| {
            let soonest = describe(dropped.first()?.after_ms);
            let senders = match names(trace, &shares(dropped.iter())) {
                names if names.is_empty() => names,
                names => format!(", from {names}"),
            };
            let count = counted(dropped.len() as u64, "duplicate");
            Some(format!(
                "{count} {what}{senders}. The soonest came {soonest} after its key: `plan --trace` finds a safer horizon"
            ))
        };
        let warnings = [
            warning(
                &reused,
                "may well be lost: they look like new packets with a reused key",
            ),
            warning(&doubtful, "could be either copies or new packets"),
        ];
        Self {
            packets_dropped: reused.len() as u64,
            doubtful_dropped: doubtful.len() as u64,
            warnings: warnings.into_iter().flatten().collect(),
        }
    }
}
