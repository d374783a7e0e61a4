//! The duplicates of a replay that were probably no copies. The filter kept its contract on them,
//! so no other figure shows that they are lost.

use crate::analysis::odd_senders::{Share, shares};
use crate::analysis::sightings::Sightings;
use crate::analysis::traffic::{Class, Judgement, classify};
use crate::progress;
use crate::reading::trace::Trace;

pub struct Swallowed {
    pub reused: Vec<Share>,
    pub doubtful: Vec<Share>,
}

impl Swallowed {
    pub fn find(
        trace: &Trace,
        sightings: &Sightings,
        is_new: &[bool],
        within_ms: Option<u32>,
    ) -> Self {
        let progress = progress::bar("weighing the duplicates", 2);
        // The horizon is on trial here, unless the protocol repeats on purpose and only the user knows.
        let repeats_on_purpose = trace.protocol.is_some_and(|it| it.counter_bits.is_none());
        let given_ms = within_ms
            .filter(|_| repeats_on_purpose)
            .map(|ms| ms + ms.div_ceil(4));
        let judgement = Judgement::of(trace, sightings).with_given_horizon(given_ms);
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
        Self {
            reused: shares(reused.iter()),
            doubtful: shares(doubtful.iter()),
        }
    }
}
