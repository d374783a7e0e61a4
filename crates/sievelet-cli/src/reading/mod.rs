//! The first step: from files and arguments to rows, traces, keys and saved filters.

pub mod duration;
pub mod input;
pub mod key_list;
pub mod key_reading;
pub mod key_set;
pub mod key_type;
pub mod numbers;
pub mod stored;
pub mod trace;
pub mod trace_args;
