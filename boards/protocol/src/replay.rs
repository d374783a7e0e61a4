//! The relay's replay mode: the host chooses the filter and tells the time.

use serde::{Deserialize, Serialize};

use crate::Packet;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// Comes first, and drops any earlier filter. With no seed, the board draws one.
    Start {
        filter: Filter,
        seed: Option<u32>,
    },
    Packet {
        packet: Packet,
        now_ms: u32,
    },
    /// Asks how full the filter is, and tests `probes` keys that no packet can have.
    Measure {
        probes: u32,
        now_ms: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Filter {
    Window {
        last: u32,
        within_ms: u32,
        rate: f64,
    },
    Set {
        /// The number of a `sievelet::raw::Kind`.
        kind: u8,
        keys: u32,
        rate: f64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    Started {
        seed: u32,
        ram_bytes: u32,
    },
    TooLarge {
        needed: u32,
        available: u32,
    },
    BadShape,
    /// No `Start` has succeeded yet, or the last one failed.
    OutOfOrder,
    Verdict(Verdict),
    Measured(Load),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Verdict {
    New,
    Duplicate,
    /// New, but a full Cuckoo filter could not record it.
    Unrecorded,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Load {
    /// The filter's own count or estimate of its keys.
    pub keys: u32,
    /// Whether the filter says that it has been given more than it was sized for.
    pub overfull: bool,
    /// Probes that it took for stored keys.
    pub false_positives: u32,
}

impl crate::Request for Request {
    const PROGRAM: crate::Program = crate::Program::Replay;
    type Reply = Reply;
}
