//! A time whose date stands in a column of its own.

use super::date_search::{Finding, Search};
use super::options::Options;
use super::time_cell::without_midnight;
use crate::reading::input::{Column, Row, Rows, simplified};
use crate::reports::words::quoted;

/// Puts each row's time together. The row's first cell is the time, and its last cells, from
/// `first_part` on, go before that.
pub(super) struct DateColumn {
    first_part: usize,
    /// The value of `--time`, if it names several columns.
    named: Option<String>,
    /// `--time-format` describes the cells as they stand, so nothing is searched for or tidied.
    has_format: bool,
    /// Whether a sound row has been looked at.
    is_settled: bool,
    is_used: bool,
    joined: String,
    /// The name of the whole time, for messages.
    heading: String,
    /// Names a column that seems to belong to the time, but is not used.
    pub warning: Option<String>,
}

impl DateColumn {
    pub(super) fn new(options: &Options, first_part: usize) -> Self {
        Self {
            first_part,
            named: options.time.clone().filter(|time| time.contains(',')),
            has_format: options.time_format.is_some(),
            is_settled: false,
            is_used: false,
            joined: String::new(),
            heading: String::new(),
            warning: None,
        }
    }

    pub(super) fn is_settled(&self) -> bool {
        self.is_settled
    }

    /// Decides which columns make up the time, at the first row that has a time and a key.
    pub(super) fn settle(&mut self, rows: &mut Rows, row: &mut Row) -> Result<(), String> {
        let time_heading = rows.heading(0).unwrap_or("time").to_owned();
        self.heading.clone_from(&time_heading);
        if row.cells[0].is_empty() {
            return Ok(());
        }
        match &self.named {
            // One column's own name may hold a comma, as "Time, s" does.
            Some(named) if simplified(named).eq(simplified(&time_heading)) => {}
            Some(named) => {
                let mut parts = named.split(',').zip(self.first_part..row.cells.len());
                if let Some((name, _)) = parts.find(|&(_, part)| rows.heading(part).is_none()) {
                    let headings: Vec<_> =
                        rows.all_cells().into_iter().map(|cell| cell.0).collect();
                    return Err(Column::new("--time", [name]).missing_from(&headings));
                }
                self.is_used = true;
            }
            None if self.has_format => {}
            None => {
                // The first rows of a log may be a title or garbage, which shows nothing.
                if !row.cells[0].contains(|c: char| c.is_ascii_digit()) {
                    return Ok(());
                }
                self.search(rows, row);
            }
        }
        if self.is_used {
            let parts = (self.first_part..row.cells.len()).chain([0]);
            let headings: Vec<_> = parts.filter_map(|part| rows.heading(part)).collect();
            self.heading = headings.join(",");
        }
        self.is_settled = true;
        Ok(())
    }

    fn search(&mut self, rows: &mut Rows, row: &mut Row) {
        let (cells, is_ordered) = (&rows.all_cells(), rows.is_table());
        let time = cells
            .iter()
            .position(|(heading, _)| *heading == self.heading);
        match time.and_then(|time| {
            Search {
                cells,
                time,
                is_ordered,
            }
            .run()
        }) {
            Some(Finding::Date(place)) => {
                rows.add_column(place, row);
                self.is_used = true;
            }
            Some(Finding::Doubt(warning)) => self.warning = Some(warning),
            None => {}
        }
    }

    /// The whole time of `row`, and the name of its columns.
    pub(super) fn time_of<'a>(&'a mut self, row: &'a Row) -> Result<(&'a str, &'a str), String> {
        let time = &row.cells[0];
        if !self.is_used || time.is_empty() {
            return Ok((time, &self.heading));
        }
        let mut parts = row.cells[self.first_part..].iter().chain([time]);
        self.joined.clear();
        match &row.cells[self.first_part..] {
            before if before.iter().any(String::is_empty) => {
                return Err(format!(
                    "the row has a time but no date in columns {}",
                    quoted(&self.heading)
                ));
            }
            // The user named the time first.
            [clock] if !self.has_format && !time.contains(':') && clock.contains(':') => {
                self.joined.extend([time, " ", clock])
            }
            [date] if !self.has_format => self.joined.extend([without_midnight(date), " ", time]),
            _ => {
                self.joined.extend(parts.next().map(String::as_str));
                parts.for_each(|part| self.joined.extend([" ", part]));
            }
        }
        Ok((&self.joined, &self.heading))
    }

    pub(super) fn heading(&self) -> &str {
        &self.heading
    }
}
