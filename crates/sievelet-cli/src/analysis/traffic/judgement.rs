//! Decides what each record is, from its sender's evidence and from what is usual in the trace.
//!
//! Copies depend on the network, so they take about as long for every sender. The gaps between
//! sightings are therefore cut in two at one length, and a sender overrules that cut only with
//! evidence of its own.

use std::collections::HashMap;

use super::counters::Counters;
use super::evidence::{Evidence, Sender};
use crate::analysis::sightings::Sightings;
use crate::reading::trace::Trace;

/// No sender weighs more than one with this many repeats, so a chatty one cannot decide for all.
const FULL_WEIGHT: f32 = 50.0;
/// A gap this many times longer than the one before it starts another group of repeats.
const BREAK_FACTOR: u64 = 3;
/// Repeats that come within this time need no evidence to be taken for copies.
const SOON_MS: u64 = 1_000;
/// A sender overrules the cut if it shows at least this many cases of quick reuse...
const FEWEST_QUICK_REUSES: usize = 4;
/// ...and they are at least one in this many of its quick repeats.
const QUICK_REUSE_ONE_IN: usize = 8;
/// The copies of one packet stop within this many usual gaps, however many they are.
const LONGEST_FLOOD: u64 = 8;
/// A sender that reuses keys after some time is taken to do so from this many times sooner.
const REUSE_SPREAD: u64 = 8;

/// What a record is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nature {
    /// A packet whose key is new.
    Fresh,
    Copy,
    /// A new packet with an old key.
    Reuse,
    /// A copy if it comes within the usual time of its packet, and otherwise in doubt.
    CopyIfSoon,
    /// The trace cannot tell. It counts as a new packet, because dropping one is the worse error.
    Doubtful,
}

/// What a sender is like.
#[derive(Clone, Copy, Default)]
pub struct Habits {
    /// Its last key column climbs, as one counter or a few do.
    pub counts: bool,
    /// Its counter was followed through a wrap or a restart.
    pub has_laps: bool,
    /// It sends nothing but one key.
    pub is_stuck: bool,
    longest_span_ms: u64,
    soonest_reuse_ms: Option<u64>,
    reuses_quickly: bool,
}

pub struct Judgement {
    /// One for each record.
    pub natures: Vec<Nature>,
    /// The longest gap between two sightings that is usual for a copy.
    pub usual_ms: u64,
    /// No copy comes later than this after its packet.
    pub longest_copy_ms: u64,
    /// The user has said that a repeat within this time is a copy.
    pub given_horizon_ms: Option<u64>,
    pub counters: Counters,
    /// Those of each sender that has a repeat.
    pub habits: HashMap<u32, Habits>,
}

/// A repeat's say on where to cut.
struct Vote {
    gap_ms: u64,
    weight: f32,
    evidence: Evidence,
}

impl Judgement {
    pub fn of(trace: &Trace, sightings: &Sightings) -> Self {
        let records = sightings.records;
        let mut by_source: Vec<_> = records
            .iter()
            .map(|record| record.source)
            .zip(0_u32..)
            .collect();
        by_source.sort_unstable();
        let senders = || by_source.chunk_by(|a, b| a.0 == b.0);
        let gap_ms = |index: usize| {
            Some(records[index].time_ms - records[sightings.previous(index)?].time_ms)
        };

        let mut counters = Counters::of_width(trace.protocol.and_then(|it| it.counter_bits));
        let (mut habits, mut votes) = (HashMap::new(), Vec::new());
        let mut evidence = vec![Evidence::FirstSighting; records.len()];
        for members in senders() {
            let sender = sender(sightings, members, trace.has_numeric_sequence);
            counters.sources += 1;
            let own = sender.weigh(&mut counters);
            let weight = (FULL_WEIGHT / sender.repeats().count() as f32).min(1.0);
            for (earlier, repeat) in sender.repeats() {
                evidence[members[repeat].1 as usize] = own[repeat];
                votes.push(Vote {
                    gap_ms: sender.gap_ms(earlier, repeat),
                    weight,
                    evidence: own[repeat],
                });
            }
            if sender.repeats().next().is_some() {
                habits.insert(
                    members[0].0,
                    Habits {
                        counts: sender.counts(),
                        has_laps: own.contains(&Evidence::NewLap),
                        is_stuck: sender.values.iter().all(|&value| value == sender.values[0]),
                        longest_span_ms: sender.longest_span_ms(),
                        ..Habits::default()
                    },
                );
            }
        }
        let usual_ms = cut(votes);

        let mut natures = vec![Nature::Fresh; records.len()];
        for members in senders() {
            let Some(habits) = habits.get_mut(&members[0].0) else {
                continue;
            };
            let indices = members.iter().map(|&(_, index)| index as usize);
            let repeats =
                indices.filter_map(|index| Some((index, gap_ms(index)?, evidence[index])));
            habits.learn(
                repeats
                    .clone()
                    .map(|(_, gap_ms, evidence)| (gap_ms, evidence)),
                usual_ms,
            );
            for (index, gap_ms, evidence) in repeats {
                natures[index] = habits.nature(gap_ms, evidence, usual_ms);
            }
        }
        Self {
            natures,
            usual_ms,
            longest_copy_ms: trace.protocol.map_or(u64::MAX, |it| it.longest_copy_ms),
            given_horizon_ms: None,
            counters,
            habits,
        }
    }

    /// Whether a reuse by `source` stands against a horizon that the user gave. Only a counter that
    /// is seen to come round overrules the user.
    pub fn proves_reuse(&self, source: u32) -> bool {
        self.given_horizon_ms.is_none() || self.habits[&source].has_laps
    }

    /// The user knows how late copies come, better than the protocol's table does.
    pub fn with_given_horizon(self, horizon_ms: Option<u32>) -> Self {
        let given_horizon_ms = horizon_ms.map(u64::from);
        Self {
            longest_copy_ms: self.longest_copy_ms.max(given_horizon_ms.unwrap_or(0)),
            given_horizon_ms,
            ..self
        }
    }
}

/// `members` are the source and the index of each of its records.
fn sender(sightings: &Sightings, members: &[(u32, u32)], has_numbers: bool) -> Sender {
    let records = || {
        members
            .iter()
            .map(|&(_, index)| sightings.records[index as usize])
    };
    let position =
        |index: usize| members.partition_point(|member| (member.1 as usize) < index) as u32;
    Sender {
        times: records().map(|record| record.time_ms).collect(),
        values: records().map(|record| record.sequence).collect(),
        previous: members
            .iter()
            .map(|&(_, index)| sightings.previous(index as usize).map(position))
            .collect(),
        has_numbers,
        trace_ms: sightings.records[sightings.records.len() - 1].time_ms
            - sightings.records[0].time_ms,
    }
}

/// The longest gap that is usual for a copy. The cut first goes as far as there is evidence for
/// copies. It then goes on through the repeats that follow without a break, until reuse sets in.
fn cut(mut votes: Vec<Vote>) -> u64 {
    votes.sort_unstable_by_key(|vote| vote.gap_ms);
    let proven = best_cut(&votes, 0, -0.2);
    let rest = &votes[votes.partition_point(|vote| vote.gap_ms <= proven)..];
    let mut reached = proven;
    let unbroken = rest.iter().take_while(|vote| {
        let follows = vote.gap_ms <= SOON_MS.max(BREAK_FACTOR * reached);
        reached = vote.gap_ms;
        follows
    });
    best_cut(&rest[..unbroken.count()], proven, 1.0)
}

/// The gap up to which the sorted votes speak most for copies. Evidence for reuse counts double,
/// and a repeat with no evidence counts `lacking`.
fn best_cut(votes: &[Vote], start_ms: u64, lacking: f64) -> u64 {
    let (mut best, mut sum) = ((0.0, start_ms), 0.0);
    for equals in votes.chunk_by(|a, b| a.gap_ms == b.gap_ms) {
        for vote in equals {
            sum += f64::from(vote.weight)
                * match vote.evidence {
                    evidence if evidence.is_for_copy() => 1.0,
                    evidence if evidence.is_for_reuse() => -2.0,
                    _ => lacking,
                };
        }
        if sum > best.0 {
            best = (sum, equals[0].gap_ms);
        }
    }
    best.1
}

impl Habits {
    fn learn(&mut self, repeats: impl Iterator<Item = (u64, Evidence)>, usual_ms: u64) {
        let (mut quick, mut quick_reuses) = (0, 0);
        for (gap_ms, evidence) in repeats {
            if gap_ms <= usual_ms {
                quick += 1;
                quick_reuses += usize::from(evidence.is_for_reuse());
            } else if evidence.is_for_reuse() {
                self.soonest_reuse_ms = Some(self.soonest_reuse_ms.unwrap_or(gap_ms).min(gap_ms));
            }
        }
        let may_be_floods = !self.has_laps && self.longest_span_ms <= LONGEST_FLOOD * usual_ms;
        self.reuses_quickly =
            !may_be_floods && quick_reuses >= FEWEST_QUICK_REUSES.max(quick / QUICK_REUSE_ONE_IN);
    }

    fn nature(&self, gap_ms: u64, evidence: Evidence, usual_ms: u64) -> Nature {
        let is_usual = gap_ms <= usual_ms;
        let reuses_by_then = self
            .soonest_reuse_ms
            .is_some_and(|ms| ms / REUSE_SPREAD <= gap_ms);
        match evidence {
            Evidence::CounterGoesOn => Nature::Copy,
            _ if evidence.is_for_reuse() && (!is_usual || self.reuses_quickly) => Nature::Reuse,
            Evidence::Bunched if is_usual => Nature::Copy,
            _ if is_usual => Nature::CopyIfSoon,
            _ if reuses_by_then => Nature::Reuse,
            _ => Nature::Doubtful,
        }
    }
}
