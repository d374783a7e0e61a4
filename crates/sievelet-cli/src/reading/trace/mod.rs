//! A capture of packets, as the times and keys that firmware would see.

mod capture;
mod date_column;
mod date_search;
mod fault;
mod identity;
mod limits;
mod options;
mod order;
mod protocol;
mod read;
mod record;
mod senders;
mod spellings;
mod time;
mod time_cell;
mod time_format;
mod year_first;

pub use crate::reading::input::date::{Order as DateOrder, parse_offset};
pub use crate::reading::input::decimal::Mark as DecimalMark;
pub use capture::read_capture;
pub use identity::{KeyFormat, node_id_digits, without_hex_prefix};
pub use options::Options;
pub use protocol::{PROTOCOLS, Protocol};
pub use read::{read, read_source};
pub use record::{Key, Record, Trace, ticks};
pub use time_format::TimeFormat;
