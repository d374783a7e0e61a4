//! How much memory a filter and its keys may take.

use crate::reports::words::figure;
use crate::{Error, Result};

/// The largest filter that the command makes or loads.
pub const LARGEST_FILTER_BYTES: u64 = 256 << 20;

/// The most distinct keys that `build` takes.
pub const MOST_KEYS: u32 = 20_000_000;
/// The most that an `Xor` holds.
pub const MOST_XOR_KEYS: u32 = 15_000_000;
/// The most bytes that those keys may have together.
pub const MOST_KEY_BYTES: usize = 256 << 20;

/// A zeroed table for a filter, unless it is too large.
pub fn table(bytes: usize) -> Result<Vec<u8>> {
    if bytes as u64 > LARGEST_FILTER_BYTES {
        let bytes = figure(bytes as u64);
        return Err(Error::usage(format!(
            "the filter would take {bytes} bytes, and the limit is 256 MiB"
        )));
    }
    Ok(vec![0; bytes])
}
