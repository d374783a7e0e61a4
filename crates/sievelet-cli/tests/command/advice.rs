//! What happens to traffic when a user follows the advice of `plan --trace`.

use serde_json::{Value, json};

use crate::radio_traces::{self, RadioTraces};
use crate::support::{Folder, HEADER};
use crate::traffic::{Network, Score};

const SENSOR_KEY: &str = "--key model,id,temperature_C";

fn with_trace(content: impl AsRef<[u8]>) -> Folder {
    let folder = Folder::new();
    folder.write("trace", content);
    folder
}

fn known(name: &str) -> Folder {
    with_trace(crate::known::trace(name))
}

/// The plan, and the command that replays the filter which it recommends.
fn follow(folder: &Folder, flags: &str) -> (Value, String) {
    let plan = folder.json(&format!("plan --trace trace {flags}"));
    let (last, within) = (&plan["window"], &plan["horizon_ms"]);
    let replay = format!("replay trace --last {last} --within {within}ms {flags}");
    (plan, replay)
}

fn bytes(plan: &Value) -> u64 {
    plan["filter"]["ram_bytes"].as_u64().unwrap()
}

/// A sender with no counter, whose every key comes again once, 40 s later.
pub fn ambiguous() -> String {
    let pair = |n: u32| {
        let (time, key) = (n * 100_000, n.wrapping_mul(2_654_435_761));
        format!("{time},1,{key}\n{},1,{key}\n", time + 40_000)
    };
    HEADER.to_owned() + &(0..50).map(pair).collect::<String>()
}

#[test]
fn every_real_packet_of_the_known_traces_passes_and_no_copy_does() {
    for (name, flags, passing) in [
        ("two-counters", "", 600),
        ("big-steps", "", 660),
        ("short-sessions", "", 127),
        ("stuck-sender", "", 1_920),
        ("sleepy-node", "", 1_830),
        // 200 packets, and the copy that is ten days late.
        ("one-straggler", "", 201),
        ("mixed-sensors", SENSOR_KEY, 20),
    ] {
        let folder = known(name);
        let (plan, replay) = follow(&folder, flags);
        let replayed = folder.json(&replay);
        assert_eq!(
            (&replayed["new"], &replayed["warnings"]),
            (&json!(passing), &json!([])),
            "{name}"
        );
        assert!(bytes(&plan) <= 600, "{plan:#}");
    }
}

fn assert_packets_are_kept_in_little_ram(traces: RadioTraces, ships_bytes: u64) {
    for (trace, most_bytes) in traces.iter().zip([2_500, 2_500, ships_bytes, 2_500]) {
        let (folder, name, new) = (trace.folder(), trace.name, trace.new);
        let (plan, replay) = follow(&folder, "");
        let replayed = folder.json(&replay);
        assert!(
            replayed["new"].as_u64().unwrap().abs_diff(new) <= new / 100,
            "{name}: {replayed:#}"
        );
        assert_eq!(replayed["packets_dropped"], 0, "{name}");
        assert!(bytes(&plan) <= most_bytes, "{plan:#}");
    }
}

#[test]
fn real_traces_keep_their_packets_in_little_ram() {
    if let Some(traces) = radio_traces::real() {
        assert_packets_are_kept_in_little_ram(traces, 16_000);
    }
}

#[test]
fn made_up_traces_keep_their_packets_in_little_ram() {
    // The ships' copies need a horizon of a minute, which is half their trace. A key takes under
    // 5 bytes, and the window may have half as many again to spare.
    let traces = radio_traces::made_up();
    let [_, _, ships, _] = &traces;
    let keys = ships.new / 2;
    assert_packets_are_kept_in_little_ram(traces, 5 * (keys + keys / 2));
}

#[test]
fn networks_of_mixed_habits_lose_no_packets_and_pass_few_copies() {
    let mut total = Score::default();
    for seed in 0..200 {
        let network = Network::new(seed);
        let folder = with_trace(network.csv());
        let (_, replay) = follow(&folder, "");
        let score = network.score(&folder.run(&format!("{replay} --verdicts -")).verdicts());
        total.packets += score.packets;
        total.dropped += score.dropped;
        total.copies += score.copies;
        total.copies_passed += score.copies_passed;
    }
    assert!(total.dropped * 1_000 < total.packets, "{total:?}");
    assert!(total.copies_passed * 100 <= total.copies, "{total:?}");
}

#[test]
fn an_odd_sender_is_named_and_sets_nobody_elses_horizon() {
    for (name, habit) in [
        ("stuck-sender", "always sends the same key"),
        ("sleepy-node", "reuses keys"),
    ] {
        let plan = known(name).json("plan --trace trace");
        let [odd] = &plan["odd_senders"].as_array().unwrap()[..] else {
            panic!("{plan:#}");
        };
        assert_eq!(
            (&odd["sender"], &plan["horizon_ms"]),
            (&json!("9"), &json!(1_000))
        );
        assert!(odd["habit"].as_str().unwrap().starts_with(habit), "{odd}");
    }
}

#[test]
fn a_frame_that_a_working_counter_sends_again_much_later_is_a_copy() {
    // A frame every 20 minutes. Every fifth is sent again 9 minutes later.
    let rows = |n: u64| {
        let delays = [0, 540_000]
            .into_iter()
            .take(if n.is_multiple_of(5) { 2 } else { 1 });
        delays.map(move |delay| format!("{},1,{n}\n", n * 1_200_000 + delay))
    };
    let folder = with_trace(HEADER.to_owned() + &(0..200).flat_map(rows).collect::<String>());
    let (plan, replay) = follow(&folder, "");
    let replayed = folder.json(&replay);
    assert_eq!(
        (&replayed["new"], &replayed["warnings"], &plan["doubt"]),
        (&json!(200), &json!([]), &Value::Null)
    );
}

#[test]
fn doubt_is_said_first_and_the_shorter_horizon_is_taken() {
    let folder = with_trace(ambiguous());
    let outcome = folder.run("plan --trace trace");
    let first_line = outcome.success().lines().next().unwrap();
    for phrase in ["cannot tell", "50 repeats", "horizon of 1 s", "use 2 min"] {
        assert!(first_line.contains(phrase), "{first_line}");
    }
    let (_, replay) = follow(&folder, "");
    assert_eq!(folder.json(&replay)["new"], 100);
    assert_eq!(
        folder.json("replay trace --last 16 --within 2min")["doubtful_dropped"],
        50
    );
    assert_eq!(
        folder.json("plan --trace trace --within 2min")["doubt"],
        Value::Null
    );
}

#[test]
fn only_readings_that_come_back_point_to_changes() {
    let sensors = known("mixed-sensors").json(&format!("plan --trace trace {SENSOR_KEY}"));
    assert!(sensors["hint"].as_str().unwrap().contains("`Changes`"));
    for (language, name) in [
        ("c", "`SIEVELET_CHANGES`:"),
        ("hpp", "`sievelet::Changes`:"),
    ] {
        let line = format!("plan --trace trace {SENSOR_KEY} --language {language}");
        let report = known("mixed-sensors").json(&line);
        assert!(report["hint"].as_str().unwrap().contains(name));
    }
    for name in ["two-counters", "short-sessions", "stuck-sender"] {
        assert_eq!(
            known(name).json("plan --trace trace")["hint"],
            Value::Null,
            "{name}"
        );
    }
}

#[test]
fn each_row_of_the_trade_off_is_what_a_replay_gives() {
    let folder = known("short-sessions");
    let plan = folder.json("plan --trace trace");
    let rows = plan["trade_off"].as_array().unwrap();
    assert!(
        rows.iter()
            .any(|row| row["horizon_ms"] == plan["horizon_ms"])
    );
    assert!(rows[0]["copies_passed"].as_u64() > Some(0), "{plan:#}");
    assert!(
        rows[rows.len() - 1]["packets_dropped"].as_u64() > Some(0),
        "{plan:#}"
    );
    for row in rows {
        let replayed = folder.json(&format!(
            "replay trace --last {} --within {}ms",
            row["window"], row["horizon_ms"]
        ));
        assert_eq!(replayed["filter"]["ram_bytes"], row["ram_bytes"]);
        // A real filter may keep a key a quarter longer than the table assumes, and never shorter.
        assert!(
            replayed["new"].as_u64() <= row["passed"].as_u64(),
            "{row} {replayed:#}"
        );
    }
}

#[test]
fn replay_warns_of_a_horizon_that_swallows_real_packets() {
    for (name, flags, real) in [
        ("two-counters", "--last 1000 --within 60min", 600),
        ("big-steps", "--last 1000 --within 6min", 660),
        ("short-sessions", "--last 200 --within 2d", 127),
        ("stuck-sender", "--last 2000 --within 9min", 1_920),
        ("sleepy-node", "--last 2000", 1_830),
    ] {
        let folder = known(name);
        let replay = format!("replay trace {flags}");
        let report = folder.json(&replay);
        let lost = real - report["new"].as_u64().unwrap();
        assert!(lost > 0, "{name}");
        assert_eq!(
            (&report["wrongly_dropped"], &report["packets_dropped"]),
            (&json!(0), &json!(lost)),
            "{name}"
        );
        assert!(
            folder
                .run(&replay)
                .success()
                .contains("look like new packets with a reused key")
        );
    }
}

#[test]
fn the_plot_shows_how_late_repeats_come_and_marks_the_horizon() {
    let folder = known("stuck-sender");
    folder.run("plan --trace trace --plot p.svg").success();
    let svg = folder.text("p.svg");
    let picture = roxmltree::Document::parse(&svg).unwrap();
    let labels: Vec<_> = picture
        .descendants()
        .filter_map(|node| Some(node.text()?.trim()))
        .collect();
    for label in [
        "How late the repeats come",
        "Copies",
        "Reused keys",
        "Horizon",
        "10 ms",
        "100 ms",
        "1 s",
        "10 s",
    ] {
        assert!(labels.contains(&label), "{label}");
    }
}
