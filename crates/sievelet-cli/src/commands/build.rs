//! `sievelet build`: a snapshot from a list of keys.

use std::fmt::{self, Display};
use std::path::PathBuf;

use clap::builder::PossibleValue;
use serde::Serialize;
use sievelet::__any::SetKind;
use sievelet::raw::Kind;
use sievelet_snapshot::{KeyType as Tag, guava};

use crate::commands::inspect::Description;
use crate::filters::batches;
use crate::filters::filter::Filter;
use crate::filters::limit::{MOST_KEYS, MOST_XOR_KEYS};
use crate::filters::sets::{DEFAULT_RATE, Sizing};
use crate::filters::sorted_array::SortedArray;
use crate::filters::xor;
use crate::progress;
use crate::reading::input::{Dialect, is_standard_stream};
use crate::reading::key_list::KeyList;
use crate::reading::key_reading::{self, Reading, Rules};
use crate::reading::key_set::Keys;
use crate::reading::key_type::{Digits, KeyType};
use crate::reading::numbers::{parse_bytes, parse_count, parse_rate, parse_seed};
use crate::reports::c::array::Array;
use crate::reports::console::{self, Console, field};
use crate::reports::language::Language;
use crate::reports::words::{counted, figure};
use crate::{Error, Result};

#[derive(clap::Args)]
#[command(mut_group("Dialect", |group| group.requires("column")))]
pub struct Args {
    /// A file with one key on each line, or a table with --column; - is standard input
    #[arg(value_name = "KEYS")]
    file: PathBuf,
    /// Where to write the snapshot
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The kind of filter
    #[arg(long, default_value = "bloom", ignore_case = true)]
    filter: Choice,
    /// The false-positive rate
    #[arg(long, value_name = "R", value_parser = parse_rate, default_value_t = DEFAULT_RATE)]
    rate: f64,
    /// Size by a budget of RAM instead, as the macros' `bytes` does; for xor, of the whole file
    #[arg(long, value_name = "B", value_parser = parse_bytes, conflicts_with = "rate")]
    bytes: Option<u32>,
    /// The type that the keys have on the device
    #[arg(long, value_name = "TYPE", default_value = "str")]
    key_type: KeyType,
    /// The base of numbers that have no 0x
    #[arg(long, value_name = "FORMAT", default_value = "decimal")]
    key_format: Digits,
    /// Take the keys from this column of a table, or this dotted path of JSON
    #[arg(long, visible_alias = "key")]
    column: Option<String>,
    #[command(flatten)]
    dialect: Dialect,
    /// Leave out and count the rows that are damaged or hold no valid key, instead of stopping
    #[arg(long)]
    skip_bad_rows: bool,
    /// Size for this many keys, to leave room or to merge later [default: as many as there are]
    #[arg(long, visible_alias = "keys", value_name = "N", value_parser = parse_count)]
    capacity: Option<u32>,
    /// The encoding of the file, such as windows-1251 or shift_jis
    #[arg(long, value_name = "NAME", value_parser = crate::reading::input::parse_encoding)]
    encoding: Option<&'static crate::reading::input::Encoding>,
    /// The seed of the hash [default: 0]
    #[arg(long, value_name = "S", value_parser = parse_seed)]
    seed: Option<u32>,
    /// What a Guava filter's number of probes follows from; Java merges only filters that agree
    /// [default: size]
    #[arg(long, value_name = "RULE")]
    guava_probes: Option<GuavaProbes>,
    /// With c or cpp, OUT is a header that holds the snapshot as an array, and the calls that open it
    #[arg(long, default_value = "rust", ignore_case = true)]
    language: Language,
}

impl Args {
    fn sizing(&self) -> Sizing {
        self.bytes.map_or(Sizing::Rate(self.rate), Sizing::Bytes)
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum GuavaProbes {
    /// The bits for each key, as in Guava 33.2 and earlier
    Size,
    /// The rate alone, as in Guava 33.4.8 and later
    Rate,
}

#[derive(Clone, Copy)]
enum Choice {
    Own(SetKind),
    Xor,
    Guava,
}

impl Choice {
    fn is_guava(self) -> bool {
        matches!(self, Self::Guava)
    }

    fn is_xor(self) -> bool {
        matches!(self, Self::Xor)
    }

    fn kind(self) -> Option<Kind> {
        match self {
            Self::Own(set) => Some(set.kind),
            Self::Xor => Some(Kind::Xor),
            Self::Guava => None,
        }
    }

    fn advice_past_limit(self) -> &'static str {
        match self.kind() {
            Some(Kind::Cuckoo | Kind::Xor) => {
                "split the list, build a filter from each part, and ask them all"
            }
            _ => "build the list in parts with one --capacity, and merge them",
        }
    }
}

impl clap::ValueEnum for Choice {
    fn value_variants<'a>() -> &'a [Self] {
        let own = SetKind::ALL.iter().copied().map(Self::Own);
        own.chain([Self::Xor, Self::Guava])
            .collect::<Vec<_>>()
            .leak()
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(match self {
            Self::Own(set) => PossibleValue::new(set.word).alias(set.name),
            Self::Xor => PossibleValue::new("xor"),
            Self::Guava => PossibleValue::new("guava"),
        })
    }
}

pub fn run(args: Args, mut console: Console) -> Result<()> {
    if args.filter.is_guava() && args.seed.is_some() {
        return Err(Error::usage("Guava's format has no seed: leave out --seed"));
    }
    if args.filter.is_guava() && args.bytes.is_some() {
        return Err(Error::usage(
            "Guava sizes a filter by its rate: leave out --bytes",
        ));
    }
    if !args.filter.is_guava() && args.guava_probes.is_some() {
        return Err(Error::usage("--guava-probes needs --filter guava"));
    }
    if args.filter.is_xor() && args.capacity.is_some() {
        return Err(Error::usage(
            "an Xor is sized for exactly its keys, and cannot grow: leave out --capacity",
        ));
    }
    args.key_format.check(args.key_type)?;
    let array = (args.language != Language::Rust)
        .then(|| {
            Array::new(
                &args.output,
                args.filter.kind(),
                args.key_type,
                args.language,
            )
        })
        .transpose()?;
    let destination = console.destination(&args.output, &[&args.file])?;
    // What can be refused without the keys is refused before they are read.
    empty_filter(&args, args.capacity.unwrap_or(1))?;
    let Reading {
        keys,
        bad_rows,
        mut notes,
        warnings,
    } = read_keys(&args)?;
    if args.filter.is_xor() && keys.count() == 0 {
        notes.push("there are no keys, so the list contains nothing".into());
    }
    if args.key_format == Digits::Hex && args.key_type != KeyType::Hex {
        notes.push(
            "the file keeps numbers, not their base: give `query` 0x, or --key-format hex".into(),
        );
    }
    console.notes(&notes);

    let (count, width) = (keys.count(), keys.common_width());
    let sorted_array = SortedArray::of(&keys);
    let filter = filter_of(keys, &args)?;
    let tag = if filter.is_guava() {
        Tag::UNTAGGED
    } else {
        args.key_type.tag()
    };
    let bytes = filter.to_bytes(tag)?;
    let array = array.map(|array| array.with_key_width(width));
    destination.write(|out| match &array {
        Some(array) => array.write(out, &bytes),
        None => out.write_all(&bytes),
    })?;

    let description =
        Description::of(&args.output, &filter, tag, bytes.len(), notes).with_count(count);
    console.report(&Report {
        description,
        bad_rows,
        reading_warnings: warnings,
        sorted_array_bytes: sorted_array.rivals(bytes.len()).then_some(sorted_array),
        rust: array.is_none().then(|| opening_code(&args, &filter, width)),
        c: array.as_ref().map(Array::prototypes),
        cpp: array.as_ref().and_then(Array::cpp_prototypes),
    })
}

fn filter_of(keys: Keys, args: &Args) -> Result<Filter> {
    if args.filter.is_xor() {
        return xor::build(&keys, args.sizing(), args.seed.unwrap_or(0));
    }
    let capacity = args.capacity.unwrap_or(keys.count());
    if capacity < keys.count() {
        return Err(Error::usage(format!(
            "there are {} keys, more than --capacity",
            figure(keys.count())
        )));
    }
    let mut filter = empty_filter(args, capacity)?;
    if batches::try_insert(&mut filter, &keys) {
        return Ok(filter);
    }
    let bar = progress::bar("sorting", keys.count() as usize);
    bar.tick();
    // A Cuckoo filter's bytes depend on the order of insertion, and must not depend on the list's.
    let sorted = keys.sorted();
    bar.set_prefix("inserting");
    bar.wrap_iter(sorted)
        .try_for_each(|key| filter.insert(key))
        .map_err(|full| {
            Error::Data(format!(
                "{full}, which is rare bad luck: try another --seed"
            ))
        })?;
    Ok(filter)
}

fn empty_filter(args: &Args, capacity: u32) -> Result<Filter> {
    if args.filter.is_xor() {
        return xor::build(&Keys::default(), args.sizing(), 0);
    }
    let Choice::Own(set) = args.filter else {
        let rule = match args.guava_probes {
            None | Some(GuavaProbes::Size) => guava::Shape::with_rate,
            Some(GuavaProbes::Rate) => guava::Shape::with_probes_by_rate,
        };
        return Filter::empty_guava(rule(capacity.into(), args.rate).map_err(Error::usage)?);
    };
    let layout = args.sizing().layout(set, capacity).map_err(Error::usage)?;
    Filter::empty(layout, args.seed.unwrap_or(0))
}

fn read_keys(args: &Args) -> Result<Reading> {
    let source = console::open_with_progress(&args.file)?.encoded_in(args.encoding);
    let list = KeyList::open(source, args.column.as_deref(), &args.dialect)?;
    let rules = Rules {
        key_type: args.key_type,
        digits: args.key_format,
        is_for_java: args.filter.is_guava(),
        skip_bad_rows: args.skip_bad_rows,
        may_be_empty: args.capacity.is_some() || args.filter.is_xor(),
        most_keys: if args.filter.is_xor() {
            MOST_XOR_KEYS
        } else {
            MOST_KEYS
        },
        advice_past_limit: args.filter.advice_past_limit(),
    };
    key_reading::read(list, &rules)
}

/// The Rust that queries the output where it lies in flash, and takes only the right type of key.
fn opening_code(args: &Args, filter: &Filter, width: Option<usize>) -> String {
    let key = match (args.key_type, width) {
        (KeyType::Hex, Some(width)) => format!("[u8; {width}]"),
        (KeyType::Hex, None) => "[u8]".into(),
        (other, _) => other.to_string(),
    };
    let (error, open) = match (args.filter, filter.xor_bits()) {
        (_, Some(bits)) => (
            "Error",
            format!("Snapshot::parse(KEYS)?.xor_with_key::<{key}, {bits}>()?"),
        ),
        (Choice::Own(set), _) => ("Error", format!("Snapshot::parse(KEYS)?.{}()?", set.module)),
        _ => ("guava::Error", "guava::Bloom::parse(KEYS)?".into()),
    };
    let path = if is_standard_stream(&args.output) {
        "keys.bin".into()
    } else {
        args.output.to_string_lossy()
    };
    let feature = if args.filter.is_guava() {
        "// Needs the feature `guava` of sievelet-snapshot.\n"
    } else {
        ""
    };
    format!(
        "\
{feature}// A relative path starts at this source file.
static KEYS: &[u8] = include_bytes!({path:?});

fn open_keys() -> Result<impl Fn(&{key}) -> bool, sievelet_snapshot::{error}> {{
    let filter = sievelet_snapshot::{open};
    Ok(move |key: &{key}| filter.contains(key))
}}
"
    )
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    description: Description,
    bad_rows: u64,
    reading_warnings: Vec<String>,
    /// Only if the array is at most a little larger than the snapshot.
    sorted_array_bytes: Option<SortedArray>,
    /// Only the language that was asked for has code. A header for C++ has the calls of C too.
    rust: Option<String>,
    c: Option<String>,
    cpp: Option<String>,
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for warning in &self.reading_warnings {
            field(f, "Warning", warning)?;
        }
        self.description.fmt(f)?;
        if self.bad_rows > 0 {
            let rows = counted(self.bad_rows, "bad row");
            field(f, "Skipped", format!("{rows}, so the filter may lack keys"))?;
        }
        if let Some(sorted_array) = self.sorted_array_bytes {
            field(f, "Hint", sorted_array.hint())?;
        }
        let code = [&self.rust, &self.cpp, &self.c]
            .into_iter()
            .flatten()
            .next();
        code.map_or(Ok(()), |code| write!(f, "\n{code}"))
    }
}

#[cfg(test)]
mod tests {
    use clap::ValueEnum;

    use super::*;

    #[test]
    fn merging_is_advised_only_for_filters_that_merge() {
        for &choice in Choice::value_variants() {
            let empty = || match choice {
                Choice::Own(set) => Filter::empty((set.with_rate)(1, 0.01).unwrap(), 0),
                Choice::Xor => xor::build(&Keys::default(), Sizing::Rate(0.01), 0),
                Choice::Guava => Filter::empty_guava(guava::Shape::with_rate(1, 0.01).unwrap()),
            };
            let (mut filter, other) = (empty().unwrap(), empty().unwrap());
            let is_advised = choice.advice_past_limit().contains("merge");
            assert_eq!(is_advised, filter.union(&other).is_ok(), "{}", other.name());
        }
    }
}
