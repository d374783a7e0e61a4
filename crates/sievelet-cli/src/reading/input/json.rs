//! JSON objects, as rows whose columns are dotted paths. Numbers stay text, so none is rounded.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::columns::{Column, MOST_LISTED};
use super::json_stream::{Found, JsonStream, cause_of};
use super::lines::{Lines, is_comment};
use super::row::Row;
use crate::reports::words::quoted;
use crate::{Error, Result};

/// Anything nested deeper is taken as one value.
const DEEPEST_PATH: usize = 12;
/// Anything under a longer path is taken as one value too. Otherwise each of its members would hold
/// a copy of that path.
const LONGEST_PATH: usize = 256;

/// A file of objects.
pub(super) struct JsonRows {
    /// `None` if each object has a line of its own.
    stream: Option<JsonStream>,
    /// The current object.
    text: String,
    columns: Vec<Column>,
    /// The path at which each column was first found.
    headings: Vec<Option<String>>,
    /// Some of the paths that occur, for the message about a missing one.
    paths_seen: Vec<String>,
}

impl JsonRows {
    pub(super) fn new(columns: &[Column], stream: Option<JsonStream>) -> Self {
        Self {
            stream,
            text: String::new(),
            columns: columns.to_vec(),
            headings: vec![None; columns.len()],
            paths_seen: Vec::new(),
        }
    }

    pub(super) fn read(&mut self, lines: &mut Lines, row: &mut Row) -> Result<bool> {
        let found = match &mut self.stream {
            Some(stream) => stream.next(lines, &mut self.text)?,
            None => next_line(lines, &mut self.text)?,
        };
        let Some(found) = found else {
            return self.check_columns(lines).map(|()| false);
        };
        row.start(found.line, self.columns.len());
        row.element = found.element;
        row.defect = match lines.defect_in(&self.text).or(found.defect) {
            Some(defect) => Some(defect.into()),
            None => self.fill(row).err(),
        };
        Ok(true)
    }

    /// Refuses a file in which no object had one of the columns.
    fn check_columns(&self, lines: &Lines) -> Result<()> {
        let mut columns = self.columns.iter().zip(&self.headings);
        match columns.find(|(column, heading)| heading.is_none() && !column.is_optional) {
            Some(_) if self.paths_seen.is_empty() => Err(Error::in_file(
                lines.name(),
                "it has no JSON object with a field",
            )),
            Some((absent, _)) => Err(Error::in_file(
                lines.name(),
                absent.missing_from(&self.paths_seen) + &self.array_hint() + lines.encoding_hint(),
            )),
            None => Ok(()),
        }
    }

    /// What to add to the message about a missing column, because web services wrap their records.
    fn array_hint(&self) -> String {
        let mut arrays = self
            .paths_seen
            .iter()
            .filter_map(|path| path.split_once(".0."));
        arrays.next().map_or_else(String::new, |(field, _)| {
            let field = quoted(field);
            format!("; if the rows are the elements of {field}, take that array out with jq")
        })
    }

    /// Every path and value of the current object.
    pub(super) fn all_cells(&self) -> Vec<(String, String)> {
        let mut leaves = Leaves::default();
        // An object that was read as a row has been parsed once already.
        let _ = leaves.add_object("", &self.text, 0);
        let values = leaves.values.iter().map(|value| {
            let mut cell = String::new();
            let _ = push_value(value, &mut cell);
            cell
        });
        leaves.paths.into_iter().zip(values).collect()
    }

    pub(super) fn add_column(&mut self, path: &str) {
        self.columns.push(Column::new("--time", [path]));
        self.headings.push(Some(path.into()));
    }

    fn fill(&mut self, row: &mut Row) -> Result<(), String> {
        let mut leaves = Leaves::default();
        leaves.add_object("", &self.text, 0).map_err(|error| {
            let rest = self.text.get(error.column().saturating_sub(1)..);
            let is_at = |word| rest.is_some_and(|rest| rest.starts_with(word));
            let cause = match error.is_data() {
                true => "it is another kind of value".into(),
                false if is_at("NaN") || is_at("Infinity") => {
                    "JSON has no NaN or Infinity, so replace them with null".into()
                }
                false => cause_of(&error),
            };
            format!("not a JSON object: {cause} (column {})", error.column())
        })?;
        for path in &leaves.paths {
            if self.paths_seen.len() <= MOST_LISTED && !self.paths_seen.contains(path) {
                self.paths_seen.push(path.clone());
            }
        }
        for ((column, heading), cell) in self
            .columns
            .iter_mut()
            .zip(&mut self.headings)
            .zip(&mut row.cells)
        {
            let Some(place) = column.find(&leaves.paths).map_err(|_| column.ambiguous())? else {
                continue;
            };
            if heading.is_none() {
                // A column may have several usual names. Keep to the first that this file uses.
                column.rename(&leaves.paths[place]);
                *heading = Some(leaves.paths[place].clone());
            }
            push_value(leaves.values[place], cell)?;
        }
        Ok(())
    }

    pub(super) fn heading(&self, column: usize) -> Option<&str> {
        self.headings[column].as_deref()
    }
}

/// Puts the next line that should hold an object into `text`.
fn next_line(lines: &mut Lines, text: &mut String) -> Result<Option<Found>> {
    while lines.advance()? {
        let line = lines.text().trim();
        if line.is_empty() || is_comment(line) {
            lines.remarks.skip("line", "with no JSON", lines.number());
            continue;
        }
        line.clone_into(text);
        return Ok(Some(Found {
            line: lines.number(),
            element: None,
            defect: None,
        }));
    }
    Ok(None)
}

fn push_value(json: &str, cell: &mut String) -> Result<(), &'static str> {
    match json {
        "null" => {}
        string if string.starts_with('"') => {
            let text: String =
                serde_json::from_str(string).map_err(|_| "a string holds a broken \\u escape")?;
            cell.push_str(text.trim());
        }
        other => cell.extend(other.split_whitespace()),
    }
    Ok(())
}

/// The values of one object, each as JSON text under its path.
#[derive(Default)]
struct Leaves<'a> {
    paths: Vec<String>,
    values: Vec<&'a str>,
}

impl<'a> Leaves<'a> {
    fn add_object(&mut self, prefix: &str, text: &'a str, depth: usize) -> serde_json::Result<()> {
        let members: BTreeMap<String, &RawValue> = serde_json::from_str(text)?;
        members.into_iter().try_for_each(|(name, value)| {
            self.add([prefix, &name].concat(), value.get(), depth + 1)
        })
    }

    fn add(&mut self, path: String, text: &'a str, depth: usize) -> serde_json::Result<()> {
        let may_descend = depth < DEEPEST_PATH && path.len() < LONGEST_PATH;
        if may_descend && text.starts_with('{') {
            return self.add_object(&(path + "."), text, depth);
        }
        if may_descend && text.starts_with('[') {
            // The whole array is a value too: an address may be a list of bytes.
            for (index, item) in serde_json::from_str::<Vec<&RawValue>>(text)?
                .iter()
                .enumerate()
            {
                self.add(format!("{path}.{index}"), item.get(), depth + 1)?;
            }
        }
        self.paths.push(path);
        self.values.push(text);
        Ok(())
    }
}
