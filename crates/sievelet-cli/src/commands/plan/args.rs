//! The options of `sievelet plan`.

use std::path::PathBuf;

use clap::ArgGroup;

use crate::Result;
use crate::reading::duration::parse_horizon;
use crate::reading::numbers::{parse_bytes, parse_count, parse_rate};
use crate::reading::trace_args::{FORMATS_HELP, TraceArgs};
use crate::reports::language::Language;

#[derive(clap::Args)]
#[command(
    after_help = FORMATS_HELP,
    group = ArgGroup::new("need").required(true).multiple(true).args(["keys", "last", "bytes", "trace", "key_bytes", "value_bytes"]),
    group = ArgGroup::new("widths").multiple(true).args(["key_bytes", "value_bytes"]).conflicts_with_all(["keys", "trace", "plot", "CellArgs", "Dialect"]),
    mut_group("CellArgs", |group| group.requires("trace").conflicts_with_all(["keys", "last", "bytes"])),
    mut_group("Dialect", |group| group.requires("trace").conflicts_with_all(["keys", "last", "bytes"])),
)]
pub struct Args {
    /// Size the set filters for this many keys
    #[arg(long, value_name = "N", value_parser = parse_count, conflicts_with_all = ["last", "within"])]
    pub(super) keys: Option<u32>,
    /// Size the window filters for the last W keys
    #[arg(long, value_name = "W", value_parser = parse_count)]
    pub(super) last: Option<u32>,
    /// Size a window filter for the traffic in this trace
    #[arg(long, value_name = "FILE", conflicts_with_all = ["keys", "last", "bytes"])]
    pub(super) trace: Option<PathBuf>,
    /// The false-positive rate [default: 0.01 for sets, 1e-5 for windows]
    #[arg(long, value_name = "R", value_parser = parse_rate)]
    pub(super) rate: Option<f64>,
    /// A budget of RAM, such as 512 or 4KiB
    #[arg(long, value_name = "B", value_parser = parse_bytes)]
    pub(super) bytes: Option<u32>,
    /// The horizon, such as 9s; without --trace, a bare number counts ticks
    #[arg(long, value_name = "T", value_parser = Horizon::parse)]
    pub(super) within: Option<Horizon>,
    /// Size a History, which keeps a value with each key, for keys of this many bytes; with no --within, it has no clock
    #[arg(long, value_name = "K")]
    pub(super) key_bytes: Option<usize>,
    /// The bytes of each value in that History [default: 0]
    #[arg(long, value_name = "V")]
    pub(super) value_bytes: Option<usize>,
    /// Draw missed and wrongly dropped packets against RAM, beside a plain ring
    #[arg(long, value_name = "FILE.svg", requires = "trace", conflicts_with_all = ["keys", "last", "bytes"])]
    pub(super) plot: Option<PathBuf>,
    /// The language of the declarations
    #[arg(long, default_value = "rust", ignore_case = true)]
    pub(super) language: Language,
    #[command(flatten)]
    pub(super) trace_options: TraceArgs,
}

#[derive(Clone, Copy)]
pub(super) enum Horizon {
    Ticks(u32),
    Milliseconds(u32),
}

impl Horizon {
    /// A duration counts ticks of 1 ms.
    pub(super) fn ticks(self) -> u32 {
        let (Self::Ticks(ticks) | Self::Milliseconds(ticks)) = self;
        ticks
    }

    fn parse(text: &str) -> Result<Self> {
        match text.replace('_', "").parse() {
            Ok(ticks) => Ok(Self::Ticks(ticks)),
            Err(_) => parse_horizon(text).map(Self::Milliseconds),
        }
    }
}
