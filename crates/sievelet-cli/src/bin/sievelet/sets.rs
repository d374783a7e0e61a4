//! The set filters, for a kind that is chosen at run time.

use sievelet::{ShapeError, blocked_bloom, bloom, counting_bloom, cuckoo};
use sievelet_cli::words::grouped;

use crate::offer::Offer;

/// The rate of a set filter, unless the user says.
pub const DEFAULT_RATE: f64 = 0.01;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SetKind {
    Bloom,
    Blocked,
    Counting,
    Cuckoo,
}

#[derive(Clone, Copy)]
pub enum Sizing {
    Rate(f64),
    Bytes(u32),
}

impl SetKind {
    pub const ALL: [Self; 4] = [Self::Bloom, Self::Blocked, Self::Counting, Self::Cuckoo];

    pub fn type_name(self) -> &'static str {
        match self {
            Self::Bloom => "Bloom",
            Self::Blocked => "BlockedBloom",
            Self::Counting => "CountingBloom",
            Self::Cuckoo => "Cuckoo",
        }
    }

    pub fn offer(self, keys: u32, sizing: Sizing) -> Result<Offer, ShapeError> {
        let count = grouped(keys, '_');
        let parameters = match sizing {
            Sizing::Rate(rate) => format!("keys: {count}, rate: {rate:?}"),
            Sizing::Bytes(bytes) => format!("bytes: {}, keys: {count}", grouped(bytes, '_')),
        };
        macro_rules! figures {
            ($module:ident) => {{
                let shape = match sizing {
                    Sizing::Rate(rate) => $module::Shape::with_rate(keys, rate)?,
                    Sizing::Bytes(bytes) => $module::Shape::with_bytes(bytes, keys)?,
                };
                (shape.ram_bytes(), shape.rate())
            }};
        }
        let (bytes, rate) = match self {
            Self::Bloom => figures!(bloom),
            Self::Blocked => figures!(blocked_bloom),
            Self::Counting => figures!(counting_bloom),
            Self::Cuckoo => figures!(cuckoo),
        };
        Ok(Offer::new(self.type_name(), &parameters, keys, bytes, rate))
    }
}
