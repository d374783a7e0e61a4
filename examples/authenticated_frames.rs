//! A lock that obeys each authentic frame once: check the counter, check the tag, accept the counter.

use hmac::{Hmac, Mac};
use sha2::Sha256;
use sievelet::{Refusal, ReplayGuard};

/// Save it before you act on a frame, or that frame can be replayed after a reboot.
type Guard = ReplayGuard![key: u16, counter: u32, senders: 8];

const SECRET: &[u8] = b"in firmware, one secret for each sender";

#[derive(Clone, Copy)]
struct Frame {
    sender: u16,
    counter: u32,
    command: u8,
    tag: [u8; 32],
}

#[derive(Debug, PartialEq)]
enum Rejection {
    Refused(Refusal),
    Forged,
}

impl Frame {
    fn signed(sender: u16, counter: u32, command: u8) -> Self {
        let mut frame = Self {
            sender,
            counter,
            command,
            tag: [0; 32],
        };
        frame.tag = frame.mac().finalize().into_bytes().into();
        frame
    }

    /// The tag must cover the sender and the counter, as well as the command.
    fn mac(&self) -> Hmac<Sha256> {
        let mac = Hmac::<Sha256>::new_from_slice(SECRET).expect("HMAC takes a key of any length");
        mac.chain_update(self.sender.to_le_bytes())
            .chain_update(self.counter.to_le_bytes())
            .chain_update([self.command])
    }
}

fn receive(guard: &mut Guard, frame: &Frame) -> Result<u8, Rejection> {
    // This remembers nothing. It only spares the cryptography for a plain replay.
    guard
        .check(&frame.sender, frame.counter)
        .map_err(Rejection::Refused)?;
    frame
        .mac()
        .verify_slice(&frame.tag)
        .map_err(|_| Rejection::Forged)?;
    guard
        .accept(&frame.sender, frame.counter)
        .map_err(Rejection::Refused)?;
    Ok(frame.command)
}

#[cfg_attr(test, test)]
fn main() {
    const OPEN: u8 = 1;
    let mut guard = Guard::new();
    let first = Frame::signed(7, 100, OPEN);
    let forged = Frame {
        counter: u32::MAX,
        ..first
    };
    for (story, frame, expected) in [
        ("a true frame", first, Ok(OPEN)),
        ("its replay", first, Err(Rejection::Refused(Refusal::Seen))),
        (
            "its replay with a higher counter",
            forged,
            Err(Rejection::Forged),
        ),
        (
            "the true sender is not locked out",
            Frame::signed(7, 140, OPEN),
            Ok(OPEN),
        ),
        (
            "a frame that was overtaken",
            Frame::signed(7, 139, OPEN),
            Ok(OPEN),
        ),
        (
            "a late replay",
            first,
            Err(Rejection::Refused(Refusal::TooOld)),
        ),
    ] {
        let result = receive(&mut guard, &frame);
        println!("{story}: {result:?}");
        assert_eq!(result, expected);
    }
}
