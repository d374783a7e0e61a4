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
use crate::reports::words::{figure, quoted};
use crate::{Error, Result};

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
        skipped_partial_keys: None,
        lacks_last: Vec::new(),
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
    skipped_partial_keys: Option<Lack>,
    /// Whether each record lacks the last key cell. Such records count as a sender of their own, so
    /// that the counter of the others can be followed.
    lacks_last: Vec<bool>,
    limits: Limits,
}

/// What a row with part of a key lacks.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Lack {
    /// Cells of the sender.
    Other,
    /// The last cell, which may be a counter.
    Last,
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
        if self.takes_partial_keys {
            self.lacks_last.push(row.cells[self.keys.len()].is_empty());
        }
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
        let lack = match row.cells[self.keys.len()].is_empty() {
            true => Lack::Last,
            false => Lack::Other,
        };
        self.skipped_partial_keys = self.skipped_partial_keys.max((!has_none).then_some(lack));
        self.rows.lines.remarks.skip("row", detail, row.line);
        Ok(false)
    }

    /// What to do about the rows that were skipped with part of a key.
    fn hint_for_partial_keys(&self) -> Option<String> {
        let last = quoted(self.rows.heading(self.keys.len()).unwrap_or("the last key"));
        Some(match (self.skipped_partial_keys?, self.keys.len()) {
            (Lack::Other, _) => "--partial-keys keeps the rows that have only part of a key".into(),
            // Only the sender is left of such a key.
            (Lack::Last, 2) => format!(
                "no filter can tell packets without {last} apart, so firmware should let them pass"
            ),
            (Lack::Last, _) => format!(
                "if {last} is a reading, --partial-keys keeps the rows without it; if it is a counter, firmware should let them pass"
            ),
        })
    }

    fn finish(self, row_count: u64) -> Result<Trace> {
        let hint = self.hint_for_partial_keys();
        let Self {
            rows,
            mut date,
            times,
            keys,
            ..
        } = self;
        let mut notes = rows.lines.remarks.notes();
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
        let (mut has_numeric_sequence, mut sender_bytes) = (false, 0);
        let (mut senders, mut sources, mut sequences) =
            (Senders::default(), Vec::new(), Vec::new());
        let last = keys.len() - 1;
        for (index, key) in keys.into_iter().enumerate() {
            let heading = rows.heading(index + 1).unwrap_or_default();
            let identities = key
                .finish(heading, index == last, &mut notes)
                .map_err(ambiguous)?;
            assumptions.push(identities.assumption);
            if index < last {
                sender_bytes += identities.bytes;
                senders.add_column(&mut sources, identities.numbers, identities.names);
            } else {
                if self.lacks_last.contains(&true) {
                    let names = ["", &format!("no {heading}")].into_iter().collect();
                    let lacks_last = self.lacks_last.iter().map(|&lacks| lacks.into()).collect();
                    senders.add_column(&mut sources, lacks_last, Names::ByIndex(names));
                    sender_bytes += 1;
                }
                has_numeric_sequence = !matches!(identities.names, Names::ByIndex(_));
                sequences = identities.numbers;
            }
        }

        let earliest = micros.iter().copied().min().unwrap_or(0);
        let record = |(index, (time, sequence)): (usize, (i64, u32))| Record {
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
        notes.extend(order::arrange(&mut records));
        Ok(Trace {
            records,
            warnings,
            notes,
            assumptions,
            has_numeric_sequence,
            sender_bytes,
            protocol: None,
            senders,
        })
    }
}
