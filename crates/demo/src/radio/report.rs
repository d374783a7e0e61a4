//! Draws who heard what.

use std::fmt;

use super::judge::made;
use super::life::{Event, Id, Life};
use super::script::RESET_NODE;
use crate::table;

/// A run of the radio scenario.
pub struct Report<'a> {
    /// The lives of each node, in the order of the line.
    pub nodes: &'a [Vec<Life>],
    /// The seed that repeats it.
    pub seed: u32,
}

fn count(lives: &[Life], is_wanted: impl Fn(Event) -> bool) -> usize {
    lives.iter().map(|life| life.count(&is_wanted)).sum()
}

fn mark(lives: &[Life], id: Id) -> char {
    match count(lives, |event| event == Event::Delivered(id)) {
        _ if count(lives, |event| event == Event::Made(id)) > 0 => 'o',
        0 => '.',
        1 => '#',
        _ => '2',
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (nodes, seed) = (self.nodes.len(), self.seed);
        writeln!(
            f,
            "{nodes} nodes in a line, with node {RESET_NODE} reset on the way. Seed {seed}."
        )?;
        writeln!(
            f,
            "Each column is a packet: o made, # delivered, 2 again after the reset, . never heard.\n"
        )?;
        let packets: Vec<Vec<Id>> = self
            .nodes
            .iter()
            .map(|lives| lives.iter().flat_map(made).collect())
            .collect();
        for (lives, address) in self.nodes.iter().zip(1..) {
            let group = |ids: &Vec<Id>| ids.iter().map(|&id| mark(lives, id)).collect();
            let groups: Vec<String> = packets.iter().map(group).collect();
            writeln!(f, "node {address}  {}", groups.join(" "))?;
        }
        let rows = self.nodes.iter().zip(1..).map(|(lives, address)| {
            [
                address,
                count(lives, |event| matches!(event, Event::Delivered(_))),
                lives.iter().map(|life| life.sent.len()).sum(),
                count(lives, |event| matches!(event, Event::Dropped(_))),
                count(lives, |event| event == Event::Ignored),
            ]
            .map(|figure| figure.to_string())
        });
        table::write(
            f,
            [
                "Node",
                "Delivered",
                "Sent",
                "Copies dropped",
                "Frames ignored",
            ],
            rows,
        )
    }
}
