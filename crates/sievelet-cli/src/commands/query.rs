//! `sievelet query`: `maybe` or `absent` for each key.

use std::io::{self, BufWriter, StdoutLock, Write};
use std::path::{Path, PathBuf};

use crate::filters::batches;
use crate::filters::filter::Filter;
use crate::reading::input::{Dialect, Source, is_standard_stream};
use crate::reading::key_list::KeyList;
use crate::reading::key_set::Keys;
use crate::reading::key_type::{Digits, KeyType};
use crate::reading::stored::Stored;
use crate::reports::console::{Console, output_error};
use crate::reports::words::{counted, printable, quoted};
use crate::{Error, Result};

#[derive(clap::Args)]
#[command(mut_group("Dialect", |group| group.requires("column")))]
pub struct Args {
    /// A snapshot, a Guava file or a raw dump of flash
    snapshot: PathBuf,
    /// The keys; with none, or only -, one on each line of standard input
    #[arg(value_name = "KEY", allow_negative_numbers = true)]
    keys: Vec<String>,
    /// The type of the keys, for a file that does not say
    #[arg(long, value_name = "TYPE")]
    key_type: Option<KeyType>,
    /// The base of numbers that have no 0x
    #[arg(long, value_name = "FORMAT", default_value = "decimal")]
    key_format: Digits,
    /// Standard input is a table or JSON: take the keys from this column or dotted path
    #[arg(long)]
    column: Option<String>,
    #[command(flatten)]
    dialect: Dialect,
    /// The encoding of the keys on standard input, such as windows-1251 or shift_jis
    #[arg(long, value_name = "NAME", value_parser = crate::reading::input::parse_encoding)]
    encoding: Option<&'static crate::reading::input::Encoding>,
}

pub fn run(mut args: Args, console: Console) -> Result<()> {
    if args.keys == ["-"] {
        args.keys.clear();
    }
    if is_standard_stream(&args.snapshot) && args.keys.is_empty() {
        return Err(Error::usage(
            "the snapshot takes standard input, so give the keys as arguments",
        ));
    }
    if args.column.is_some() && !args.keys.is_empty() {
        return Err(Error::usage(
            "--column reads a table from standard input: write < FILE",
        ));
    }
    let stored = Stored::load(&args.snapshot)?;
    console.notes(&stored.notes);
    let mut asker = Asker {
        key_type: key_type(&stored, args.key_type)?,
        digits: args.key_format,
        filter: stored.filter,
    };
    asker.digits.check(asker.key_type)?;
    let verdicts: Result<Vec<_>, _> = args.keys.iter().map(|key| asker.may_hold(key)).collect();
    let verdicts =
        verdicts.map_err(
            |cause| match args.keys.iter().any(|key| Path::new(key).is_file()) {
                true => Error::Data(format!("{cause}; for the keys in a file, write < FILE")),
                false => Error::Data(cause),
            },
        )?;

    let mut answers = Answers {
        out: BufWriter::new(io::stdout().lock()),
        json: console.json,
        count: 0,
    };
    let outcome = if args.keys.is_empty() {
        let source = Source::open(Path::new("-"))?.encoded_in(args.encoding);
        let keys = KeyList::open(source, args.column.as_deref(), &args.dialect)?;
        answer_standard_input(keys, &mut asker, &mut answers).map(|notes| console.notes(&notes))
    } else {
        args.keys
            .iter()
            .zip(verdicts)
            .try_for_each(|(key, maybe)| answers.write(key, maybe))
    };
    // The answers before a bad key still count.
    let finished = answers.finish();
    outcome.and(finished)
}

/// A wrong guess would answer `absent` for keys that are there, so there is no default.
fn key_type(stored: &Stored, given: Option<KeyType>) -> Result<KeyType> {
    let name = &stored.name;
    match (KeyType::from_tag(stored.tag), given) {
        // `inspect` gives each key of a History in hexadecimal, whatever the tag says.
        (_, Some(KeyType::Hex)) if stored.filter.history().is_some() => Ok(KeyType::Hex),
        (Some(tagged), Some(given)) if tagged != given => Err(Error::usage(format!(
            "{name} holds {tagged} keys, not {given}: leave out --key-type"
        ))),
        (Some(known), _) | (None, Some(known)) => Ok(known),
        (None, None) => Err(Error::usage(format!(
            "{name} does not say what type its keys have: pass --key-type str, u32, u64 or hex"
        ))),
    }
}

/// Returns the notes about the input.
fn answer_standard_input(
    mut keys: KeyList,
    asker: &mut Asker,
    answers: &mut Answers,
) -> Result<Vec<String>> {
    loop {
        let mut questions = Questions::default();
        let has_more = questions.read(&mut keys, asker);
        // The keys before a bad one are still answered.
        questions.answer(&mut asker.filter, answers)?;
        if !has_more? {
            return Ok(keys.lines().remarks.notes());
        }
        if keys.lines().is_drained() {
            answers.out.flush().map_err(output_error)?;
        }
    }
}

/// Keys that have arrived together, and so can be looked up in one batch.
#[derive(Default)]
struct Questions {
    keys: Keys,
    /// The keys as they were written, each followed by a line feed.
    text: String,
}

impl Questions {
    const ENOUGH_TEXT: usize = 8 << 10;

    /// Stops early if the next line may block. Tells whether the list may have more keys.
    fn read(&mut self, list: &mut KeyList, asker: &Asker) -> Result<bool> {
        while list.advance()? {
            let key = list.key().and_then(|text| asker.key(text));
            self.keys.push(&key.map_err(|cause| list.fault(&cause))?);
            // A quoted cell may hold line feeds.
            self.text
                .extend(list.text().chars().map(|c| if c == '\n' { ' ' } else { c }));
            self.text.push('\n');
            if list.lines().is_drained() || self.text.len() >= Self::ENOUGH_TEXT {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn answer(&self, filter: &mut Filter, answers: &mut Answers) -> Result<()> {
        let verdicts = batches::contains(filter, &self.keys);
        let mut lines = self.text.split('\n').zip(verdicts);
        lines.try_for_each(|(text, maybe)| answers.write(text, maybe))
    }
}

struct Asker {
    filter: Filter,
    key_type: KeyType,
    digits: Digits,
}

impl Asker {
    fn may_hold(&mut self, text: &str) -> Result<bool, String> {
        let key = self.key(text)?;
        Ok(self.filter.contains(&key))
    }

    /// The bytes that the filter is asked about.
    fn key(&self, text: &str) -> Result<Vec<u8>, String> {
        let key = self
            .key_type
            .bytes(text, self.digits, self.filter.is_guava())?;
        // A History pads a short key with zeros. That suits a string, and is a mistake otherwise.
        let is_history = self.filter.history().is_some();
        let may_be_short = self.key_type == KeyType::Str;
        match self.filter.exact_width() {
            Some(width)
                if is_history && (key.len() > width || key.len() < width && !may_be_short) =>
            {
                let [given, stored] = [key.len(), width].map(|bytes| counted(bytes as u64, "byte"));
                Err(format!(
                    "{} is a {} key of {given}, but this History's keys have {stored}",
                    quoted(text),
                    self.key_type
                ))
            }
            Some(width) if key.len() > width => Err(format!(
                "{} is wider than the {width} bytes of this exact filter's keys",
                quoted(text)
            )),
            _ => Ok(key),
        }
    }
}

/// Answers as they come: lines, or the items of one JSON array.
struct Answers {
    out: BufWriter<StdoutLock<'static>>,
    json: bool,
    count: u64,
}

impl Answers {
    fn write(&mut self, key: &str, maybe: bool) -> Result<()> {
        let verdict = if maybe { "maybe" } else { "absent" };
        self.count += 1;
        if self.json {
            let opening = if self.count == 1 { '[' } else { ',' };
            write!(
                self.out,
                "{opening}\n  {}",
                serde_json::json!({"key": key, "verdict": verdict})
            )
        } else {
            writeln!(self.out, "{}\t{verdict}", printable(key))
        }
        .map_err(output_error)
    }

    fn finish(mut self) -> Result<()> {
        let closing = match (self.json, self.count) {
            (false, _) => "",
            (true, 0) => "[]\n",
            (true, _) => "\n]\n",
        };
        self.out
            .write_all(closing.as_bytes())
            .and_then(|()| self.out.flush())
            .map_err(output_error)
    }
}
