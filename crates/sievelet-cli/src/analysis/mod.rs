//! What a trace shows, and which window would suit it.

pub mod advice;
pub mod audit;
pub mod by_counter;
pub mod doubt;
pub mod horizon;
pub mod odd_senders;
pub mod ring;
pub mod sightings;
pub mod swallowed;
pub mod sweep;
pub mod trade_off;
pub mod traffic;
