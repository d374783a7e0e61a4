//! From rows to records.

use std::path::Path;

use super::date_column::DateColumn;
use super::fault::Fault;
use super::identity::KeyColumn;
use super::limits::Limits;
use super::options::Options;
use super::order;
use super::record::{Record, Trace};
use super::senders::{Names, Senders};
use super::time::TimeColumn;
use crate::reading::input::{Row, Rows, Source};
use crate::reports::words::figure;
use crate::{Error, Result};

const PARTIAL_KEYS_HINT: &str = "--partial-keys keeps the rows that have only part of a key";

/// Reads a trace from a file, or from standard input for `-`.
pub fn read(path: &Path, options: &Options) -> Result<Trace> {
    read_source(Source::open(path)?, options)
}

/// Reads a trace from an input that is already open.
pub fn read_source(source: Source, options: &Options) -> Result<Trace> {
    read_within(source, options, Limits::STATED)
}

pub(super) fn read_within(source: Source, options: &Options, limits: Limits) -> Result<Trace> {
    let keys = options.key_columns()?;
    let mut reader = Reader {
        rows: Rows::open(source, &options.columns(), &options.dialect)?,
        date: DateColumn::new(options, 1 + keys.len()),
        times: TimeColumn::new(options),
        keys,
        takes_partial_keys: options.partial_keys,
        has_skipped_partial_keys: false,
        limits,
    };
    let (mut row, mut row_count) = (Row::default(), 0);
    while reader.rows.read(&mut row)? {
        row_count += 1;
        match reader.add_row(&mut row) {
            Ok(()) => {}
            Err(Fault::Row(_)) if options.skip_bad_rows => {
                reader
                    .rows
                    .lines
                    .remarks
                    .skip("bad row", "as asked", row.line);
            }
            Err(Fault::Row(cause)) => {
                let cause = format!("{cause}; --skip-bad-rows leaves such rows out");
                return Err(reader.rows.fault(&row, &cause));
            }
            Err(Fault::File(cause)) => return Err(reader.rows.fault(&row, &cause)),
        }
    }
    reader.finish(row_count)
}

struct Reader {
    rows: Rows,
    date: DateColumn,
    times: TimeColumn,
    keys: Vec<KeyColumn>,
    takes_partial_keys: bool,
    has_skipped_partial_keys: bool,
    limits: Limits,
}

impl Reader {
    fn add_row(&mut self, row: &mut Row) -> Result<(), Fault> {
        if let Some(defect) = row.defect.take() {
            return Err(Fault::Row(defect));
        }
        if !self.has_key(row)? {
            return Ok(());
        }
        // A row that is skipped must leave nothing behind, so what can fail comes first.
        for (key, cell) in self.keys.iter().zip(&row.cells[1..]) {
            key.check(cell)?;
        }
        if !self.date.is_settled() {
            self.date.settle(&mut self.rows, row).map_err(Fault::File)?;
        }
        let (time, heading) = self.date.time_of(row).map_err(Fault::Row)?;
        self.times.push(time, heading, row.line)?;
        let mut text_bytes = 0;
        for (key, cell) in self.keys.iter_mut().zip(&row.cells[1..]) {
            key.push(cell, row.line);
            text_bytes += key.text_bytes();
        }
        self.limits
            .check(self.times.len(), text_bytes)
            .map_err(Fault::File)
    }

    /// Whether `row` has enough of a key to be a record. Empties the cells that hold placeholders.
    fn has_key(&mut self, row: &mut Row) -> Result<bool, Fault> {
        let mut absent = 0;
        for (key, cell) in self.keys.iter().zip(&mut row.cells[1..]) {
            if key.is_absent(cell) {
                cell.clear();
                absent += 1;
            }
        }
        let has_none = absent == self.keys.len();
        // An editor may have trimmed the tabs from a row whose last cells are empty.
        let may_be_short = || match has_none {
            true => self.times.looks_like_a_time(&row.cells[0]),
            false => self.takes_partial_keys,
        };
        if row.is_cut_short && !may_be_short() {
            return Err(Fault::Row("the row has too few fields".into()));
        }
        let detail = match absent {
            0 => return Ok(true),
            _ if has_none => "with no key",
            _ if self.takes_partial_keys => return Ok(true),
            _ => "with only part of a key",
        };
        self.has_skipped_partial_keys |= !has_none;
        self.rows.lines.remarks.skip("row", detail, row.line);
        Ok(false)
    }

    fn finish(self, row_count: u64) -> Result<Trace> {
        let Self {
            rows,
            mut date,
            times,
            keys,
            ..
        } = self;
        let mut notes = rows.lines.remarks.notes();
        let hint = self
            .has_skipped_partial_keys
            .then(|| PARTIAL_KEYS_HINT.to_owned());
        if times.len() == 0 {
            notes.insert(0, "it has no row with a time and a key".into());
            notes.extend(hint);
            return Err(Error::in_file(rows.lines.name(), notes.join("; ")));
        }
        let mut warnings = rows.lines.remarks.warnings();
        let skipped = row_count - times.len() as u64;
        if 2 * skipped >= row_count {
            let (skipped, all) = (figure(skipped), figure(row_count));
            let advice = hint.as_deref().unwrap_or("the notes say why");
            warnings.push(format!(
                "this report leaves out {skipped} of the file's {all} rows: {advice}"
            ));
        } else {
            notes.extend(hint);
        }
        warnings.extend(date.warning.take());
        notes.extend(times.doubt_about_unit(date.heading()));
        let ambiguous = |(line, cause)| Error::on_line(rows.lines.name(), line, cause);
        let (micros, time_assumption) = times
            .finish(date.heading(), rows.has_semicolons())
            .map_err(ambiguous)?;
        let mut assumptions = vec![time_assumption];
        let mut has_numeric_sequence = false;
        let (mut senders, mut sources, mut sequences) =
            (Senders::default(), Vec::new(), Vec::new());
        let last = keys.len() - 1;
        for (index, key) in keys.into_iter().enumerate() {
            let identities = key
                .finish(rows.heading(index + 1).unwrap_or_default(), &mut notes)
                .map_err(ambiguous)?;
            assumptions.push(identities.assumption);
            if index < last {
                senders.add_column(&mut sources, identities.numbers, identities.names);
            } else {
                has_numeric_sequence = !matches!(identities.names, Names::ByIndex(_));
                sequences = identities.numbers;
            }
        }

        let earliest = micros.iter().copied().min().unwrap_or(0);
        let record = |(index, (time, sequence)): (usize, (i64, u32))| Record {
            // This holds microseconds until the sort, so that records in the same millisecond come
            // out in their true order.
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
        notes.extend(order::sort_by_time(&mut records));
        records
            .iter_mut()
            .for_each(|record| record.time_ms /= 1_000);
        Ok(Trace {
            records,
            warnings,
            notes,
            assumptions,
            has_numeric_sequence,
            senders,
        })
    }
}
