//! A key store in an EEPROM, behind a Bloom filter and a cache.
//!
//! The EEPROM holds records of a key and a value, both little-endian `u32`, sorted by key.
//! Erased records, all 0xFF, fill the rest.

use serde::{Deserialize, Serialize};

/// A 24x32.
pub const EEPROM_BYTES: u32 = 4096;
pub const RECORD_BYTES: u32 = 8;
pub const MAX_RECORDS: u32 = EEPROM_BYTES / RECORD_BYTES;
/// The key of an erased record, which no other may have.
pub const ERASED: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// Reads the whole store into the filter. Until then every lookup may use the bus.
    Index {
        seed: u32,
    },
    Get {
        key: u32,
        guards: Guards,
    },
}

/// What stands in front of the store.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Guards {
    None,
    Cache,
    FilterAndCache,
}

/// Each success tells how many I2C transactions it took.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    Indexed {
        records: u32,
        filter_bytes: u32,
        transactions: u32,
    },
    Value {
        value: Option<u32>,
        transactions: u32,
    },
    BusFault,
}

impl crate::Request for Request {
    const PROGRAM: crate::Program = crate::Program::Guard;
    type Reply = Reply;
}
