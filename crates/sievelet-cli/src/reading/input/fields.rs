//! Splitting the lines of a table into fields.

use csv_core::{ReadRecordResult, Reader, ReaderBuilder, Terminator};

/// As a delimiter, this stands for any run of spaces and tabs.
pub(super) const SPACES: u8 = b' ';

/// What a quote at the start of a field means.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Quotes {
    /// It opens a cell, which may hold delimiters and line breaks
    Csv,
    /// It is a character like any other, so each line is a row
    Text,
}

/// The fields of one row, in memory that the next row reuses.
pub(super) struct Fields {
    pub(super) delimiter: u8,
    /// What the user said of quotes.
    pub(super) quotes: Option<Quotes>,
    parser: Reader,
    bytes: Vec<u8>,
    length: usize,
    ends: Vec<usize>,
    pub(super) count: usize,
}

impl Fields {
    pub(super) fn new(delimiter: u8, quotes: Option<Quotes>) -> Self {
        let parser = ReaderBuilder::new()
            .delimiter(delimiter)
            .quoting(quotes != Some(Quotes::Text))
            .terminator(Terminator::Any(b'\n'))
            .build();
        Self {
            delimiter,
            quotes,
            parser,
            bytes: Vec::new(),
            length: 0,
            ends: Vec::new(),
            count: 0,
        }
    }

    pub(super) fn clear(&mut self) {
        (self.length, self.count) = (0, 0);
    }

    /// Takes one more line, and tells whether the row is complete.
    pub(super) fn feed(&mut self, line: &str) -> bool {
        if self.delimiter != SPACES {
            return self.parse(line);
        }
        let words: Vec<_> = line.split_ascii_whitespace().collect();
        self.parse(&words.join(" "))
    }

    fn parse(&mut self, line: &str) -> bool {
        if line.is_empty() && self.length == 0 {
            return true;
        }
        // Make room for a field at every byte, so that the parser never stops for lack of space.
        let room = line.len() + 2;
        self.bytes
            .resize(self.bytes.len().max(self.length + room), 0);
        self.ends.resize(self.ends.len().max(self.count + room), 0);
        // Leave out an empty line, which the parser would take for the end of the file.
        [line, "\n"]
            .into_iter()
            .filter(|part| !part.is_empty())
            .any(|part| {
                let (bytes, ends) = (&mut self.bytes[self.length..], &mut self.ends[self.count..]);
                let (result, _, written, ended) =
                    self.parser.read_record(part.as_bytes(), bytes, ends);
                self.length += written;
                self.count += ended;
                result == ReadRecordResult::Record
            })
    }

    /// Forgets a quote that is still open, so that the next line starts a row.
    pub(super) fn abandon_row(&mut self) {
        self.parser.reset();
    }

    /// The fields of a line that stands alone.
    pub(super) fn split_line(&mut self, line: &str) -> Vec<String> {
        self.parser.reset();
        self.clear();
        self.feed(line);
        self.parser.reset();
        self.iter().map(str::to_owned).collect()
    }

    pub(super) fn get(&self, place: usize) -> &str {
        let Some(&end) = self.ends[..self.count].get(place) else {
            return "";
        };
        let start = place.checked_sub(1).map_or(0, |before| self.ends[before]);
        // Text that is cut only at ASCII bytes stays UTF-8.
        let field = str::from_utf8(&self.bytes[start..end]).unwrap_or_default();
        // The parser keeps the quotes of a field that starts with a space, so strip them here.
        let quoted = field
            .strip_prefix(' ')
            .filter(|_| self.quotes != Some(Quotes::Text))
            .and_then(|rest| rest.trim().strip_prefix('"'));
        quoted
            .and_then(|rest| rest.strip_suffix('"'))
            .unwrap_or(field)
            .trim()
    }

    pub(super) fn iter(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator {
        (0..self.count).map(|place| self.get(place))
    }
}
