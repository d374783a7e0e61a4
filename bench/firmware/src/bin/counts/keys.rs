//! Distinct keys that look random, by number.

use bench_firmware::{Packet, SENDERS};

pub trait Numbered: Copy {
    const BYTES: usize = size_of::<Self>();

    fn nth(number: u32) -> Self;
}

/// MurmurHash3's finaliser: a bijection, and not the one that Sievelet hashes with.
fn scatter(mut x: u32) -> u32 {
    x = (x ^ x >> 16).wrapping_mul(0x85EB_CA6B);
    x = (x ^ x >> 13).wrapping_mul(0xC2B2_AE35);
    x ^ x >> 16
}

impl Numbered for u32 {
    fn nth(number: u32) -> Self {
        scatter(number)
    }
}

impl Numbered for u64 {
    fn nth(number: u32) -> Self {
        Self::from(scatter(!number)) << 32 | Self::from(scatter(number))
    }
}

/// The peers' 16-byte key: `Hash` would make them hash an array's length too.
impl Numbered for u128 {
    fn nth(number: u32) -> Self {
        Self::from(u64::nth(number.rotate_left(16))) << 64 | Self::from(u64::nth(number))
    }
}

/// Our 16-byte key, of unknown alignment, as it comes in a packet.
impl Numbered for [u8; 16] {
    fn nth(number: u32) -> Self {
        u128::nth(number).to_le_bytes()
    }
}

/// The senders take turns, and each counts up.
impl Numbered for Packet {
    const BYTES: usize = size_of::<u16>();

    fn nth(number: u32) -> Self {
        Self {
            sender: scatter(number % SENDERS) as u16,
            counter: number / SENDERS,
        }
    }
}
