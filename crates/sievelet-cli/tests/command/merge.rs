//! `sievelet merge`.

use crate::support::{Folder, numbered};

fn with_key_lists() -> Folder {
    let folder = Folder::new();
    for (name, keys) in [
        ("a", 0..100),
        ("b", 100..250),
        ("c", 250..300),
        ("all", 0..300),
    ] {
        folder.write(name, numbered("", keys));
    }
    folder
}

#[test]
fn a_union_is_the_filter_of_all_the_keys() {
    let folder = with_key_lists();
    for filter in ["bloom", "blocked", "counting", "guava"] {
        for name in ["a", "b", "c", "all"] {
            let flags = format!("--filter {filter} --key-type u32 --capacity 300");
            folder
                .run(&format!("build {name} -o {name}.f {flags}"))
                .success();
        }
        let report = folder.json("merge a.f b.f c.f -o union.f");
        assert_eq!(folder.read("union.f"), folder.read("all.f"), "{filter}");
        assert!(
            report["keys"].as_u64().unwrap().abs_diff(300) < 30,
            "{report}"
        );
    }
}

#[test]
fn filters_that_differ_are_refused_with_the_difference() {
    let folder = with_key_lists();
    folder.run("build a -o a.f").success();
    for (other, difference) in [
        ("a --key-type u32", "key types differ, str against u32"),
        ("a --seed 9", "seeds differ, 0 against 9"),
        (
            "a --filter blocked",
            "kinds differ, Bloom against BlockedBloom",
        ),
        ("a --filter guava", "kinds differ, Bloom against Guava"),
        ("b", "same --capacity"),
    ] {
        folder.run(&format!("build {other} -o b.f")).success();
        folder
            .run("merge a.f b.f -o union.f")
            .is_bad_data(&["a.f and b.f", difference]);
    }
    folder.run("build a -o c.f --filter cuckoo").success();
    folder
        .run("merge c.f c.f -o union.f")
        .is_bad_data(&["Cuckoo filters cannot be merged"]);
    folder.run("merge a.f -o union.f").is_bad_usage(&[]);
    assert!(!folder.path("union.f").exists());
}

#[test]
fn an_overfull_union_says_so() {
    let folder = with_key_lists();
    for name in ["a", "b", "c"] {
        folder
            .run(&format!("build {name} -o {name}.f --capacity 150"))
            .success();
    }
    assert_eq!(
        folder
            .run("merge a.f b.f c.f -o u --json")
            .says(&["overfull"])
            .json()["overfull"],
        true
    );
}

#[test]
fn a_guava_union_does_not_claim_to_have_room() {
    let folder = with_key_lists();
    folder.run("build a -o a.f --filter guava").success();
    let report = folder.json("merge a.f a.f -o u");
    assert!(report["overfull"].is_null(), "{report}");
    assert!(
        report["notes"][0]
            .as_str()
            .unwrap()
            .contains("check the rate")
    );
}
