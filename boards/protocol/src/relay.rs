//! The packet relay, on the board's own clock.

use serde::{Deserialize, Serialize};

use crate::Packet;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// A packet has been heard.
    Packet(Packet),
    /// Starts afresh with a fixed seed, for a repeatable run.
    Reseed(u32),
    Status,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    /// Whether to forward the packet, and the board's clock when it was judged.
    Verdict {
        new: bool,
        at_ms: u32,
    },
    Status(Status),
}

/// The state of a window filter.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Status {
    pub seed: u32,
    pub last: u32,
    pub within_ms: u32,
    pub ram_bytes: u32,
    /// Keys that left the window before their time: it is too small for the traffic.
    pub pushed_out: u32,
}

impl crate::Request for Request {
    const PROGRAM: crate::Program = crate::Program::Relay;
    type Reply = Reply;
}
