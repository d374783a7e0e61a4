//! Files as people save them, from bytes up to rows of named cells.

mod columns;
pub(crate) mod date;
pub(crate) mod decimal;
mod delimited;
mod dialect;
mod fields;
mod gzip;
mod json;
mod json_stream;
mod layout;
mod lines;
mod pattern;
mod quotes;
mod remarks;
mod row;
mod rows;
mod source;
pub mod spreadsheet;

pub use columns::Column;
pub(crate) use columns::simplified;
pub use dialect::Dialect;
pub use encoding_rs::Encoding;
pub use lines::Lines;
pub use remarks::Remarks;
pub use row::Row;
pub use rows::Rows;
pub use source::{Source, is_standard_stream, name_of, parse_encoding};
