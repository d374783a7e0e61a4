//! Where a table starts, what parts its fields, and where the wanted columns are.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::columns::Column;
use super::date::{self, Order};
use super::decimal::{Decimal, Mark};
use super::dialect::Dialect;
use super::fields::{Fields, Quotes, SPACES};
use super::lines::is_comment;
use super::quotes::split_ahead;

/// If two delimiters fit equally well, the later one wins. The comma ranks low, because it also
/// occurs in numbers.
const DELIMITERS: [u8; 4] = [b'|', b',', b';', b'\t'];

/// One way to read the top of a table.
pub(super) struct Layout {
    pub lines_above: usize,
    /// More than one if a quoted cell of the first row holds line breaks.
    pub first_row_lines: usize,
    pub delimiter: u8,
    pub headings: Vec<String>,
    /// The index of each wanted column among the headings, or why one cannot be found.
    pub places: Result<Vec<Option<usize>>, String>,
}

impl Layout {
    pub(super) fn find(preview: &[String], columns: &[Column], dialect: &Dialect) -> Self {
        let (has_header, quotes) = (!dialect.no_header, dialect.quotes);
        if let Some(separator) = dialect.separator {
            return Self::best_of(&[separator], preview, columns, has_header, quotes);
        }
        // Spaces also occur inside cells, so they part the fields only when nothing else does.
        let usual = Self::best_of(&DELIMITERS, preview, columns, has_header, quotes);
        let spaced = Self::best_of(&[SPACES], preview, columns, has_header, quotes);
        if !has_header && spaced.ends_in_free_text(preview, columns, &usual) {
            return spaced;
        } else if usual.places.is_ok() {
            return usual;
        }
        let filled = preview.iter().filter(|line| !line.trim().is_empty());
        let delimited = filled
            .clone()
            .filter(|line| line.contains(char::from(usual.delimiter)));
        let is_delimiter_rare = 2 * delimited.count() < filled.count();
        match is_delimiter_rare
            || (has_header && spaced.is_plain_table(preview, usual.delimiter, quotes))
        {
            true => spaced,
            false => usual,
        }
    }

    /// Whether the delimiter of the `usual` table occurs only after this one's wanted columns, and
    /// that table cannot be the one that is meant.
    fn ends_in_free_text(&self, preview: &[String], columns: &[Column], usual: &Self) -> bool {
        let Ok(places) = &self.places else {
            return false;
        };
        let last_wanted = places.iter().flatten().copied().max().unwrap_or(0);
        let rows = preview.iter().filter(|line| !is_comment(line));
        let mut heads =
            rows.filter_map(|line| Some(line.split_once(char::from(usual.delimiter))?.0));
        // A time may have several words, but its zone has no digit.
        let is_time = |head: &str| {
            let is_number =
                [Mark::Point, Mark::Comma].map(|mark| Decimal::parse(head, mark).is_some());
            is_number.contains(&true)
                || [Order::DayFirst, Order::MonthFirst]
                    .into_iter()
                    .any(|order| {
                        date::parse(head, order)
                            .is_some_and(|it| !it.unknown_zone.contains(char::is_numeric))
                    })
        };
        let starts_with_time = columns[0].is_time() && places[0] == Some(0);
        heads.clone().next().is_some()
            && heads.all(|head| {
                let has_wanted = head.split_whitespace().count() > last_wanted + 1;
                has_wanted && (usual.places.is_err() || starts_with_time && !is_time(head))
            })
    }

    /// Whether the header has the wanted columns and no `other_delimiter`, and fits the row below.
    fn is_plain_table(
        &self,
        preview: &[String],
        other_delimiter: u8,
        quotes: Option<Quotes>,
    ) -> bool {
        let below = preview[self.lines_above + self.first_row_lines..].iter();
        let mut widths =
            below.map(|line| Fields::new(self.delimiter, quotes).split_line(line).len());
        self.places.is_ok()
            && !preview[self.lines_above].contains(char::from(other_delimiter))
            && widths.find(|&width| width > 0) == Some(self.headings.len())
    }

    fn best_of(
        delimiters: &[u8],
        preview: &[String],
        columns: &[Column],
        has_header: bool,
        quotes: Option<Quotes>,
    ) -> Self {
        let (first_row, delimiter) = find_first_row(preview, columns, delimiters, quotes);
        let mut fields = Fields::new(delimiter, quotes);
        let mut headings = first_row.cells;
        if !has_header {
            let width = match delimiter {
                // The lines of a log differ in length, as those of CAN frames do.
                SPACES => preview
                    .iter()
                    .map(|line| fields.split_line(line).len())
                    .max(),
                _ => None,
            };
            headings = (1..=width.unwrap_or(headings.len()))
                .map(|number| number.to_string())
                .collect();
        }
        let looks_like_data = |name: &String| name.trim_matches(['(', ')']).parse::<f64>().is_ok();
        let place = |column: &Column| match column.find(&headings) {
            Ok(place) if place.is_some() || column.is_optional => Ok(place),
            Ok(_) if has_header && headings.iter().any(looks_like_data) => {
                let hint = "if that is no header, pass --no-header and count the columns from 1, or use --pattern";
                Err(format!("{}; {hint}", column.missing_from(&headings)))
            }
            Ok(_) => {
                let hint = "if those are not its columns, pass --separator or --pattern";
                Err(format!("{}; {hint}", column.missing_from(&headings)))
            }
            Err(_) => Err(column.ambiguous()),
        };
        Self {
            lines_above: first_row.lines_above,
            first_row_lines: first_row.line_count,
            delimiter,
            places: columns.iter().map(place).collect(),
            headings,
        }
    }
}

/// A row near the top of the input, which may be a title, the header or data.
#[derive(Default)]
struct TopRow {
    lines_above: usize,
    line_count: usize,
    cells: Vec<String>,
}

fn split_rows(fields: &mut Fields, preview: &[String]) -> Vec<TopRow> {
    let (mut rows, mut lines_above) = (Vec::new(), 0);
    while let Some((line, later)) = preview[lines_above..].split_first() {
        // The mark that opens `# time id` is no column.
        let first = match fields.delimiter == SPACES && is_comment(line.trim_start()) {
            true => line.trim_start().trim_start_matches(['#', '/']),
            false => line,
        };
        let (cells, line_count) = split_ahead(fields, first, later);
        rows.push(TopRow {
            lines_above,
            line_count,
            cells,
        });
        lines_above += line_count;
    }
    rows
}

/// The table's first row, and its delimiter. That is the row that names the most of `columns`. If
/// none names any, it is the first row with the number of fields that covers the most lines.
fn find_first_row(
    preview: &[String],
    columns: &[Column],
    delimiters: &[u8],
    quotes: Option<Quotes>,
) -> (TopRow, u8) {
    let mut candidates = Vec::new();
    for &delimiter in delimiters {
        let rows = split_rows(&mut Fields::new(delimiter, quotes), preview);
        let mut lines_of_width = HashMap::<_, usize>::new();
        for row in &rows {
            *lines_of_width.entry(row.cells.len()).or_default() += row.line_count;
        }
        let scored = rows.into_iter().map(|row| {
            let is_named = |column: &&Column| {
                column.name().parse::<u32>().is_err()
                    && !matches!(column.find(&row.cells), Ok(None))
            };
            let named = columns.iter().filter(is_named).count();
            let filled = row.cells.iter().filter(|cell| !cell.is_empty()).count();
            let lines_alike = if filled > 1 {
                lines_of_width[&row.cells.len()]
            } else {
                0
            };
            let score = (named, lines_alike, filled > 0, Reverse(row.lines_above));
            (score, (row, delimiter))
        });
        candidates.extend(scored.max_by_key(|&(score, _)| score));
    }
    let best = candidates.into_iter().max_by_key(|&(score, _)| score);
    best.map_or((TopRow::default(), b','), |(_, top)| top)
}
