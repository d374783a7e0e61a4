//! Numbers as people type them in arguments.

use crate::reading::trace::without_hex_prefix;
use crate::reports::words::{figure, quoted};
use crate::{Error, Result};

/// Reads `0.01`, `1e-5` or `1%`.
pub fn parse_rate(text: &str) -> Result<f64> {
    let rate = match text.trim().strip_suffix('%') {
        // An exponent is exact, while dividing by 100 could turn 0.7% into 0.006999999999999999.
        Some(percent) => format!("{}e-2", percent.trim()).parse(),
        None => text.trim().parse(),
    };
    rate.ok()
        .filter(|&rate| rate > 0.0 && rate < 1.0)
        .ok_or_else(|| Error::usage("a rate lies between 0 and 1, as 0.01, 1e-5 and 1% do"))
}

/// Reads a count above zero: `1000`, `1_000`, `1k` or `1e3`.
pub fn parse_count(text: &str) -> Result<u32> {
    parse_with_units(text, &[("k", 1_000), ("M", 1_000_000)])
}

/// Reads a size above zero: `512`, `4KiB` or `1MB`.
pub fn parse_bytes(text: &str) -> Result<u32> {
    let units = [
        ("KiB", 1 << 10),
        ("MiB", 1 << 20),
        ("kB", 1_000),
        ("MB", 1_000_000),
        ("B", 1),
    ];
    parse_with_units(text, &units)
}

fn parse_with_units(text: &str, units: &[(&str, u32)]) -> Result<u32> {
    let compact = text.replace(['_', ' '], "");
    let (number, factor) = units
        .iter()
        .find_map(|&(unit, factor)| Some((compact.strip_suffix(unit)?, factor)))
        .unwrap_or((&compact, 1));
    let value = number.parse::<f64>().unwrap_or(f64::NAN) * f64::from(factor);
    // Some people write a thousand as 1.000, so a point needs a unit or an exponent.
    let is_unambiguous = factor > 1 || !number.contains('.') || number.contains(['e', 'E']);
    if is_unambiguous
        && (value - value.round()).abs() < 1e-6
        && (1.0..=f64::from(u32::MAX)).contains(&value)
    {
        return Ok(value.round() as u32);
    }
    let units: Vec<_> = units.iter().map(|&(unit, _)| unit).collect();
    Err(Error::usage(format!(
        "expected a whole number from 1 to {}, which may end in {}",
        figure(u32::MAX),
        units.join(", ")
    )))
}

/// Reads a seed, in decimal or after `0x`.
pub fn parse_seed(text: &str) -> Result<u32> {
    let digits = text.replace('_', "");
    match without_hex_prefix(&digits) {
        Some(hex) => u32::from_str_radix(hex, 16),
        None => digits.parse(),
    }
    .map_err(|_| Error::usage(format!("{} is not a 32-bit number", quoted(text))))
}
