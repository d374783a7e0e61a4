//! Traces that show less than they seem to, and horizons that the user gives.

use serde_json::Value;

use crate::support::{Folder, HEADER};

fn plan(rows: impl IntoIterator<Item = String>, flags: &str) -> Value {
    let trace = HEADER.to_owned() + &String::from_iter(rows);
    Folder::new()
        .write("trace", trace)
        .json(&format!("plan --trace trace {flags}"))
}

fn marked_row(plan: &Value) -> &Value {
    let mut rows = plan["trade_off"].as_array().unwrap().iter();
    rows.find(|row| row["horizon_ms"] == plan["horizon_ms"])
        .unwrap()
}

#[test]
fn repeats_within_a_given_horizon_are_copies() {
    let mut random = fastrand::Rng::with_seed(1);
    let read = |n| format!("{},1,tag{}\n", 60 * n, random.u8(..8));
    let plan = plan((0..500).map(read), "--within 10s");
    assert_eq!(
        [&plan["new"], &plan["copies"], &plan["window"]],
        [24, 476, 16]
    );
    assert_eq!(plan["filter"]["ram_bytes"], marked_row(&plan)["ram_bytes"]);
    assert_eq!(marked_row(&plan)["packets_dropped"], 0);
    assert!(
        !plan["warnings"].to_string().contains("dropped"),
        "{plan:#}"
    );
    assert!(plan["hint"].as_str().unwrap().contains("`History`"));
}

#[test]
fn a_counter_that_wraps_within_a_given_horizon_still_gets_its_warning() {
    let plan = plan(
        (0..1_000).map(|n| format!("{},1,{}\n", 10 * n, n % 256)),
        "--within 1min",
    );
    assert_eq!(marked_row(&plan)["packets_dropped"], 744);
    assert!(
        plan["warnings"].to_string().contains("744 new packets"),
        "{plan:#}"
    );
}

#[test]
fn rows_without_the_counter_do_not_hide_that_it_restarts() {
    let beacons = || (0..30).map(|n| format!("{},7,\n", 3_700 * (n / 3 * (n / 3)) + 30 * (n % 3)));
    let packets =
        || (0..20).map(|n| format!("{},7,{}\n", 65_000 * (n / 10) + 300 * (n % 10), n % 10));
    let warning = plan(beacons().chain(packets()), "")["reading_warnings"].to_string();
    assert!(
        warning.contains("let them pass") && !warning.contains("--partial-keys"),
        "{warning}"
    );

    let plan = plan(beacons().chain(packets()), "--partial-keys");
    assert!(plan["horizon_ms"].as_u64().unwrap() < 50_000, "{plan:#}");
    assert_eq!(
        [
            &plan["counters"]["resets"],
            &marked_row(&plan)["packets_dropped"]
        ],
        [1, 0]
    );
}

#[test]
fn the_horizon_is_no_shorter_than_the_step_of_the_clock() {
    for (step, words) in [(1_000, "steps of 1 s"), (60_000, "steps of 60 s")] {
        let reading = |n: u64| format!("{},{},v{}\n", step * (n / 4), n % 2, n / 12);
        let plan = plan((0..144).map(reading), "");
        assert_eq!(plan["horizon_ms"], step);
        assert!(
            plan["horizon_reason"].as_str().unwrap().contains(words),
            "{plan:#}"
        );
    }
}

#[test]
fn a_sender_that_starts_again_at_each_scan_does_not_set_the_horizon() {
    let others = (0..300).map(|n| format!("{},{},{}\n", 11_777 * n, n % 5, n / 5));
    let scan = |n: u64| {
        (
            1_200_000 * (n / 9) + 4_950 * (n / 3 % 3) + 20 * (n % 3),
            n % 3 + 1,
        )
    };
    let scans = (0..27)
        .map(scan)
        .map(|(ms, number)| format!("{ms},9,{number}\n"));
    let plan = plan(others.chain(scans), "");
    assert_eq!([&marked_row(&plan)["passed"], &plan["doubtful"]], [327, 18]);
    let message = plan["doubt"]["message"].as_str().unwrap();
    assert!(message.contains("lets them pass"), "{message}");
}

#[test]
fn doubtful_repeats_that_the_advice_drops_are_not_said_to_pass() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut reads = Vec::new();
    for tag in 0..8 {
        let mut ms = 10_000 * tag;
        for _ in 0..100 {
            ms += random.u64(5..100) * random.u64(1..10);
            reads.push(format!("{ms},1,tag{tag}\n"));
        }
    }
    let plan = plan(reads, "");
    let dropped = marked_row(&plan)["doubtful_dropped"].as_u64().unwrap();
    let message = plan["doubt"]["message"].as_str().unwrap();
    assert!(dropped > 0);
    assert!(
        message.contains(&format!("still drops {dropped} of them")),
        "{message}"
    );
}

#[test]
fn three_packets_in_order_are_no_readings() {
    let plan = plan((0..6).map(|n| format!("{},1,{}\n", 500 * n, n / 2)), "");
    assert_eq!([&plan["new"], &plan["copies"]], [3, 3]);
}
