//! Names the senders that a horizon does not suit, or that behave unlike the others.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::analysis::audit::Window;
use crate::analysis::traffic::{Judgement, Repeat, Repeats};
use crate::reading::duration::describe;
use crate::reading::trace::Trace;
use crate::reports::words::{counted, quoted};

const MOST_NAMED: usize = 5;

#[derive(Serialize)]
pub struct OddSender {
    pub sender: String,
    pub habit: String,
}

/// One sender's part of a sorted list of repeats.
#[derive(Clone, Copy)]
pub struct Share {
    pub source: u32,
    pub count: u64,
    soonest_ms: u64,
    latest_ms: u64,
}

/// Largest first.
pub fn shares<'a>(sorted: impl Iterator<Item = &'a Repeat>) -> Vec<Share> {
    let mut shares = BTreeMap::new();
    for &Repeat {
        source, after_ms, ..
    } in sorted
    {
        let first = Share {
            source,
            count: 0,
            soonest_ms: after_ms,
            latest_ms: 0,
        };
        let share = shares.entry(source).or_insert(first);
        (share.count, share.latest_ms) = (share.count + 1, after_ms);
    }
    let mut shares: Vec<_> = shares.into_values().collect();
    shares.sort_by_key(|share| std::cmp::Reverse(share.count));
    shares
}

/// The few that matter most: first those that lose packets, then those whose keys come back for no
/// reason that their counters show, and then those with late copies.
pub fn find(
    trace: &Trace,
    judgement: &Judgement,
    repeats: &Repeats,
    window: Window,
) -> Vec<OddSender> {
    let senders = judgement.counters.sources as usize;
    if senders < 2 {
        return Vec::new();
    }
    let reuses = |share: &Share| {
        let what = if judgement.habits[&share.source].is_stuck {
            "always sends the same key"
        } else {
            "reuses keys"
        };
        format!("{what}, after as little as {}", describe(share.soonest_ms))
    };
    let too_soon = repeats
        .reused
        .iter()
        .take_while(|packet| packet.after_ms < window.expiry_ms());
    let losing = shares(too_soon).into_iter().map(|share| {
        let packets = counted(share.count, "packet");
        (
            share.source,
            format!(
                "{}, so this horizon may drop up to {packets} of it",
                reuses(&share)
            ),
        )
    });

    let mut unexplained = shares(
        repeats
            .reused
            .iter()
            .filter(|packet| !judgement.habits[&packet.source].has_laps),
    );
    unexplained.sort_by_key(|share| share.soonest_ms);
    if 2 * unexplained.len() > senders {
        unexplained.clear();
    }
    let unexplained = unexplained
        .iter()
        .map(|share| (share.source, reuses(share)));

    let horizon_ms = window.within_ms.map_or(u64::MAX, u64::from);
    let late = shares(
        repeats
            .copies
            .iter()
            .filter(|copy| copy.after_ms > horizon_ms),
    )
    .into_iter()
    .map(|share| {
        let (packets, latest) = (counted(share.count, "packet"), describe(share.latest_ms));
        (
            share.source,
            format!("repeats {packets} after the horizon, up to {latest} late"),
        )
    });

    let mut named: Vec<(u32, String)> = Vec::new();
    for (source, habit) in losing.chain(unexplained).chain(late) {
        if named.len() < MOST_NAMED && named.iter().all(|other| other.0 != source) {
            named.push((source, habit));
        }
    }
    named
        .into_iter()
        .map(|(source, habit)| OddSender {
            sender: trace.source_name(source),
            habit,
        })
        .collect()
}

/// Such as `"7", "9" and 3 more`. It is empty if the key names no sender.
pub fn names(trace: &Trace, shares: &[Share]) -> String {
    let named = shares
        .iter()
        .take(MOST_NAMED)
        .map(|share| trace.source_name(share.source));
    let named: Vec<_> = named
        .filter(|name| !name.is_empty())
        .map(|name| quoted(&name))
        .collect();
    match shares.len().saturating_sub(MOST_NAMED) {
        0 => named.join(", "),
        more => format!("{} and {more} more", named.join(", ")),
    }
}
