//! What the three Bloom types share.

mod batch;
mod calls;
mod fill;
mod group;
mod probes;
mod traits;
mod vectors;

pub(crate) use calls::{BloomDesign, count_ones, fixed_limit};
pub(crate) use fill::Fill;
pub(crate) use group::{Group, LANES, Places};
pub(crate) use probes::Probes;
