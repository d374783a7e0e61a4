//! A capture of packets, as the times and keys that firmware would see.

mod date_column;
mod date_search;
mod fault;
mod identity;
mod limits;
mod options;
mod order;
mod read;
mod record;
mod senders;
mod spellings;
mod time;
mod time_cell;

pub use crate::reading::input::date::{Order as DateOrder, parse_offset};
pub use crate::reading::input::decimal::Mark as DecimalMark;
pub use identity::{KeyFormat, node_id_digits, without_hex_prefix};
pub use options::Options;
pub use read::{read, read_source};
pub use record::{Key, Record, Trace, ticks};
