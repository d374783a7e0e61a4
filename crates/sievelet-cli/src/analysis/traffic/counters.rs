//! Following each sender's counter through its wraps and resets.

use serde::Serialize;

/// A sender's sequence is taken for a counter if most steps to a new value are at most this long.
const LONGEST_USUAL_STEP: u64 = 16;
/// A counter must also make at least this many such steps.
const FEWEST_STEPS: usize = 4;
/// The narrowest counter that is recognised has four bits.
const SMALLEST_MODULUS: u64 = 16;
/// A fall is a wrap only if the step, taken forwards over the top of the range, is at most the
/// range divided by this.
const WRAP_FRACTION: u64 = 4;
/// A fall starts a new lap if the counter then climbs this often without returning to where it was.
/// Otherwise the low value was a late copy.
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
    /// The width that the protocol gives.
    #[serde(skip)]
    known_bits: Option<u32>,
}

impl Counters {
    pub fn of_width(known_bits: Option<u32>) -> Self {
        Self {
            known_bits,
            ..Self::default()
        }
    }

    /// If a sender's `sequence` is a counter, this returns how often that had
    /// wrapped or been reset when it made each packet.
    pub fn follow(&mut self, sequence: &[u32]) -> Option<Vec<u32>> {
        let values: Vec<u64> = sequence.iter().copied().map(u64::from).collect();
        if !is_counter(&values) {
            return None;
        }
        self.counting += 1;
        let mut laps = vec![0; values.len()];
        let largest = values.iter().copied().max().unwrap_or(0);
        let needed = (largest + 1).next_power_of_two().max(SMALLEST_MODULUS);
        let modulus = self.known_bits.map_or(needed, |bits| 1 << bits);
        let is_step_over_wrap = |from: u64, to: u64| to + modulus - from <= modulus / WRAP_FRACTION;
        // A lap lasts from one wrap or reset to the next. `highest` is the highest value of this
        // lap, and `previous_highest` is that of the lap before.
        let (mut lap, mut highest, mut previous_highest) = (0, values[0], None);
        for (position, &value) in values.iter().enumerate() {
            let later = &values[position + 1..];
            if value > highest {
                let is_from_previous_lap = previous_highest.is_some_and(|old: u64| {
                    value - highest > LONGEST_USUAL_STEP.min(modulus / 2)
                        && value.abs_diff(old) < value - highest
                }) || (lap == 0 && is_step_over_wrap(value, highest));
                if is_from_previous_lap && !climbs_on_from(value, highest, later) {
                    laps[position] = u32::saturating_sub(lap, 1);
                    continue;
                }
                highest = value;
            } else if value < highest / 2 {
                // An 8-bit counter soon wraps again, so there may be no climb to confirm this wrap.
                // From 8 bits up, the step alone is enough.
                let is_wrap = is_step_over_wrap(highest, value) && modulus >= 1 << u8::BITS;
                if is_wrap || climbs_on_from(value, highest, later) {
                    if is_step_over_wrap(highest, value) {
                        self.wraps += 1;
                        self.bits = self.bits.max(Some(modulus.ilog2()));
                    } else {
                        self.resets += 1;
                    }
                    (lap, highest, previous_highest) = (lap + 1, value, Some(highest));
                }
            }
            laps[position] = lap;
        }
        Some(laps)
    }
}

fn is_counter(values: &[u64]) -> bool {
    let mut seen = std::collections::HashSet::new();
    let first_sightings: Vec<u64> = values
        .iter()
        .copied()
        .filter(|&value| seen.insert(value))
        .collect();
    let is_short = |pair: &&[u64]| pair[0].abs_diff(pair[1]) <= LONGEST_USUAL_STEP;
    let short_steps = first_sightings.windows(2).filter(is_short);
    let (count, falls) = (
        short_steps.clone().count(),
        short_steps.filter(|pair| pair[1] < pair[0]).count(),
    );
    // A reading that drifts takes short steps too, but as many down as up.
    count >= FEWEST_STEPS && 2 * count >= first_sightings.len() && 4 * falls <= count
}

/// Whether the `later` values climb on from `value`, rather than from `highest`.
fn climbs_on_from(value: u64, highest: u64, later: &[u64]) -> bool {
    let (mut reached, mut climbs) = (value, 0);
    for &next in later.iter().take(LOOK_AHEAD) {
        if next > highest && next - highest < next.abs_diff(reached) {
            return false;
        } else if next > reached && next - reached <= next.abs_diff(highest) {
            (reached, climbs) = (next, climbs + 1);
            if climbs == CLIMBS_AFTER_RESET {
                return true;
            }
        }
    }
    false
}
