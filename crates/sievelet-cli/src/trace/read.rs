//! From rows to records.

use std::path::Path;

use hashbrown::HashMap;

use super::identity::{KeyColumn, KeyFormat};
use super::time::TimeColumn;
use super::{DateOrder, DecimalMark, Record, Trace, order};
use crate::duration::Unit;
use crate::input::{Column, Row, Rows, Source};
use crate::words::counted;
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

/// Records and identities are numbered in 32 bits.
const MOST_RECORDS: usize = u32::MAX as usize;

/// What the user says about a file. The default reads `time_ms,source,sequence`.
#[derive(Debug, Clone, Default)]
pub struct Options {
    pub time: Option<String>,
    pub key: Vec<String>,
    pub time_unit: Option<Unit>,
    pub date_order: Option<DateOrder>,
    pub decimal_mark: Option<DecimalMark>,
    /// Seconds east of UTC, for dates that do not say.
    pub utc_offset: Option<i32>,
    /// None, one for all key columns, or one for each.
    pub key_formats: Vec<KeyFormat>,
    pub no_header: bool,
    pub skip_bad_rows: bool,
}

impl Options {
    /// The time column, then the key's.
    fn columns(&self) -> Vec<Column> {
        let time = match &self.time {
            Some(name) => Column::new("--time", [name.as_str()]),
            None if self.no_header => Column::new("--time", ["1"]),
            None => Column::new("--time", USUAL_TIME_COLUMNS),
        };
        let keys = match self.key.as_slice() {
            [] if self.no_header => vec!["2", "3"],
            [] => USUAL_KEY_COLUMNS.to_vec(),
            names => names.iter().map(String::as_str).collect(),
        };
        [time]
            .into_iter()
            .chain(keys.into_iter().map(|name| Column::new("--key", [name])))
            .collect()
    }

    fn key_columns(&self, count: usize) -> Result<Vec<KeyColumn>> {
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

/// Reads a trace from a file, or from standard input for `-`.
pub fn read(path: &Path, options: &Options) -> Result<Trace> {
    read_source(Source::open(path)?, options)
}

/// Reads a trace from an input that is already open.
pub fn read_source(source: Source, options: &Options) -> Result<Trace> {
    let columns = options.columns();
    let mut reader = Reader {
        keys: options.key_columns(columns.len() - 1)?,
        rows: Rows::open(source, &columns, !options.no_header)?,
        times: TimeColumn::new(options),
    };
    let mut row = Row::default();
    while reader.rows.read(&mut row)? {
        let (name, line) = (
            |reader: &Reader| reader.rows.lines.name().to_owned(),
            row.line,
        );
        match reader.take(&row) {
            Ok(()) => {}
            Err(Fault::Row(_)) if options.skip_bad_rows => {
                reader.rows.lines.remarks.skip("bad row", "as asked", line);
            }
            Err(Fault::Row(cause)) => {
                let cause = format!("{cause}; --skip-bad-rows leaves such rows out");
                return Err(Error::on_line(name(&reader), line, cause));
            }
            Err(Fault::File(cause)) => return Err(Error::on_line(name(&reader), line, cause)),
        }
    }
    reader.finish()
}

/// Why a row cannot be taken.
pub(super) enum Fault {
    /// This row is broken; the others may be sound.
    Row(String),
    /// The row shows that the file cannot be read without the user's word.
    File(String),
}

struct Reader {
    rows: Rows,
    times: TimeColumn,
    keys: Vec<KeyColumn>,
}

impl Reader {
    fn take(&mut self, row: &Row) -> Result<(), Fault> {
        if let Some(defect) = &row.defect {
            return Err(Fault::Row(defect.clone()));
        }
        let (time, cells) = (&row.cells[0], &row.cells[1..]);
        let absent = self
            .keys
            .iter()
            .zip(cells)
            .filter(|(key, cell)| key.is_absent(cell))
            .count();
        // An editor may have trimmed the tabs from a row that has a time and nothing else.
        let is_only_a_time = || absent == cells.len() && self.times.looks_like_a_time(time);
        if row.is_cut_short && !is_only_a_time() {
            return Err(Fault::Row("the row has too few fields".into()));
        }
        if absent > 0 {
            let detail = if absent == cells.len() {
                "with no key"
            } else {
                "with only part of a key"
            };
            self.rows.lines.remarks.skip("row", detail, row.line);
            return Ok(());
        }
        if self.times.len() == MOST_RECORDS {
            return Err(Fault::File("a trace holds fewer than 2^32 records".into()));
        }
        // A row that is skipped must leave nothing behind, so what can fail comes first.
        self.keys
            .iter()
            .zip(cells)
            .try_for_each(|(key, cell)| key.admit(cell))?;
        self.times.push(time, self.rows.heading(0), row.line)?;
        self.keys
            .iter_mut()
            .zip(cells)
            .for_each(|(key, cell)| key.push(cell, row.line));
        Ok(())
    }

    fn finish(self) -> Result<Trace> {
        let Self { rows, times, keys } = self;
        let mut notes = rows.lines.remarks.notes();
        if times.len() == 0 {
            notes.insert(0, "it has no row with a time and a key".into());
            return Err(Error::in_file(rows.lines.name(), notes.join("; ")));
        }
        let ambiguous = |(line, cause)| Error::on_line(rows.lines.name(), line, cause);
        let (micros, time_reading) = times
            .finish(rows.heading(0), rows.has_semicolons())
            .map_err(ambiguous)?;
        let mut assumptions = vec![time_reading];
        let mut has_numeric_sequence = false;
        let mut columns = Vec::new();
        for (index, key) in keys.into_iter().enumerate() {
            let identities = key
                .finish(rows.heading(index + 1), &mut notes)
                .map_err(ambiguous)?;
            assumptions.push(identities.reading);
            has_numeric_sequence = identities.are_own_values;
            columns.push(identities.numbers);
        }
        let sequences = columns.pop().unwrap_or_default();
        let sources = columns.into_iter().reduce(number_pairs).unwrap_or_default();

        let earliest = micros.iter().copied().min().unwrap_or(0);
        let record = |(index, (time, sequence)): (usize, (i64, u32))| Record {
            // Microseconds until the records are in order, so that near ties keep theirs.
            time_ms: time.abs_diff(earliest),
            source: sources.get(index).copied().unwrap_or(0),
            sequence,
        };
        let mut records: Vec<_> = micros
            .into_iter()
            .zip(sequences)
            .enumerate()
            .map(record)
            .collect();
        drop(sources);
        notes.extend(order::by_time(&mut records));
        records
            .iter_mut()
            .for_each(|record| record.time_ms /= 1_000);
        Ok(Trace {
            records,
            notes,
            assumptions,
            has_numeric_sequence,
        })
    }
}

/// One number for each distinct pair.
fn number_pairs(mut left: Vec<u32>, right: Vec<u32>) -> Vec<u32> {
    let mut numbers = HashMap::new();
    for (left, right) in left.iter_mut().zip(right) {
        let next = numbers.len() as u32;
        *left = *numbers.entry((*left, right)).or_insert(next);
    }
    left
}
