//! What a trace shows about its traffic.
//!
//! A *repeat* is a record whose key has been seen before. It is either a *copy* of that packet, or
//! a new packet that *reuses* the key. `evidence` weighs each repeat by its own sender's habits,
//! `judgement` settles the rest by what is usual in the trace, and `repeats` counts the result.

mod bunches;
mod counters;
mod evidence;
mod judgement;
mod repeats;

pub use counters::Counters;
pub use judgement::Judgement;
pub use repeats::{Class, Repeat, Repeats, Spread, classify, lossless_window, peak};
