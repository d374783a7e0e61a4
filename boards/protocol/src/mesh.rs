//! The managed-flood router. The host plays its radio, and tells the time.

use serde::{Deserialize, Serialize};
use sievelet::Stats;

use crate::Packet;

/// A packet on the air.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Transmission {
    pub packet: Packet,
    /// How many more times it may be forwarded.
    pub hop_limit: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// Starts afresh with a fixed seed, for a repeatable run. The answer is the router's [`Rules`].
    Reseed(u32),
    /// The radio has received a packet.
    Heard {
        copy: Transmission,
        now_ms: u32,
    },
    /// The radio could send one packet now.
    ChannelClear {
        now_ms: u32,
    },
    Status {
        now_ms: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    Rules(Rules),
    Decision(Decision),
    Send(Option<Transmission>),
    Status(Status),
}

/// What the router makes of one copy of a packet.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Decision {
    /// It had no record of the packet, so a node would now pass it to its own application.
    pub is_new: bool,
    pub action: Action,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    /// It will forward the packet after this delay.
    Queued { delay_ms: u32 },
    /// A forward was already waiting, and will now reach as far as this copy allows.
    Raised,
    /// A forward was waiting, but enough neighbours have sent the packet.
    Cancelled,
    /// It would forward the packet, but has no room for it.
    QueueFull,
    /// The copy has no hops left, or no more than an earlier one.
    Ignored,
}

/// The constants that the firmware was built with.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    /// How many packets it remembers.
    pub last: u32,
    pub within_ms: u32,
    /// How many forwards can wait.
    pub queue_places: u8,
    /// So many copies, counting the first, cancel a forward.
    pub enough_copies: u8,
    pub shortest_delay_ms: u32,
    pub longest_delay_ms: u32,
    pub ram_bytes: u32,
}

/// The router's health.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Status {
    pub history: Stats,
    /// Forwards in the queue.
    pub waiting: u8,
}

impl crate::Request for Request {
    const PROGRAM: crate::Program = crate::Program::Mesh;
    type Reply = Reply;
}
