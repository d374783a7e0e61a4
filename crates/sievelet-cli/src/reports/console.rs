//! Results on standard output; notes and progress on standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

use crate::reading::input::Source;
use crate::reports::output::Destination;
use crate::{Error, Result};

/// Where, and in what form, a command reports.
#[derive(Clone, Copy)]
pub struct Console {
    pub json: bool,
    /// An output file has taken standard output.
    stdout_is_taken: bool,
}

impl Console {
    pub fn new(json: bool) -> Self {
        Self {
            json,
            stdout_is_taken: false,
        }
    }

    /// Checks an output path. If it is standard output, the report moves to standard error.
    pub fn destination(&mut self, path: &Path, inputs: &[&Path]) -> Result<Destination> {
        let destination = Destination::new(path, inputs)?;
        self.stdout_is_taken |= destination.is_standard_output();
        Ok(destination)
    }

    /// Prints notes on standard error, unless a JSON report goes there too. They would break that
    /// report, which includes them anyway.
    pub fn notes(self, notes: &[String]) {
        if !(self.json && self.stdout_is_taken) {
            notes
                .iter()
                .for_each(|note| tell(format_args!("note: {note}")));
        }
    }

    pub fn report(self, report: &(impl Serialize + Display)) -> Result<()> {
        let text = match self.json {
            true => serde_json::to_string_pretty(report).map_err(Error::usage)? + "\n",
            false => report.to_string(),
        };
        if self.stdout_is_taken {
            tell(text.trim_end());
            return Ok(());
        }
        print(text.as_bytes())
    }
}

pub fn print(bytes: &[u8]) -> Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(bytes)
        .and_then(|()| out.flush())
        .map_err(output_error)
}

pub fn output_error(error: io::Error) -> Error {
    Error::writing("standard output", &error)
}

/// Writes a line to standard error. Unlike `eprintln!`, it survives a closed pipe.
pub fn tell(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// Opens an input. If standard error is a terminal, a progress bar follows the reading.
pub fn open_with_progress(path: &Path) -> Result<Source> {
    let source = Source::open(path)?;
    let (bar, template) = match source.size {
        Some(size) => (
            ProgressBar::new(size),
            "reading {wide_bar} {bytes}/{total_bytes}",
        ),
        None => (ProgressBar::no_length(), "reading {bytes}"),
    };
    let style = ProgressStyle::with_template(template).map_err(Error::usage)?;
    let bar = bar.with_style(style).with_finish(ProgressFinish::AndClear);
    Ok(Source {
        reader: Box::new(bar.wrap_read(source.reader)),
        ..source
    })
}

/// One line of a report: a label, and its value in a second column.
pub fn field(f: &mut std::fmt::Formatter, label: &str, value: impl Display) -> std::fmt::Result {
    writeln!(f, "{label:<17}{value}")
}
