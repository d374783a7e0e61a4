//! `sievelet build` on lists that are damaged, repetitive or too large.

use sievelet_snapshot::{KeyType, Save};

use crate::support::{Folder, numbered, sample, snapshot};

#[test]
fn bad_rows_stop_the_build_or_are_counted() {
    let folder = Folder::new();
    for (list, flags, keys, line) in [
        (
            sample("survey.csv"),
            "--column MAC --key-type hex",
            "020000000001 020000000002",
            "line 4",
        ),
        (
            sample("tags-nul.csv"),
            "--no-header --column 1 --key-type hex",
            "0a0b0c0d 0a0b0c0e",
            "line 2",
        ),
        ("a\nb\0\nc\n".into(), "", "a c", "line 2"),
        (
            "id,n\na,1\n,2,3\nc,4\n".into(),
            "--column id",
            "a c",
            "line 3",
        ),
    ] {
        folder.write("list", list);
        let build = format!("build list -o f {flags}");
        folder.run(&build).is_bad_data(&[line, "--skip-bad-rows"]);

        let build = format!("{build} --skip-bad-rows");
        let outcome = folder.run(&build);
        outcome.says(&["skipped 1 bad row", line]);
        assert!(outcome.success().contains("Skipped          1 bad row"));
        assert!(outcome.success().starts_with("File"));
        let report = folder.json(&build);
        assert_eq!([&report["keys"], &report["bad_rows"]], [2, 1]);
        assert_eq!(folder.run(&format!("query f {keys}")).answers(), "mm");
    }
}

#[test]
fn losing_most_of_a_list_is_a_warning_at_the_top() {
    let folder = Folder::new();
    for (list, flags) in [
        ("1\nx\ny\n", "--skip-bad-rows"),
        ("id,name\n1,a\n,b\n,c\n", "--column id"),
    ] {
        let build = format!("build list -o f --key-type u32 {flags}");
        let outcome = folder.write("list", list).run(&build);
        let warning = "Warning          skipped 2 of 3 rows";
        assert!(outcome.success().starts_with(warning), "{outcome:#?}");
        assert!(folder.json(&build)["reading_warnings"][0].is_string());
    }
    let spaced = folder.run_with_input("build - -o f", "a\n\n\nb\n\n\n");
    assert!(spaced.success().starts_with("File"));
}

#[test]
fn a_list_of_only_bad_rows_replaces_nothing() {
    let folder = Folder::new();
    let build = "build - -o f --key-type u32 --capacity 9 --skip-bad-rows";
    let outcome = folder.write("f", "earlier").run_with_input(build, "x\ny\n");
    outcome.is_bad_data(&["no row has a valid key", "line 1"]);
    assert_eq!(folder.text("f"), "earlier");
}

#[test]
fn node_ids_are_numbers() {
    let folder = Folder::new();
    folder.write("nodes", sample("node-ids.csv"));
    for key_type in ["u32", "u64"] {
        let build = format!("build nodes -o f --column node_id --key-type {key_type} --rate 1e-9");
        assert_eq!(folder.json(&build)["keys"], 2);
        let asked = folder.run("query f 0x0a0b0c01 !0A0B0C02 168496129 !0a0b0c03");
        assert_eq!(asked.answers(), "mmma");
        folder.run("query f !123").is_bad_data(&["!123"]);
    }
}

#[test]
fn a_cuckoo_filter_gets_its_keys_in_the_order_of_their_bytes() {
    let mut keys: Vec<u32> = (0..1_000).collect();
    keys.sort_by_key(|key| key.to_le_bytes());
    let mut filter = <sievelet::Cuckoo![keys: 1_000, rate: 0.01]>::new();
    for key in &keys {
        filter.insert(key).unwrap();
    }
    let expected = snapshot(Save::new(&filter).key_type(KeyType::U32));
    let folder = Folder::new();
    for list in [
        numbered("", 0..1_000),
        numbered("", 400..1_000) + &numbered("", 0..700),
    ] {
        let build = "build - -o f --filter cuckoo --key-type u32";
        folder.run_with_input(build, list).success();
        assert_eq!(folder.read("f"), expected);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn repeats_and_bad_rows_take_no_memory() {
    let folder = Folder::new();
    folder.write("list", "7\n7\nx\n".repeat(500_000));
    let script = "ulimit -d 16000; exec \"$0\" build list -o f --key-type u32 --skip-bad-rows";
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, crate::support::BINARY]);
    crate::support::Outcome::of(shell.current_dir(folder.path("")))
        .says(&["999,999 repeats", "500,000 bad rows"])
        .success();
}

#[test]
fn a_sorted_array_is_suggested_if_it_is_at_most_a_tenth_larger() {
    let folder = Folder::new();
    folder.write("keys", numbered("", 0..20_000));
    let line = |flags| format!("build keys -o list --key-type u32 {flags}");
    let report = folder.json(&line("--filter xor --rate 1e-9"));
    assert_eq!(
        [&report["sorted_array_bytes"], &report["snapshot_bytes"]],
        [80_000, 77_112]
    );
    // Slots of 29 bits leave the array 7% larger, and those of 28 bits 11%.
    for (flags, is_suggested) in [
        ("--filter xor --rate 2e-9", true),
        ("--filter xor --rate 4e-9", false),
        ("--filter xor --rate 1e-9 --language c", true),
        ("--filter bloom --rate 1e-9", true),
        ("--filter guava --rate 1e-9", true),
        ("--filter bloom", false),
    ] {
        let text = folder.run(&line(flags));
        let hint = "a sorted array of these keys would take 80,000 bytes";
        assert_eq!(text.success().contains(hint), is_suggested, "{flags}");
        let bytes = folder.json(&line(flags))["sorted_array_bytes"].as_u64();
        assert_eq!(bytes, is_suggested.then_some(80_000), "{flags}");
    }
}

#[test]
fn a_sorted_array_has_no_repeats_and_needs_offsets_for_uneven_keys() {
    for (keys, bytes) in [
        ("ab\ncd\nab\n", Some(4)),
        ("ab\ncde\n", Some(13)),
        ("", None),
    ] {
        let report = Folder::new()
            .write("keys", keys)
            .json("build keys -o list --filter xor");
        assert_eq!(report["sorted_array_bytes"].as_u64(), bytes, "{keys}");
    }
}
