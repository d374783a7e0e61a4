//! What the trace cannot tell, in plain words.

use serde::Serialize;

use crate::analysis::horizon;
use crate::analysis::traffic::{Judgement, Repeat, Repeats};
use crate::reading::duration::describe;
use crate::reports::language::Language;
use crate::reports::words::counted;

/// A finding is worth a word if it concerns at least one repeat in this many.
const NOTABLE_ONE_IN: usize = 100;

#[derive(Serialize)]
pub struct Doubt {
    pub message: String,
    /// The horizon to use if the repeats are copies. The advice takes them for new packets.
    if_copies_ms: u32,
}

pub fn find(repeats: &Repeats, chosen_ms: u32) -> Option<Doubt> {
    let is_caught = |repeat: &Repeat| repeat.after_ms <= chosen_ms.into();
    let passing = &repeats.doubtful[repeats.doubtful.partition_point(is_caught)..];
    let (first, last) = (passing.first()?.after_ms, passing.last()?.after_ms);
    let count = passing.len();
    if !is_worth_a_word(count, repeats) {
        return None;
    }
    let if_copies_ms = horizon::covering(last);
    let when = match [first, last].map(describe) {
        [first, last] if first == last => first,
        [first, last] => format!("{first} to {last}"),
    };
    let message = format!(
        "the trace cannot tell copies from new packets for {}, {when} after the same key. To lose no packet, the advice lets them pass, with a horizon of {}. If they are copies, use {}",
        counted(count as u64, "repeat"),
        describe(chosen_ms.into()),
        describe(if_copies_ms)
    );
    Some(Doubt {
        message,
        if_copies_ms: if_copies_ms as u32,
    })
}

/// Advice to use `Changes`, if most of the keys that come back are those of senders with no counter,
/// and most senders have none.
pub fn hint(repeats: &Repeats, judgement: &Judgement, language: Language) -> Option<String> {
    let returns = || repeats.reused.iter().chain(&repeats.doubtful);
    let uncounted = returns().filter(|packet| !judgement.habits[&packet.source].counts);
    let counting = judgement
        .habits
        .values()
        .filter(|habits| habits.counts)
        .count();
    let applies = is_worth_a_word(returns().count(), repeats)
        && 2 * uncounted.count() > returns().count()
        && 2 * counting < judgement.habits.len();
    let changes = match language {
        Language::Rust => "Changes",
        Language::C => "SIEVELET_CHANGES",
        Language::Cpp => "sievelet::Changes",
    };
    applies.then(|| {
        format!("the key has no counter, and its values come back. If they are readings and you want each change, use `{changes}`: a window would drop a return to an earlier value")
    })
}

fn is_worth_a_word(count: usize, repeats: &Repeats) -> bool {
    count * NOTABLE_ONE_IN >= repeats.copies.len() + repeats.reused.len() + repeats.doubtful.len()
}
