//! Files that were made on a host, read and written again on the chip.

use sievelet_snapshot::guava;

use super::recipe::{KEYS, key};

/// Java's Guava wrote this, from the recipe's keys. It stays in flash.
static FROM_GUAVA: &[u8] =
    include_bytes!("../../crates/sievelet-snapshot/tests/golden/guava/longs.bin");

pub fn check_guava() {
    let theirs = defmt::unwrap!(guava::Bloom::open(FROM_GUAVA));
    defmt::assert!((0..KEYS).all(|index| theirs.contains(&key(index))));
    let accepted = (KEYS..11 * KEYS).filter(|&index| theirs.contains(&key(index)));
    defmt::assert!(accepted.count() < 30, "it was sized for ten in a thousand");

    let mut ours = defmt::unwrap!(guava::Bloom::with_buffer(theirs.shape(), [0; 256]));
    for index in 0..KEYS {
        ours.insert(&key(index));
    }
    defmt::assert_eq!(ours.as_bytes(), FROM_GUAVA);
}
