//! `sievelet plan`. The lines of Rust that it prints are compiled in `printed_rust`.

use serde_json::{Value, json};

use crate::radio_traces::{self, RadioTraces};
use crate::stand_ins;
use crate::support::{Folder, HEADER};

fn plan_for(rows: impl Iterator<Item = (u64, u32, u32)>, flags: &str) -> Value {
    let mut rows: Vec<_> = rows.collect();
    rows.sort();
    let rows: String = rows
        .iter()
        .map(|(t, source, n)| format!("{t},{source},{n}\n"))
        .collect();
    Folder::new()
        .write("t.csv", format!("{HEADER}{rows}"))
        .json(&format!("plan --trace t.csv {flags}"))
}

/// One packet every 100 ms, each with a copy 250 ms later.
fn echoed(sequences: impl Iterator<Item = u32>) -> impl Iterator<Item = (u64, u32, u32)> {
    sequences
        .zip(0..)
        .flat_map(|(sequence, n)| [(n * 100, 1, sequence), (n * 100 + 250, 1, sequence)])
}

fn names(report: &Value) -> Vec<&str> {
    report["filters"]
        .as_array()
        .unwrap()
        .iter()
        .map(|offer| offer["kind"].as_str().unwrap())
        .collect()
}

#[test]
fn every_filter_that_fits_is_offered() {
    let folder = Folder::new();
    let sets = folder.json("plan --keys 1k --rate 1%");
    assert_eq!(
        names(&sets),
        ["Bloom", "BlockedBloom", "CountingBloom", "Cuckoo"]
    );
    assert_eq!(
        sets["filters"][0]["rust"],
        "type Seen = sievelet::Bloom![keys: 1_000, rate: 0.01];"
    );
    assert_eq!(names(&folder.json("plan --last 100")), ["Dedup"; 3]);
    assert_eq!(
        names(&folder.json("plan --last 100 --within 9s")),
        ["TimedDedup"; 3]
    );

    let tight = folder.json("plan --keys 1000 --rate 0.01 --bytes 2KiB");
    assert_eq!(names(&tight), ["Bloom", "BlockedBloom", "Cuckoo"]);
    assert_eq!(tight["unfit"][0]["kind"], "CountingBloom");
}

#[test]
fn a_budget_is_kept_and_used() {
    for need in [
        "",
        "--keys 400",
        "--rate 1e-4",
        "--last 500",
        "--last 500 --within 600_000",
    ] {
        let report = Folder::new().json(&format!("plan --bytes 2000 {need}"));
        for offer in report["filters"].as_array().unwrap() {
            assert!(
                (1_700..=2_000).contains(&offer["ram_bytes"].as_u64().unwrap()),
                "{offer}"
            );
        }
    }
}

#[test]
fn what_cannot_be_planned_is_bad_usage() {
    for (flags, cause) in [
        ("", "--keys"),
        ("--keys 0", "whole number"),
        ("--keys 1.000", "whole number"),
        ("--keys 10 --rate 1", "between 0 and 1"),
        ("--keys 10 --rate NaN", "between 0 and 1"),
        ("--keys 10 --rate 1e-12", "at least 1e-9"),
        ("--keys 4e9", "too large"),
        ("--keys 1M --bytes 8", "no filter fits"),
        ("--keys 10 --last 10", "cannot be used with"),
        ("--keys 10 --plot a.svg", "cannot be used with"),
        ("--keys 10 --key id", "cannot be used with"),
        ("--bytes 99 --within 9s", "--within needs --last"),
        ("--last 10 --within 13d", "longest horizon"),
        ("--trace clean.csv --within 9", "needs a unit"),
    ] {
        Folder::new()
            .run(&format!("plan {flags}"))
            .is_bad_usage(&[cause]);
    }
}

#[test]
fn lateness_and_peak_rate_are_measured() {
    // Packet n comes at n seconds, and its copy 10 * (n + 1) ms later.
    let rows = (0..100).flat_map(|n| [(n * 1_000, 1, n as u32), (n * 1_010 + 10, 1, n as u32)]);
    let report = plan_for(rows, "");
    assert_eq!(
        report["late_ms"],
        json!({"median": 500, "p99": 990, "max": 1_000})
    );
    assert_eq!(
        (
            &report["peak_packets_per_second"],
            &report["peak_new_per_second"]
        ),
        (&json!(2), &json!(1))
    );
    assert_eq!(
        (&report["horizon_needed"], &report["horizon_ms"]),
        (&json!(false), &json!(2_000))
    );
    let report = plan_for(echoed(0..1_000), "");
    assert_eq!(
        report["late_keys"],
        json!({"median": 3, "p99": 3, "max": 3})
    );
}

#[test]
fn wraps_and_resets_are_told_from_late_copies() {
    let cases: [(Vec<u32>, u64, u64); 7] = [
        ((0..1_000).collect(), 0, 0),
        ((0..1_000).map(|n| n % 256).collect(), 3, 0),
        ((0..300).map(|n| (n + 254) % 256).collect(), 2, 0),
        ((0..1_000).map(|n| n % 64).collect(), 15, 0),
        ((0..1_000).map(|n| (n + 65_000) % 65_536).collect(), 1, 0),
        ((0..600).chain(0..300).chain(1..50).collect(), 0, 2),
        (
            (0..1_000_u32)
                .map(|n| n.wrapping_mul(2_654_435_761))
                .collect(),
            0,
            0,
        ),
    ];
    for (sequences, wraps, resets) in cases {
        let report = plan_for(echoed(sequences.iter().copied()), "");
        let counters = &report["counters"];
        assert_eq!(
            (&counters["wraps"], &counters["resets"]),
            (&json!(wraps), &json!(resets)),
            "{report:#}"
        );
        assert_eq!(
            (&report["new"], &report["late_ms"]["max"]),
            (&json!(sequences.len()), &json!(250)),
            "{report:#}"
        );
    }
}

#[test]
fn the_horizon_ends_before_a_key_is_reused() {
    // An 8-bit counter that comes round in 2.56 s, with copies 0.2 s late.
    let rows = || {
        (0..3_000).flat_map(|n| {
            [
                (n * 10, 1, n as u32 % 256),
                (n * 10 + 200, 1, n as u32 % 256),
            ]
        })
    };
    let report = plan_for(rows(), "");
    assert_eq!(
        (&report["horizon_needed"], &report["warnings"]),
        (&json!(true), &json!([]))
    );
    assert!((200..2_048).contains(&report["horizon_ms"].as_u64().unwrap()));
    let overridden = plan_for(rows(), "--within 9s");
    assert_eq!(overridden["horizon_ms"], 9_000);
    assert!(
        overridden["warnings"][0]
            .as_str()
            .unwrap()
            .contains("reused too soon")
    );
}

#[test]
fn a_single_record_is_enough() {
    let report = plan_for([(5, 1, 1)].into_iter(), "--plot p.svg");
    assert_eq!(
        (&report["copies"], &report["late_ms"]),
        (&json!(0), &Value::Null)
    );
}

#[test]
fn the_plot_is_well_formed_and_the_files_name_stays_text() {
    let name = if cfg!(unix) {
        "<script>&\"\u{1b}.csv"
    } else {
        "a&b.csv"
    };
    let folder = Folder::new();
    folder.write(name, folder.read("clean.csv"));
    let report = folder.json(&format!("plan --trace {name} --within 5s --plot plot.svg"));
    assert_eq!(report["file"], name);
    let svg = folder.text("plot.svg");
    let picture = roxmltree::Document::parse(&svg).unwrap();
    assert!(
        !picture
            .descendants()
            .any(|node| node.has_tag_name("script"))
    );
    let words: String = picture
        .descendants()
        .filter_map(|node| node.text())
        .collect();
    for label in [
        &name[..3],
        "Missed",
        "Wrongly dropped",
        "RAM in bytes",
        "Plain ring",
        "TimedDedup",
    ] {
        assert!(words.contains(label), "{label}");
    }
    let sweep = report["sweep"].as_array().unwrap();
    let marks = picture
        .descendants()
        .filter(|node| node.has_tag_name("circle"))
        .count();
    assert_eq!(marks, 4 * sweep.len());
    let largest = sweep.last().unwrap();
    assert_eq!(
        (&largest["missed_in_horizon"], &largest["wrongly_dropped"]),
        (&json!(0), &json!(0))
    );
    assert!(largest["ring"]["wrongly_dropped"].as_u64() > Some(0));
}

/// What `plan` must find in the radio traces, besides their new packets.
struct Truth {
    zigbee_reused_keys: u64,
    ships_smallest_window: u64,
    mesh_reused_keys: u64,
}

fn assert_the_advice_fits([mesh, _, ships, zigbee]: RadioTraces, truth: Truth) {
    let folder = zigbee.folder();
    let plan = folder.json("plan --trace trace");
    assert_eq!(
        (&plan["horizon_needed"], &plan["counters"]["bits"]),
        (&json!(true), &json!(8))
    );
    assert_eq!(
        (&plan["new"], &plan["reused_keys"]),
        (&json!(zigbee.new), &json!(truth.zigbee_reused_keys))
    );
    let (last, within) = (&plan["window"], &plan["horizon_ms"]);
    let replayed = folder.json(&format!("replay trace --last {last} --within {within}ms"));
    assert_eq!(
        (&replayed["new"], &replayed["pushed_out"]),
        (&json!(zigbee.new), &json!(0))
    );

    let plan = ships.folder().json("plan --within 30s --trace trace");
    assert_eq!(
        (&plan["new"], &plan["late_keys"]["max"]),
        (&json!(ships.new), &json!(truth.ships_smallest_window))
    );
    assert!((truth.ships_smallest_window..4_000).contains(&plan["window"].as_u64().unwrap()));

    // A few payloads are sent again hours later, each time with copies of its own.
    let plan = mesh.folder().json("plan --trace trace");
    assert_eq!(
        (&plan["reused_keys"], &plan["doubt"]),
        (&json!(truth.mesh_reused_keys), &Value::Null)
    );
}

#[test]
fn real_traces_get_the_advice_that_they_need() {
    let truth = Truth {
        zigbee_reused_keys: 1_039,
        ships_smallest_window: 2_017,
        mesh_reused_keys: 4,
    };
    if let Some(traces) = radio_traces::real() {
        assert_the_advice_fits(traces, truth);
    }
}

#[test]
fn made_up_traces_get_the_advice_that_they_need() {
    let truth = Truth {
        zigbee_reused_keys: stand_ins::zigbee().reused_keys(),
        ships_smallest_window: stand_ins::ships().smallest_window(),
        mesh_reused_keys: stand_ins::mesh().reused_keys(),
    };
    assert_the_advice_fits(radio_traces::made_up(), truth);
}

#[test]
fn a_stray_cell_in_the_counter_does_not_pass_in_silence() {
    let row = |(time, _, n)| format!("{time},node,{n}\n");
    let rows: String = echoed((0..1_000).map(|n| n % 256)).map(row).collect();
    let folder = Folder::new();
    folder.write("t.csv", format!("{HEADER}{rows}100000,node,?\n"));
    let blind = folder.run("plan --trace t.csv --within 10min --json");
    let warnings = blind.says(&["a few cells (first on line 2002)"]).json()["warnings"].to_string();
    assert!(warnings.contains("not followed as a counter"), "{warnings}");
    assert!(warnings.contains("shorter than the horizon"), "{warnings}");

    let mended = folder.json("plan --trace t.csv --key-format text,decimal --skip-bad-rows");
    assert_eq!(
        (&mended["counters"]["wraps"], &mended["warnings"]),
        (&json!(3), &json!([]))
    );
    folder
        .run("plan --trace t.csv --key-format text,text,hex")
        .is_bad_usage(&["2 columns"]);
}

#[test]
fn a_budget_that_is_too_small_is_told_the_least_that_would_do() {
    let folder = Folder::new();
    let least = size_of::<sievelet::Dedup![last: 100, rate: 0.9]>();
    folder
        .run(&format!("plan --last 100 --bytes {}", least - 1))
        .is_bad_usage(&[&format!("Dedup: it needs {least} bytes")]);
    assert_eq!(
        names(&folder.json(&format!("plan --last 100 --bytes {least}"))),
        ["Dedup"]
    );
    folder
        .run("plan --keys 1000 --bytes 8")
        .is_bad_usage(&["Bloom, BlockedBloom, CountingBloom"]);
}

#[test]
fn a_quicker_window_stands_beside_the_smallest_if_the_budget_allows() {
    let quicker = |flags: &str| Folder::new().json(&format!("plan {flags}"))["quicker"].take();
    assert_eq!(
        quicker("--last 1000 --rate 0.001 --within 9s")["rust"],
        "type Seen = sievelet::TimedDedup![last: 1_000, rate: 0.0002, within: 9_000, bucket_size: 2];"
    );
    // No rate is low enough for another whole byte.
    assert_eq!(
        quicker("--last 1000 --rate 1e-9")["rust"],
        "type Seen = sievelet::Dedup![last: 1_000, rate: 1e-9, bucket_size: 2];"
    );
    for flags in [
        "--last 1000 --rate 0.001 --bytes 3500",
        "--last 2",
        "--keys 9",
    ] {
        assert_eq!(quicker(flags), Value::Null, "{flags}");
    }
}
