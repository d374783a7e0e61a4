//! Runs every command on two inputs, one ten times the other, and compares their CPU times and
//! their memory.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/command/frames.rs"]
mod frames;

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};

use crc::{CRC_32_ISO_HDLC, Crc};
use wait4::Wait4;

/// How many records, keys or labels the two inputs have.
const SIZES: [u64; 2] = [100_000, 1_000_000];
const RUNS: usize = 3;
/// Sorting and cache misses take a linear command somewhat over 10. A quadratic one is near 100.
const HIGHEST_RATIO: f64 = 25.0;
/// The manual's limit for the commands that read a trace.
const MOST_BYTES_PER_RECORD: u64 = 120;
/// The filters to merge and inspect are this much larger, so that the time can be measured.
const CAPACITY_PER_KEY: u64 = 30;

/// Every command gets the keys on standard input, which only `query` reads.
const COMMANDS: [&str; 15] = [
    "plan --trace copies.csv",
    "plan --trace distinct.csv",
    "plan --trace copies.csv --plot plot.svg",
    "plan --trace distinct.csv --plot plot.svg",
    "plan --trace burst.csv --plot plot.svg",
    "plan --trace capture.pcap --protocol zigbee",
    r"plan --trace console.log --pattern \[(?<time>.*)\].*from=(?<source>\w+).id=(?<sequence>\d+) --time-format %d_%m_%Y_%H.%M.%S%.f",
    "plan --trace copies.csv --separator , --partial-keys --within 9s",
    "replay copies.csv --last 1024 --within 9s",
    "build keys.txt -o built.sieve",
    "build keys.txt -o built.sieve --filter cuckoo",
    "query built.sieve",
    "merge large.sieve large.sieve -o merged.sieve",
    "inspect large.sieve",
    "inspect long-claims.bin",
];

fn main() -> io::Result<ExitCode> {
    if !std::env::args().any(|argument| argument == "--bench") {
        println!("skipped: `cargo bench` runs the scaling benchmark");
        return Ok(ExitCode::SUCCESS);
    }
    let (small, large) = (tempfile::tempdir()?, tempfile::tempdir()?);
    write_inputs(small.path(), SIZES[0])?;
    write_inputs(large.path(), SIZES[1])?;
    println!(
        "| Command | CPU for {}, s | CPU for {}, s | Ratio | Bytes for each one more |",
        SIZES[0], SIZES[1]
    );
    println!("|---|---|---|---|---|");
    let mut status = ExitCode::SUCCESS;
    for line in COMMANDS {
        let (short, small_bytes) = best_cost(small.path(), line)?;
        let (long, large_bytes) = best_cost(large.path(), line)?;
        let bytes = large_bytes.saturating_sub(small_bytes) / (SIZES[1] - SIZES[0]);
        let ratio = long / short;
        println!("| {line} | {short:.3} | {long:.3} | {ratio:.1} | {bytes} |");
        if bytes > MOST_BYTES_PER_RECORD && (line.starts_with("plan") || line.starts_with("replay"))
        {
            eprintln!("error: `{line}` takes over {MOST_BYTES_PER_RECORD} bytes for a record");
            status = ExitCode::FAILURE;
        }
        if ratio > HIGHEST_RATIO {
            eprintln!("error: the ratio of `{line}` is over {HIGHEST_RATIO}");
            status = ExitCode::FAILURE;
        }
    }
    println!("\nThe best time and the worst memory of {RUNS} runs.");
    Ok(status)
}

fn write_inputs(folder: &Path, size: u64) -> io::Result<()> {
    let create = |name| File::create(folder.join(name)).map(BufWriter::new);
    for (name, sightings, step_ms) in [
        ("copies.csv", 2, 3),
        ("distinct.csv", 1, 3),
        ("burst.csv", 1, 0),
    ] {
        let mut trace = create(name)?;
        writeln!(trace, "time_ms,source,sequence")?;
        for index in 0..size {
            let packet = index / sightings;
            writeln!(
                trace,
                "{},{},{}",
                index * step_ms,
                packet % 500,
                packet / 500
            )?;
        }
        trace.flush()?;
    }
    let mut log = create("console.log")?;
    for index in 0..size {
        let (time, packet) = (
            jiff::Timestamp::from_millisecond(3 * index as i64),
            index / 2,
        );
        let time = time
            .map_err(io::Error::other)?
            .strftime("%d_%m_%Y_%H.%M.%S%.f");
        writeln!(log, "[{time}] rx from={} id={}", packet % 500, packet / 500)?;
    }
    log.flush()?;
    let frame = |index: u64| {
        let (relay, packet) = (index as u16 % 2, index / 2);
        (
            3 * index,
            frames::zigbee(1, relay, (packet % 500) as u16, (packet / 500) as u8),
        )
    };
    // A child's peak memory starts from this program's, so no large file is made in memory.
    let mut capture = create("capture.pcap")?;
    capture.write_all(&frames::pcap(frames::IEEE_802_15_4_NO_FCS, []))?;
    (0..size).try_for_each(|index| capture.write_all(&frames::pcap_record(frame(index))))?;
    capture.flush()?;
    let mut keys = create("keys.txt")?;
    for index in 0..size {
        writeln!(keys, "{:016x}", index.wrapping_mul(0x9E37_79B9_7F4A_7C15))?;
    }
    keys.flush()?;
    let capacity = size * CAPACITY_PER_KEY;
    cost(
        folder,
        &format!("build keys.txt -o large.sieve --capacity {capacity}"),
    )?;
    cost(folder, "build - -o built.sieve")?;
    let snapshot = fs::read(folder.join("built.sieve"))?;
    write_long_claims(create("long-claims.bin")?, &snapshot, size as u32)
}

/// A dump with one good save, and then labels that each claim all the rest of the dump.
fn write_long_claims(mut dump: impl Write, snapshot: &[u8], labels: u32) -> io::Result<()> {
    const LABEL_BYTES: u32 = 16;
    const CRC: Crc<u32> = Crc::<u32>::new(&CRC_32_ISO_HDLC);
    let label = |sequence: u32, byte_len: u32| {
        let magic_and_gap = [b'S', b'R', LABEL_BYTES as u8, 0];
        let fields = [
            magic_and_gap,
            sequence.to_le_bytes(),
            byte_len.to_le_bytes(),
        ]
        .concat();
        [&fields[..], &CRC.checksum(&fields).to_le_bytes()].concat()
    };
    dump.write_all(&[&label(1, snapshot.len() as u32), snapshot].concat())?;
    for index in 0..labels {
        dump.write_all(&label(2 + index, (labels - index) * LABEL_BYTES))?;
    }
    // Or the last label, with its own checksum, would pass for a snapshot.
    dump.write_all(&[7; LABEL_BYTES as usize])?;
    dump.flush()
}

fn best_cost(folder: &Path, line: &str) -> io::Result<(f64, u64)> {
    (0..RUNS).try_fold((f64::MAX, 0), |(best, most), _| {
        let (seconds, bytes) = cost(folder, line)?;
        Ok((best.min(seconds), most.max(bytes)))
    })
}

/// The seconds of CPU, and the most bytes of memory in the command or in a program that it ran.
fn cost(folder: &Path, line: &str) -> io::Result<(f64, u64)> {
    let ended = Command::new(env!("CARGO_BIN_EXE_sievelet"))
        .current_dir(folder)
        .args(line.split(' '))
        .stdin(File::open(folder.join("keys.txt"))?)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?
        .wait4()?;
    assert!(ended.status.success(), "`{line}` failed");
    let usage = ended.rusage;
    Ok(((usage.utime + usage.stime).as_secs_f64(), usage.maxrss))
}
