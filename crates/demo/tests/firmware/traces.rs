//! Traces through the replay mode, against the contract, the other boards and the host.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use demo::{Scenario, flood, simulation};
use emulator::Board;
use sievelet::{TimedDedup, Verdict};
use sievelet_cli::reading::trace::Record;
use tempfile::NamedTempFile;
use tooling::stand_ins::{self, StandIn};
use tooling::window_model::Findings;
use tooling::{cargo, skip};

use crate::{SEED, cargo_demo, first_revisions, stage, stdout};

const RATE: f64 = 1e-5;

/// Real radio traces and their checker lie beside the repository: their licences keep them out.
fn beside_the_repository(file: &str) -> Option<PathBuf> {
    let path = tooling::root().join("../shared").join(file);
    if !path.exists() {
        skip::because(&format!("there is no ../shared/{file}"));
    }
    path.exists().then_some(path)
}

fn demo_verdicts(trace: &Path, options: &str) -> String {
    let mut demo = cargo_demo(&format!("--seed {SEED} --verdicts - {options} --trace"));
    stdout(demo.arg(trace))
}

/// What the host's `sievelet replay` answers.
fn replay_verdicts(trace: &Path, shape: &str) -> String {
    // With a test among the targets, the features are those of `cargo xtask test`, which has built it.
    let build =
        "build --quiet --profile test --workspace --all-features --bin sievelet --test=command";
    let sievelet = cargo::executable(cargo::in_folder("").args(build.split(' '))).unwrap();
    let options = format!("replay --seed {SEED} --verdicts - {shape}");
    stdout(Command::new(sievelet).args(options.split(' ')).arg(trace))
}

fn file_with(text: &str) -> NamedTempFile {
    let file = NamedTempFile::with_suffix(".csv").unwrap();
    fs::write(&file, text).unwrap();
    file
}

/// The firmware's verdicts, which must keep the contract and be those of the host.
fn checked_verdicts(trace: &Path, last: u32, within_ms: u32) -> String {
    let folder = tempfile::tempdir().unwrap();
    let verdicts = folder.path().join("verdicts.txt");
    let shape = format!("--last {last} --within {within_ms}ms --rate {RATE}");
    let mut demo = cargo_demo(&format!("--seed {SEED} {shape}"));
    stdout(
        demo.arg("--trace")
            .arg(trace)
            .arg("--verdicts")
            .arg(&verdicts),
    );

    let from_firmware = fs::read_to_string(verdicts).unwrap();
    let csv = fs::read_to_string(trace).unwrap();
    let found = Findings::of(&csv, &from_firmware, last, within_ms);
    assert!(found.keep_the_contract(RATE), "{found:?}");
    assert!(replay_verdicts(trace, &shape) == from_firmware);
    from_firmware
}

fn check_real_trace(name: &str, last: u32, within_ms: u32) {
    let trace = beside_the_repository(&format!("traces/{name}.csv"));
    let (Some(trace), Some(checker)) = (trace, beside_the_repository("tools/check-verdicts"))
    else {
        return;
    };
    let verdicts = file_with(&checked_verdicts(&trace, last, within_ms));
    let window = format!("--last {last} --within-ms {within_ms} --rate {RATE}");
    let mut check = Command::new("python3");
    check.args([&checker, &trace]).arg(verdicts.path());
    print!("{name}: {}", stdout(check.args(window.split(' '))));
}

fn check_stand_in(trace: StandIn) {
    let verdicts = checked_verdicts(file_with(&trace.csv()).path(), trace.last, trace.within_ms);
    let mut answers = trace.arrivals.iter().zip(verdicts.lines());
    let passed_copy = answers.position(|(arrival, verdict)| !arrival.is_new && verdict == "new");
    assert_eq!(passed_copy, None);
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn meshcore_paris() {
    check_real_trace("meshcore_paris", 128, 600_000);
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn lorawan_helium() {
    check_real_trace("lorawan_helium", 128, 600_000);
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn ais_amsa() {
    check_real_trace("ais_amsa", 2_048, 30_000);
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn zigbee_home() {
    check_real_trace("zigbee_home", 1_024, 9_000);
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn made_up_mesh() {
    check_stand_in(stand_ins::mesh());
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn made_up_lorawan() {
    check_stand_in(stand_ins::lorawan());
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn made_up_ships() {
    check_stand_in(stand_ins::ships());
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn made_up_zigbee() {
    check_stand_in(stand_ins::zigbee());
}

/// At a high rate the false positives show, and they depend on every bit of the hash.
fn assert_all_boards_agree(trace: &Path) {
    let on = |board| demo_verdicts(trace, &format!("--board {board} --last 64 --rate 0.1"));
    let first = on(Board::Microbit);
    assert!(first != demo_verdicts(trace, "--last 64 --rate 1e-7"));
    for board in first_revisions().skip(1) {
        assert!(on(board) == first, "{board} differs");
    }
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn all_boards_agree_on_a_real_trace() {
    if let Some(trace) = beside_the_repository("traces/zigbee_home.csv") {
        assert_all_boards_agree(&trace);
    }
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn all_boards_agree_on_a_made_up_trace() {
    assert_all_boards_agree(file_with(&stand_ins::zigbee().csv()).path());
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn all_boards_agree_with_a_filter_that_the_macro_sized_on_the_host() {
    let records = &simulation::mesh_flood()[..3_000];
    let mut filter = <TimedDedup![last: 200, rate: 0.05, within: 9_000]>::new();
    filter.reset(SEED);
    let observe = |r: &Record| filter.observe(&r.key(), r.time_ms as u32) == Verdict::New;
    let expected: Vec<_> = records.iter().map(observe).collect();
    for &board in Board::all() {
        let stage = stage(board, Scenario::Flood);
        let report = flood::run(&stage, records, 200, 9_000, 0.05).unwrap();
        assert!(report.is_new == expected, "{board} differs");
        assert!(report.tally.wrongly_dropped > 0, "the hash must show");
        assert_eq!(report.ram_bytes as usize, size_of_val(&filter));
        assert_eq!(report.losses, protocol::Losses::default());
    }
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn sievelet_replay_makes_the_firmwares_very_mistakes() {
    let folder = tempfile::tempdir().unwrap();
    let trace = folder.path().join("flood.csv");
    let line = |r: &Record| format!("{},{},{}\n", r.time_ms, r.source, r.sequence);
    let lines: String = simulation::mesh_flood()[..3_000].iter().map(line).collect();
    fs::write(&trace, format!("time_ms,source,sequence\n{lines}")).unwrap();
    let from_firmware = demo_verdicts(&trace, "--last 100 --within 9s --rate 0.1");
    assert!(from_firmware == replay_verdicts(&trace, "--last 100 --within 9s --rate 0.1"));
    assert!(from_firmware != replay_verdicts(&trace, "--last 100 --within 9s --rate 1e-7"));
}
