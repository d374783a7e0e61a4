//! A list of device IDs, built on the host, sent in pieces, and queried where it lies in flash.

use heapless::Vec;
use serde::{Deserialize, Serialize};

use crate::DeviceIds;

/// The width of the list's slots. It lets one stranger in 2^`BITS` through.
pub const BITS: u32 = 8;
/// The most bytes of a list that one frame can carry.
pub const PIECE_BYTES: usize = 40;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    Check(u64),
    /// Checks many IDs, and answers how many are allowed.
    Count(DeviceIds),
    /// Starts a new list, and gives up any that is unfinished.
    Begin,
    /// The next bytes of the snapshot of an `Xor`, tagged `u64`, with slots of [`BITS`] bits.
    /// Wait for the reply before you send more: a chip that is erasing flash may lose bytes.
    Piece(Vec<u8, PIECE_BYTES>),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    Allowed(bool),
    Count(u32),
    /// The flash holds no sound list. The log says why.
    NoList,
    /// Send the next piece. The old list still answers.
    More,
    /// The new list is saved, and answers from now on.
    Replaced,
    /// The new list is given up. Start again with [`Request::Begin`].
    Refused(Refusal),
}

/// Why a piece was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Refusal {
    /// No list is arriving, perhaps because the board was reset.
    NotBegun,
    /// The header is not that of the kind of list that [`Request::Piece`] describes.
    OtherFilter,
    /// The bytes are no intact snapshot. A piece may have been changed, lost or repeated.
    Damaged,
    /// The flash has no room for two lists of this size.
    TooLarge,
    /// The store failed. The log says why.
    NotSaved,
}

impl crate::Request for Request {
    const PROGRAM: crate::Program = crate::Program::Allowlist;
    type Reply = Reply;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{ToBoard, frame};

    #[test]
    fn the_longest_piece_fills_a_frame() {
        let piece = ToBoard::Request(Request::Piece([7; PIECE_BYTES].into()));
        assert_eq!(frame::encode(&piece).unwrap().len(), frame::MAX_BYTES);
    }
}
