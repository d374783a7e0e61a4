//! The rows of CSV and its relatives.

use super::columns::Column;
use super::dialect::Dialect;
use super::fields::{Fields, SPACES};
use super::layout::Layout;
use super::lines::{Lines, is_comment};
use super::quotes::{self, OpenQuote};
use super::row::Row;
use crate::reports::words::counted;
use crate::{Error, Result};

/// A table whose header has been found.
pub(super) struct Table {
    fields: Fields,
    headings: Vec<String>,
    has_header: bool,
    /// Rows may be longer than the first, as when a payload has a column for each byte.
    has_open_tail: bool,
    /// The index of each wanted column among the headings, unless the table lacks it.
    places: Vec<Option<usize>>,
    /// The last line that a stray quote ran over. No quote above it may run on again, because that
    /// could read the same lines once for each row.
    stray_quote_end: u64,
}

impl Table {
    pub(super) fn open(lines: &mut Lines, columns: &[Column], dialect: &Dialect) -> Result<Self> {
        let (has_header, quotes) = (!dialect.no_header, dialect.quotes);
        let preview = lines.preview()?.to_vec();
        let layout = Layout::find(&preview, columns, dialect);
        let first_line = layout.lines_above as u64 + 1;
        let places = layout.places.map_err(|cause| {
            // A damaged header, or a binary file, is the better explanation.
            let mut top = preview.iter().zip(1..=first_line);
            match top.find_map(|(text, line)| Some((line, lines.defect_in(text)?))) {
                Some((line, defect)) => Error::on_line(lines.name(), line, defect),
                None => Error::on_line(lines.name(), first_line, cause + lines.encoding_hint()),
            }
        })?;
        // Without a spare column or other long rows, a long one is two rows that ran together.
        let (mut fields, width) = (Fields::new(layout.delimiter, quotes), layout.headings.len());
        let is_long = |line: &&String| fields.split_line(line).len() > width;
        let has_open_tail = !has_header
            && (!places.contains(&Some(width - 1)) || preview.iter().filter(is_long).count() > 1);
        let mut table = Self {
            fields,
            has_open_tail,
            headings: layout.headings,
            has_header,
            places,
            stray_quote_end: 0,
        };
        if has_header {
            for line in 1..first_line {
                lines.advance()?;
                lines.remarks.skip("line", "above the header", line);
            }
            lines.advance()?;
            if layout.first_row_lines > 1
                && let Some(defect) = table.split_row(lines)?
            {
                return Err(Error::on_line(lines.name(), first_line, defect));
            }
        }
        Ok(table)
    }

    pub(super) fn read(&mut self, lines: &mut Lines, row: &mut Row) -> Result<bool> {
        let (width, is_spaced) = (self.headings.len(), self.delimiter() == SPACES);
        while lines.advance()? {
            let line = lines.number();
            if is_spaced && is_comment(lines.text().trim_start()) {
                lines.remarks.skip("comment", "in the table", line);
                continue;
            }
            row.start(line, self.places.len());
            row.defect = self.split_row(lines)?;
            if row.defect.is_some() {
                return Ok(true);
            }
            let mut fields = self.fields.iter().enumerate();
            let Some((last_filled, last)) = fields.rfind(|(_, field)| !field.is_empty()) else {
                lines.remarks.skip("empty row", "in the table", line);
                continue;
            };
            // The field at hand rules out nearly every row, and saves fetching another.
            if self
                .headings
                .get(last_filled)
                .is_some_and(|heading| heading == last)
                && self.fields.iter().eq(&self.headings)
                && !self.has_numbered_columns()
            {
                lines.remarks.skip("repeat", "of the header", line);
                continue;
            }
            if self.fields.count == 1 && width > 1 && is_comment(self.fields.get(0)) {
                lines.remarks.skip("comment", "in the table", line);
                continue;
            }
            for (cell, place) in row.cells.iter_mut().zip(&self.places) {
                if let Some(place) = *place {
                    cell.push_str(self.fields.get(place));
                    row.is_cut_short |= place >= self.fields.count;
                }
            }
            let fits = match is_spaced {
                // Between spaces an empty cell leaves no trace, and shifts those after it.
                true => !self.has_header || self.fields.count == width,
                false => last_filled < width || self.has_open_tail,
            };
            if !fits {
                let found = counted(last_filled as u64 + 1, "field");
                row.defect = Some(format!(
                    "the row has {found} where the table has {width}: if the file is no such table, pass --separator or --pattern"
                ));
            } else if last_filled >= width && !is_spaced {
                lines
                    .remarks
                    .note("row", "with more fields than the first", line);
            } else if self.fields.count < width && !row.is_cut_short && !is_spaced {
                lines
                    .remarks
                    .note("row", "with fewer fields than the header", line);
            }
            return Ok(true);
        }
        Ok(false)
    }

    /// Splits the current line, and those that a quoted field runs on to. Returns the row's defect.
    fn split_row(&mut self, lines: &mut Lines) -> Result<Option<String>> {
        self.fields.clear();
        let mut defect = lines.defect();
        if !self.fields.feed(lines.text()) {
            if defect.is_some() || lines.number() < self.stray_quote_end {
                self.fields.abandon_row();
                return Ok(Some(defect.unwrap_or(quotes::UNCLOSED).into()));
            }
            match quotes::follow(&mut self.fields, lines, self.headings.len())? {
                OpenQuote::Cell { defect: later } => defect = later,
                OpenQuote::Stray { cause, last_line } => {
                    self.stray_quote_end = last_line;
                    return Ok(Some(cause));
                }
            }
        }
        Ok(defect.map(String::from))
    }

    fn has_numbered_columns(&self) -> bool {
        self.headings
            .iter()
            .zip(1..)
            .all(|(heading, number)| heading.parse() == Ok(number))
    }

    /// Every heading and cell of the current row.
    pub(super) fn all_cells(&self) -> Vec<(String, String)> {
        let cells = (0..).map(|place| self.fields.get(place).to_owned());
        self.headings.iter().cloned().zip(cells).collect()
    }

    pub(super) fn add_column(&mut self, place: usize) {
        self.places.push(Some(place));
    }

    pub(super) fn heading(&self, column: usize) -> Option<&str> {
        self.places[column].map(|place| self.headings[place].as_str())
    }

    pub(super) fn delimiter(&self) -> u8 {
        self.fields.delimiter
    }
}
