//! A Bloom filter for a million keys.

use serde::{Deserialize, Serialize};

use crate::DeviceIds;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// Empties the filter and fills it with these IDs.
    Fill { seed: u32, ids: DeviceIds },
    /// Answers how many of these IDs the filter contains.
    Count(DeviceIds),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    Filled { ram_bytes: u32, estimated_keys: u32 },
    Count(u32),
}

impl crate::Request for Request {
    const PROGRAM: crate::Program = crate::Program::Million;
    type Reply = Reply;
}
