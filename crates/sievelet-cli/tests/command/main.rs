//! Tests of the real binary, as a user runs it.

mod habits;
mod plan;
mod reading_files;
mod reading_keys;
mod reading_times;
mod replay;
mod support;
