pub mod flash;
pub mod labels;
pub mod present;
#[allow(dead_code, reason = "each suite uses a part")]
pub mod skip;
pub mod specimen;
pub mod stores;
pub mod tools;

#[path = "../../golden/recipe.rs"]
pub mod recipe;

use std::path::{Path, PathBuf};

use crc::{CRC_32_ISO_HDLC, Crc};
use sievelet::raw::Parts;
use sievelet_snapshot::Save;

pub const HEADER_BYTES: usize = 28;

pub fn in_tests(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests")
        .join(path)
}

pub fn to_vec(save: Save<'_, impl Parts>) -> Vec<u8> {
    let mut bytes = vec![0; save.byte_len()];
    assert_eq!(save.to_slice(&mut bytes).unwrap().len(), save.byte_len());
    bytes
}

pub fn plain(filter: &impl Parts) -> Vec<u8> {
    to_vec(Save::new(filter))
}

pub fn compressed(filter: &impl Parts) -> Vec<u8> {
    to_vec(Save::new(filter).compressed())
}

/// Makes the last four bytes the checksum of the others.
pub fn reseal(bytes: &mut [u8]) {
    let (content, checksum) = bytes.split_last_chunk_mut().unwrap();
    *checksum = Crc::<u32>::new(&CRC_32_ISO_HDLC)
        .checksum(content)
        .to_le_bytes();
}

/// The snapshot with other bytes at `offset`, and a checksum to match.
pub fn edited(snapshot: &[u8], offset: usize, new: &[u8]) -> Vec<u8> {
    let mut bytes = snapshot.to_vec();
    bytes[offset..][..new.len()].copy_from_slice(new);
    reseal(&mut bytes);
    bytes
}
