//! Keys from a file: one on each line, or a column of a table.

use crate::reading::input::{Column, Dialect, Lines, Row, Rows, Source};
use crate::{Error, Result};

/// A cursor over the keys of an input, as text.
pub enum KeyList {
    Lines(Lines),
    Column {
        rows: Rows,
        row: Row,
        without_key: u64,
    },
}

impl KeyList {
    pub fn open(source: Source, column: Option<&str>, dialect: &Dialect) -> Result<Self> {
        Ok(match column {
            Some(name) => Self::Column {
                rows: Rows::open(source, &[Column::new("--column", [name])], dialect)?,
                row: Row::default(),
                without_key: 0,
            },
            None => Self::Lines(Lines::new(source)?),
        })
    }

    /// Moves to the next row that has a key or a defect, if there is one.
    pub fn advance(&mut self) -> Result<bool> {
        loop {
            let has_more = match self {
                Self::Lines(lines) => lines.advance()?,
                Self::Column { rows, row, .. } => rows.read(row)?,
            };
            if !has_more || !self.text().trim().is_empty() || self.defect().is_some() {
                return Ok(has_more);
            }
            if let Self::Column { without_key, .. } = self {
                *without_key += 1;
            }
            let line = self.line();
            self.lines().remarks.skip("line", "with no key", line);
        }
    }

    /// The current key, or why its row cannot be trusted.
    pub fn key(&self) -> Result<&str, String> {
        match self.defect() {
            Some(defect) => Err(defect.into()),
            None => Ok(self.text()),
        }
    }

    fn defect(&self) -> Option<&str> {
        match self {
            Self::Lines(lines) => lines.defect(),
            Self::Column { row, .. } => row.defect.as_deref(),
        }
    }

    pub fn text(&self) -> &str {
        match self {
            Self::Lines(lines) => lines.text(),
            Self::Column { row, .. } => &row.cells[0],
        }
    }

    pub fn line(&self) -> u64 {
        match self {
            Self::Lines(lines) => lines.number(),
            Self::Column { row, .. } => row.line,
        }
    }

    pub fn is_table(&self) -> bool {
        matches!(self, Self::Column { .. })
    }

    /// How many rows so far had other cells, but no key. A blank line is not a row.
    pub fn rows_without_key(&self) -> u64 {
        match self {
            Self::Lines(_) => 0,
            Self::Column { without_key, .. } => *without_key,
        }
    }

    pub fn lines(&mut self) -> &mut Lines {
        match self {
            Self::Lines(lines) => lines,
            Self::Column { rows, .. } => &mut rows.lines,
        }
    }

    /// A fault in the current key.
    pub fn fault(&self, cause: &str) -> Error {
        let lines = match self {
            Self::Lines(lines) => lines,
            Self::Column { rows, .. } => &rows.lines,
        };
        Error::on_line(lines.name(), self.line(), cause)
    }
}
