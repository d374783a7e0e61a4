//! The contract of a timed window as a plain list, to judge the verdicts on a trace.
//!
//! It shares no code with the command's own audit, which it checks. The command's tests reach this
//! file by a symbolic link, so it uses only `std`.

use std::collections::HashSet;

/// What a run's verdicts came to.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Findings {
    pub new: u64,
    /// Copies that passed, although the window had to know them.
    pub missed: u64,
    /// Keys that were dropped, although the window could not hold them.
    pub wrongly_dropped_keys: u64,
}

impl Findings {
    /// `csv` has the columns `time_ms,source,sequence`, and `verdicts` has a line for each row.
    pub fn of(csv: &str, verdicts: &str, last: u32, within_ms: u32) -> Self {
        let rows = csv.lines().skip(1);
        assert_eq!(rows.clone().count(), verdicts.lines().count());
        let horizon = u64::from(within_ms);
        // From the horizon to this age, either verdict is right.
        let expiry = horizon + horizon.div_ceil(4);
        let (mut passed, mut dropped, mut missed) = (Vec::new(), HashSet::new(), 0);
        for (row, verdict) in rows.zip(verdicts.lines()) {
            let (now, key) = row.split_once(',').unwrap();
            let now: u64 = now.parse().unwrap();
            let mut window = passed.iter().rev().take(last as usize);
            let age = window.find_map(|&(held, then)| (held == key).then(|| now - then));
            if verdict == "new" {
                missed += u64::from(age.is_some_and(|age| age <= horizon));
                passed.push((key, now));
            } else {
                assert_eq!(verdict, "duplicate");
                dropped.extend(age.is_none_or(|age| age >= expiry).then_some(key));
            }
        }
        Self {
            new: passed.len() as u64,
            missed,
            wrongly_dropped_keys: dropped.len() as u64,
        }
    }

    /// Whether no copy was missed, and chance explains the drops at this false positive rate.
    pub fn keep_the_contract(&self, rate: f64) -> bool {
        const DEVIATIONS: f64 = 4.0;
        let mean = rate * (self.new + self.wrongly_dropped_keys) as f64;
        let most = (mean + DEVIATIONS * mean.sqrt()).ceil();
        self.missed == 0 && self.wrongly_dropped_keys <= most as u64
    }
}
