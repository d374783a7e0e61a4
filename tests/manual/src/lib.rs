//! Runs the Rust in these pages as doc tests. docs/contributing/testing.md says where the other
//! pages are tested.

#![cfg(doctest)]

#[doc = include_str!("../../../README.md")]
mod readme {}

#[doc = include_str!("../../../docs/choosing.md")]
mod choosing {}

#[doc = include_str!("../../../docs/counters.md")]
mod counters {}

#[doc = include_str!("../../../docs/deduplicating.md")]
mod deduplicating {}

#[doc = include_str!("../../../docs/flash.md")]
mod flash {}

#[doc = include_str!("../../../docs/history.md")]
mod history {}

#[doc = include_str!("../../../docs/keys.md")]
mod keys {}

#[doc = include_str!("../../../docs/lists.md")]
mod lists {}

#[doc = include_str!("../../../docs/snapshots.md")]
mod snapshots {}
