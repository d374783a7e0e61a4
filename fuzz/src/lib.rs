//! What the fuzz targets share.

use crc::{CRC_32_ISO_HDLC, Crc};
use sievelet::raw::{Parts, PartsMut};
use sievelet::{BlockedBloom, Bloom, CountingBloom, Cuckoo, Dedup, StorageMut, TimedDedup};
use sievelet::{blocked_bloom, bloom, counting_bloom, cuckoo, dedup, timed_dedup};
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
pub trait Decoded: PartsMut + Clone + PartialEq + std::fmt::Debug {
    /// Inserts the key, if there is room.
    fn add(&mut self, key: u32);

    /// Makes the other calls that this kind of filter has.
    fn own_calls(&mut self, key: u32);

    /// Uses the filter. Whatever state that leads to must itself survive a snapshot.
    fn exercise(&mut self) {
        let mut copy = self.clone();
        for step in 0..CALLS {
            // Keys come from the input too, so that the fuzzer can steer them.
            let key = self.seed().wrapping_add(step % 16);
            if step % 3 == 2 {
                self.own_calls(key);
            } else {
                self.add(key);
            }
        }
        restore(&mut copy, &to_vec(Save::new(self).compressed())).unwrap();
        assert_eq!(&copy, self);
    }
}

macro_rules! decoded {
    ($($Filter:ident, $module:ident: |$it:ident, $key:ident| $add:expr, $calls:expr;)*) => {$(
        impl<S: StorageMut<$module::Shape> + Clone> Decoded for $Filter<S> {
            fn add(&mut self, $key: u32) {
                let $it = self;
                let _ = $add;
            }

            fn own_calls(&mut self, $key: u32) {
                let $it = self;
                let _ = std::hint::black_box($calls);
            }
        }
    )*};
}

decoded! {
    Bloom, bloom: |it, key| it.insert(&key), (it.contains(&key), it.estimated_len(), it.is_overfull());
    BlockedBloom, blocked_bloom: |it, key| it.insert(&key), (it.contains(&key), it.estimated_len(), it.is_overfull());
    CountingBloom, counting_bloom: |it, key| it.insert(&key), (it.remove(&key), it.count(&key), it.contains(&key));
    Cuckoo, cuckoo: |it, key| it.insert(&key), (it.remove(&key), it.count(&key), it.contains(&key), it.expected_rate());
    Dedup, dedup: |it, key| it.observe(&key), (it.forget(&key), it.contains(&key));
    TimedDedup, timed_dedup: |it, key| it.observe(&key, key.wrapping_mul(100)), {
        if key.is_multiple_of(7) {
            it.resume(key >> 20);
        }
        it.forget(&key, key.wrapping_mul(100))
    };
}
