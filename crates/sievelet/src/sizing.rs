//! The arithmetic and the limits that all shapes share. All of it runs at compile time.

use crate::ShapeError;

/// The number of values of one lane of the hash.
pub(crate) const LANE: f64 = 4_294_967_296.0;
pub(crate) const MIN_RATE: f64 = 1e-9;
/// A byte budget that buys a worse rate than this is taken for a mistake.
pub(crate) const MAX_BUDGET_RATE: f64 = 0.5;
pub(crate) const MAX_KEYS: u32 = 1 << 30;
pub(crate) const SEED_BYTES: usize = 4;

/// A bucket and a fingerprint come from one lane if it has this many values for each pair.
const VALUES_PER_FINGERPRINT: u32 = 16;
/// How much that rounding and range reduction together can add to a rate.
pub(crate) const FINGERPRINT_BIAS: f64 = 1.002;

/// Whether a bucket and a fingerprint together are too long for one lane of the hash.
pub(crate) const fn needs_two_lanes(buckets: u32, fingerprint_bits: u32) -> bool {
    buckets > (u32::MAX / VALUES_PER_FINGERPRINT + 1).unbounded_shr(fingerprint_bits)
}

/// `?` for a `const fn`.
macro_rules! check {
    ($result:expr) => {
        match $result {
            Ok(value) => value,
            Err(error) => return Err(error),
        }
    };
}
pub(crate) use check;

/// The smallest number of `low..=high` that fits, if `high` does. A `const fn` takes no closure.
macro_rules! smallest {
    ($low:expr, $high:expr, |$candidate:ident| $fits:expr) => {{
        let (mut low, mut high): (u32, u32) = ($low, $high);
        let $candidate = high;
        if low <= high && $fits {
            while low < high {
                let $candidate = low + (high - low) / 2;
                if $fits {
                    high = $candidate
                } else {
                    low = $candidate + 1
                }
            }
            Some(high)
        } else {
            None
        }
    }};
}
pub(crate) use smallest;

pub(crate) const fn check_rate(rate: f64) -> Result<(), ShapeError> {
    if rate.is_nan() || rate <= 0.0 || rate >= 1.0 {
        Err(ShapeError::RateOutOfRange)
    } else if rate < MIN_RATE {
        Err(ShapeError::RateTooLow)
    } else {
        Ok(())
    }
}

/// A size that does not fit stays out of range, and is refused.
pub(crate) const fn narrow(size: usize) -> u32 {
    if size > u32::MAX as usize {
        u32::MAX
    } else {
        size as u32
    }
}

pub(crate) const fn check_keys(keys: u32) -> Result<(), ShapeError> {
    match keys {
        0 => Err(ShapeError::NoKeys),
        1..=MAX_KEYS => Ok(()),
        _ => Err(ShapeError::TooLarge),
    }
}

pub(crate) const fn pow(mut base: f64, mut exponent: u64) -> f64 {
    let mut result = 1.0;
    while exponent > 0 {
        if exponent % 2 == 1 {
            result *= base;
        }
        base *= base;
        exponent /= 2;
    }
    result
}

/// The natural logarithm, for `x` up to 1.
pub(crate) const fn ln(mut x: f64) -> f64 {
    if x <= 0.0 {
        return f64::NEG_INFINITY;
    }
    let mut sum = 0.0;
    while x < 0.5 {
        x *= 2.0;
        sum -= core::f64::consts::LN_2;
    }
    // ln x = 2 atanh z, and with |z| <= 1/3 sixteen terms exhaust the precision.
    let z = (x - 1.0) / (x + 1.0);
    let (mut power, mut divisor) = (2.0 * z, 1.0);
    while divisor < 32.0 {
        sum += power / divisor;
        power *= z * z;
        divisor += 2.0;
    }
    sum
}

#[cfg(test)]
mod tests {
    extern crate std;

    #[test]
    fn ln_and_pow_agree_with_the_standard_library() {
        for x in [1e-12, 1e-3, 0.25, 0.499, 0.5, 0.9, 1.0 - 1e-9, 1.0_f64] {
            assert!((super::ln(x) - x.ln()).abs() <= 1e-13 * x.ln().abs());
            assert!((super::pow(x, 21) - x.powf(21.0)).abs() <= 1e-13 * x.powf(21.0));
        }
    }
}
