//! The example programs, written once for every board. Start with [`relay`].
//!
//! A board provides a [`Board`], and two interrupt handlers: one that gives each received byte to
//! [`link::received`], and one that calls [`clock::tick`].

#![cfg_attr(not(test), no_std)]
#![deny(unsafe_code)]

pub mod allowlist;
pub mod clock;
pub mod guard;
pub mod link;
pub mod mapped;
pub mod mesh;
pub mod million;
pub mod reboot;
pub mod relay;
pub mod replay;
pub mod seed;
pub mod sensor;
pub mod wait;

mod stalling;
#[cfg(test)]
mod testing;

/// What every program needs of a board.
pub struct Board<W> {
    /// The sending half of the UART: an [`embedded_io::Write`].
    pub uart: W,
    /// Should differ from chip to chip: see [`seed`]. Zero where the chip offers nothing.
    pub seed: u32,
    /// Waits for an interrupt. It is called with interrupts masked.
    pub sleep: fn(),
}
