//! A `History` for keys and values of given widths.

use sievelet::ShapeError;
use sievelet::history::Shape;

use crate::filters::offer::Offer;
use crate::reports::c;
use crate::reports::words::grouped;

pub const KIND: &str = "History";

/// All that sizes a `History`, apart from its number of records.
#[derive(Clone, Copy)]
pub struct HistoryNeed {
    pub key_bytes: usize,
    pub value_bytes: usize,
    /// `None` for a history with no clock.
    pub within: Option<u32>,
}

impl HistoryNeed {
    pub fn offer(self, last: u32) -> Result<Offer, ShapeError> {
        let shape = self.shape(last)?;
        let [key, value] = [self.key_bytes, self.value_bytes].map(type_of_width);
        let mut parameters = format!("key: {key}, value: {value}, last: {}", grouped(last, '_'));
        if let Some(within) = self.within {
            parameters += &format!(", within: {}", grouped(within, '_'));
        }
        let offer = Offer {
            horizon_ticks: self.within,
            ..Offer::new(KIND, &parameters, last, shape.ram_bytes(), shape.rate())
        };
        Ok(offer.with_c(c::history::declare(shape, self.within), c::history::NO_KEY))
    }

    /// The bytes of each record, when there are `last` of them.
    pub fn record_bytes(self, last: u32) -> Option<usize> {
        let shape = self.shape(last).ok()?;
        Some(shape.table_bytes() / shape.capacity())
    }

    fn shape(self, last: u32) -> Result<Shape, ShapeError> {
        Shape::__with_widths(self.key_bytes, self.value_bytes, last as usize, self.within)
    }
}

fn type_of_width(bytes: usize) -> String {
    match bytes {
        0 => "()".into(),
        _ => format!("[u8; {bytes}]"),
    }
}
