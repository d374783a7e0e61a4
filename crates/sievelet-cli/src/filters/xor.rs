//! Sizing and building an `Xor`, which takes all its keys at once.

use sievelet::__any::AnyFilter;
use sievelet::xor::{Shape, scratch_words};
use sievelet::{ShapeError, Xor};
use sievelet_snapshot::byte_len;

use crate::filters::filter::Filter;
use crate::filters::limit::table;
use crate::filters::sets::Sizing;
use crate::reading::key_set::Keys;
use crate::{Error, Result};

/// A budget counts the whole snapshot, because that is what lies in flash.
pub fn shape(sizing: Sizing, keys: u32) -> Result<Shape, ShapeError> {
    let budget = match sizing {
        Sizing::Rate(rate) => return Shape::with_rate(keys as usize, rate),
        Sizing::Bytes(bytes) => bytes as usize,
    };
    for bits in (0..=u32::BITS).rev() {
        match Shape::with_bits(keys as usize, bits) {
            Ok(shape) if byte_len(shape) > budget => {}
            Err(ShapeError::BitsOutOfRange) => break,
            fitting_or_error => return fitting_or_error,
        }
    }
    Err(ShapeError::BudgetTooSmall)
}

pub fn build(keys: &Keys, sizing: Sizing, seed: u32) -> Result<Filter> {
    let bad_data = |error: ShapeError| Error::Data(error.to_string());
    let shape = shape(sizing, keys.count()).map_err(|error| match error {
        ShapeError::ListTooLong => bad_data(error),
        _ => Error::usage(error),
    })?;
    let scratch = &mut vec![0; scratch_words(shape.capacity())];
    let table = table(shape.table_bytes())?;
    let list = Xor::build(keys.iter(), shape.bits(), seed, scratch, table).map_err(bad_data)?;
    Ok(Filter::Own(AnyFilter::Xor(list)))
}
