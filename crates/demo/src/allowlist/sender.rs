//! Sends a list to the firmware, piece by piece.

use anyhow::Result;
use protocol::allowlist::{PIECE_BYTES, Reply, Request};

use crate::link::Link;
use crate::stage::Stage;

/// Begins a list and sends `bytes`, for as long as the firmware wants more. Gives its last reply.
pub fn send(stage: &Stage, link: &mut Link<Request>, bytes: &[u8]) -> Result<Reply> {
    let mut reply = link.ask(Request::Begin)?;
    for piece in bytes.chunks(PIECE_BYTES) {
        if reply != Reply::More {
            break;
        }
        // One at a time, whatever the credits: a real chip cannot receive while it erases.
        reply = link.ask(Request::Piece(piece.iter().copied().collect()))?;
        stage.progress.inc(piece.len() as u64);
    }
    Ok(reply)
}
