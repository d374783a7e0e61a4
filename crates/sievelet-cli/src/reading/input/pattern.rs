//! The rows of any log: each line that a regular expression matches, with its named groups as cells.

use regex::{CaptureLocations, Regex};

use super::columns::Column;
use super::lines::Lines;
use super::row::Row;
use crate::{Error, Result};

/// The codes with which a console colours its text.
const COLOUR_CODE: &str = r"\x1b\[[0-9;]*[A-Za-z]";

pub(super) struct Matches {
    colour_code: Regex,
    /// The current line, as the user saw it on the screen.
    text: String,
    pattern: Regex,
    groups: CaptureLocations,
    /// The name of each group, which is empty if it has none.
    headings: Vec<String>,
    /// The group of each wanted column, unless the pattern lacks it.
    places: Vec<Option<usize>>,
    has_matched: bool,
}

impl Matches {
    pub(super) fn new(pattern: &Regex, columns: &[Column]) -> Result<Self> {
        let names = pattern.capture_names();
        let headings: Vec<_> = names.map(|name| name.unwrap_or("").to_owned()).collect();
        let place = |column: &Column| match column.find(&headings) {
            Ok(place) if place.is_some() || column.is_optional => Ok(place),
            Ok(_) => Err(Error::usage(format!(
                "--pattern has {}",
                column.missing_from(&headings)
            ))),
            Err(_) => Err(Error::usage(column.ambiguous())),
        };
        Ok(Self {
            places: columns.iter().map(place).collect::<Result<_>>()?,
            colour_code: Regex::new(COLOUR_CODE).map_err(Error::usage)?,
            text: String::new(),
            pattern: pattern.clone(),
            groups: pattern.capture_locations(),
            headings,
            has_matched: false,
        })
    }

    pub(super) fn read(&mut self, lines: &mut Lines, row: &mut Row) -> Result<bool> {
        while lines.advance()? {
            let line = lines.number();
            self.text
                .replace_range(.., &self.colour_code.replace_all(lines.text(), ""));
            if self
                .pattern
                .captures_read(&mut self.groups, &self.text)
                .is_none()
            {
                lines.remarks.skip("line", "outside --pattern", line);
                continue;
            }
            self.has_matched = true;
            row.start(line, self.places.len());
            for (cell, place) in row.cells.iter_mut().zip(&self.places) {
                cell.push_str(place.map_or("", |place| self.cell(place)));
            }
            // A serial console's noise does no harm outside the cells.
            let damage = row.cells.iter().find_map(|cell| lines.defect_in(cell));
            row.defect = damage.map(String::from);
            return Ok(true);
        }
        match self.has_matched {
            true => Ok(false),
            false => Err(Error::in_file(lines.name(), "no line matches --pattern")),
        }
    }

    fn cell(&self, place: usize) -> &str {
        self.groups
            .get(place)
            .map_or("", |(start, end)| self.text[start..end].trim())
    }

    /// Every named group of the current line.
    pub(super) fn all_cells(&self) -> Vec<(String, String)> {
        let named = self
            .headings
            .iter()
            .enumerate()
            .filter(|(_, name)| !name.is_empty());
        named
            .map(|(place, name)| (name.clone(), self.cell(place).to_owned()))
            .collect()
    }

    pub(super) fn add_column(&mut self, heading: &str) {
        self.places
            .push(self.headings.iter().position(|name| name == heading));
    }

    pub(super) fn heading(&self, column: usize) -> Option<&str> {
        self.places[column].map(|place| self.headings[place].as_str())
    }
}
