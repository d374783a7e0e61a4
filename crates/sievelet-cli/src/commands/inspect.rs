//! `sievelet inspect`, and the description of a filter that `build` and `merge` give too.

use std::fmt::{self, Display};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use sievelet::__any::{Census, Uniform};
use sievelet_snapshot::{KeyType as Tag, guava};

use crate::filters::filter::Filter;
use crate::reading::key_type::KeyType;
use crate::reading::numbers::parse_count;
use crate::reading::stored::Stored;
use crate::reports::console::{Console, field, output_error};
use crate::reports::records::Listing;
use crate::reports::words::{figure, printable, rate_in_words};
use crate::{Error, Result};

/// With the description, this many records fit on one screen.
const RECORDS_IN_TEXT: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    /// A snapshot, a Guava file or a raw dump of flash
    file: PathBuf,
    /// How many of a History's newest records to list [default: 10, or all with --json]
    #[arg(long, value_name = "N|all", value_parser = parse_limit)]
    records: Option<usize>,
}

fn parse_limit(text: &str) -> Result<usize> {
    match text {
        "all" => Ok(usize::MAX),
        "0" => Ok(0),
        _ => parse_count(text)
            .map(|count| count as usize)
            .map_err(|_| Error::usage("expected a whole number, or all")),
    }
}

pub fn run(args: Args, console: Console) -> Result<()> {
    let stored = Stored::load(&args.file)?;
    console.notes(&stored.notes);
    let found_in_dump = stored.place.map(|place| Place {
        offset: place.address,
        sequence: place.sequence,
        fell_back: place.fell_back,
    });
    let default_limit = if console.json {
        usize::MAX
    } else {
        RECORDS_IN_TEXT
    };
    let (key_type, limit) = (
        KeyType::from_tag(stored.tag),
        args.records.unwrap_or(default_limit),
    );
    let history = stored.filter.history();
    let description = Description {
        history: history.map(|history| Listing::of(history, key_type, limit)),
        compressed: stored.is_compressed,
        found_in_dump,
        ..Description::of(
            &args.file,
            &stored.filter,
            stored.tag,
            stored.byte_len,
            stored.notes,
        )
    };
    print_in_pieces(&description, console.json).map_err(output_error)
}

/// The records of a large History would take a gigabyte as one string.
fn print_in_pieces(description: &Description, as_json: bool) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    if as_json {
        serde_json::to_writer_pretty(&mut out, description)?;
        writeln!(out)?;
    } else {
        write!(out, "{description}")?;
    }
    out.flush()
}

#[derive(Default, Serialize)]
pub struct Description {
    file: String,
    snapshot_bytes: u64,
    compressed: bool,
    found_in_dump: Option<Place>,
    kind: String,
    shape: String,
    seed: Option<u32>,
    key_type: String,
    ram_bytes: Option<u64>,
    capacity: Option<u64>,
    rate: Option<f64>,
    /// How many keys it holds. A Bloom type with every bit set cannot tell.
    keys: Option<u64>,
    keys_are_estimated: bool,
    rate_now: Option<f64>,
    /// A window cannot be, and Guava's format does not store its capacity.
    pub overfull: Option<bool>,
    horizon_ticks: Option<u32>,
    pushed_out: Option<u32>,
    refused: Option<u32>,
    history: Option<Listing>,
    pub notes: Vec<String>,
}

#[derive(Serialize)]
struct Place {
    offset: u32,
    sequence: u32,
    fell_back: bool,
}

impl Description {
    pub fn of(file: &Path, filter: &Filter, tag: Tag, byte_len: usize, notes: Vec<String>) -> Self {
        let figures = filter.figures();
        let census = match filter {
            Filter::Own(filter) => filter.census(),
            Filter::Guava(filter) => guava_census(filter),
        };
        let is_saturated = census.is_estimate && census.rate >= Some(1.0);
        Self {
            file: file.to_string_lossy().into_owned(),
            notes,
            snapshot_bytes: byte_len as u64,
            kind: filter.name(),
            shape: filter.shape(),
            seed: filter.seed(),
            key_type: KeyType::name_of(tag),
            capacity: figures.map(|figures| figures.capacity as u64),
            rate: figures.map(|figures| figures.rate),
            ram_bytes: figures.map(|figures| figures.ram_bytes as u64),
            keys: (!is_saturated).then_some(census.keys as u64),
            keys_are_estimated: census.is_estimate,
            rate_now: census.rate,
            overfull: census.is_overfull,
            horizon_ticks: census.horizon,
            pushed_out: census.pushed_out,
            refused: census.refused,
            ..Self::default()
        }
    }

    /// Replaces the estimate, for a caller that knows.
    pub fn with_count(self, keys: u32) -> Self {
        Self {
            keys: Some(keys.into()),
            keys_are_estimated: false,
            overfull: Some(false),
            ..self
        }
    }
}

fn guava_census(filter: &guava::Bloom<Vec<u8>>) -> Census {
    let (bits, probes) = (
        filter.shape().bits() as f64,
        f64::from(filter.shape().probes()),
    );
    let fill = filter.bits_set() as f64 / bits;
    Census {
        keys: (-(-fill).ln_1p() * bits / probes).round() as usize,
        is_estimate: true,
        rate: Some(fill.powf(probes)),
        ..Census::default()
    }
}

impl Display for Description {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let packing = if self.compressed { ", compressed" } else { "" };
        let place = |place: &Place| {
            format!(
                "save number {} is the newest, at offset {:#x}",
                place.sequence, place.offset
            )
        };
        let about = if self.keys_are_estimated {
            "about "
        } else {
            ""
        };
        let overfull = if self.overfull == Some(true) {
            ": overfull"
        } else {
            ""
        };
        let keys = self.keys.map_or("too many to estimate".into(), |keys| {
            format!("{about}{}", figure(keys))
        });
        let lines = [
            ("File", Some(printable(&self.file))),
            ("Flash dump", self.found_in_dump.as_ref().map(place)),
            (
                "Snapshot",
                Some(format!("{} bytes{packing}", figure(self.snapshot_bytes))),
            ),
            ("Filter", Some(format!("{}: {}", self.kind, self.shape))),
            (
                "RAM, if restored",
                self.ram_bytes
                    .map(|bytes| format!("{} bytes", figure(bytes))),
            ),
            ("Seed", self.seed.map(|seed| seed.to_string())),
            ("Key type", Some(self.key_type.clone())),
            ("Keys", Some(format!("{keys}{overfull}"))),
            ("Capacity", self.capacity.map(figure)),
            ("Rate at capacity", self.rate.map(rate_in_words)),
            ("Rate now", self.rate_now.map(rate_in_words)),
            (
                "Horizon",
                self.horizon_ticks
                    .map(|ticks| format!("{} ticks", figure(ticks))),
            ),
            ("Pushed out", self.pushed_out.map(figure)),
            ("Refused", self.refused.map(figure)),
        ];
        lines
            .into_iter()
            .try_for_each(|(label, value)| value.map_or(Ok(()), |value| field(f, label, value)))?;
        self.history
            .as_ref()
            .map_or(Ok(()), |listing| listing.fmt(f))
    }
}
