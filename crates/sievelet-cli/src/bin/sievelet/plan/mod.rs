//! `sievelet plan`: which filter, and how large.

mod advice;
mod from_figures;
mod from_trace;
mod plot;

use std::path::PathBuf;

use clap::ArgGroup;
use sievelet_cli::duration::parse_horizon;
use sievelet_cli::numbers::{parse_bytes, parse_count, parse_rate};
use sievelet_cli::{Error, Result};

use crate::console::Console;
use crate::trace_args::{FORMATS_HELP, TraceArgs};

#[derive(clap::Args)]
#[command(
    after_help = FORMATS_HELP,
    group = ArgGroup::new("need").required(true).multiple(true).args(["keys", "last", "bytes", "trace"]),
    mut_group("TraceArgs", |group| group.requires("trace").conflicts_with_all(["keys", "last", "bytes"])),
)]
pub struct Args {
    /// Size the set filters for this many keys
    #[arg(long, value_name = "N", value_parser = parse_count, conflicts_with_all = ["last", "within"])]
    keys: Option<u32>,
    /// Size the window filters for the last W keys
    #[arg(long, value_name = "W", value_parser = parse_count)]
    last: Option<u32>,
    /// Size a window filter for the traffic in this trace
    #[arg(long, value_name = "FILE", conflicts_with_all = ["keys", "last", "bytes"])]
    trace: Option<PathBuf>,
    /// The false-positive rate [default: 0.01 for sets, 1e-5 for windows]
    #[arg(long, value_name = "R", value_parser = parse_rate)]
    rate: Option<f64>,
    /// A budget of RAM, such as 512 or 4KiB
    #[arg(long, value_name = "B", value_parser = parse_bytes)]
    bytes: Option<u32>,
    /// The horizon, such as 9s; with --last, a bare number counts ticks
    #[arg(long, value_name = "T", value_parser = Horizon::parse)]
    within: Option<Horizon>,
    /// Draw missed and wrongly dropped packets against RAM, beside a plain ring
    #[arg(long, value_name = "FILE.svg", requires = "trace", conflicts_with_all = ["keys", "last", "bytes"])]
    plot: Option<PathBuf>,
    #[command(flatten)]
    reading: TraceArgs,
}

#[derive(Clone, Copy)]
enum Horizon {
    Ticks(u32),
    Milliseconds(u32),
}

impl Horizon {
    fn parse(text: &str) -> Result<Self> {
        match text.replace('_', "").parse() {
            Ok(ticks) => Ok(Self::Ticks(ticks)),
            Err(_) => parse_horizon(text).map(Self::Milliseconds),
        }
    }
}

pub fn run(args: Args, console: Console) -> Result<()> {
    let Some(trace) = args.trace.clone() else {
        return console.report(&from_figures::plan(&args)?);
    };
    let within_ms = match args.within {
        Some(Horizon::Ticks(ticks)) => {
            return Err(Error::usage(format!(
                "with --trace, --within needs a unit: {ticks}ms or {ticks}s"
            )));
        }
        Some(Horizon::Milliseconds(ms)) => Some(ms),
        None => None,
    };
    from_trace::run(&trace, within_ms, args, console)
}

/// The largest number up to `limit` that passes a test which small numbers pass; at least 1.
fn largest(limit: u32, passes: impl Fn(u32) -> bool) -> u32 {
    let (mut low, mut high) = (1, limit);
    while low < high {
        let middle = low + (high - low).div_ceil(2);
        if passes(middle) {
            low = middle
        } else {
            high = middle - 1
        }
    }
    low
}
