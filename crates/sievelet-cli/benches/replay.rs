//! Times the real `sievelet replay` on large traces, and measures its peak memory.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

const RECORD_COUNTS: [u64; 3] = [1_000_000, 3_000_000, 10_000_000];
const RUNS: usize = 3;
/// Unlike time, memory does not depend on what else the machine is doing, so it can be held.
const MOST_BYTES_PER_RECORD: f64 = 64.0;

type WriteRow = fn(&mut dyn Write, u64) -> io::Result<()>;

const TRACES: [(&str, WriteRow); 3] = [
    ("plain, with copies", |out, index| {
        let packet = index / 2;
        writeln!(
            out,
            "{},{},{}",
            index * 3,
            scramble(packet) % 500,
            packet % 65_536
        )
    }),
    ("out of order", |out, index| {
        writeln!(
            out,
            "{},{},{index}",
            index * 3 + scramble(index) % 1_000,
            index % 500
        )
    }),
    ("all different 64-bit IDs", |out, index| {
        writeln!(
            out,
            "{}.5,{:016x},{}",
            index * 3,
            scramble(index),
            index % 256
        )
    }),
];

/// Gives each number another, with no pattern that matters here.
fn scramble(number: u64) -> u64 {
    number.wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(32)
}

fn main() -> io::Result<()> {
    if !std::env::args().any(|argument| argument == "--bench") {
        println!("skipped: `cargo bench` runs the replay benchmark");
        return Ok(());
    }
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("trace.csv");
    println!("| Trace | Records | Wall, s | CPU, s | Bytes of memory per record |");
    println!("|---|---|---|---|---|");
    for (name, write_row) in TRACES {
        for records in RECORD_COUNTS {
            let mut file = BufWriter::new(File::create(&path)?);
            writeln!(file, "time_ms,source,sequence")?;
            (0..records).try_for_each(|index| write_row(&mut file, index))?;
            file.flush()?;
            let (mut wall, mut cpu, mut bytes) = (f64::MAX, f64::MAX, 0);
            for _ in 0..RUNS {
                let run = replay(&path)?;
                (wall, cpu, bytes) = (wall.min(run.wall), cpu.min(run.cpu), bytes.max(run.bytes));
            }
            let per_record = bytes as f64 / records as f64;
            println!("| {name} | {records} | {wall:.2} | {cpu:.2} | {per_record:.1} |");
            assert!(per_record <= MOST_BYTES_PER_RECORD, "too much memory");
        }
    }
    println!("\nThe best time and the worst memory of {RUNS} runs.");
    if let Ok(load) = fs::read_to_string("/proc/loadavg") {
        println!(
            "Load average: {}",
            load.split(' ').take(3).collect::<Vec<_>>().join(" ")
        );
    }
    Ok(())
}

struct Run {
    wall: f64,
    cpu: f64,
    bytes: u64,
}

fn replay(trace: &Path) -> io::Result<Run> {
    let start = Instant::now();
    let ended = Command::new(env!("CARGO_BIN_EXE_sievelet"))
        .arg("replay")
        .arg(trace)
        .args(["--last", "1024", "--within", "9s", "--verdicts"])
        .arg(trace.with_extension("verdicts"))
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?
        .wait4()?;
    assert!(ended.status.success(), "replay failed");
    Ok(Run {
        wall: start.elapsed().as_secs_f64(),
        cpu: (ended.rusage.utime + ended.rusage.stime).as_secs_f64(),
        bytes: ended.rusage.maxrss,
    })
}
