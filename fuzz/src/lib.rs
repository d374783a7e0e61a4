//! What the fuzz targets share.

use std::fmt::Debug;
use std::hint::black_box;

use crc::{CRC_32_ISO_HDLC, Crc};
use sievelet::__any::Uniform;
use sievelet::raw::Parts;
use sievelet_snapshot::{Save, restore};

const CALLS: u32 = 24;

/// Makes the last four bytes the checksum of the others, which a fuzzer would never guess.
pub fn reseal(bytes: &mut [u8]) {
    if let Some((content, checksum)) = bytes.split_last_chunk_mut() {
        *checksum = CRC.checksum(content).to_le_bytes();
    }
}

static CRC: Crc<u32> = Crc::<u32>::new(&CRC_32_ISO_HDLC);

pub fn to_vec(save: Save<'_, impl Parts>) -> Vec<u8> {
    let mut bytes = vec![0; save.byte_len()];
    save.to_slice(&mut bytes).unwrap();
    bytes
}

/// A filter that came from a decoder.
pub trait Decoded: Uniform + Clone + PartialEq + Debug {
    /// Inserts the key, if there is room.
    fn offer(&mut self, key: u32) {
        let _ = self.insert(&key, time_of(key));
    }

    /// Uses the filter. Whatever state that leads to must itself survive a snapshot.
    fn exercise(&mut self) {
        let mut copy = self.clone();
        for step in 0..CALLS {
            // Keys come from the input too, so that the fuzzer can steer them.
            let key = self.seed().wrapping_add(step % 16);
            if step % 3 != 2 {
                self.offer(key);
                continue;
            }
            if key.is_multiple_of(7) {
                self.resume(key >> 20);
            }
            let now = time_of(key);
            black_box((self.remove(&key, now), self.count(&key, now)));
            black_box((self.contains(&key, now), self.census()));
        }
        restore(&mut copy, &to_vec(Save::new(self).compressed())).unwrap();
        assert_eq!(&copy, self);
    }
}

impl<F: Uniform + Clone + PartialEq + Debug> Decoded for F {}

fn time_of(key: u32) -> u32 {
    key.wrapping_mul(100)
}
