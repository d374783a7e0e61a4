//! The `Xor` that would do for a set whose keys never change.

use std::fmt::{self, Display};

use serde::Serialize;
use sievelet_snapshot::byte_len;

use super::args::Args;
use crate::filters::search::largest;
use crate::filters::sets::{DEFAULT_RATE, Sizing};
use crate::filters::xor;
use crate::reports::words::{counted, figure, rate_in_words};

#[derive(Serialize)]
pub struct ListOffer {
    capacity: u32,
    bits: u32,
    snapshot_bytes: u64,
    rate: f64,
    pub command: String,
}

impl ListOffer {
    /// `None` if no list meets the figures.
    pub fn new(args: &Args) -> Option<Self> {
        let at_rate = Sizing::Rate(args.rate.unwrap_or(DEFAULT_RATE));
        let sized = |sizing, keys| {
            let fits = |&shape: &_| {
                args.bytes
                    .is_none_or(|most| byte_len(shape) <= most as usize)
            };
            xor::shape(sizing, keys).ok().filter(fits)
        };
        let most_keys = || largest(u32::MAX, |keys| sized(at_rate, keys).is_some());
        let sizing = match (args.keys, args.bytes, args.rate) {
            (Some(_), Some(bytes), None) => Sizing::Bytes(bytes),
            _ => at_rate,
        };
        let capacity = args.keys.unwrap_or_else(most_keys);
        let shape = sized(sizing, capacity)?;
        Some(Self {
            capacity,
            bits: shape.bits(),
            snapshot_bytes: byte_len(shape) as u64,
            rate: shape.rate(),
            command: sizing.build_command("xor", args.language),
        })
    }
}

impl Display for ListOffer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "If the keys never change, an Xor holds {} in {} bytes of flash, at a real rate of {}",
            counted(self.capacity, "key"),
            figure(self.snapshot_bytes),
            rate_in_words(self.rate),
        )
    }
}
