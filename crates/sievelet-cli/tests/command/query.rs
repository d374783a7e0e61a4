//! `sievelet query`.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::json;
use sievelet::{BlockedBloom, Bloom, Dedup, TimedDedup};
use sievelet_snapshot::{KeyType, Save};

use crate::support::{Folder, Outcome, numbered, snapshot};

fn with_filter(keys: &str, flags: &str) -> Folder {
    let folder = Folder::new();
    folder
        .run_with_input(&format!("build - -o f --rate 1e-9 {flags}"), keys)
        .success();
    folder
}

#[test]
fn each_key_gets_one_line_or_one_json_item() {
    let folder = with_filter("a\n\"b\"\n", "");
    assert_eq!(folder.run("query f a c").success(), "a\tmaybe\nc\tabsent\n");
    let expected =
        json!([{"key": "\"b\"", "verdict": "maybe"}, {"key": "\u{1b}", "verdict": "absent"}]);
    assert_eq!(
        folder
            .run_with_input("query f --json", "\"b\"\n\u{1b}\n")
            .json(),
        expected
    );
    assert_eq!(folder.json("query f"), json!([]));
    let mut with_line_break = folder.command("query f");
    assert_eq!(
        Outcome::of(with_line_break.arg("x\ny")).success(),
        "x\\ny\tabsent\n"
    );
}

#[test]
fn the_key_type_comes_from_the_snapshot() {
    let folder = with_filter("16\n", "--key-type u64");
    assert_eq!(folder.run("query f 16 0x10 17").answers(), "mma");
    folder
        .run("query f 16 --key-type u32")
        .is_bad_usage(&["holds u64 keys, not u32"]);
    folder
        .run("query f 16 sixteen")
        .is_bad_data(&["\"sixteen\""]);
    let halfway = folder.run_with_input("query f", "16\nsixteen\n17\n");
    assert_eq!(
        (halfway.status, halfway.stdout.as_str()),
        (Some(1), "16\tmaybe\n")
    );
    halfway.says(&["standard input, line 2"]);
}

#[test]
fn a_file_with_no_key_type_needs_the_flag() {
    let folder = with_filter("-5\n", "--filter guava --key-type u32");
    folder.run("query f -5").is_bad_usage(&["--key-type"]);
    assert_eq!(
        folder
            .run("query f --key-type u32 -5 4294967291 5")
            .answers(),
        "mma"
    );

    let mut filter = <Bloom![keys: 1_000, rate: 0.001]>::new();
    filter.insert(&7_u32);
    for tag in [KeyType::UNTAGGED, KeyType(200)] {
        folder.write("f", snapshot(Save::new(&filter).key_type(tag).compressed()));
        folder.run("query f 7").is_bad_usage(&["--key-type"]);
        assert_eq!(folder.run("query f 7 8 --key-type u32").answers(), "ma");
    }
}

#[test]
fn window_filters_answer_as_they_did_when_saved() {
    let folder = Folder::new();
    let mut timed = <TimedDedup![last: 8, rate: 1e-6, within: 100]>::new();
    for (key, now) in [((1_u32, 2_u32), 0), ((1, 3), 900)] {
        let _ = timed.observe(&key, now);
    }
    folder.write("f", snapshot(Save::new(&timed)));
    assert_eq!(
        folder
            .run("query f --key-type hex 01000000:02000000 01000000:03000000")
            .answers(),
        "am"
    );

    let mut narrow = <Dedup![last: 8, exact: u32]>::new();
    let _ = narrow.observe(&0x0102_0304_u32);
    folder.write("f", snapshot(Save::new(&narrow)));
    assert_eq!(
        folder
            .run("query f --key-type u32 0x01020304 0x04030201")
            .answers(),
        "ma"
    );
    folder
        .run("query f --key-type u64 1")
        .is_bad_data(&["wider than the 4 bytes"]);

    let mut wide = <TimedDedup![last: 8, exact: u64, within: 100]>::new();
    let _ = wide.observe(&[1_u8, 2, 3, 4, 5, 6], 0);
    folder.write("f", snapshot(Save::new(&wide).key_type(KeyType::BYTES)));
    assert_eq!(
        folder
            .run("query f 01:02:03:04:05:06 01:02:03:04:05:07")
            .answers(),
        "ma"
    );
}

#[test]
fn a_program_can_ask_one_key_at_a_time() {
    let folder = with_filter("a\n", "");
    let mut child = folder
        .command("query f")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut keys = child.stdin.take().unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let (sender, answers) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        lines
            .map_while(Result::ok)
            .try_for_each(|line| sender.send(line))
    });
    for (key, answer) in [("a\n", "a\tmaybe"), ("b\r\n", "b\tabsent")] {
        keys.write_all(key.as_bytes()).unwrap();
        // The limit only turns a hang into a failure.
        assert_eq!(
            answers
                .recv_timeout(std::time::Duration::from_secs(60))
                .unwrap(),
            answer
        );
    }
    drop(keys);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_lone_dash_is_standard_input() {
    let folder = with_filter("a\n", "");
    assert_eq!(folder.run_with_input("query f -", "a\nb\n").answers(), "ma");
}

#[test]
fn long_lists_get_the_bytes_and_answers_of_single_calls_up_to_a_bad_key() {
    let mut filter = <BlockedBloom![keys: 2_500, rate: 0.01]>::new();
    filter.extend(0..2_500_u32);
    let folder = Folder::new();
    let build = "build - -o f --filter blocked --rate 0.01 --key-type u32";
    folder
        .run_with_input(build, numbered("", 0..2_500))
        .success();
    assert_eq!(
        folder.read("f"),
        snapshot(Save::new(&filter).key_type(KeyType::U32))
    );

    let verdict = |key| {
        if filter.contains(&key) {
            "maybe"
        } else {
            "absent"
        }
    };
    let lines = (0..9_000_u32).map(|key| format!("{key}\t{}\n", verdict(key)));
    let outcome = folder.run_with_input("query f", numbered("", 0..9_000) + "bad\n7\n");
    assert_eq!(outcome.stdout, lines.collect::<String>());
    assert!(outcome.stderr.contains("line 9001"), "{}", outcome.stderr);
}

#[test]
fn the_table_that_built_a_list_can_be_asked_about() {
    let folder = Folder::new();
    folder.write("cards.csv", "holder,uid\nAnn,04:11\nBob,04:22\n");
    folder
        .run("build cards.csv --column uid --key-type hex --rate 1e-6 -o f")
        .success();
    let others = "uid;holder\n04:22;Bob\n;nobody\n04:33;Cy\n";
    assert_eq!(
        folder
            .run_with_input("query f --column uid", others)
            .answers(),
        "ma"
    );
    folder.run("query f cards.csv").is_bad_data(&["< FILE"]);
    folder
        .run("query f cards.csv --column uid")
        .is_bad_usage(&["< FILE"]);

    folder
        .run("build cards.csv --column holder --rate 1e-6 -o names")
        .success();
    let spanning = "holder,note\n\"Cy\nYoung\",x\nAnn,y\n";
    assert_eq!(
        folder
            .run_with_input("query names --column holder", spanning)
            .answers(),
        "am"
    );
}
