//! Framing: a postcard message and its CRC-16, in COBS, with a zero byte on either side.
//!
//! The leading zero ends whatever noise came before, so one fault never costs two frames.

use crc::{CRC_16_IBM_SDLC, Crc};
use heapless::Vec;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// The longest frame on the wire, with both zeros.
pub const MAX_BYTES: usize = 48;

/// Sent alone during long work, to show that the board is still there. It makes no frame.
pub const PULSE: u8 = DELIMITER;

const DELIMITER: u8 = 0;
const MAX_ENCODED: usize = MAX_BYTES - 2;
const CRC_BYTES: usize = 2;
/// COBS adds one byte to anything this short.
const MAX_MESSAGE: usize = MAX_ENCODED - 1 - CRC_BYTES;

static CRC: Crc<u16> = Crc::<u16>::new(&CRC_16_IBM_SDLC);

/// Why a frame was skipped, or cannot be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    Damaged,
    Overlong,
}

/// Makes the frame for a message.
pub fn encode(message: &impl Serialize) -> Result<Vec<u8, MAX_BYTES>, Error> {
    let mut plain = [0; MAX_MESSAGE + CRC_BYTES];
    let body = postcard::to_slice(message, &mut plain[..MAX_MESSAGE]).or(Err(Error::Overlong))?;
    let (length, crc) = (body.len(), CRC.checksum(body));
    plain[length..][..CRC_BYTES].copy_from_slice(&crc.to_le_bytes());

    let mut frame = Vec::from([DELIMITER; MAX_BYTES]);
    let encoded = cobs::encode(&plain[..length + CRC_BYTES], &mut frame[1..]);
    frame.truncate(encoded + 2);
    Ok(frame)
}

/// Gathers bytes into messages. Unlike postcard's accumulator it drops an over-long frame whole,
/// and does not read its tail as another.
#[derive(Default)]
pub struct Decoder {
    encoded: Vec<u8, MAX_ENCODED>,
    overlong: bool,
}

impl Decoder {
    /// Takes one byte, and gives the outcome if it ends a frame.
    pub fn push<M: DeserializeOwned>(&mut self, byte: u8) -> Option<Result<M, Error>> {
        if byte != DELIMITER {
            self.overlong |= self.encoded.push(byte).is_err();
            return None;
        }
        if self.encoded.is_empty() {
            return None;
        }
        let outcome = if self.overlong {
            Err(Error::Overlong)
        } else {
            decode(&mut self.encoded).ok_or(Error::Damaged)
        };
        *self = Self::default();
        Some(outcome)
    }
}

fn decode<M: DeserializeOwned>(encoded: &mut [u8]) -> Option<M> {
    let length = cobs::decode_in_place(encoded).ok()?;
    let (body, crc) = encoded[..length].split_last_chunk()?;
    if CRC.checksum(body) != u16::from_le_bytes(*crc) {
        return None;
    }
    let (message, rest) = postcard::take_from_bytes(body).ok()?;
    rest.is_empty().then_some(message)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Packet;

    const PACKET: Packet = Packet {
        source: 0,
        sequence: 70_000,
    };

    fn read(parts: &[&[u8]]) -> Vec<Result<Packet, Error>, 8> {
        let mut decoder = Decoder::default();
        let bytes = parts.iter().copied().flatten();
        bytes.filter_map(|&byte| decoder.push(byte)).collect()
    }

    #[test]
    fn a_flipped_bit_costs_only_its_own_frame() {
        let good = encode(&PACKET).unwrap();
        for bit in 0..good.len() * 8 {
            let mut bad = good.clone();
            bad[bit / 8] ^= 1 << (bit % 8);
            let outcomes = read(&[&[DELIMITER], &bad, &good]);
            let (last, earlier) = outcomes.split_last().unwrap();
            assert_eq!(*last, Ok(PACKET), "bit {bit}");
            assert!(!earlier.is_empty(), "bit {bit}");
            assert!(earlier.iter().all(Result::is_err), "bit {bit}");
        }
    }

    #[test]
    fn an_overlong_frame_counts_once_even_if_it_ends_like_a_good_one() {
        let good = encode(&PACKET).unwrap();
        for noise in MAX_ENCODED..4 * MAX_BYTES {
            let outcomes = read(&[&[7; 4 * MAX_BYTES][..noise], &good[1..], &good]);
            assert_eq!(outcomes, [Err(Error::Overlong), Ok(PACKET)]);
        }
    }

    #[test]
    fn a_message_of_another_type_is_damage() {
        let longer = encode(&(PACKET, 1u8)).unwrap();
        assert_eq!(read(&[&longer]), [Err(Error::Damaged)]);
    }

    #[test]
    fn the_longest_message_fills_a_frame() {
        type Longest = Vec<u8, { MAX_MESSAGE - 1 }>;
        let longest = Longest::from([9; MAX_MESSAGE - 1]);
        let frame = encode(&longest).unwrap();
        assert_eq!(frame.len(), MAX_BYTES);
        let mut decoder = Decoder::default();
        let decoded = frame.iter().find_map(|&byte| decoder.push::<Longest>(byte));
        assert_eq!(decoded, Some(Ok(longest.clone())));
        assert_eq!(encode(&(longest, 1u8)), Err(Error::Overlong));
    }
}
