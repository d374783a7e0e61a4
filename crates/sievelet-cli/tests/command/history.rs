//! What each command does with a `History`.

use serde_json::{Value, json};
use sievelet::history::Shape;
use sievelet::{Changes, History, Plain, ReplayGuard, Sequences};
use sievelet_snapshot::{KeyType, Save};

use crate::support::{Folder, Outcome, snapshot};

/// The snapshot that docs/command.md lists. Packet 1 has expired, and packet 2 was renewed.
pub fn packets() -> Vec<u8> {
    let mut packets = <History![key: (u16, u32), value: [u8; 2], last: 240, within: 9_000]>::new();
    for (id, value, now) in [
        (1, [3, 1], 0),
        (2, [3, 1], 4_000),
        (3, [5, 1], 6_000),
        (2, [3, 2], 9_500),
    ] {
        let mut record = packets.entry(&(0x1A2B, id), now);
        record.set(value);
        record.renew();
    }
    packets.advance(10_000);
    snapshot(Save::new(&packets))
}

/// A folder whose file `f` has these keys, each one tick younger than the one before it.
fn with_keys<K: Plain>(keys: &[K], tag: KeyType) -> Folder {
    let shape = Shape::new::<K, ()>(keys.len(), 100_000).unwrap();
    let mut history: History<_, K, ()> =
        History::with_buffer(shape, vec![0; shape.table_bytes()]).unwrap();
    history.reset(0x5EED);
    for (key, now) in keys.iter().zip(0..) {
        assert!(history.entry(key, now).is_new());
    }
    let folder = Folder::new();
    folder.write(
        "f",
        snapshot(Save::new(&history).key_type(tag).compressed()),
    );
    folder
}

/// The cells of each line of the text report's table, without its heading.
fn rows(outcome: &Outcome) -> Vec<Vec<&str>> {
    let table = outcome
        .success()
        .lines()
        .skip_while(|line| !line.is_empty());
    let cells = table.skip(2).map(|line| line.split_whitespace().collect());
    cells.collect()
}

#[test]
fn records_are_listed_newest_first_with_their_ages_at_the_save() {
    let folder = Folder::new();
    let report = folder.write("f", packets()).json("inspect f");
    assert_eq!(
        (&report["kind"], &report["keys"], &report["notes"]),
        (&json!("History"), &json!(2), &json!([]))
    );
    let records = json!([
        {"key": null, "key_hex": "2B1A02000000", "value_hex": "0302", "age_ticks": 500},
        {"key": null, "key_hex": "2B1A03000000", "value_hex": "0501", "age_ticks": 4_000},
    ]);
    assert_eq!(
        report["history"],
        json!({"key_bytes": 6, "value_bytes": 2, "records": records, "records_left_out": 0})
    );
    assert_eq!(
        rows(&folder.run("inspect f")),
        [
            ["500", "2B:1A:02:00:00:00", "03:02"],
            ["4,000", "2B:1A:03:00:00:00", "05:01"]
        ]
    );

    folder.run("build clean.csv -o set").success();
    assert_eq!(
        folder.json("inspect set").get("history"),
        Some(&Value::Null)
    );
}

#[test]
fn a_changes_is_listed_as_a_history() {
    let mut doors = <Changes![key: u16, value: bool, senders: 8, within: 100]>::new();
    let _ = doors.observe(&7, &true, 0);
    let folder = Folder::new();
    folder.write("f", snapshot(Save::new(&doors)));
    assert_eq!(rows(&folder.run("inspect f")), [["0", "07:00", "01"]]);
}

#[test]
fn a_history_with_no_clock_is_listed_without_ages() {
    let mut routes = <History![key: u16, value: u8, last: 2]>::new();
    (1..=3).for_each(|node| routes.entry(&node).set(9));
    let folder = Folder::new();
    let outcome = folder
        .write("f", snapshot(Save::new(&routes)))
        .run("inspect f");
    assert_eq!(rows(&outcome), [["03:00", "09"], ["02:00", "09"]]);
    assert!(outcome.success().contains("1-byte values, no clock"));
    let report = folder.json("inspect f");
    assert_eq!(
        (
            &report["horizon_ticks"],
            &report["pushed_out"],
            &report["notes"]
        ),
        (&Value::Null, &json!(1), &json!([]))
    );
    assert_eq!(
        report["history"]["records"][0].get("age_ticks"),
        Some(&Value::Null)
    );
    let outcome = folder.run("query f --key-type hex 0100 0200 0300");
    assert_eq!(outcome.answers(), "amm");
}

#[test]
fn counters_are_listed_as_the_highest_and_its_bits() {
    let mut heard = <Sequences![key: u16, counter: u8, senders: 8, within: 100]>::new();
    let mut guard = <ReplayGuard![key: u16, counter: u32, senders: 8]>::new();
    for counter in [16, 18] {
        let _ = heard.observe(&7, counter, 0);
        guard.accept(&7, counter.into()).unwrap();
    }
    let folder = Folder::new();
    folder.write("heard", snapshot(Save::new(&heard)));
    folder.write("guard", snapshot(Save::new(&guard)));
    assert_eq!(
        rows(&folder.run("inspect heard")),
        [["0", "07:00", "12:05:00:00:00"]]
    );
    assert_eq!(
        rows(&folder.run("inspect guard")),
        [["07:00", "12:00:00:00:05:00:00:00"]]
    );
}

#[test]
fn a_tag_turns_keys_into_numbers_or_strings_if_it_suits_them() {
    for (folder, in_text, in_json) in [
        (with_keys(&[258_u32], KeyType::U32), "258", Some("258")),
        (
            with_keys(&[u64::MAX], KeyType::U64),
            "18446744073709551615",
            Some("18446744073709551615"),
        ),
        (
            with_keys(&[*b"a\x1b\0\0"], KeyType::STR),
            "\"a\\u{1b}\"",
            Some("a\u{1b}"),
        ),
        (with_keys(&[*b"a\xFF"], KeyType::STR), "61:FF", None),
        (with_keys(&[258_u16], KeyType::U32), "02:01", None),
        (with_keys(&[258_u16], KeyType(200)), "02:01", None),
        (with_keys(&[()], KeyType::BYTES), "-", None),
    ] {
        assert_eq!(rows(&folder.run("inspect f")), [["0", in_text, "-"]]);
        let report = folder.json("inspect f");
        assert_eq!(report["history"]["records"][0]["key"].as_str(), in_json);
    }
}

#[test]
fn a_long_list_is_cut_in_text_and_whole_in_json() {
    let folder = with_keys(&Vec::from_iter(0..65_535_u32), KeyType::U32);
    let short = folder.run("inspect f");
    assert_eq!(rows(&short)[9], ["9", "65525", "-"]);
    assert_eq!(
        rows(&short)[10..].concat()[..4],
        ["...", "and", "65,525", "older:"]
    );
    let whole = folder.run("inspect f --records all");
    assert_eq!(rows(&whole)[65_534..], [["65,534", "0", "-"]]);
    assert!(rows(&folder.run("inspect f --records 0")).is_empty());

    for (flags, listed) in [("", 65_535), ("--records 1k", 1_000), ("--records 0", 0)] {
        let history = &folder.json(&format!("inspect f {flags}"))["history"];
        assert_eq!(history["records"].as_array().unwrap().len(), listed);
        assert_eq!(history["records_left_out"], 65_535 - listed);
    }
    folder
        .run("inspect f --records some")
        .is_bad_usage(&["a whole number, or all"]);
}

#[test]
fn a_forged_table_is_empty_with_a_note() {
    const HEADER_BYTES: usize = 28;
    const FIRST_KEY: usize = HEADER_BYTES + 8;
    let mut history = <History![key: u32, value: (), last: 2, within: 100]>::new();
    for key in [1, 2] {
        let _ = history.entry(&key, 0);
    }
    let mut forged = snapshot(Save::new(&history));
    forged.truncate(forged.len() - size_of::<u32>());
    // Both records now have the same key.
    assert_eq!(std::mem::replace(&mut forged[FIRST_KEY], 2), 1);
    let mut checksum = flate2::Crc::new();
    checksum.update(&forged);
    forged.extend(checksum.sum().to_le_bytes());

    let folder = Folder::new();
    let outcome = folder.write("f", forged).run("inspect f --json");
    let report = outcome.says(&["loads as empty"]).json();
    assert_eq!(
        (&report["keys"], &report["history"]["records"]),
        (&json!(0), &json!([]))
    );
    let outcome = folder.run("query f --key-type u32 1 2");
    assert_eq!(outcome.says(&["loads as empty"]).answers(), "aa");
}

#[test]
fn records_that_have_expired_are_neither_listed_nor_taken_for_a_forgery() {
    let mut history = <History![key: u32, value: (), last: 16, within: 100]>::new();
    // One call frees only eight of these, so the snapshot still has the rest.
    for key in 0..12 {
        let _ = history.entry(&key, 0);
    }
    history.advance(101);
    let folder = Folder::new();
    let report = folder
        .write("f", snapshot(Save::new(&history)))
        .json("inspect f");
    assert_eq!(
        (&report["history"]["records"], &report["notes"]),
        (&json!([]), &json!([]))
    );
    assert_eq!(folder.run("query f --key-type u32 0 11").answers(), "aa");
}

#[test]
fn keys_of_any_width_are_found() {
    fn check<const WIDTH: usize>() {
        // The two keys differ only in their last byte.
        let [present, absent] = [1, 2].map(|last| "AB".repeat(WIDTH - 1) + &format!("{last:02X}"));
        let mut key = [0xAB_u8; WIDTH];
        key[WIDTH - 1] = 1;
        let outcome = with_keys(&[key], KeyType::BYTES).run(&format!("query f {present} {absent}"));
        assert_eq!(outcome.answers(), "ma", "{WIDTH} bytes");
    }
    check::<1>();
    check::<3>();
    check::<4>();
    check::<6>();
    check::<8>();
    check::<9>();
    check::<1_024>();

    let nothing = with_keys(&[()], KeyType::STR);
    assert_eq!(
        Outcome::of(nothing.command("query f").arg("")).answers(),
        "m"
    );
    let names = with_keys(&[*b"door\0\0", *b"window"], KeyType::STR);
    assert_eq!(names.run("query f door window doo").answers(), "mma");
    let numbers = with_keys(&[258_u32], KeyType::U32);
    assert_eq!(numbers.run("query f 258 259").answers(), "ma");
    assert_eq!(
        numbers.run("query f --key-type hex 02010000").answers(),
        "m"
    );
}

#[test]
fn a_key_of_another_width_is_refused() {
    let folder = with_keys(&[[7_u8, 0, 0, 0, 0, 0]], KeyType::UNTAGGED);
    for (key, width) in [
        ("hex 07", "of 1 byte,"),
        ("hex 07000000000000", "of 7 bytes"),
        ("u32 7", "of 4 bytes"),
        ("u64 7", "of 8 bytes"),
        ("str seventh", "of 7 bytes"),
    ] {
        folder
            .run(&format!("query f --key-type {key}"))
            .is_bad_data(&[width, "this History's keys have 6 bytes"]);
    }
}

#[test]
fn merging_is_refused_with_the_reason() {
    let folder = Folder::new();
    folder
        .write("f", packets())
        .run("build clean.csv -o set")
        .success();
    for inputs in ["f f", "f set", "set f"] {
        folder
            .run(&format!("merge {inputs} -o union"))
            .is_bad_data(&["a History cannot be merged", "two values"]);
    }
    assert!(!folder.path("union").exists());
}

#[test]
fn a_plan_gives_the_size_of_the_type() {
    type Packets = History![key: (u32, u32), value: u64, last: 240, within: 600_000];
    let folder = Folder::new();
    let report = folder.json("plan --last 240 --within 10min --key-bytes 8 --value-bytes 8");
    let offer = json!({
        "kind": "History", "exact": null, "capacity": 240, "horizon_ticks": 600_000,
        "ram_bytes": size_of::<Packets>(), "rate": 0.0,
        "c": "SIEVELET_TIMED_HISTORY(seen, uint64_t, uint64_t, 240, /* ticks */ 600000);",
        "c_note": null,
        "cpp": "using Seen = sievelet::History<uint64_t, uint64_t, 240, /* ticks */ 600000>;",
        "cpp_note": null,
        "c_ram_bytes": size_of::<Packets>(),
        "rust": "type Seen = sievelet::History![key: [u8; 8], value: [u8; 8], last: 240, within: 600_000];",
    });
    assert_eq!(
        report,
        json!({"filters": [offer], "unfit": [], "quicker": null, "xor": null, "tick_ms": 1, "record_bytes": 24})
    );
    assert!(
        folder
            .run("plan --last 240")
            .success()
            .contains("add --key-bytes")
    );
}

#[test]
fn a_plan_with_no_horizon_has_no_clock() {
    type Packets = History![key: (u32, u32), value: u64, last: 240];
    let report = Folder::new().json("plan --last 240 --key-bytes 8 --value-bytes 8");
    let offer = &report["filters"][0];
    assert_eq!(
        (
            &offer["ram_bytes"],
            &offer["horizon_ticks"],
            &report["record_bytes"]
        ),
        (&json!(size_of::<Packets>()), &Value::Null, &json!(20))
    );
    assert_eq!(
        offer["rust"],
        "type Seen = sievelet::History![key: [u8; 8], value: [u8; 8], last: 240];"
    );
}

#[test]
fn a_budget_gives_the_most_records_that_fit() {
    let folder = Folder::new();
    let plan = |flags: &str| folder.run(&format!("plan --json --within 9s --key-bytes 4 {flags}"));
    // The second budget falls in the step from 255 records to 256, whose links are wider.
    for (budget, most) in [(1_000, 79), (4_000, 255)] {
        assert_eq!(
            plan(&format!("--bytes {budget}")).json()["filters"][0]["capacity"],
            most
        );
        plan(&format!("--bytes {budget} --last {most}")).success();
        plan(&format!("--bytes {budget} --last {}", most + 1))
            .is_bad_usage(&["it needs", &format!("--last {most} is the most that fits")]);
    }
    assert_eq!(plan("--bytes 9MB").json()["filters"][0]["capacity"], 65_535);
}

#[test]
fn a_history_that_cannot_be_planned_is_bad_usage() {
    for (flags, cause) in [
        ("--key-bytes 4", "needs --last"),
        ("--within 9s --key-bytes 4", "needs --last"),
        ("--last 9 --within 9s --value-bytes 4", "needs --key-bytes"),
        (
            "--last 9 --within 9s --key-bytes 4 --rate 1%",
            "leave out --rate",
        ),
        ("--last 65536 --within 9s --key-bytes 4", "from 1 to 65,535"),
        ("--last 9 --within 0 --key-bytes 4", "from 1 to 2^30"),
        (
            "--last 9 --within 9s --key-bytes 1025",
            "at most 1,024 bytes",
        ),
        (
            "--last 9 --within 9s --key-bytes 4 --value-bytes 4294967296",
            "at most 1,024 bytes",
        ),
        ("--bytes 8 --within 9s --key-bytes 4", "it needs 56 bytes\n"),
        ("--keys 9 --key-bytes 4", "cannot be used with"),
        ("--trace clean.csv --value-bytes 4", "cannot be used with"),
        ("--key id --key-bytes 4", "cannot be used with"),
    ] {
        Folder::new()
            .run(&format!("plan {flags}"))
            .is_bad_usage(&[cause]);
    }
}
