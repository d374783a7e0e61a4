//! Chooses the horizon: long enough for the copies, and short enough that no real packet is lost.

use std::collections::{HashMap, HashSet};

use crate::analysis::traffic::{Repeat, Repeats};
use crate::reading::duration::LONGEST_HORIZON;
use crate::reading::trace::{Protocol, Trace};

/// The horizon is this many times the delay of the latest copy, unless keys are reused sooner.
const MARGIN: u64 = 2;
const SHORTEST_MS: u64 = 1_000;
/// A dropped packet is lost, while a copy that passes costs one transmission.
const COPIES_PER_DROPPED_PACKET: usize = 10;
/// One copy in this many may pass, for the sake of a margin against reuse.
const SACRIFICED_ONE_IN: usize = 200;
/// The horizon ignores the latest copy in this many...
const IGNORED_ONE_IN: usize = 1_000;
/// ...and up to one in this many, or a single one...
const STRAGGLER_ONE_IN: usize = 100;
/// ...if they are this many times later than the copy before them.
const STRAGGLER_FACTOR: u64 = 4;
/// Senders are odd only if they are at most one in this many, or a single one...
const ODD_ONE_IN: usize = 50;
/// ...among at least this many.
const FEWEST_SENDERS: usize = 4;

/// The copies that a horizon was chosen to cover.
#[derive(Clone, Copy)]
pub struct Grounds {
    pub latest_copy_ms: Option<u64>,
    /// Copies that came later still, and were ignored.
    pub stragglers: u64,
    /// The step of the trace's clock, if that is coarse. The horizon is no shorter.
    pub clock_step_ms: Option<u64>,
    /// The protocol, if its longest copy has cut the horizon short.
    pub capped_by: Option<&'static Protocol>,
}

pub fn choose(trace: &Trace, repeats: &Repeats) -> (u32, Grounds) {
    let copies = usual_copies(&repeats.copies);
    let mut wanted = covering(copies.last().copied().unwrap_or(0));
    let grounds = Grounds {
        latest_copy_ms: copies.last().copied(),
        stragglers: (repeats.copies.len() - copies.len()) as u64,
        clock_step_ms: trace.coarse_step_ms(),
        capped_by: trace.protocol.filter(|it| it.longest_copy_ms < wanted),
    };
    wanted = grounds.capped_by.map_or(wanted, |it| it.longest_copy_ms);
    let limits = new_packets_to_spare(repeats, &copies);
    let mut ms = with_room_for_reuse(cheapest(wanted, &copies, &limits), &copies, &limits);
    if ms < wanted {
        // Two digits, so that the report and the line of Rust show the same number.
        ms -= ms % 10_u64.pow(ms.ilog10().saturating_sub(1));
    }
    let longest = trace.protocol.map_or(u64::MAX, |it| it.longest_copy_ms);
    let shortest = grounds.clock_step_ms.unwrap_or(0).min(longest);
    (ms.max(shortest) as u32, grounds)
}

/// The horizon for copies that come this late, if nothing else limits it.
pub fn covering(latest_ms: u64) -> u64 {
    round_up((MARGIN * latest_ms).max(SHORTEST_MS)).min(LONGEST_HORIZON.into())
}

/// Rounds up to 1, 2, 5, 10, 20 or 30 seconds or minutes, and beyond that to whole hours.
pub fn round_up(ms: u64) -> u64 {
    const HOUR_MS: u64 = 3_600_000;
    let mut steps = [1_000, 60_000]
        .into_iter()
        .flat_map(|unit| [1, 2, 5, 10, 20, 30].map(|n| n * unit));
    steps
        .find(|&step| step >= ms)
        .unwrap_or(ms.next_multiple_of(HOUR_MS))
}

/// The longest horizon that lets a packet pass whose key was new this long ago. A record may last a
/// quarter longer than the horizon.
pub fn longest_passing(after_ms: u64) -> u64 {
    (after_ms.saturating_sub(1) * 4 / 5).max(1)
}

/// The sorted delays of the copies that the horizon should cover.
fn usual_copies(copies: &[Repeat]) -> Vec<u64> {
    let mut latest_by_sender = HashMap::new();
    latest_by_sender.extend(copies.iter().map(|copy| (copy.source, copy.after_ms)));
    let mut latest: Vec<_> = latest_by_sender.into_values().collect();
    latest.sort_unstable();
    let limit = match latest.len() {
        ..FEWEST_SENDERS => u64::MAX,
        senders => before_break(&latest, (senders / ODD_ONE_IN).max(1)),
    };
    let delays = copies.iter().map(|copy| copy.after_ms);
    let mut delays: Vec<_> = delays.take_while(|&ms| ms <= limit).collect();
    let limit = before_break(&delays, (delays.len() / STRAGGLER_ONE_IN).max(1));
    let limit = delays
        .iter()
        .rev()
        .nth(delays.len() / IGNORED_ONE_IN)
        .map_or(limit, |&ms| limit.min(ms));
    delays.retain(|&ms| ms <= limit);
    delays
}

/// The last of the sorted times before the first wide break that leaves at most `few` beyond it.
fn before_break(sorted: &[u64], few: usize) -> u64 {
    let tail = &sorted[sorted.len().saturating_sub(few + 1)..];
    let is_break = |pair: &&[u64]| pair[1] > SHORTEST_MS.max(STRAGGLER_FACTOR * pair[0]);
    tail.windows(2)
        .find(is_break)
        .map_or(u64::MAX, |pair| pair[0])
}

/// For each new packet with an old key, the longest horizon that lets it pass, sorted. It leaves out
/// a few odd senders that reuse keys sooner than everybody else's copies come.
fn new_packets_to_spare(repeats: &Repeats, copies: &[u64]) -> Vec<u64> {
    let returns = || repeats.reused.iter().chain(&repeats.doubtful);
    let most_copies_ms = copies.get(copies.len() * 9 / 10).copied().unwrap_or(0);
    let too_quick = returns().filter(|packet| longest_passing(packet.after_ms) < most_copies_ms);
    let mut odd: HashSet<_> = too_quick.map(|packet| packet.source).collect();
    let senders: HashSet<_> = returns()
        .chain(&repeats.copies)
        .map(|repeat| repeat.source)
        .collect();
    if senders.len() < FEWEST_SENDERS || odd.len() > (senders.len() / ODD_ONE_IN).max(1) {
        odd.clear();
    }
    let spared = returns().filter(|packet| !odd.contains(&packet.source));
    let mut limits: Vec<_> = spared
        .map(|packet| longest_passing(packet.after_ms))
        .collect();
    limits.sort_unstable();
    limits
}

/// The horizon up to `wanted` whose errors cost least. Short of `wanted`, it lies half way between
/// the last copy that it catches and the first packet that it would drop.
fn cheapest(wanted: u64, copies: &[u64], limits: &[u64]) -> u64 {
    let caught = |horizon| copies.partition_point(|&ms| ms <= horizon);
    let cost = |&horizon: &u64| {
        let dropped = limits.partition_point(|&limit| limit < horizon);
        COPIES_PER_DROPPED_PACKET * dropped + copies.len() - caught(horizon)
    };
    let shorter = limits.iter().copied().take_while(|&limit| limit < wanted);
    // Of equals, `min_by_key` takes the first, which is the shortest.
    match shorter.chain([wanted]).min_by_key(cost) {
        Some(limit) if limit < wanted => {
            let last_caught = copies[..caught(limit)].last();
            last_caught.unwrap_or(&0).midpoint(limit).max(1)
        }
        _ => wanted,
    }
}

/// Another day's keys may be reused sooner than this trace's. So the horizon keeps a margin to that
/// side too, if it costs few copies.
fn with_room_for_reuse(horizon: u64, copies: &[u64], limits: &[u64]) -> u64 {
    let Some(limit) = limits.iter().find(|&&limit| limit >= horizon) else {
        return horizon;
    };
    let safer = (limit / MARGIN).clamp(1, horizon);
    let latest = copies.iter().rev().nth(copies.len() / SACRIFICED_ONE_IN);
    match latest {
        Some(&ms) if ms > safer => horizon,
        _ => safer,
    }
}
