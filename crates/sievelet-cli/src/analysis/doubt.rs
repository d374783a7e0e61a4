//! What the trace cannot tell.

use crate::analysis::sightings::Sightings;
use crate::analysis::traffic::{Judgement, Repeat, Repeats};
use crate::analysis::{horizon, trade_off};

/// A finding is worth a word if it concerns at least one repeat in this many.
const NOTABLE_ONE_IN: usize = 100;

/// Repeats past the horizon that may be either copies or new packets.
pub struct Doubt {
    pub count: u64,
    /// Those that are dropped all the same, because a late copy has just passed as new.
    pub dropped: u64,
    pub soonest_ms: u64,
    pub latest_ms: u64,
    /// The horizon to use if the repeats are copies. The advice takes them for new packets.
    pub if_copies_ms: u32,
}

pub fn find(
    sightings: &Sightings,
    repeats: &Repeats,
    judgement: &Judgement,
    chosen_ms: u32,
) -> Option<Doubt> {
    let is_caught = |repeat: &Repeat| repeat.after_ms <= chosen_ms.into();
    let late = &repeats.doubtful[repeats.doubtful.partition_point(is_caught)..];
    let (soonest_ms, latest_ms) = (late.first()?.after_ms, late.last()?.after_ms);
    if !is_worth_a_word(late.len(), repeats) {
        return None;
    }
    let passes = trade_off::passes(sightings, chosen_ms);
    let dropped = late.iter().filter(|repeat| !passes[repeat.index as usize]);
    Some(Doubt {
        count: late.len() as u64,
        dropped: dropped.count() as u64,
        soonest_ms,
        latest_ms,
        if_copies_ms: horizon::covering(latest_ms).min(judgement.longest_copy_ms) as u32,
    })
}

/// Whether most of the keys that come back are those of senders with no counter, and most senders
/// have none.
pub fn has_no_counter(repeats: &Repeats, judgement: &Judgement) -> bool {
    let returns = || repeats.reused.iter().chain(&repeats.doubtful);
    let uncounted = returns().filter(|packet| !judgement.habits[&packet.source].counts);
    let counting = judgement
        .habits
        .values()
        .filter(|habits| habits.counts)
        .count();
    is_worth_a_word(returns().count(), repeats)
        && 2 * uncounted.count() > returns().count()
        && 2 * counting < judgement.habits.len()
}

fn is_worth_a_word(count: usize, repeats: &Repeats) -> bool {
    count * NOTABLE_ONE_IN >= repeats.copies.len() + repeats.reused.len() + repeats.doubtful.len()
}
