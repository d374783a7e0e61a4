//! Holds each node against plain bookkeeping: a set of the packets that it has received.

use std::collections::HashSet;

use anyhow::{Context, Result, bail, ensure};

use super::life::{Event, Id, Life};

/// A node that is sending or saving hears nothing, so a few packets may not cross the line.
const LEAST_PERCENT_ACROSS: usize = 70;

/// Fails with the first broken promise. `nodes` has the lives of each node, in the order of the line.
pub fn judge(nodes: &[Vec<Life>]) -> Result<()> {
    for (lives, address) in nodes.iter().zip(1..) {
        judge_node(lives, address).with_context(|| format!("node {address}"))?;
    }
    let (first, last) = (&nodes[0], &nodes[nodes.len() - 1]);
    for (from, to) in [(first, last), (last, first)] {
        let made: Vec<_> = from.iter().flat_map(made).collect();
        let has_arrived = |id: &&Id| {
            to.iter()
                .any(|life| life.events.contains(&Event::Delivered(**id)))
        };
        let (made, arrived) = (made.len(), made.iter().filter(has_arrived).count());
        ensure!(
            made > 0 && 100 * arrived >= LEAST_PERCENT_ACROSS * made,
            "only {arrived} of {made} packets reached the far end"
        );
    }
    Ok(())
}

pub(super) fn made(life: &Life) -> impl Iterator<Item = Id> {
    life.events.iter().filter_map(|event| match event {
        Event::Made(id) => Some(*id),
        _ => None,
    })
}

fn judge_node(lives: &[Life], address: u32) -> Result<()> {
    let (mut own, mut saved) = (HashSet::new(), HashSet::new());
    for life in lives {
        check_log_against_radio(life)?;
        // A reset forgets what came since the last save.
        let (mut known, mut may_send) = (saved.clone(), HashSet::new());
        for &event in &life.events {
            match event {
                Event::Made(id) => {
                    ensure!(own.insert(id) && id.0 == address, "it made {id:?} twice")
                }
                Event::Delivered(id) if own.contains(&id) || !known.insert(id) => {
                    bail!("it delivered {id:?} twice")
                }
                Event::Dropped(id) if !own.contains(&id) && !known.contains(&id) => {
                    bail!("it dropped {id:?}, which was new")
                }
                Event::Saved => saved.clone_from(&known),
                _ => {}
            }
            if let Event::Made(id) | Event::Delivered(id) = event {
                may_send.insert(id);
            }
        }
        for id in &life.sent {
            ensure!(
                may_send.remove(id),
                "it passed {id:?} on twice, or without delivering it"
            );
        }
    }
    Ok(())
}

/// The log must account for every frame that the radio received, in order.
fn check_log_against_radio(life: &Life) -> Result<()> {
    let logged = life.events.iter().filter_map(|event| match event {
        Event::Delivered(id) | Event::Dropped(id) => Some(Some(*id)),
        Event::Ignored => Some(None),
        Event::Made(_) | Event::Saved => None,
    });
    let (mut received, mut missed) = (life.received.iter(), life.received.len());
    for frame in logged {
        ensure!(
            received.any(|it| *it == frame),
            "it logged {frame:?}, which its radio did not receive"
        );
        missed -= 1;
    }
    // The driver loses a frame that ends just as the node stops listening, and so does a reset.
    ensure!(
        missed <= 1 + life.received.len() / 20,
        "it lost {missed} frames that its radio received"
    );
    Ok(())
}
