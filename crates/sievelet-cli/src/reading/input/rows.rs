//! The wanted cells of each row, from a table or from JSON.

use super::columns::Column;
use super::delimited::Table;
use super::dialect::Dialect;
use super::json::JsonRows;
use super::json_stream::{JsonStream, in_element};
use super::lines::{Lines, is_comment};
use super::pattern::Matches;
use super::row::Row;
use super::source::Source;
use crate::{Error, Result};

/// How much of a file is searched for the bracket that opens an array.
const HEAD_BYTES: usize = 4096;

/// A cursor over the rows of an input.
pub struct Rows {
    pub lines: Lines,
    format: Format,
}

enum Format {
    Table(Box<Table>),
    Json(Box<JsonRows>),
    Pattern(Box<Matches>),
}

impl Rows {
    /// Recognises the format and finds `columns`. Without a header they are named 1, 2, 3...
    pub fn open(source: Source, columns: &[Column], dialect: &Dialect) -> Result<Self> {
        let mut lines = Lines::new(source)?;
        if let Some(pattern) = &dialect.pattern {
            let format = Format::Pattern(Box::new(Matches::new(pattern, columns)?));
            return Ok(Self { lines, format });
        }
        let json = |stream| Format::Json(Box::new(JsonRows::new(columns, stream)));
        // An array may be one line of any length, so look for it before a line is read.
        if JsonStream::suits(&String::from_utf8_lossy(&lines.preview_bytes(HEAD_BYTES)?)) {
            let format = json(Some(JsonStream::default()));
            return Ok(Self { lines, format });
        }
        let name = lines.name().to_owned();
        let content = lines.preview()?.iter();
        let mut content =
            content.map(|line| line.trim_matches(|c: char| c.is_whitespace() || c == '\0'));
        let first = content
            .clone()
            .find(|line| !line.is_empty() && !is_comment(line))
            .or_else(|| content.find(|line| !line.is_empty()))
            .ok_or_else(|| Error::in_file(&name, "it is empty"))?;
        let format = match first.starts_with('{') {
            true => json(None),
            false => Format::Table(Box::new(Table::open(&mut lines, columns, dialect)?)),
        };
        Ok(Self { lines, format })
    }

    /// Fills `row` with the next row that holds anything.
    pub fn read(&mut self, row: &mut Row) -> Result<bool> {
        match &mut self.format {
            Format::Table(table) => table.read(&mut self.lines, row),
            Format::Json(json) => json.read(&mut self.lines, row),
            Format::Pattern(matches) => matches.read(&mut self.lines, row),
        }
    }

    /// A fault in `row`.
    pub fn fault(&self, row: &Row, cause: &str) -> Error {
        Error::on_line(self.lines.name(), row.line, in_element(row.element, cause))
    }

    /// The file's own name for a wanted column. In JSON it is known only once a row has had it.
    pub fn heading(&self, column: usize) -> Option<&str> {
        match &self.format {
            Format::Table(table) => table.heading(column),
            Format::Json(json) => json.heading(column),
            Format::Pattern(matches) => matches.heading(column),
        }
    }

    /// The heading and the cell of every column of the last row, wanted or not.
    pub(crate) fn all_cells(&self) -> Vec<(String, String)> {
        match &self.format {
            Format::Table(table) => table.all_cells(),
            Format::Json(json) => json.all_cells(),
            Format::Pattern(matches) => matches.all_cells(),
        }
    }

    /// Makes the column at `place` in [`all_cells`](Self::all_cells) the last wanted one, in `row`
    /// and from there on.
    pub(crate) fn add_column(&mut self, place: usize, row: &mut Row) {
        let (heading, cell) = self.all_cells().swap_remove(place);
        row.cells.push(cell);
        match &mut self.format {
            Format::Table(table) => table.add_column(place),
            Format::Json(json) => json.add_column(&heading),
            Format::Pattern(matches) => matches.add_column(&heading),
        }
    }

    /// Whether the columns stand in an order, as the fields of a JSON object do not.
    pub(crate) fn is_table(&self) -> bool {
        matches!(self.format, Format::Table(_))
    }

    /// Whether semicolons separate the fields, which suggests that the decimal mark is a comma.
    pub fn has_semicolons(&self) -> bool {
        matches!(&self.format, Format::Table(table) if table.delimiter() == b';')
    }
}
