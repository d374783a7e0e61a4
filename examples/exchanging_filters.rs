//! Two nodes find what the other lacks, by exchanging Bloom filters in place of lists.
//!
//! A false positive makes a node think that the other has a message, so it does not send it. With one
//! fixed seed, the same message would be hidden at every meeting. With a new seed each time, the
//! mistakes are independent, and the next meeting mends them.

use std::collections::BTreeSet;

use sievelet_snapshot::{Error, FixedSize, Snapshot, save};

type Summary = sievelet::Bloom![key: u32, keys: 120, rate: 0.01];
type Messages = BTreeSet<u32>;

/// The seed travels in the snapshot, so the nodes need not agree on it.
fn summarise(messages: &Messages, seed: u32) -> Result<[u8; Summary::SNAPSHOT_BYTES], Error> {
    let (mut summary, mut packet) = (Summary::new(), [0; Summary::SNAPSHOT_BYTES]);
    summary.reset(seed);
    summary.extend(messages);
    save(&summary, &mut packet)?;
    Ok(packet)
}

/// A Bloom filter has no false negatives, so nothing is sent that the other node has.
fn lacking(packet: &[u8], messages: &Messages) -> Result<Vec<u32>, Error> {
    let theirs = Snapshot::parse(packet)?.open::<Summary>()?;
    Ok(messages
        .iter()
        .copied()
        .filter(|id| !theirs.contains(id))
        .collect())
}

fn meet(one: &mut Messages, other: &mut Messages, seed: u32) -> Result<(), Error> {
    let for_one = lacking(&summarise(one, seed)?, other)?;
    let for_other = lacking(&summarise(other, seed)?, one)?;
    one.extend(for_one);
    other.extend(for_other);
    Ok(())
}

/// Of 1,000 pairs of nodes, each of which lacks ten of the other's messages.
fn pairs_that_differ_after_five_meetings(seed_at: fn(u32) -> u32) -> Result<u32, Error> {
    let mut differing = 0;
    for first in (0..1_000).map(|pair| pair * 120) {
        let mut one = (first..first + 110).collect();
        let mut other = (first + 10..first + 120).collect();
        for meeting in 0..5 {
            meet(&mut one, &mut other, seed_at(meeting))?;
        }
        differing += u32::from(one != other);
    }
    Ok(differing)
}

#[cfg_attr(test, test)]
fn main() -> Result<(), Error> {
    let with_one_seed = pairs_that_differ_after_five_meetings(|_| 7)?;
    // In firmware, take each seed from the hardware RNG.
    let with_new_seeds = pairs_that_differ_after_five_meetings(|meeting| meeting)?;
    println!(
        "Pairs that still differ: {with_one_seed} with one seed, {with_new_seeds} with new seeds"
    );
    assert!(with_one_seed > 50 && with_new_seeds == 0);
    Ok(())
}
