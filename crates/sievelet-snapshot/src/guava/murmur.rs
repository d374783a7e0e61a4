//! Austin Appleby's MurmurHash3, in its 128-bit form for x64, with seed 0.

const BLOCK_BYTES: usize = 16;
const FIRST: u64 = 0x87C3_7B91_1142_53D5;
const SECOND: u64 = 0x4CF5_AD43_2745_937F;
const LOW_INCREMENT: u64 = 0x52DC_E729;
const HIGH_INCREMENT: u64 = 0x3849_5AB5;
const AVALANCHE: [u64; 2] = [0xFF51_AFD7_ED55_8CCD, 0xC4CE_B9FE_1A85_EC53];

#[derive(Debug)]
pub struct Hash {
    pub(super) low: u64,
    pub(super) high: u64,
}

impl Hash {
    #[inline(never)]
    pub(super) fn of(bytes: &[u8]) -> Self {
        let (mut low, mut high) = (0_u64, 0_u64);
        for block in bytes.chunks(BLOCK_BYTES) {
            let (first, second) = block.split_at_checked(8).unwrap_or((block, &[]));
            let whole = block.len() == BLOCK_BYTES;
            low ^= number(first)
                .wrapping_mul(FIRST)
                .rotate_left(31)
                .wrapping_mul(SECOND);
            if whole {
                low = stir(low.rotate_left(27), high, LOW_INCREMENT);
            }
            high ^= number(second)
                .wrapping_mul(SECOND)
                .rotate_left(33)
                .wrapping_mul(FIRST);
            if whole {
                high = stir(high.rotate_left(31), low, HIGH_INCREMENT);
            }
        }
        let length = bytes.len() as u64;
        let (low, high) = combine(low ^ length, high ^ length);
        let (low, high) = combine(avalanche(low), avalanche(high));
        Self { low, high }
    }
}

/// Up to eight bytes, little-endian.
fn number(bytes: &[u8]) -> u64 {
    bytes
        .iter()
        .rfold(0, |value, &byte| value << 8 | u64::from(byte))
}

fn stir(half: u64, other: u64, increment: u64) -> u64 {
    half.wrapping_add(other)
        .wrapping_mul(5)
        .wrapping_add(increment)
}

fn combine(low: u64, high: u64) -> (u64, u64) {
    let low = low.wrapping_add(high);
    (low, high.wrapping_add(low))
}

fn avalanche(mut half: u64) -> u64 {
    for multiplier in AVALANCHE {
        half = (half ^ half >> 33).wrapping_mul(multiplier);
    }
    half ^ half >> 33
}
