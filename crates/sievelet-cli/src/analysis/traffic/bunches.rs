//! Finds the times that lie close together, compared with the silence beside them.

/// A bunch has a silence beside it that is at least this many times as long as itself. A sender
/// with a steady period would have to be missed three times in a row to look like that.
const SILENCE_FACTOR: i64 = 4;

/// Sorted times, and for each, how far a bunch that includes it can reach.
pub struct Bunches {
    times: Vec<i64>,
    earliest: Vec<i64>,
    latest: Vec<i64>,
}

impl Bunches {
    /// `before` is the silence before the first time, and `after` that after the last.
    pub fn new(times: Vec<u64>, before: u64, after: u64) -> Self {
        let times: Vec<i64> = times.into_iter().map(u64::cast_signed).collect();
        let silence = |index: usize| match index {
            0 => before.cast_signed(),
            _ => times
                .get(index)
                .map_or(after.cast_signed(), |time| time - times[index - 1]),
        };
        let (mut earliest, mut latest) = (times.clone(), times.clone());
        let mut reach = i64::MAX;
        for (index, time) in earliest.iter_mut().enumerate().rev() {
            reach = reach.min(*time - silence(index + 1) / SILENCE_FACTOR);
            *time = reach;
        }
        reach = i64::MIN;
        for (index, time) in latest.iter_mut().enumerate() {
            reach = reach.max(*time + silence(index) / SILENCE_FACTOR);
            *time = reach;
        }
        Self {
            times,
            earliest,
            latest,
        }
    }

    /// Whether the times at these two indices lie in one bunch that a silence follows.
    pub fn end_in_silence(&self, first: usize, second: usize) -> bool {
        self.earliest[second] <= self.times[first]
    }

    /// Whether they lie in one bunch that follows a silence.
    pub fn start_from_silence(&self, first: usize, second: usize) -> bool {
        self.times[second] <= self.latest[first]
    }
}

#[test]
fn only_times_beside_a_long_silence_are_bunched() {
    let bunches = Bunches::new(vec![0, 10, 20, 100, 200, 300, 325], 0, 0);
    let pairs = [(0, 2), (1, 2), (2, 3), (3, 4), (5, 6)];
    assert_eq!(
        pairs.map(|(a, b)| bunches.end_in_silence(a, b)),
        [true, true, false, false, false]
    );
    assert_eq!(
        pairs.map(|(a, b)| bunches.start_from_silence(a, b)),
        [false, false, false, false, true]
    );
}
