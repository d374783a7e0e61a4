//! Following each sender's counter through its wraps and resets.

use serde::Serialize;
use sievelet_cli::trace::Trace;

/// A sender counts if most of its steps to a new value are no longer than this.
const LONGEST_USUAL_STEP: u64 = 16;
/// Fewer steps forwards than this show nothing.
const FEWEST_STEPS: usize = 4;
/// The narrowest counter that is recognised has four bits.
const SMALLEST_MODULUS: u64 = 16;
/// A wrap goes from the top of the range to the bottom, across at most this part of it.
const WRAP_FRACTION: u64 = 4;
/// A fall is a reset when the counter then climbs this often without returning to where it was.
const CLIMBS_AFTER_RESET: usize = 3;
/// How many of a sender's packets are searched for those climbs.
const LOOK_AHEAD: usize = 256;

#[derive(Default, Serialize)]
pub struct Counters {
    pub sources: u64,
    /// The sources whose sequence behaves like a counter.
    pub counting: u64,
    pub wraps: u64,
    pub resets: u64,
    /// The width that the largest sequence needs, if any counter wraps.
    pub bits: Option<u32>,
    /// For each record, how often its sender had wrapped or reset when it made the packet.
    #[serde(skip)]
    pub laps: Vec<u32>,
}

impl Counters {
    pub fn follow(trace: &Trace) -> Self {
        let records = &trace.records;
        let mut by_source: Vec<usize> = (0..records.len()).collect();
        by_source.sort_by_key(|&index| records[index].source);
        let mut counters = Self {
            laps: vec![0; records.len()],
            ..Self::default()
        };
        for indices in by_source.chunk_by(|&a, &b| records[a].source == records[b].source) {
            counters.sources += 1;
            let values: Vec<u64> = indices
                .iter()
                .map(|&i| records[i].sequence.into())
                .collect();
            if trace.has_numeric_sequence && is_counter(&values) {
                counters.counting += 1;
                counters.follow_one(indices, &values);
            }
        }
        counters
    }

    fn follow_one(&mut self, indices: &[usize], values: &[u64]) {
        let largest = values.iter().copied().max().unwrap_or(0);
        let modulus = (largest + 1).next_power_of_two().max(SMALLEST_MODULUS);
        let across_the_top = |from: u64, to: u64| to + modulus - from <= modulus / WRAP_FRACTION;
        // `head` is the furthest value of this lap, and `old_head` that of the lap before.
        let (mut lap, mut head, mut old_head) = (0, values[0], None);
        for (position, (&index, &value)) in indices.iter().zip(values).enumerate() {
            let later = &values[position + 1..];
            if value > head {
                let is_straggler = old_head.is_some_and(|old: u64| {
                    value - head > LONGEST_USUAL_STEP.min(modulus / 2)
                        && value.abs_diff(old) < value - head
                }) || (lap == 0 && across_the_top(value, head));
                if is_straggler && !stays_near(value, head, later) {
                    self.laps[index] = u32::saturating_sub(lap, 1);
                    continue;
                }
                head = value;
            } else if value < head / 2 {
                // A narrow counter wraps soon again, so the climb cannot always be waited for.
                let is_wrap = across_the_top(head, value) && modulus >= 1 << u8::BITS;
                if is_wrap || stays_near(value, head, later) {
                    if across_the_top(head, value) {
                        self.wraps += 1;
                        self.bits = self.bits.max(Some(modulus.ilog2()));
                    } else {
                        self.resets += 1;
                    }
                    (lap, head, old_head) = (lap + 1, value, Some(head));
                }
            }
            self.laps[index] = lap;
        }
    }
}

fn is_counter(values: &[u64]) -> bool {
    let mut seen = std::collections::HashSet::new();
    let fresh: Vec<u64> = values
        .iter()
        .copied()
        .filter(|&value| seen.insert(value))
        .collect();
    let is_short = |pair: &&[u64]| pair[0].abs_diff(pair[1]) <= LONGEST_USUAL_STEP;
    let short_steps = fresh.windows(2).filter(is_short).count();
    short_steps >= FEWEST_STEPS && 2 * short_steps >= fresh.len()
}

/// Whether the counter climbs on from `value`, rather than going on from `head`.
fn stays_near(value: u64, head: u64, later: &[u64]) -> bool {
    let (mut reached, mut climbs) = (value, 0);
    for &next in later.iter().take(LOOK_AHEAD) {
        if next > head && next - head < next.abs_diff(reached) {
            return false;
        } else if next > reached && next - reached <= next.abs_diff(head) {
            (reached, climbs) = (next, climbs + 1);
            if climbs == CLIMBS_AFTER_RESET {
                return true;
            }
        }
    }
    false
}
