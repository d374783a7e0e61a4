//! Traces through the replay mode, against the contract, the other boards and the host.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use demo::{Scenario, flood, simulation};
use emulator::Board;
use sievelet::{TimedDedup, Verdict};
use sievelet_cli::reading::trace::Record;
use tooling::{cargo, skip};

use crate::{SEED, cargo_demo, first_revisions, stage, stdout};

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

fn check_real_trace(name: &str, last: u32, within_ms: u32) {
    let trace = beside_the_repository(&format!("traces/{name}.csv"));
    let (Some(trace), Some(checker)) = (trace, beside_the_repository("tools/check-verdicts"))
    else {
        return;
    };
    let folder = tempfile::tempdir().unwrap();
    let verdicts = folder.path().join("verdicts.txt");
    let shape = format!("--last {last} --within {within_ms}ms --rate 1e-5");
    let mut demo = cargo_demo(&format!("--seed {SEED} {shape}"));
    stdout(
        demo.arg("--trace")
            .arg(&trace)
            .arg("--verdicts")
            .arg(&verdicts),
    );

    let window = format!("--last {last} --within-ms {within_ms} --rate 1e-5");
    let mut check = Command::new("python3");
    check.args([&checker, &trace, &verdicts]);
    print!("{name}: {}", stdout(check.args(window.split(' '))));

    let from_firmware = fs::read_to_string(verdicts).unwrap();
    assert!(replay_verdicts(&trace, &shape) == from_firmware);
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

/// At a high rate the false positives show, and they depend on every bit of the hash.
#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn all_boards_agree_on_a_real_trace() {
    let Some(trace) = beside_the_repository("traces/zigbee_home.csv") else {
        return;
    };
    let on = |board| demo_verdicts(&trace, &format!("--board {board} --last 64 --rate 0.1"));
    let first = on(Board::Microbit);
    assert!(first != demo_verdicts(&trace, "--last 64 --rate 1e-7"));
    for board in first_revisions().skip(1) {
        assert!(on(board) == first, "{board} differs");
    }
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
