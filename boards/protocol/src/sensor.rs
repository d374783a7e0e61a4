//! Temperature sensors on an I2C bus. The host tells the time.

use core::ops::RangeInclusive;

use heapless::Vec;
use serde::{Deserialize, Serialize};

/// Where the firmware looks for sensors.
pub const ADDRESSES: RangeInclusive<u8> = 0x48..=0x4B;

/// A sensor that joins also reports: two events at most.
pub const MAX_EVENTS: usize = 2 * (*ADDRESSES.end() - *ADDRESSES.start() + 1) as usize;

/// Reads every sensor once.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Poll {
    pub now_ms: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Round {
    pub events: Vec<Event, MAX_EVENTS>,
    /// Readings that repeat their sensor's last report.
    pub suppressed: u8,
    /// Sensors on the bus.
    pub present: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Event {
    Joined { sensor: u8 },
    Left { sensor: u8 },
    Reading { sensor: u8, decicelsius: i16 },
}

impl crate::Request for Poll {
    const PROGRAM: crate::Program = crate::Program::Sensor;
    type Reply = Round;
}
