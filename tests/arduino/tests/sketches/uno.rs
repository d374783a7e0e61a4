//! Runs firmware under simavr, and talks to its serial port.

use std::fs;
use std::path::Path;
use std::process::Command;

const TIME_LIMIT: &str = "120s";
/// A little slower than 9600 baud.
const MICROSECONDS_PER_BYTE: u32 = 2_000;
/// simavr takes its input as a waveform. The signal `uar0_0` is what the first UART receives.
const WAVEFORM_HEADER: &str = "\
$timescale 1us $end
$scope module uno $end
$var wire 8 ! uar0_0 $end
$upscope $end
$enddefinitions $end
";
/// simavr shows each line from the UART in green, with dots for its CR and LF.
const LINE_START: &str = "\x1b[32m";
const LINE_END: &str = "..";

/// Sends each line at its time in milliseconds, and returns the lines that the firmware has printed
/// when it halts, or at `end_ms`.
pub fn run(elf: &Path, input: &[(u32, &str)], end_ms: u32) -> Vec<String> {
    let waveform_file = elf.with_extension("vcd");
    fs::write(&waveform_file, waveform(input, end_ms)).unwrap();
    let mut simavr = Command::new("timeout");
    simavr.args(["--signal=KILL", TIME_LIMIT, "simavr"]);
    simavr.args(["-m", "atmega328p", "-f", "16000000", "-i"]);
    let ran = simavr.arg(waveform_file).arg(elf).output().unwrap();
    let said = String::from_utf8_lossy(&ran.stderr);
    assert!(ran.status.success(), "{}: {said}", ran.status);
    let lines = said.lines().filter_map(|line| line.split_once(LINE_START));
    lines
        .map(|(_, line)| line.strip_suffix(LINE_END).unwrap_or(line).to_owned())
        .collect()
}

fn waveform(input: &[(u32, &str)], end_ms: u32) -> String {
    // simavr starts its clock at the first byte and stops at the last, so both are empty lines.
    let lines = [&[(0, "")], input, &[(end_ms, "")]].concat();
    let mut waveform = WAVEFORM_HEADER.to_owned();
    for (ms, line) in lines {
        for (byte, index) in line.bytes().chain([b'\n']).zip(0..) {
            let microseconds = 1_000 * ms + index * MICROSECONDS_PER_BYTE;
            waveform += &format!("#{microseconds} b{byte:08b} !\n");
        }
    }
    waveform
}
