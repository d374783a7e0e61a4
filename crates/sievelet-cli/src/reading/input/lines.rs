//! Numbered lines of bounded length, which may end in LF, CRLF or CR.

use std::collections::VecDeque;
use std::fmt::Display;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::mem;

use encoding_rs::WINDOWS_1252;

use super::remarks::Remarks;
use super::source::{Source, as_text};
use crate::{Error, Result};

/// The longest line, and the longest row, in bytes.
pub(super) const LONGEST_LINE: usize = 1 << 20;
/// How many lines are searched for the header.
const PREVIEW_LINES: usize = 100;
/// The search ends early if the lines are huge, to bound its memory.
const PREVIEW_BYTES: usize = 4 * LONGEST_LINE;
pub(super) const READ_BYTES: usize = 64 * 1024;
pub(super) const HOLDS_NUL: &str = "a NUL byte: the line is damaged, or this is not a text file";

/// Whether `line` is a comment, or the fence of a block that was copied from a chat.
pub(super) fn is_comment(line: &str) -> bool {
    ["#", "//", "```"]
        .iter()
        .any(|opening| line.starts_with(opening))
}

/// A cursor over the lines of an input.
pub struct Lines {
    name: String,
    reader: BufReader<Box<dyn Read>>,
    /// The last line ended in CR, so an LF that follows belongs to it.
    after_carriage_return: bool,
    has_named_encoding: bool,
    has_other_than_utf8: bool,
    previewed: VecDeque<String>,
    text: String,
    number: u64,
    /// What the reader of these lines passed over or had to interpret.
    pub remarks: Remarks,
}

impl Lines {
    pub fn new(source: Source) -> Result<Self> {
        let reader = as_text(source.reader, source.encoding)
            .map_err(|error| Error::in_file(&source.name, error))?;
        Ok(Self {
            name: source.name,
            reader: BufReader::with_capacity(READ_BYTES, reader),
            after_carriage_return: false,
            has_named_encoding: source.encoding.is_some(),
            has_other_than_utf8: false,
            previewed: VecDeque::new(),
            text: String::new(),
            number: 0,
            remarks: Remarks::default(),
        })
    }

    /// Moves to the next line, if there is one. Check its [`defect`](Self::defect) before use.
    pub fn advance(&mut self) -> Result<bool> {
        let spare = mem::take(&mut self.text);
        let next = match self.previewed.pop_front() {
            None => self.read(spare)?,
            line => line,
        };
        let Some(line) = next else { return Ok(false) };
        self.text = line;
        self.number += 1;
        Ok(true)
    }

    /// The current line, without its ending.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Why the current line cannot be trusted.
    pub fn defect(&self) -> Option<&'static str> {
        self.defect_in(&self.text)
    }

    /// The number of the current line, from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// What messages call the input.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether the buffer is used up, so that reading the next line may block.
    pub fn is_drained(&self) -> bool {
        self.reader.buffer().len() <= usize::from(self.after_carriage_return)
    }

    /// A fault on the current line.
    pub fn fault(&self, cause: impl Display) -> Error {
        Error::on_line(&self.name, self.number, cause)
    }

    /// The next lines, among which to look for a header, without moving.
    pub(super) fn preview(&mut self) -> Result<&[String]> {
        let mut bytes: usize = self.previewed.iter().map(String::len).sum();
        while self.previewed.len() < PREVIEW_LINES
            && bytes < PREVIEW_BYTES
            && let Some(line) = self.read(String::new())?
        {
            bytes += line.len();
            self.previewed.push_back(line);
        }
        Ok(self.previewed.make_contiguous())
    }

    /// Goes back over `lines`, the last that were read, so that they come again.
    pub(super) fn put_back(&mut self, lines: Vec<String>) {
        self.number -= lines.len() as u64;
        for line in lines.into_iter().rev() {
            self.previewed.push_front(line);
        }
    }

    /// Reads one more line into the memory of `spare`.
    fn read(&mut self, spare: String) -> Result<Option<String>> {
        let number = self.number + self.previewed.len() as u64 + 1;
        let mut bytes = spare.into_bytes();
        bytes.clear();
        loop {
            let chunk = match self.reader.fill_buf() {
                Ok(chunk) => chunk,
                Err(error) => return Err(self.read_failure(number, &error)),
            };
            if chunk.is_empty() && bytes.is_empty() {
                return Ok(None);
            } else if chunk.is_empty() {
                break;
            } else if mem::take(&mut self.after_carriage_return) && chunk[0] == b'\n' {
                self.reader.consume(1);
                continue;
            }
            let end = memchr::memchr2(b'\n', b'\r', chunk);
            let length = end.unwrap_or(chunk.len());
            if bytes.len() + length > LONGEST_LINE {
                return Err(Error::on_line(
                    &self.name,
                    number,
                    "the line is longer than 1 MiB",
                ));
            }
            bytes.extend_from_slice(&chunk[..length]);
            self.after_carriage_return = chunk.get(length) == Some(&b'\r');
            self.reader.consume(length + usize::from(end.is_some()));
            if end.is_some() {
                break;
            }
        }
        Ok(Some(self.decode(bytes, number)))
    }

    /// The text of `bytes`, which start on line `number`.
    pub(super) fn decode(&mut self, bytes: Vec<u8>, number: u64) -> String {
        String::from_utf8(bytes).unwrap_or_else(|not_utf8| {
            self.has_other_than_utf8 = true;
            let detail = "not in UTF-8, read as Windows-1252; if that is wrong, pass --encoding";
            self.remarks.note("line", detail, number);
            WINDOWS_1252
                .decode_without_bom_handling(not_utf8.as_bytes())
                .0
                .into_owned()
        })
    }

    /// Why `text`, which came from this input, cannot be trusted.
    pub(super) fn defect_in(&self, text: &str) -> Option<&'static str> {
        if memchr::memchr(0, text.as_bytes()).is_some() {
            Some(HOLDS_NUL)
        } else if self.has_named_encoding && text.contains(char::REPLACEMENT_CHARACTER) {
            // All invalid bytes decode to this one character, so different keys would become one.
            Some("the line is not valid in the encoding that --encoding names")
        } else {
            None
        }
    }

    /// What to add to a message about a missing column, because its name may have been misread.
    pub(super) fn encoding_hint(&self) -> &'static str {
        match self.has_other_than_utf8 {
            true => "; the file is not in UTF-8, so it may need --encoding",
            false => "",
        }
    }

    /// Appends up to `count` bytes to `bytes`, for a format whose lines may be of any length.
    pub(super) fn read_bytes(&mut self, count: usize, bytes: &mut Vec<u8>) -> io::Result<usize> {
        self.reader.by_ref().take(count as u64).read_to_end(bytes)
    }

    /// The first `count` bytes, without moving. Call it before any line is read.
    pub(super) fn preview_bytes(&mut self, count: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        if let Err(error) = self.read_bytes(count, &mut bytes) {
            let line = memchr::memchr_iter(b'\n', &bytes).count() as u64 + 1;
            return Err(self.read_failure(line, &error));
        }
        let rest = mem::replace(&mut self.reader, BufReader::new(Box::new(io::empty())));
        let whole = Cursor::new(bytes.clone()).chain(rest);
        self.reader = BufReader::with_capacity(READ_BYTES, Box::new(whole));
        Ok(bytes)
    }

    pub(super) fn read_failure(&self, line: u64, error: &io::Error) -> Error {
        Error::on_line(&self.name, line, format!("cannot read on: {error}"))
    }
}
