//! What one node did between a boot and a reset: by its own log, and by what its radio saw.

use anyhow::{Context, Result, bail};

/// The node that made a packet, and its number for it.
pub type Id = (u32, u32);

/// The start of every frame of the mesh, in hexadecimal.
pub(super) const HEADER: &str = "010800E751FFFF";
/// Of the right length.
const PAYLOAD: &str = "C0FFEE00";

/// A line of a node's log.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// It made a packet of its own.
    Made(Id),
    /// It took the packet for new.
    Delivered(Id),
    /// It took the packet for a copy.
    Dropped(Id),
    /// It took a frame for malformed or foreign.
    Ignored,
    /// It saved its window.
    Saved,
}

/// One life of a node.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Life {
    /// Its log.
    pub events: Vec<Event>,
    /// The frames that its radio received, with `None` for one that is no packet of the mesh.
    pub received: Vec<Option<Id>>,
    /// The frames that its radio sent.
    pub sent: Vec<Id>,
}

impl Life {
    pub(super) fn read(log: &[String], trace: &str) -> Result<Self> {
        let events = log.iter().filter_map(|line| event(line).transpose());
        let (mut received, mut sent) = (Vec::new(), Vec::new());
        for (what, hex) in trace.lines().filter_map(|line| line.split_once(' ')) {
            match what {
                "sent" => sent.push(id_in(hex).with_context(|| format!("a node sent {hex}"))?),
                _ => received.push(id_in(hex).filter(|_| what == "received")),
            }
        }
        Ok(Self {
            events: events.collect::<Result<_>>()?,
            received,
            sent,
        })
    }

    /// How often its log has this event.
    pub fn count(&self, is_wanted: impl Fn(Event) -> bool) -> usize {
        self.events
            .iter()
            .filter(|&&event| is_wanted(event))
            .count()
    }
}

/// A line that is not known is a warning or a panic, and so an error.
fn event(line: &str) -> Result<Option<Event>> {
    let id = || {
        let (origin, number) = line.rsplit(' ').next()?.split_once('/')?;
        Some((origin.parse().ok()?, number.parse().ok()?))
    };
    Ok(Some(match (line.split(' ').next(), id()) {
        (Some("node" | "restored"), _) => return Ok(None),
        (Some("made"), Some(id)) => Event::Made(id),
        (Some("delivered"), Some(id)) => Event::Delivered(id),
        (Some("dropped"), Some(id)) => Event::Dropped(id),
        (Some("ignored"), _) => Event::Ignored,
        (Some("saved"), _) => Event::Saved,
        _ => bail!("a node says: {line}"),
    }))
}

fn id_in(frame: &str) -> Option<Id> {
    let body = frame
        .strip_prefix(HEADER)
        .filter(|body| body.len() == 16 + PAYLOAD.len())?;
    let word = |hex| u32::from_str_radix(hex, 16).ok().map(u32::swap_bytes);
    word(&body[..8]).zip(word(&body[8..16]))
}

pub(super) fn frame_of((origin, number): Id) -> String {
    format!(
        "{HEADER}{:08X}{:08X}{PAYLOAD}",
        origin.swap_bytes(),
        number.swap_bytes()
    )
}
