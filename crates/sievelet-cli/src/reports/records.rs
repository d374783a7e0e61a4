//! The records of a `History`, as `inspect` lists them.

use std::fmt::{self, Display};

use serde::{Serialize, Serializer};

use crate::filters::filter::AnyHistory;
use crate::reading::key_type::KeyType;
use crate::reports::words::{figure, printable};

#[derive(Serialize)]
pub struct Listing {
    key_bytes: usize,
    value_bytes: usize,
    /// Newest first.
    records: Vec<Record>,
    records_left_out: u64,
    #[serde(skip)]
    keys_are_strings: bool,
}

#[derive(Serialize)]
struct Record {
    /// The key as a number or a string, if the snapshot's tag says that it is one.
    key: Option<String>,
    key_hex: Hex,
    value_hex: Hex,
    /// `None` if the history has no clock.
    age_ticks: Option<u32>,
}

impl Listing {
    /// The newest `limit` records.
    pub fn of(history: &AnyHistory, key_type: Option<KeyType>, limit: usize) -> Self {
        let mut all = history.__records();
        let has_clock = history.shape().horizon() > 0;
        let record = |(key, value, age): (&[u8], &[u8], u32)| Record {
            key: key_type.and_then(|key_type| key_type.text(key)),
            key_hex: Hex(key.into()),
            value_hex: Hex(value.into()),
            age_ticks: has_clock.then_some(age),
        };
        Self {
            key_bytes: history.shape().key_bytes(),
            value_bytes: history.shape().value_bytes(),
            records: all.by_ref().take(limit).map(record).collect(),
            records_left_out: all.count() as u64,
            keys_are_strings: key_type == Some(KeyType::Str),
        }
    }

    fn key_cell(&self, record: &Record) -> String {
        match &record.key {
            // The quotes tell a string from the hexadecimal of a key that is not UTF-8.
            Some(text) if self.keys_are_strings => format!("\"{}\"", printable(text)),
            Some(number) => number.clone(),
            None => record.key_hex.cell(),
        }
    }
}

impl Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.records.is_empty() {
            return Ok(());
        }
        let keys = self.records.iter().map(|record| self.key_cell(record));
        let lengths = keys.clone().map(|key| key.chars().count());
        let width = lengths.fold("Key".len(), usize::max);
        writeln!(f)?;
        let has_ages = self.records.iter().any(|record| record.age_ticks.is_some());
        let mut row = |age: &str, key: &str, value: &str| {
            if has_ages {
                write!(f, "{age:>13}  ")?;
            }
            writeln!(f, "{key:<width$}  {value}")
        };
        row("Age in ticks", "Key", "Value")?;
        for (record, key) in self.records.iter().zip(keys) {
            let age = record.age_ticks.map(figure).unwrap_or_default();
            row(&age, &key, &record.value_hex.cell())?;
        }
        if self.records_left_out > 0 {
            let older = figure(self.records_left_out);
            writeln!(f, "... and {older} older: --records all lists every one")?;
        }
        Ok(())
    }
}

/// Bytes that are shown in hexadecimal, in the order in which they are stored.
struct Hex(Vec<u8>);

impl Hex {
    fn joined_by(&self, separator: &str) -> String {
        let pairs: Vec<_> = self.0.iter().map(|byte| format!("{byte:02X}")).collect();
        pairs.join(separator)
    }

    /// Without colons, the bytes would look like one big-endian number.
    fn cell(&self) -> String {
        if self.0.is_empty() {
            return "-".into();
        }
        self.joined_by(":")
    }
}

impl Serialize for Hex {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.joined_by(""))
    }
}
