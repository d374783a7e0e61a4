//! What the firmware accepted after each step, and whether that is right.

use std::fmt;

use anyhow::{Result, ensure};
use protocol::DeviceIds;
use protocol::allowlist::PIECE_BYTES;
use sievelet_cli::reports::words::figure;

use super::{GROUPS, RATE, end};
use crate::outcome::Outcome;
use crate::table;

/// In the smallest group, twice the rate is six standard deviations above the mean.
const HIGHEST_RATE: f64 = 2.0 * RATE;

/// The whole run.
pub struct Report {
    /// The seed of both lists.
    pub seed: u32,
    /// The length of a list's snapshot.
    pub bytes: usize,
    /// The same for a Bloom filter of the same rate.
    pub bloom_bytes: usize,
    /// One for each step.
    pub moments: Vec<Moment>,
}

/// The answers after one step.
pub struct Moment {
    /// The step.
    pub name: &'static str,
    /// The IDs on the list that should answer.
    pub members: DeviceIds,
    /// How many IDs the firmware accepted, of each of the [`GROUPS`].
    pub accepted: [u32; GROUPS.len()],
    /// The same from the host's copy of that list.
    pub accepted_on_host: [u32; GROUPS.len()],
}

impl Moment {
    fn verify(&self) -> Result<()> {
        let (step, members) = (self.name, self.members.first..end(self.members));
        for ((group, ids), accepted) in GROUPS.into_iter().zip(self.accepted) {
            let is_right = if members.contains(&ids.first) {
                accepted == ids.count
            } else {
                f64::from(accepted) <= HIGHEST_RATE * f64::from(ids.count)
            };
            ensure!(
                is_right,
                "after {step}, the firmware accepted {accepted} of {} IDs in \"{group}\"",
                ids.count
            );
        }
        ensure!(
            self.accepted == self.accepted_on_host,
            "after {step}, the firmware's false positives are not the host's"
        );
        Ok(())
    }
}

impl Outcome for Report {
    fn verify(&self) -> Result<()> {
        self.moments.iter().try_for_each(Moment::verify)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "Xor: {} bytes in flash, sent in {} pieces, seed {}",
            figure(self.bytes as u64),
            figure(self.bytes.div_ceil(PIECE_BYTES) as u64),
            self.seed,
        )?;
        writeln!(
            f,
            "A Bloom filter of the same rate would take {} bytes, which is {} more",
            figure(self.bloom_bytes as u64),
            figure((self.bloom_bytes - self.bytes) as u64),
        )?;
        let row = |name: String, counts: [u32; GROUPS.len()]| {
            let [dropped, kept, added, strangers] = counts.map(figure);
            [name, dropped, kept, added, strangers]
        };
        let asked = row("asked".to_owned(), GROUPS.map(|(_, ids)| ids.count));
        let moments = self.moments.iter();
        let accepted = moments.map(|at| row(format!("accepted after {}", at.name), at.accepted));
        let [dropped, kept, added, strangers] = GROUPS.map(|(name, _)| name);
        let heading = ["", dropped, kept, added, strangers];
        table::write(f, heading, [asked].into_iter().chain(accepted))
    }
}

#[cfg(test)]
mod tests {
    use super::super::{NEW, OLD};
    use super::*;

    fn passes(members: DeviceIds, accepted: [u32; 4], accepted_on_host: [u32; 4]) -> bool {
        let moment = Moment {
            name: "a step",
            members,
            accepted,
            accepted_on_host,
        };
        moment.verify().is_ok()
    }

    #[test]
    fn only_the_answers_of_the_right_list_pass() {
        let (old, new) = ([10_000, 90_000, 39, 390], [39, 90_000, 10_000, 390]);
        assert!(passes(OLD, old, old) && passes(NEW, new, new));
        assert!(!passes(OLD, new, new) && !passes(NEW, old, old));
        assert!(!passes(NEW, new, [39, 90_000, 10_000, 391]));
        for wrong in [[39, 89_999, 10_000, 390], [79, 90_000, 10_000, 390]] {
            assert!(!passes(NEW, wrong, wrong));
        }
    }
}
