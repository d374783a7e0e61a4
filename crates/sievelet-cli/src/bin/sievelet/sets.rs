//! The set filters, for a kind that is chosen at run time.

use sievelet::raw::Layout;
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

    /// The layout, and the size and rate of the type that has it.
    pub fn size(self, keys: u32, sizing: Sizing) -> Result<(Layout, (usize, f64)), ShapeError> {
        macro_rules! sized {
            ($module:ident) => {{
                let shape = match sizing {
                    Sizing::Rate(rate) => $module::Shape::with_rate(keys as usize, rate)?,
                    Sizing::Bytes(bytes) => {
                        $module::Shape::with_budget(bytes as usize, keys as usize)?
                    }
                };
                Ok((shape.into(), (shape.ram_bytes(), shape.rate())))
            }};
        }
        match self {
            Self::Bloom => sized!(bloom),
            Self::Blocked => sized!(blocked_bloom),
            Self::Counting => sized!(counting_bloom),
            Self::Cuckoo => sized!(cuckoo),
        }
    }

    pub fn offer(self, keys: u32, sizing: Sizing) -> Result<Offer, ShapeError> {
        let count = grouped(keys, '_');
        let parameters = match sizing {
            Sizing::Rate(rate) => format!("keys: {count}, rate: {rate:?}"),
            Sizing::Bytes(bytes) => format!("bytes: {}, keys: {count}", grouped(bytes, '_')),
        };
        let (_, (bytes, rate)) = self.size(keys, sizing)?;
        Ok(Offer::new(self.type_name(), &parameters, keys, bytes, rate))
    }
}
