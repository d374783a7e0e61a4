//! A binary search for the largest size that fits.

/// The largest number from 1 to `limit` that `passes`, or 1 if none does. If a number passes,
/// every smaller one must pass too.
pub fn largest(limit: u32, passes: impl Fn(u32) -> bool) -> u32 {
    let (mut low, mut high) = (1, limit);
    while low < high {
        let middle = low + (high - low).div_ceil(2);
        if passes(middle) {
            low = middle
        } else {
            high = middle - 1
        }
    }
    low
}
