//! A relay that keeps its window in flash. The host tells the time, which restarts at each boot.

use serde::{Deserialize, Serialize};

use crate::Packet;
use crate::relay::Status;

/// Logged when a save has stalled as asked, and the board waits to be reset.
pub const STALLED: &str = "stalled in mid-save";

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// Takes up the saved window, aged by `since_save_ms` as a real-time clock would tell it.
    /// With nothing saved, starts an empty one with `seed`.
    Start {
        seed: u32,
        since_save_ms: u32,
    },
    Packet {
        packet: Packet,
        now_ms: u32,
    },
    /// Saves the window. To rehearse a power cut, it can stall for good after some flash
    /// operations, and then never answers.
    Save {
        stall_after: Option<u32>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    Started {
        restored: bool,
        window: Status,
    },
    Verdict {
        new: bool,
    },
    /// The save took so many erases and writes.
    Saved {
        operations: u32,
    },
    SaveFailed,
}

impl crate::Request for Request {
    const PROGRAM: crate::Program = crate::Program::Reboot;
    type Reply = Reply;
}
