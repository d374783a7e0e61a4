//! JSON whose objects need not keep to a line each: an array, or indented objects one after another.
//!
//! serde_json finds where each value ends. Only one value is in memory at a time.

use std::collections::VecDeque;

use serde::de::IgnoredAny;
use serde_json::Deserializer;

use super::lines::{HOLDS_NUL, LONGEST_LINE, Lines, READ_BYTES, is_comment};
use crate::{Error, Result};

const CUT_OFF: &str = "the file ends before its JSON is closed";

/// Where a value was found.
pub(super) struct Found {
    pub line: u64,
    pub element: Option<u64>,
    pub defect: Option<&'static str>,
}

/// A cursor over the values of an input.
#[derive(Default)]
pub(super) struct JsonStream {
    /// What has been read, with each line ending as one LF. It is used up to `start`.
    buffer: Vec<u8>,
    start: usize,
    /// Where runs of NULs were left out of `buffer`, so that the parser can find a damaged value's end.
    nul_places: VecDeque<usize>,
    after_carriage_return: bool,
    lines_passed: u64,
    /// Inside an array, how many elements it has had.
    elements: Option<u64>,
}

impl JsonStream {
    /// Whether a file that starts with `head` needs to be read as a stream.
    pub(super) fn suits(head: &str) -> bool {
        let mut lines = head.split(['\n', '\r']).map(str::trim);
        let first = lines.find(|line| !line.is_empty() && !is_comment(line));
        let opens_array =
            |rest: &str| matches!(rest.trim_start().as_bytes(), [] | [b']'] | [b'{', ..]);
        first.is_some_and(|line| line == "{" || line.strip_prefix('[').is_some_and(opens_array))
    }

    /// Puts the next value into `text`.
    pub(super) fn next(&mut self, lines: &mut Lines, text: &mut String) -> Result<Option<Found>> {
        text.clear();
        let has_more = self.skip_to_value(lines)?;
        let mut found = Found {
            line: self.lines_passed + 1,
            element: self.elements.map(|count| count + 1),
            defect: None,
        };
        // NULs between values may stand where whole elements were lost, so they count as a row.
        if self.is_at_nul() {
            self.nul_places.pop_front();
            (found.element, found.defect) = (None, Some(HOLDS_NUL));
            return Ok(Some(found));
        }
        if !has_more && self.elements.is_none() {
            return Ok(None);
        }
        match self.measure_value(lines, &found)? {
            Some(length) => {
                *text = lines.decode(self.rest()[..length].to_vec(), found.line);
                self.pass(length);
                self.elements = found.element;
            }
            // A logger that was stopped leaves this, and the elements above are sound.
            None => {
                self.pass(self.rest().len());
                self.elements = None;
                found.defect = Some(CUT_OFF);
            }
        }
        let nuls_passed = self.nul_places.partition_point(|&place| place < self.start);
        if nuls_passed > 0 {
            self.nul_places.drain(..nuls_passed);
            found.defect = Some(HOLDS_NUL);
        }
        Ok(Some(found))
    }

    /// Passes the brackets, commas and comments between values. Tells whether a value or a NUL follows.
    fn skip_to_value(&mut self, lines: &mut Lines) -> Result<bool> {
        let mut in_comment = false;
        while !self.rest().is_empty() || self.refill(lines)? {
            match (self.rest().first(), self.elements) {
                (None, _) => continue,
                _ if self.is_at_nul() && in_comment => {
                    self.nul_places.pop_front();
                    continue;
                }
                _ if self.is_at_nul() => return Ok(true),
                (Some(b'\n'), _) => in_comment = false,
                _ if in_comment => {}
                (Some(b' ' | b'\t' | b','), _) => {}
                (Some(b'['), None) => self.elements = Some(0),
                (Some(b']'), Some(_)) => self.elements = None,
                (Some(b'#' | b'/' | b'`'), _) => {
                    lines
                        .remarks
                        .skip("line", "with no JSON", self.lines_passed + 1);
                    in_comment = true;
                }
                _ => return Ok(true),
            }
            self.pass(1);
        }
        Ok(false)
    }

    /// The length of the value at the cursor, or `None` if the file ends inside it.
    fn measure_value(&mut self, lines: &mut Lines, found: &Found) -> Result<Option<usize>> {
        let fault = |lines: &Lines, line, cause: &str| {
            Error::on_line(lines.name(), line, in_element(found.element, cause))
        };
        loop {
            let mut values = Deserializer::from_slice(self.rest()).into_iter::<IgnoredAny>();
            let (length, error) = match values.next() {
                Some(Ok(_)) => (Some(values.byte_offset()), None),
                Some(Err(error)) if !error.is_eof() => (None, Some(error)),
                _ => (None, None),
            };
            let available = self.rest().len();
            if error.is_none() && length.unwrap_or(available) > LONGEST_LINE {
                let cause = "the JSON value that starts here is longer than 1 MiB; if it holds the rows in a field, take them out with jq '.field'";
                return Err(fault(lines, found.line, cause));
            }
            // A number that the end of the buffer cuts in two may look complete, or look wrong.
            let is_certain = match error {
                Some(_) => available > LONGEST_LINE,
                None => length.is_some_and(|length| length < available),
            };
            if is_certain || !self.refill(lines)? {
                return error.map_or(Ok(length), |error| {
                    let line = self.lines_passed + error.line() as u64;
                    Err(fault(
                        lines,
                        line,
                        &format!("not JSON: {}", cause_of(&error)),
                    ))
                });
            }
        }
    }

    fn is_at_nul(&self) -> bool {
        self.nul_places.front() == Some(&self.start)
    }

    fn rest(&self) -> &[u8] {
        &self.buffer[self.start..]
    }

    fn pass(&mut self, length: usize) {
        let passed = &self.rest()[..length];
        self.lines_passed += passed.iter().filter(|&&byte| byte == b'\n').count() as u64;
        self.start += length;
    }

    /// Reads on, and tells whether there was more.
    fn refill(&mut self, lines: &mut Lines) -> Result<bool> {
        self.buffer.drain(..self.start);
        for place in &mut self.nul_places {
            *place -= self.start;
        }
        self.start = 0;
        let mut chunk = Vec::with_capacity(READ_BYTES);
        lines
            .read_bytes(READ_BYTES, &mut chunk)
            .map_err(|error| lines.read_failure(self.lines_passed + 1, &error))?;
        for &byte in &chunk {
            if byte == 0 {
                if self.nul_places.back() != Some(&self.buffer.len()) {
                    self.nul_places.push_back(self.buffer.len());
                }
            } else if !(self.after_carriage_return && byte == b'\n') {
                self.buffer.push(if byte == b'\r' { b'\n' } else { byte });
            }
            self.after_carriage_return = byte == b'\r';
        }
        Ok(!chunk.is_empty())
    }
}

/// `cause`, after the number of the array's element that it is about.
pub(super) fn in_element(element: Option<u64>, cause: &str) -> String {
    match element {
        Some(number) => format!("element {number}: {cause}"),
        None => cause.into(),
    }
}

/// The message of `error` without its position, which counts from the value and not from the file.
pub(super) fn cause_of(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message.split(" at line ").next().unwrap_or_default().into()
}
