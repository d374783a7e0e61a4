//! The lines of C and C++ that declare a window.

use sievelet::dedup::Shape;

use super::{Declaration, horizon_argument};

const LEAST_ONE_IN: u32 = 2;
const MOST_ONE_IN: u32 = 1_000_000_000;
/// Far more than the relative error of a rate in floating point. The header sizes with integers.
const ROUNDING: f64 = 1e-12;

/// Declares a window of exactly this shape, which was sized for `rate` unless it is exact. A few
/// shapes for rates above a half cannot be declared.
pub fn declare(
    shape: Shape,
    rate: f64,
    within: Option<u32>,
    ram_bytes: usize,
) -> Option<Declaration> {
    let (macro_suffix, class_suffix, accuracy) = match shape.exact_width().map(|bytes| 8 * bytes) {
        Some(bits) => (
            format!("_EXACT_U{bits}"),
            format!("ExactU{bits}"),
            String::new(),
        ),
        None => {
            let accuracy = format!(", /* one in */ {}", one_in(shape, rate)?);
            (String::new(), String::new(), accuracy)
        }
    };
    let (kind, class) = match within {
        Some(_) => ("TIMED_DEDUP", "TimedDedup"),
        None => ("DEDUP", "Dedup"),
    };
    let mut numbers = format!("{}{accuracy}{}", shape.capacity(), horizon_argument(within));
    if let Some(size @ (1 | 2)) = shape.bucket_size() {
        numbers += &format!(", /* bucket size */ {size}");
    }
    Some(Declaration {
        c: format!("SIEVELET_{kind}{macro_suffix}(seen, {numbers});"),
        cpp: format!("using Seen = sievelet::{class}{class_suffix}<{numbers}>;"),
        ram_bytes,
    })
}

/// A whole number next to 1 / `rate`. Rounding either way may pass to another shape, and the two
/// languages could then not exchange snapshots.
fn one_in(shape: Shape, rate: f64) -> Option<u32> {
    let size = shape.bucket_size()?;
    let gives_shape = |one_in: u32| {
        let one_in = f64::from(one_in);
        shape.rate() * one_in < 1.0 - ROUNDING
            && Shape::with_bucket_size(shape.capacity(), (1.0 + ROUNDING) / one_in, size)
                == Ok(shape)
    };
    let rounded_up = ((1.0 - ROUNDING) / rate).ceil() as u32;
    [rounded_up, rounded_up - 1, rounded_up + 1]
        .map(|one_in| one_in.clamp(LEAST_ONE_IN, MOST_ONE_IN))
        .into_iter()
        .find(|&one_in| gives_shape(one_in))
}
