//! c/sievelet.h against the Rust, which is the reference.

mod c_builds;
mod c_records;
mod c_refusals;
mod c_sets;
mod c_sizing;
mod c_templates;
mod c_traces;
mod c_windows;
mod support;
