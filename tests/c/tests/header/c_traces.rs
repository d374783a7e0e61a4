//! Real radio traces and their stand-ins, through C and through `sievelet replay`.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use sievelet_cli::reading::trace;
use tooling::{cargo, skip, stand_ins};

use crate::support::driver::{AIS, MESHCORE_AND_LORAWAN, ZIGBEE};
use crate::support::key::Key;
use crate::support::pair::Pair;
use crate::support::script::{Call, Script};
use crate::support::tools;
use crate::support::window::Accuracy::OneIn;
use crate::support::window::Window;

const SEED: u32 = 7;

/// In the order of `stand_ins::all`.
const TRACES: [(&str, Window); 4] = [
    ("meshcore_paris", MESHCORE_AND_LORAWAN),
    ("lorawan_helium", MESHCORE_AND_LORAWAN),
    ("ais_amsa", AIS),
    ("zigbee_home", ZIGBEE),
];

fn build_the_command() -> PathBuf {
    // With a test among the targets, the features are those of `cargo xtask test`, which has built it.
    let build =
        "build --quiet --profile test --workspace --all-features --bin sievelet --test=command";
    cargo::executable(cargo::in_folder("").args(build.split(' '))).unwrap()
}

fn replay_options(window: Window) -> String {
    let Window {
        last,
        accuracy: OneIn(one_in),
        within: Some(within),
        ..
    } = window
    else {
        unreachable!()
    };
    let rate = 1.0 / f64::from(one_in);
    format!("replay --seed {SEED} --verdicts - --last {last} --within {within}ms --rate {rate}")
}

/// `paths` has a file for each window of `TRACES`.
fn assert_c_gives_the_verdicts_of_replay(paths: [PathBuf; 4]) {
    let Some(mut script) = Script::new() else {
        return;
    };
    let sievelet = build_the_command();
    for (path, (_, window)) in paths.into_iter().zip(TRACES) {
        let options = replay_options(window);
        let verdicts = tools::output(Command::new(&sievelet).args(options.split(' ')).arg(&path));
        let verdicts: Vec<_> = verdicts.lines().map(|line| line == "new").collect();
        let records = trace::read(&path, &trace::Options::default())
            .unwrap()
            .records;
        assert_eq!(verdicts.len(), records.len());

        Pair::new(&mut script, window).reset(SEED);
        script.section(path.file_stem().unwrap().display().to_string());
        for ((record, now), is_new) in records.iter().zip(trace::ticks(&records)).zip(verdicts) {
            let key = [record.source, record.sequence]
                .map(u32::to_le_bytes)
                .concat();
            script.with_key(Call::IsNew, &Key::Bytes(key), now, is_new);
        }
    }
    script.check();
}

#[test]
fn c_gives_the_verdicts_of_sievelet_replay() {
    let folder = tooling::root().join("../shared/traces");
    if !folder.exists() {
        return skip::because("there is no ../shared/traces");
    }
    assert_c_gives_the_verdicts_of_replay(
        TRACES.map(|(name, _)| folder.join(format!("{name}.csv"))),
    );
}

#[test]
fn c_gives_the_verdicts_of_sievelet_replay_on_made_up_traces() {
    let folder = tempfile::tempdir().unwrap();
    assert_c_gives_the_verdicts_of_replay(stand_ins::all().map(|trace| {
        let path = folder.path().join(format!("{}.csv", trace.name));
        fs::write(&path, trace.csv()).unwrap();
        path
    }));
}
