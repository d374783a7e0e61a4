//! What one sender's own packets say about each of its repeats.

use std::collections::HashSet;

use super::bunches::Bunches;
use super::counters::Counters;

/// So many of a sender's packets between two sightings of a key suggest that it has come round.
const MANY_BETWEEN: usize = 32;
/// A sender lives for at least this part of the trace, even if only one flood of it is heard.
const SHORTEST_LIFE_ONE_IN: u64 = 20;
/// A counter is in order if at most one new value in this many lies below the highest so far.
const ASTRAY_ONE_IN: usize = 50;
const LONGEST_STEP: u32 = 32;
/// A sender may take turns among this many counters.
const MOST_COUNTERS: usize = 4;
/// A counter has shown that it counts once it has had this many values.
const FEWEST_VALUES: usize = 4;
/// A counter vouches for a copy only if that comes this many times sooner than its next lap.
const LAP_FACTOR: u64 = 4;
/// A counter stalls if it has had no new value for this many times as long as usual...
const STALL_FACTOR: u64 = 4;
/// ...and is no counter if it sends old values then, more than once for this many new ones.
const STALLED_ONE_IN: usize = 4;

/// Why a repeat seems to be a copy, or a new packet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evidence {
    /// It is no repeat.
    FirstSighting,
    /// A copy, however late: the sender's counter has not come round, and goes on afterwards.
    CounterGoesOn,
    /// A copy: it comes soon after the earlier sighting, and then the sender falls silent.
    Bunched,
    /// Reuse: the sender's counter has wrapped or restarted in between.
    NewLap,
    /// Reuse: the sender has no counter, and this is when its next reading was due.
    OnTheBeat,
    /// Probably reuse: the key keeps coming back, or comes back after many other packets.
    KeepsComing,
    Lacking,
}

impl Evidence {
    pub fn is_for_copy(self) -> bool {
        matches!(self, Self::CounterGoesOn | Self::Bunched)
    }

    pub fn is_for_reuse(self) -> bool {
        matches!(self, Self::NewLap | Self::OnTheBeat | Self::KeepsComing)
    }
}

/// The records of one sender, in order of time.
pub struct Sender {
    pub times: Vec<u64>,
    pub values: Vec<u32>,
    /// The position of the last earlier record with the same value.
    pub previous: Vec<Option<u32>>,
    /// False if the values are only stand-ins for text.
    pub has_numbers: bool,
    /// The length of the whole trace.
    pub trace_ms: u64,
}

impl Sender {
    /// The evidence on each record. The sender's counter, if it has one, is added to `counters`.
    pub fn weigh(&self, counters: &mut Counters) -> Vec<Evidence> {
        let mut evidence = vec![Evidence::FirstSighting; self.times.len()];
        let laps = self
            .has_numbers
            .then(|| counters.follow(&self.values))
            .flatten();
        if self.repeats().next().is_none() {
            return evidence;
        }
        self.mark_keys_that_keep_coming(&mut evidence);
        // A sender that has left is no evidence, so the silence after its last record does not count.
        let bunches = Bunches::new(self.times.clone(), 0, 0);
        let restarts = self.climbs_from_the_start();
        for (earlier, repeat) in self.repeats() {
            if bunches.end_in_silence(earlier, repeat) && !restarts[repeat] {
                evidence[repeat] = Evidence::Bunched;
            }
        }
        match laps {
            Some(laps) => self.mark_by_counter(&laps, &mut evidence),
            None if self.counts_by_ones() => {}
            None => self.mark_beats(&mut evidence),
        }
        evidence
    }

    /// The positions of each repeat's previous sighting, and of the repeat.
    pub fn repeats(&self) -> impl Iterator<Item = (usize, usize)> {
        let links = self.previous.iter().enumerate();
        links.filter_map(|(position, previous)| Some(((*previous)? as usize, position)))
    }

    /// The longest time from the first sighting of a key to its last.
    pub fn longest_span_ms(&self) -> u64 {
        let mut first: Vec<usize> = (0..self.times.len()).collect();
        let spans = self.repeats().map(|(earlier, repeat)| {
            first[repeat] = first[earlier];
            self.gap_ms(first[repeat], repeat)
        });
        spans.max().unwrap_or(0)
    }

    pub fn gap_ms(&self, earlier: usize, later: usize) -> u64 {
        self.times[later] - self.times[earlier]
    }

    /// Whether each record is part of a climb that began with a fall to the lowest value. Copies of
    /// a sender's first packets look like that, but so does a counter that starts again.
    fn climbs_from_the_start(&self) -> Vec<bool> {
        let lowest = self.values.iter().min().copied();
        let mut marks = Vec::with_capacity(self.values.len());
        for climb in self.values.chunk_by(|a, b| a < b) {
            let follows_fall = marks
                .len()
                .checked_sub(1)
                .is_some_and(|before| self.values[before] > climb[0]);
            let is_restart =
                self.has_numbers && follows_fall && Some(climb[0]) == lowest && climb.len() > 1;
            marks.resize(marks.len() + climb.len(), is_restart);
        }
        marks
    }

    fn first_sightings(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.times.len()).filter(|&position| self.previous[position].is_none())
    }

    /// Whether its new values mostly climb, as those of one counter or of a few do.
    pub fn counts(&self) -> bool {
        let values: Vec<_> = self
            .first_sightings()
            .map(|position| self.values[position])
            .collect();
        let climbs = (1..values.len()).filter(|&index| {
            let recent = &values[index.saturating_sub(MOST_COUNTERS)..index];
            recent
                .iter()
                .any(|&from| values[index].wrapping_sub(from) <= LONGEST_STEP)
        });
        self.has_numbers && values.len() > 2 && 4 * climbs.count() >= 3 * (values.len() - 1)
    }

    /// Whether it only ever steps up by one, as a counter does that was heard too briefly to follow.
    fn counts_by_ones(&self) -> bool {
        let is_step = |pair: &[u32]| pair[1].wrapping_sub(pair[0]) <= 1;
        self.counts() && self.values.windows(2).all(is_step)
    }

    /// Copies come in a bunch and then stop. A key that is reused is spread over the sender's life.
    fn mark_keys_that_keep_coming(&self, evidence: &mut [Evidence]) {
        let mut by_value: Vec<usize> = (0..self.times.len()).collect();
        by_value.sort_by_key(|&position| self.values[position]);
        let heard_ms = self.gap_ms(0, self.times.len() - 1);
        let life_ms = heard_ms.max(self.trace_ms / SHORTEST_LIFE_ONE_IN);
        let keys = by_value.chunk_by(|&a, &b| self.values[a] == self.values[b]);
        for positions in keys.filter(|positions| positions.len() > 1) {
            let span_ms = self.gap_ms(positions[0], positions[positions.len() - 1]);
            let times = positions
                .iter()
                .map(|&position| self.times[position])
                .collect();
            let bunches = Bunches::new(times, life_ms - span_ms, life_ms - span_ms);
            for (index, pair) in positions.windows(2).enumerate() {
                let is_bunched = bunches.end_in_silence(index, index + 1)
                    || bunches.start_from_silence(index, index + 1);
                let goes_on =
                    span_ms >= 3 * self.gap_ms(pair[0], pair[1]) / 2 && positions.len() > 2;
                let has_come_round = pair[1] - pair[0] > MANY_BETWEEN;
                evidence[pair[1]] = if !is_bunched && (goes_on || has_come_round) {
                    Evidence::KeepsComing
                } else {
                    Evidence::Lacking
                };
            }
        }
    }

    fn mark_by_counter(&self, laps: &[u32], evidence: &mut [Evidence]) {
        // A late copy from the lap before may lie between a packet and its own copy.
        let mut packets = HashSet::new();
        let mut shortest_lap_ms = u64::MAX;
        for (position, packet) in self.values.iter().zip(laps).enumerate() {
            if let (true, Some(earlier)) = (packets.insert(packet), self.previous[position]) {
                evidence[position] = Evidence::NewLap;
                shortest_lap_ms = shortest_lap_ms.min(self.gap_ms(earlier as usize, position));
            }
        }
        // A counter that never comes round vouches only while it is known to be counting.
        let counting = match shortest_lap_ms {
            u64::MAX if !self.is_in_order() => return,
            u64::MAX if self.wanders(evidence) => return self.mark_beats(evidence),
            u64::MAX => {
                let start = self.first_sightings().nth(FEWEST_VALUES - 1);
                start.unwrap_or(0)..self.first_sightings().next_back().unwrap_or(0)
            }
            _ => 0..self.times.len(),
        };
        let lowest = self.values.iter().min().copied().unwrap_or(0);
        let mut may_have_restarted_at = 0;
        for (earlier, repeat) in self.repeats() {
            // A session may be too short for its restart to be recognised, and may lose a packet.
            let value = self.values[repeat];
            if value - lowest <= 1 && value < self.values[repeat - 1] {
                may_have_restarted_at = repeat;
            }
            if counting.contains(&repeat)
                && earlier >= may_have_restarted_at
                && evidence[repeat] != Evidence::NewLap
                && self.gap_ms(earlier, repeat) < shortest_lap_ms / LAP_FACTOR
            {
                evidence[repeat] = Evidence::CounterGoesOn;
            }
        }
    }

    /// Whether it spends long stretches on old values. A reading that drifts upwards has new values
    /// like a counter's, but does that too.
    fn wanders(&self, evidence: &[Evidence]) -> bool {
        let news: Vec<_> = self.first_sightings().collect();
        let mut waits: Vec<_> = news
            .windows(2)
            .map(|pair| self.gap_ms(pair[0], pair[1]))
            .collect();
        waits.sort_unstable();
        let usual_ms = waits.get(waits.len() / 2).copied().unwrap_or(0);
        let stalled = self.repeats().filter(|&(_, repeat)| {
            let latest_new = news[news.partition_point(|&new| new < repeat) - 1];
            evidence[repeat] != Evidence::Bunched
                && self.values[repeat] != self.values[repeat - 1]
                && self.gap_ms(latest_new, repeat) > STALL_FACTOR * usual_ms
        });
        stalled.count() * STALLED_ONE_IN > news.len()
    }

    /// Whether its new values only climb. Those of two counters that take turns would not.
    fn is_in_order(&self) -> bool {
        let (mut highest, mut count, mut astray) = (0, 0, 0);
        for value in self.first_sightings().map(|position| self.values[position]) {
            highest = value.max(highest);
            count += 1;
            astray += usize::from(value < highest);
        }
        astray <= count / ASTRAY_ONE_IN
    }

    /// A sensor that reports by the clock waits as long before a reading that has changed as before
    /// one that has not.
    fn mark_beats(&self, evidence: &mut [Evidence]) {
        let silence_ms = |position: usize| self.gap_ms(position - 1, position);
        let is_change = |position: &usize| self.values[*position] != self.values[position - 1];
        let mut before_changes: Vec<_> = (1..self.times.len())
            .filter(is_change)
            .map(silence_ms)
            .collect();
        before_changes.sort_unstable();
        let Some(&beat_ms @ 1..) = before_changes.get(before_changes.len().saturating_sub(1) / 2)
        else {
            return;
        };
        let is_on_beat = |ms: &u64| ms.abs_diff(beat_ms) <= beat_ms / 8;
        let is_regular =
            2 * before_changes.iter().filter(|ms| is_on_beat(ms)).count() >= before_changes.len();
        let unchanged = (1..self.times.len())
            .filter(|position| !is_change(position))
            .map(silence_ms);
        if is_regular && unchanged.filter(is_on_beat).count() >= 2.max(before_changes.len() / 4) {
            for (_, repeat) in self
                .repeats()
                .filter(|&(_, repeat)| silence_ms(repeat) >= beat_ms - beat_ms / 8)
            {
                evidence[repeat] = Evidence::OnTheBeat;
            }
        }
    }
}
