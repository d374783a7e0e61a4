//! How the user wants a trace to be read, and which columns that selects.

use super::identity::{KeyColumn, KeyFormat};
use super::time_format::TimeFormat;
use crate::reading::duration::Unit;
use crate::reading::input::date::Order as DateOrder;
use crate::reading::input::decimal::Mark as DecimalMark;
use crate::reading::input::{Column, Dialect};
use crate::reports::words::counted;
use crate::{Error, Result};

const USUAL_TIME_COLUMNS: [&str; 11] = [
    "time_ms",
    "time_us",
    "time_ns",
    "time_s",
    "timestamp_ms",
    "frame.time_epoch",
    "timestamp",
    "date_time",
    "time",
    "ts",
    "frame.time_relative",
];
const USUAL_KEY_COLUMNS: [&str; 2] = ["source", "sequence"];

/// What the user says about a file. The default reads `time_ms,source,sequence`.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// One column, or several with commas between them, as in `date,time`.
    pub time: Option<String>,
    pub key: Vec<String>,
    pub time_unit: Option<Unit>,
    pub time_format: Option<TimeFormat>,
    pub date_order: Option<DateOrder>,
    pub decimal_mark: Option<DecimalMark>,
    /// Seconds east of UTC, for dates that do not say.
    pub utc_offset: Option<i32>,
    /// Empty, or one format for all key columns, or one for each.
    pub key_formats: Vec<KeyFormat>,
    /// A missing cell counts as a value of its own, unless the whole key is missing.
    pub partial_keys: bool,
    pub dialect: Dialect,
    pub skip_bad_rows: bool,
}

impl Options {
    /// The time column, then the key columns, and then those that `--time` names for the date.
    pub(super) fn columns(&self) -> Vec<Column> {
        let (date, time) = match self
            .time
            .as_deref()
            .map(|name| (name, name.rsplit_once(',')))
        {
            Some((_, Some((date, time)))) if self.dialect.no_header => (date, vec![time]),
            // The comma may also be part of one column's name.
            Some((whole, Some((date, time)))) => (date, vec![whole, time]),
            Some((name, None)) => ("", vec![name]),
            None if self.dialect.no_header => ("", vec!["1"]),
            None => ("", USUAL_TIME_COLUMNS.to_vec()),
        };
        let keys = self
            .key_names()
            .into_iter()
            .map(|name| Column::new("--key", [name]));
        let date = date
            .split_terminator(',')
            .map(|name| Column::new("--time", [name]).optional());
        [Column::new("--time", time)]
            .into_iter()
            .chain(keys)
            .chain(date)
            .collect()
    }

    fn key_names(&self) -> Vec<&str> {
        match self.key.as_slice() {
            [] if self.dialect.no_header => vec!["2", "3"],
            [] => USUAL_KEY_COLUMNS.to_vec(),
            names => names.iter().map(String::as_str).collect(),
        }
    }

    pub(super) fn key_columns(&self) -> Result<Vec<KeyColumn>> {
        let count = self.key_names().len();
        let formats = match self.key_formats[..] {
            [] => vec![None; count],
            [format] => vec![Some(format); count],
            ref each if each.len() == count => each.iter().copied().map(Some).collect(),
            _ => {
                let columns = counted(count as u64, "column");
                return Err(Error::usage(format!(
                    "the key has {columns}: give --key-format one format, or one for each"
                )));
            }
        };
        Ok(formats.into_iter().map(KeyColumn::new).collect())
    }
}
