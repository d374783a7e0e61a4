//! Finds the senders that a horizon does not suit, or that behave unlike the others.

use std::collections::BTreeMap;

use crate::analysis::audit::Window;
use crate::analysis::traffic::{Judgement, Repeat, Repeats};

pub const MOST_NAMED: usize = 5;

pub struct OddSender {
    pub share: Share,
    pub habit: Habit,
    /// It always sends the same key.
    pub is_stuck: bool,
}

#[derive(Clone, Copy)]
pub enum Habit {
    /// It reuses keys within the horizon.
    LosesPackets,
    /// Its keys come back for no reason that its counter shows.
    ReusesKeys,
    /// Its copies come after the horizon.
    RepeatsLate,
}

/// One sender's part of a sorted list of repeats.
#[derive(Clone, Copy)]
pub struct Share {
    pub source: u32,
    pub count: u64,
    pub soonest_ms: u64,
    pub latest_ms: u64,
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

/// The new packets whose keys come back before `window` is sure to have forgotten them.
pub fn at_risk<'a>(
    judgement: &Judgement,
    repeats: &'a Repeats,
    window: Window,
) -> impl Iterator<Item = &'a Repeat> {
    let reused = repeats.reused.iter();
    reused
        .take_while(move |packet| packet.after_ms < window.expiry_ms())
        .filter(|packet| judgement.proves_reuse(packet.source))
}

/// The few that matter most, in the order of [`Habit`].
pub fn find(judgement: &Judgement, repeats: &Repeats, window: Window) -> Vec<OddSender> {
    let senders = judgement.counters.sources as usize;
    if senders < 2 {
        return Vec::new();
    }
    let too_soon = at_risk(judgement, repeats, window);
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
    let horizon_ms = window.within_ms.map_or(u64::MAX, u64::from);
    let late = repeats
        .copies
        .iter()
        .filter(|copy| copy.after_ms > horizon_ms);

    let mut found: Vec<OddSender> = Vec::new();
    for (shares, habit) in [
        (shares(too_soon), Habit::LosesPackets),
        (unexplained, Habit::ReusesKeys),
        (shares(late), Habit::RepeatsLate),
    ] {
        for share in shares {
            let is_other = |odd: &OddSender| odd.share.source != share.source;
            if found.len() < MOST_NAMED && found.iter().all(is_other) {
                let is_stuck = judgement.habits[&share.source].is_stuck;
                found.push(OddSender {
                    share,
                    habit,
                    is_stuck,
                });
            }
        }
    }
    found
}
