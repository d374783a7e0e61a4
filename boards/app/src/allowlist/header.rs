//! Checks the header of a list while it arrives.
//!
//! The store saves any intact snapshot. One that this firmware cannot open would displace the
//! list that works, so it must be refused before its last piece.

use protocol::allowlist::BITS;
use sievelet_snapshot::KeyType;

// From "Layout" and "Kinds" in docs/format.md.
const KIND_OFFSET: usize = 5;
const KEY_TYPE_OFFSET: usize = 7;
const BITS_OFFSET: usize = 24;
const KIND_XOR: u8 = 8;

/// Whether `piece`, which starts at `offset` in its snapshot, could be part of a usable list.
pub fn suits(offset: usize, piece: &[u8]) -> bool {
    piece.iter().zip(offset..).all(|(&byte, at)| match at {
        KIND_OFFSET => byte == KIND_XOR,
        KEY_TYPE_OFFSET => KeyType(byte) == KeyType::U64,
        BITS_OFFSET => u32::from(byte) == BITS,
        _ => true,
    })
}
