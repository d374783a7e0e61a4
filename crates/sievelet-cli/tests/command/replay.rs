//! `sievelet replay`, against the types that firmware uses, an exact model and an outside checker.

use std::process::Command;

use sievelet::{Dedup, TimedDedup, Verdict};

use crate::radio_traces::{self, RadioTrace};
use crate::support::{Folder, HEADER, Outcome, outside, replay};
use crate::window_model::Findings;

#[test]
fn the_verdicts_are_those_of_the_firmwares_type_with_the_same_seed() {
    // At a coarse rate the seed decides some verdicts.
    type Timed = TimedDedup![last: 100, rate: 0.2, within: 900];
    type Untimed = Dedup![last: 100, rate: 0.2];
    let records: Vec<_> = (0..3_000_u32)
        .map(|n| (n * 7, (n % 5 + 4_000_000_000, n * n % 1_009)))
        .collect();
    let rows: String = records
        .iter()
        .map(|(t, (a, b))| format!("{t},{a},{b}\n"))
        .collect();
    let initial = |verdict| if verdict == Verdict::New { 'n' } else { 'd' };
    let folder = Folder::new();
    folder.write("t.csv", format!("{HEADER}{rows}"));
    let mut runs = Vec::new();
    for seed in [0, 1, 0xDEAD_BEEF] {
        let (mut timed, mut untimed) = (Timed::new(), Untimed::new());
        timed.reset(seed);
        untimed.reset(seed);
        let line = format!("replay t.csv --last 100 --rate 20% --seed {seed:#x} --verdicts -");
        let expected: String = records
            .iter()
            .map(|(_, key)| initial(untimed.observe(key)))
            .collect();
        assert_eq!(folder.run(&line).verdicts(), expected);
        let expected: String = records
            .iter()
            .map(|(t, key)| initial(timed.observe(key, *t)))
            .collect();
        assert_eq!(
            folder.run(&format!("{line} --within 900ms")).verdicts(),
            expected
        );
        assert!(!runs.contains(&expected));
        runs.push(expected);
    }
}

#[test]
fn the_report_counts_the_filters_errors_and_the_rings() {
    let report = Folder::new().json("replay clean.csv --last 64 --within 5s");
    for (name, count) in [
        ("records", 80),
        ("new", 40),
        ("duplicates", 40),
        ("missed", 0),
        ("wrongly_dropped", 0),
    ] {
        assert_eq!(report[name], count, "{name}");
    }
    let bytes = size_of::<TimedDedup![last: 64, rate: 1e-5, within: 5_000]>();
    assert_eq!(report["filter"]["ram_bytes"], bytes);
    assert_eq!(report["ring"]["slots"], bytes / 8);
    assert!(report["ring"]["wrongly_dropped"].as_u64() > Some(0));

    let rows: String = (0..50_000).map(|n| format!("{n},1,{n}\n")).collect();
    let folder = Folder::new();
    folder.write("all-new.csv", format!("{HEADER}{rows}"));
    let report = folder.json("replay all-new.csv --last 50 --within 9s --rate 0.2");
    assert!(report["duplicates"].as_u64() > Some(50));
    assert_eq!(report["wrongly_dropped"], report["duplicates"]);
    assert_eq!(report["pushed_out"], report["new"].as_u64().unwrap() - 50);
}

#[test]
fn gaps_that_a_32_bit_clock_cannot_tell_still_expire_keys() {
    for gap in [(1_u64 << 32) - 1_000, 1 << 32, (1 << 32) + 1_000, 1 << 40] {
        let trace = format!("{HEADER}0,1,1\n{gap},1,1\n{},1,1\n", gap + 5_000);
        assert_eq!(replay(trace, "").verdicts(), "nnd", "{gap}");
    }
}

/// The coarse rate makes errors, for the bookkeepers to agree on.
const RATES: [f64; 2] = [1e-5, 0.01];

/// Replays `trace` to the file `out`, and holds the verdicts and the report to the exact model.
fn replay_beside_the_model(trace: &RadioTrace, rate: f64) -> (Folder, Findings) {
    let RadioTrace {
        name,
        last,
        within_ms,
        new,
        ..
    } = *trace;
    let folder = trace.folder();
    let report = folder.json(&format!(
        "replay trace --last {last} --within {within_ms}ms --rate {rate} --verdicts out"
    ));
    let found = Findings::of(&trace.csv, &folder.text("out"), last, within_ms);
    assert!(found.keep_the_contract(rate), "{name}: {found:?}");
    assert_eq!(
        ["new", "missed", "wrongly_dropped_keys"].map(|field| report[field].as_u64()),
        [found.new, found.missed, found.wrongly_dropped_keys].map(Some),
        "{name}"
    );
    // Copies that come between the horizon and the expiry may go either way.
    assert!(found.new.abs_diff(new) <= new / 50, "{name}: {report}");
    (folder, found)
}

#[test]
fn real_traces_pass_the_outside_checker() {
    let Some(traces) = radio_traces::real() else {
        return;
    };
    let Some(checker) = outside("../../../shared/tools/check-verdicts") else {
        return;
    };
    for trace in &traces {
        for rate in RATES {
            let (folder, found) = replay_beside_the_model(trace, rate);
            let (last, within_ms) = (trace.last, trace.within_ms);
            let window = format!("--last {last} --within-ms {within_ms} --rate {rate}");
            let mut check = Command::new(&checker);
            check.args([folder.path("trace"), folder.path("out")]);
            let checked = Outcome::of(check.args(window.split(' ')));
            let (new, dropped) = (found.new, found.wrongly_dropped_keys);
            let expected = format!("{new} new, 0 missed duplicates, {dropped} false drops");
            assert!(
                checked.success().contains(&expected),
                "{checked:?}, {found:?}"
            );
        }
    }
}

#[test]
fn made_up_traces_pass_the_exact_model() {
    let mut dropped = 0;
    for trace in &radio_traces::made_up() {
        for rate in RATES {
            dropped += replay_beside_the_model(trace, rate).1.wrongly_dropped_keys;
        }
    }
    assert!(dropped > 0, "the bookkeepers had no error to agree on");
}

#[test]
fn copies_that_a_small_window_lets_through_are_counted() {
    // The copies come after one, two and three new keys, and the last after the horizon too.
    let trace = format!("{HEADER}0,1,1\n1,1,2\n2,1,1\n3,1,3\n4,1,4\n5,1,2\n6,1,3\n900,1,4\n");
    let folder = Folder::new();
    folder.write("t.csv", trace);
    for (last, missed) in [(1, 3), (2, 2), (3, 0)] {
        let report = folder.json(&format!("replay t.csv --last {last} --within 100ms"));
        assert_eq!(
            (&report["missed"], &report["missed_in_horizon"]),
            (&0.into(), &missed.into())
        );
    }
    let small = folder.run("replay t.csv --last 1 --within 100ms");
    assert!(small.success().contains("0 inside the window, and 3 that"));
    let untimed = folder.run("replay t.csv --last 9");
    assert!(
        untimed
            .success()
            .contains("duplicates came up to 896 ms late")
    );
}
