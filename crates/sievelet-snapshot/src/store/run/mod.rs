//! Turning a job's requests into calls of the device.

mod inquiry;
mod runner;

pub(crate) use runner::{Call, Runner, State};
