//! Runs the Rust in these pages as doc tests. The README's whole firmware is run by
//! `cargo xtask test readme`, and the other pages by the tests of the crates that they describe.

#![cfg(doctest)]

#[doc = include_str!("../../../README.md")]
mod readme {}

#[doc = include_str!("../../../docs/choosing.md")]
mod choosing {}

#[doc = include_str!("../../../docs/counters.md")]
mod counters {}

#[doc = include_str!("../../../docs/deduplicating.md")]
mod deduplicating {}

#[doc = include_str!("../../../docs/history.md")]
mod history {}

#[doc = include_str!("../../../docs/keys.md")]
mod keys {}

#[doc = include_str!("../../../docs/snapshots.md")]
mod snapshots {}
