//! Lists that are built once, through every subcommand.

use sievelet_snapshot::Snapshot;

use crate::support::{Folder, numbered};

#[test]
fn a_list_is_built_queried_and_inspected() {
    let folder = Folder::new();
    folder.write("keys", numbered("", 0..50_000));
    let built = folder.json("build keys -o list --filter xor --key-type u32 --rate 0.4% --seed 3");
    let bytes = folder.read("list");
    assert!(bytes.len() <= 52_500);
    assert!(
        built["rust"]
            .as_str()
            .unwrap()
            .contains("xor_with_key::<u32, 8>()")
    );

    let list = Snapshot::parse(&bytes).unwrap().xor().unwrap();
    assert!((0..50_000_u32).all(|key| list.contains(&key)));
    let expected: String = (49_000..53_000_u32)
        .map(|key| if list.contains(&key) { 'm' } else { 'a' })
        .collect();
    let asked = folder.run_with_input("query list", numbered("", 49_000..53_000));
    assert_eq!(asked.answers(), expected);

    let report = folder.json("inspect list");
    assert_eq!(report["kind"], "Xor");
    assert_eq!(report["keys"], 50_000);
    assert_eq!(report["seed"], 3);
    assert_eq!(report["rate_now"], 1.0 / 256.0);
}

#[test]
fn order_and_repeats_change_no_byte() {
    let folder = Folder::new();
    folder.write("one", numbered("id-", 0..900));
    folder.write("two", numbered("id-", 300..900) + &numbered("id-", 0..500));
    folder.run("build one -o a --filter xor").success();
    folder.run("build two -o b --filter Xor").success();
    assert_eq!(folder.read("a"), folder.read("b"));
}

#[test]
fn an_empty_list_is_noted_and_contains_nothing() {
    let folder = Folder::new();
    folder.write("keys", "");
    let built = folder.run("build keys -o list --filter xor --rate 0.5");
    built.says(&["no keys"]).success();
    let asked = folder.run_with_input("query list", numbered("", 0..500));
    assert_eq!(asked.answers(), "a".repeat(500));
    assert_eq!(folder.json("inspect list")["rate_now"], 0.0);
}

#[test]
fn the_planned_command_makes_the_planned_file() {
    let folder = Folder::new();
    for flags in [
        "--keys 1000",
        "--keys 700 --bytes 2000",
        "--bytes 999 --rate 1e-4",
    ] {
        let plan = &folder.json(&format!("plan {flags}"))["xor"];
        let keys = plan["capacity"].as_u64().unwrap() as u32;
        folder.write("KEYS", numbered("", 0..keys));
        let command = plan["command"].as_str().unwrap();
        assert!(
            folder
                .run(&format!("plan {flags}"))
                .success()
                .contains(command)
        );
        let built = folder.json(command.strip_prefix("sievelet ").unwrap());
        assert_eq!(built["snapshot_bytes"], plan["snapshot_bytes"]);
        assert_eq!(built["rate"], plan["rate"]);
    }
    assert_eq!(
        folder.json("plan --keys 700 --bytes 2000")["xor"]["bits"],
        21
    );
    assert!(folder.json("plan --keys 16M")["xor"].is_null());
    let only_a_list = folder.run("plan --keys 1000 --rate 1% --bytes 1000");
    only_a_list.is_bad_usage(&["no filter fits", "an Xor holds 1,000 keys"]);
}

#[test]
fn what_a_list_cannot_do_is_explained() {
    let folder = Folder::new();
    folder.write("keys", numbered("", 0..100));
    let build = |flags| folder.run(&format!("build keys -o list --filter xor {flags}"));
    build("--capacity 200").is_bad_usage(&["leave out --capacity"]);
    build("--bytes 60").is_bad_usage(&["budget is too small"]);
    build("").success();
    folder.run("build keys -o bloom").success();
    for inputs in ["list list", "bloom list"] {
        let merged = folder.run(&format!("merge {inputs} -o both"));
        merged.is_bad_data(&["an Xor cannot be merged", "build it again"]);
    }
}
