//! The crate as its users see it.

mod bad_input;
mod compression;
mod field;
mod golden;
mod guava;
mod migration;
#[path = "../models/mod.rs"]
mod models;
mod power_cuts;
mod record_models;
mod replay_guard;
mod round_trip;
mod serde;
mod store;
mod store_faults;
mod store_images;
mod store_lists;
mod store_model;
mod store_wrong_reads;
mod support;
mod xor;
