//! The options that say how to read a trace, and the report of how it was read.

use std::fmt::{self, Display};
use std::path::Path;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::Serialize;

use crate::reading::duration::{Unit, describe};
use crate::reading::input::{Dialect, Encoding, parse_encoding};
use crate::reading::trace::{
    self, DateOrder, DecimalMark, KeyFormat, Options, PROTOCOLS, Protocol, TimeFormat, Trace,
};
use crate::reports::console::{self, Console, field};
use crate::reports::words::{counted, printable};
use crate::{Error, Result};

/// The end of the help of each command that reads a trace.
pub const FORMATS_HELP: &str = "\
A trace is CSV, TSV, columns parted by spaces, JSON Lines or a JSON array,
gzipped or not; - is standard input.
Any other log is read with --pattern. A pcap or pcapng file needs --protocol,
and Wireshark's tshark:

  sievelet plan --trace capture.pcapng --protocol zigbee";

#[derive(clap::Args)]
#[command(next_help_heading = "Reading the trace")]
pub struct TraceArgs {
    // Each is a group of its own: clap leaves a struct's group empty once it flattens another.
    #[command(flatten)]
    cells: CellArgs,
    #[command(flatten)]
    dialect: Dialect,
}

#[derive(clap::Args)]
struct CellArgs {
    /// Read a pcap or pcapng file with tshark, and take this protocol's frames and key
    #[arg(long, ignore_case = true, value_parser = protocols())]
    #[arg(conflicts_with_all = ["time", "key", "time_unit", "time_format", "date_order", "decimal", "utc_offset", "key_format", "partial_keys", "encoding", "Dialect"])]
    protocol: Option<&'static Protocol>,
    /// The column of arrival times, or its dotted path in JSON; date,time joins two [default: time_ms, or another usual name]
    #[arg(long, value_name = "COLUMN")]
    time: Option<String>,
    /// The columns that identify a packet, its counter last [default: source,sequence]
    #[arg(long, value_name = "COLUMN,...", value_delimiter = ',')]
    key: Vec<String>,
    /// The unit of bare times: ns, us, ms, s, min, h or d [default: from the column's name, or the size of a Unix time]
    #[arg(long, value_name = "UNIT")]
    time_unit: Option<Unit>,
    /// The layout of the times, as a strftime pattern such as '%d.%m.%Y_%H.%M.%S%.f'
    #[arg(long, value_name = "PATTERN", value_parser = TimeFormat::new)]
    #[arg(conflicts_with_all = ["time_unit", "date_order", "decimal"])]
    time_format: Option<TimeFormat>,
    /// Whether 01/02/03 has the day, the month or the year first
    #[arg(long, value_name = "ORDER", value_parser = one_of([("dmy", DateOrder::DayFirst), ("mdy", DateOrder::MonthFirst), ("ymd", DateOrder::YearFirst)]))]
    date_order: Option<DateOrder>,
    /// The decimal mark of bare times
    #[arg(long, value_name = "MARK", value_parser = one_of([("point", DecimalMark::Point), ("comma", DecimalMark::Comma)]))]
    decimal: Option<DecimalMark>,
    /// The offset of dates that have none, such as +01:00
    #[arg(long, value_name = "OFFSET", allow_hyphen_values = true, value_parser = parse_offset)]
    utc_offset: Option<i32>,
    /// How keys are compared: one format, or one for each --key column [default: decided for each column as a whole]
    #[arg(long, value_name = "FORMAT,...", value_delimiter = ',', value_parser = one_of([("decimal", KeyFormat::Decimal), ("hex", KeyFormat::Hex), ("text", KeyFormat::Text)]))]
    key_format: Vec<KeyFormat>,
    /// Keep rows that lack some of the --key columns, as when sensors have different fields
    #[arg(long)]
    partial_keys: bool,
    /// The encoding of the file, such as windows-1251 or shift_jis
    #[arg(long, value_name = "NAME", value_parser = parse_encoding)]
    encoding: Option<&'static Encoding>,
    /// Count broken rows and go on, instead of stopping
    #[arg(long)]
    skip_bad_rows: bool,
}

/// A parser for a choice among values whose type knows nothing of clap.
fn one_of<T, const N: usize>(choices: [(&'static str, T); N]) -> impl TypedValueParser<Value = T>
where
    T: Copy + Send + Sync + 'static,
{
    PossibleValuesParser::new(choices.map(|(name, _)| name)).try_map(move |chosen| {
        let found = choices.iter().find(|(name, _)| *name == chosen);
        found.map(|&(_, value)| value).ok_or("no such choice")
    })
}

fn protocols() -> impl TypedValueParser<Value = &'static Protocol> {
    PossibleValuesParser::new(PROTOCOLS.iter().map(|protocol| protocol.name))
        .try_map(|name| Protocol::named(&name).ok_or("no such protocol"))
}

fn parse_offset(text: &str) -> Result<i32> {
    trace::parse_offset(text).ok_or_else(|| Error::usage("an offset looks like +01:00 or -0530"))
}

impl TraceArgs {
    /// Reads the trace, and shows its notes.
    pub fn read(self, path: &Path, console: Console) -> Result<(Trace, TraceSummary)> {
        let Self { cells, dialect } = self;
        let options = Options {
            time: cells.time,
            key: cells.key,
            time_unit: cells.time_unit,
            time_format: cells.time_format,
            date_order: cells.date_order,
            decimal_mark: cells.decimal,
            utc_offset: cells.utc_offset,
            key_formats: cells.key_format,
            partial_keys: cells.partial_keys,
            dialect,
            skip_bad_rows: cells.skip_bad_rows,
        };
        let trace = match cells.protocol {
            Some(protocol) => trace::read_capture(path, protocol, cells.skip_bad_rows)?,
            None => {
                let source = console::open_with_progress(path)?.encoded_in(cells.encoding);
                trace::read_source(source, &options)?
            }
        };
        console.notes(&trace.notes);
        let summary = TraceSummary {
            reading_warnings: trace.warnings.clone(),
            file: path.to_string_lossy().into_owned(),
            records: trace.records.len() as u64,
            duration_ms: trace.duration_ms(),
            assumed: trace.assumptions.clone(),
            notes: trace.notes.clone(),
        };
        Ok((trace, summary))
    }
}

/// What was read, and how. Every report about a trace starts with this.
#[derive(Serialize)]
pub struct TraceSummary {
    reading_warnings: Vec<String>,
    file: String,
    records: u64,
    duration_ms: u64,
    assumed: Vec<String>,
    notes: Vec<String>,
}

impl Display for TraceSummary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for warning in &self.reading_warnings {
            field(f, "Warning", warning)?;
        }
        let (records, span) = (counted(self.records, "arrival"), describe(self.duration_ms));
        field(
            f,
            "Trace",
            format_args!("{}: {records} over {span}", printable(&self.file)),
        )?;
        let mut labels = std::iter::once("Assumed");
        self.assumed
            .iter()
            .try_for_each(|line| field(f, labels.next().unwrap_or(""), line))
    }
}
