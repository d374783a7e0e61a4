//! Families of distinct keys, by number. Regular ones are what defeats a weak hash.

use sievelet::{Key, Sink};

/// A way in which real keys are made.
#[derive(Clone, Copy, Debug)]
pub enum Pattern {
    /// Eight random bytes.
    Random,
    /// A `u32` that counts up.
    Counter,
    /// `node << 16 | sequence`, with 251 nodes that take turns.
    NodeAndSequence,
    /// Six bytes: a vendor's prefix and a serial number, most significant byte first.
    Mac,
    /// `order-N`.
    Order,
}

impl Pattern {
    /// Every pattern.
    pub const ALL: [Self; 5] = [
        Self::Random,
        Self::Counter,
        Self::NodeAndSequence,
        Self::Mac,
        Self::Order,
    ];
}

/// The key of this number in a pattern.
pub(crate) struct Nth(pub Pattern, pub u32);

impl Key for Nth {
    #[inline(always)]
    fn write_key(&self, sink: &mut impl Sink) {
        const NODES: u32 = 251;
        let Self(pattern, number) = *self;
        match pattern {
            Pattern::Random => split_mix(number.into()).write_key(sink),
            Pattern::Counter => number.write_key(sink),
            Pattern::NodeAndSequence => {
                let (node, sequence) = (number % NODES, number / NODES);
                // When a sequence runs out, a new node takes over.
                ((node + (sequence >> 16) * NODES) << 16 | sequence & 0xFFFF).write_key(sink);
            }
            Pattern::Mac => {
                let [vendor, high, middle, low] = number.to_be_bytes();
                [0x24, 0x0A, vendor, high, middle, low].write_key(sink);
            }
            Pattern::Order => {
                let mut text = *b"order-0000000000";
                let length = "order-".len() + number.checked_ilog10().unwrap_or(0) as usize + 1;
                let mut rest = number;
                for digit in text["order-".len()..length].iter_mut().rev() {
                    (*digit, rest) = (b'0' + (rest % 10) as u8, rest / 10);
                }
                text[..length].write_key(sink);
            }
        }
    }
}

/// A bijection that owes nothing to the hash under test.
fn split_mix(index: u64) -> u64 {
    let x = (index + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let x = (x ^ x >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let x = (x ^ x >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    x ^ x >> 31
}
