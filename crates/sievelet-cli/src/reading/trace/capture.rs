//! A packet capture, read through Wireshark's tshark.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::path::Path;
use std::process::{Command, Stdio};
use std::str::Split;

use super::identity::KeyFormat;
use super::limits::Limits;
use super::order;
use super::protocol::Protocol;
use super::record::{Record, Trace};
use super::senders::{Names, Senders};
use super::spellings::Spellings;
use crate::reading::input::date::MICROS_PER_SECOND;
use crate::reading::input::decimal::{Decimal, Mark};
use crate::reading::input::{is_standard_stream, name_of};
use crate::reports::words::{counted, printable};
use crate::{Error, Result, progress};

/// tshark forgets what it has learnt after this many frames, or its memory would grow with the file.
/// Each time costs it 11 MB for good, so this must not be small.
const FRAMES_PER_SESSION: &str = "500000";
const CHECK_THE_FORMAT: &str = "if the sniffer puts something else in a checksum's place, say so in Wireshark's preferences for the protocol";

/// Reads the frames of `protocol`. With `may_be_cut`, those before any damage are enough.
pub fn read_capture(path: &Path, protocol: &'static Protocol, may_be_cut: bool) -> Result<Trace> {
    let name = name_of(path);
    let input = match is_standard_stream(path) {
        true => Stdio::inherit(),
        false => File::open(path)
            .map_err(|e| Error::in_file(&name, e))?
            .into(),
    };
    let mut frames = Frames::default();
    let complaint = run_tshark(input, protocol, |line| frames.add(line, protocol));
    let complaint = complaint.map_err(|cause| Error::in_file(&name, cause))?;

    let count = counted(frames.records.len() as u64, "frame");
    let damaged = counted(frames.damaged, "frame") + " with a bad checksum";
    let warnings = match (complaint, frames.records.is_empty()) {
        (None, false) if frames.damaged < frames.records.len() as u64 => Ok(Vec::new()),
        (None, false) => Ok(vec![format!(
            "this report has {count}, and leaves out {damaged}: {CHECK_THE_FORMAT}"
        )]),
        (None, true) if frames.damaged > 0 => {
            Err(format!("it has only {damaged}: {CHECK_THE_FORMAT}"))
        }
        (None, true) => Err(format!(
            "it has no {}: check --protocol, and that Wireshark shows such frames",
            protocol.frames
        )),
        (Some(complaint), true) => Err(complaint),
        (Some(complaint), false) if may_be_cut => Ok(vec![format!(
            "this report has only the {count} before the damage. {complaint}"
        )]),
        (Some(complaint), false) => Err(format!(
            "{complaint} --skip-bad-rows uses the {count} before that"
        )),
    };
    let warnings = warnings.map_err(|cause| Error::in_file(&name, cause))?;
    let notes = Vec::from_iter((frames.damaged > 0).then(|| format!("skipped {damaged}")));
    Ok(frames.into_trace(protocol, warnings, notes))
}

/// Gives `take` each line of fields. Returns what tshark said, if it failed.
fn run_tshark(
    input: Stdio,
    protocol: &Protocol,
    mut take: impl FnMut(&str) -> Result<(), String>,
) -> io::Result<Option<String>> {
    // A pipe that nobody empties could fill up and stop tshark.
    let mut complaints = tempfile::tempfile()?;
    let spawned = tshark(protocol)
        .stdin(input)
        .stdout(Stdio::piped())
        .stderr(complaints.try_clone()?)
        .spawn();
    let mut child = spawned.map_err(|error| {
        io::Error::other(format!(
            "a capture is read by tshark, which did not start ({error}): install Wireshark, and put its tshark on the PATH"
        ))
    })?;
    let output = BufReader::new(child.stdout.take().expect("the output is piped"));
    let taken = progress::counter("reading frames")
        .wrap_iter(output.lines())
        .try_for_each(|line| take(&line?).map_err(io::Error::other));
    if taken.is_err() {
        child.kill()?;
    }
    let status = child.wait()?;
    taken?;
    if status.success() {
        return Ok(None);
    }
    let mut said = Vec::new();
    complaints.rewind()?;
    complaints.read_to_end(&mut said)?;
    // Warnings about the user's set-up come before the error.
    Ok(Some(
        match String::from_utf8_lossy(&said).split_once("tshark: ") {
            Some((_, error)) => {
                let words: Vec<_> = error.split_whitespace().collect();
                format!(
                    "tshark says: {}",
                    printable(&words.join(" ")).replace("standard input", "file")
                )
            }
            None => format!("tshark stopped ({status})."),
        },
    ))
}

/// It reads standard input, so the file's name never reaches it. `-n` keeps it off the network.
fn tshark(protocol: &Protocol) -> Command {
    let mut command = Command::new("tshark");
    command
        .args(["-n", "-r", "-", "-M", FRAMES_PER_SESSION])
        .args(["-o", "wlan.check_checksum:TRUE", "-Y", protocol.filter])
        .args(["-T", "fields", "-E", "occurrence=f"])
        .args(protocol.fields().flat_map(|field| ["-e", field]));
    for layer in protocol.upper_layers {
        command.args(["--disable-protocol", layer]);
    }
    command
}

#[derive(Default)]
struct Frames {
    /// Their times are microseconds since 1970.
    records: Vec<Record>,
    senders: Spellings,
    damaged: u64,
}

impl Frames {
    fn add(&mut self, line: &str, protocol: &Protocol) -> Result<(), String> {
        let mut cells = line.split('\t');
        // Wireshark 4.2 changed 0 to False.
        let is_failed = |&(&(_, if_bad), cell): &(&(_, bool), &str)| {
            !cell.is_empty() && if_bad != ["0", "False"].contains(&cell)
        };
        if protocol
            .checks
            .iter()
            .zip(&mut cells)
            .filter(is_failed)
            .count()
            > 0
        {
            self.damaged += 1;
            return Ok(());
        }
        let record = self.parse(cells, protocol).ok_or_else(|| {
            let line = printable(line);
            format!("tshark gave a frame without a time or a number: \"{line}\"")
        })?;
        self.records.push(record);
        Limits::STATED.check(self.records.len(), self.senders.strings.bytes())
    }

    fn parse(&mut self, mut cells: Split<char>, protocol: &Protocol) -> Option<Record> {
        let number = |cell| u32::try_from(KeyFormat::Decimal.value(cell)?).ok();
        let micros = Decimal::parse(cells.next()?, Mark::Point)?.times(MICROS_PER_SECOND as u64)?;
        let sequence = number(cells.next()?)?;
        let mut parts = Vec::new();
        for fields in protocol.sender {
            let own: Vec<_> = cells.by_ref().take(fields.len()).collect();
            parts.extend(own.into_iter().find(|cell| !cell.is_empty()));
        }
        if let Some((_, beacon)) = protocol.beacon
            && number(cells.next()?) == Some(beacon)
        {
            parts.push("beacons");
        }
        Some(Record {
            time_ms: micros.try_into().ok()?,
            source: self.senders.number(&parts.join("/")),
            sequence,
        })
    }

    fn into_trace(
        mut self,
        protocol: &'static Protocol,
        warnings: Vec<String>,
        mut notes: Vec<String>,
    ) -> Trace {
        notes.extend(order::arrange(&mut self.records));
        Trace {
            records: self.records,
            warnings,
            notes,
            assumptions: vec![
                format!("the arrivals are the intact {}", protocol.frames),
                format!("the key is {}", protocol.key),
            ],
            has_numeric_sequence: protocol.counter_bits.is_some(),
            sender_bytes: protocol.sender_bytes,
            protocol: Some(protocol),
            senders: Senders::named(Names::ByIndex(self.senders.strings)),
        }
    }
}
