//! Looks through a row for the part that its time lacks.

use super::time_cell::{is_date, is_time_of_day, is_unix_time, without_midnight};
use crate::reading::input::simplified;
use crate::reports::words::quoted;

/// Names that mark a column of dates, even if its cells cannot be read.
const DATE_NAMES: [&str; 4] = ["date", "day", "datum", "fecha"];

pub(super) enum Finding {
    /// The column at this place holds the date.
    Date(usize),
    /// A warning about a column that may belong to the time.
    Doubt(String),
}

/// The headings and cells of one row.
pub(super) struct Search<'a> {
    pub cells: &'a [(String, String)],
    /// The place of the time among them.
    pub time: usize,
    /// Whether neighbours mean anything, as they do in a table.
    pub is_ordered: bool,
}

impl Search<'_> {
    pub(super) fn run(&self) -> Option<Finding> {
        let time = self.cell(self.time);
        if is_time_of_day(time) {
            return self.date_for_time_of_day();
        }
        if is_date(time) && !time.contains(':') {
            let place = self
                .others()
                .find(|&place| is_time_of_day(self.cell(place)))?;
            return Some(self.doubt(place, "times of day", &self.joining(self.time, place)));
        }
        if is_date(time) || is_unix_time(time) {
            return None;
        }
        let advice = "the times are bare numbers, so they must not start again each day";
        Some(self.doubt(self.suspect()?, "dates", advice))
    }

    fn date_for_time_of_day(&self) -> Option<Finding> {
        let has_clock = |place: usize| self.cell(place).contains(':');
        let days = || self.dates().filter(|&place| !has_clock(place));
        let named = days().filter(|&place| self.is_named_date(place));
        let adjoining = days().filter(|place| self.is_ordered && place.abs_diff(self.time) == 1);
        if let Some(place) = only(named).or(only(adjoining)) {
            return Some(Finding::Date(place));
        }
        let place = self.suspect()?;
        if !is_date(self.cell(place)) {
            // A spreadsheet may have saved its count of days, such as 46056.
            let cell = quoted(self.cell(place));
            let advice = format!("{cell} cannot be read as one, so save them as year-month-day");
            return Some(self.doubt(place, "dates", &advice));
        }
        Some(match has_clock(place) {
            true => self.doubt(place, "dates with times", "--time can name it instead"),
            false => self.doubt(place, "dates", &self.joining(place, self.time)),
        })
    }

    /// The first column that holds a date, or else has the name of one.
    fn suspect(&self) -> Option<usize> {
        let named = self.others().filter(|&place| self.is_named_date(place));
        self.dates().chain(named).next()
    }

    fn dates(&self) -> impl Iterator<Item = usize> {
        self.others().filter(|&place| {
            // Eight bare digits are more often an ID than a date.
            let is_number = self.cell(place).parse::<f64>().is_ok();
            is_date(self.cell(place)) && (!is_number || self.is_named_date(place))
        })
    }

    /// Whether it has a usual name, or is the twin of the time, as `rx_date` is of `rx_time`.
    fn is_named_date(&self, place: usize) -> bool {
        let [name, time] =
            [place, self.time].map(|place| String::from_iter(simplified(&self.cells[place].0)));
        DATE_NAMES.contains(&name.as_str()) || name == time.replace("time", "date")
    }

    fn others(&self) -> impl Iterator<Item = usize> {
        (0..self.cells.len()).filter(|&place| place != self.time)
    }

    fn cell(&self, place: usize) -> &str {
        match place == self.time {
            true => &self.cells[place].1,
            false => without_midnight(&self.cells[place].1),
        }
    }

    fn joining(&self, date: usize, time: usize) -> String {
        let both = format!("{},{}", self.cells[date].0, self.cells[time].0);
        format!("if it belongs to the time, pass --time {}", quoted(&both))
    }

    fn doubt(&self, place: usize, content: &str, advice: &str) -> Finding {
        let heading = quoted(&self.cells[place].0);
        Finding::Doubt(format!(
            "column {heading} seems to hold {content}, but is not used: {advice}"
        ))
    }
}

fn only(mut places: impl Iterator<Item = usize>) -> Option<usize> {
    places.next().filter(|_| places.next().is_none())
}
