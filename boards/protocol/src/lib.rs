//! What the example firmware and the host say to each other over the UART.
//!
//! The firmware speaks first, with [`ToHost::Ready`]. After that it answers every frame with
//! exactly one frame, in order. Each program has its own requests and replies, in its module here.
//!
//! A host that opens the port of a running board has missed `Ready`, and sends [`ToBoard::Hello`].

#![no_std]
#![forbid(unsafe_code)]

pub mod allowlist;
pub mod frame;
pub mod guard;
pub mod mesh;
pub mod million;
pub mod reboot;
pub mod relay;
pub mod replay;
pub mod sensor;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sievelet::{Key, Plain};

/// The speed of every board's UART, which is 8N1 with no flow control.
pub const BAUD: u32 = 115_200;

/// Which program an image holds. Add new ones at the end: boards keep their old images.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Program {
    Allowlist,
    Guard,
    Mesh,
    Million,
    Reboot,
    Relay,
    Replay,
    Sensor,
}

/// The requests of one program.
pub trait Request: Serialize + DeserializeOwned {
    /// The program that takes them.
    const PROGRAM: Program;
    /// What the program answers.
    type Reply: Serialize + DeserializeOwned + core::fmt::Debug;
}

/// A frame from the host.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum ToBoard<R> {
    /// Asks for the link's [`Losses`].
    Losses,
    /// For the program.
    Request(R),
    /// Asks which program runs, and zeroes the [`Losses`]. The answer repeats `token`, which tells
    /// it from answers to an earlier host.
    Hello { token: u32 },
}

/// A frame from the firmware.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum ToHost<R> {
    /// The firmware has booted. The host may keep `credits` frames unanswered.
    Ready { credits: u8 },
    /// The frame was damaged or too long.
    Skipped,
    /// Answers [`ToBoard::Losses`].
    Losses(Losses),
    /// From the program.
    Reply(R),
    /// Answers [`ToBoard::Hello`]. The credits are those of `Ready`.
    Hello {
        token: u32,
        program: Program,
        credits: u8,
    },
}

/// What the firmware's link has lost since boot, or since the last [`ToBoard::Hello`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Losses {
    /// Frames with a wrong checksum, or that hold no request.
    pub damaged: u32,
    /// Frames longer than any request.
    pub overlong: u32,
    /// Bytes that arrived while the receive queue was full.
    pub overruns: u32,
}

/// What identifies a radio packet. `Key` lets a filter hash it, and `Plain` lets a `History` store it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Key, Plain)]
pub struct Packet {
    pub source: u32,
    pub sequence: u32,
}

/// A run of made-up device IDs. Both ends can list it, so a million need not cross the UART.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DeviceIds {
    pub first: u32,
    pub count: u32,
}

impl DeviceIds {
    /// EUI-64 addresses: one of 256 makers on top, and a serial number below.
    pub fn iter(self) -> impl Iterator<Item = u64> {
        const FIRST_MAKER: u64 = 0x02_00_00;
        (self.first..self.first.saturating_add(self.count))
            .map(|n| (FIRST_MAKER + u64::from(n & 0xFF)) << 40 | u64::from(n >> 8))
    }

    /// How many of them pass a test.
    pub fn count_where(self, test: impl FnMut(&u64) -> bool) -> u32 {
        self.iter().filter(test).count() as u32
    }
}
