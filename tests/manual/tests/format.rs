//! The examples in docs/format.md.

use std::hash::Hasher;

#[test]
fn the_format_s_hashes_are_the_library_s() {
    let page = include_str!("../../../docs/format.md");
    for (seed, key) in [(0, ""), (7, "a"), (7, "abcde"), (0x5EED, "order-42")] {
        let mut hasher = sievelet::Hasher::new(seed);
        hasher.write(key.as_bytes());
        let (a, b) = (hasher.finish() as u32, hasher.finish() >> 32);
        let row = format!("| {seed:#X} | {key:?} | {a:#010X} | {b:#010X} |");
        assert!(page.contains(&row), "{row}");
    }
}
