//! The mesh node, as users build it, and with faults put in.

use std::fs;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use demo::radio::{self, Event, FOLDER, Life, RESET_NODE, WHOLE_RUN_MS, judge};
use tempfile::TempPath;

/// Long enough for both ends of the line to make a packet.
const SHORT_RUN_MS: u32 = 2_400;

/// Every build writes the same file, so each takes a copy before the next begins.
fn image(folder: impl AsRef<Path>, flags: &[&str]) -> TempPath {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    let copy = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    fs::copy(radio::build(folder, flags).unwrap(), &copy).unwrap();
    copy
}

/// Builds a copy of the folder, far from the repository, with one change to its source.
fn changed_image(before: &str, after: &str) -> TempPath {
    let (original, copy) = (tooling::root().join(FOLDER), tempfile::tempdir().unwrap());
    let crates = format!("{}/", tooling::root().join("crates").display());
    for folder in ["", ".cargo", "src"] {
        fs::create_dir_all(copy.path().join(folder)).unwrap();
        let entries = fs::read_dir(original.join(folder)).unwrap().flatten();
        for file in entries.filter(|entry| entry.path().is_file()) {
            let text = fs::read_to_string(file.path()).unwrap();
            let text = text.replace("../../crates/", &crates.replace('\\', "/"));
            // Under the same name, Cargo would take this image for the original's.
            let text = text.replace("mesh-node", "changed-node");
            fs::write(copy.path().join(folder).join(file.file_name()), text).unwrap();
        }
    }
    let main = copy.path().join("src/main.rs");
    let source = fs::read_to_string(&main).unwrap();
    assert!(source.contains(before));
    fs::write(main, source.replace(before, after)).unwrap();
    // Cargo need not build the dependencies again.
    let output = original.join("target");
    image(copy.path(), &["--target-dir", output.to_str().unwrap()])
}

#[test]
#[ignore = "needs Renode: run `cargo xtask test renode`"]
fn the_mesh_keeps_its_promises_through_a_reset() {
    let nodes = radio::play(&image(FOLDER, &[]), 1, WHOLE_RUN_MS).unwrap();
    println!(
        "{}",
        radio::Report {
            nodes: &nodes,
            seed: 1
        }
    );
    judge(&nodes).unwrap();

    let [before, after]: &[Life; 2] = nodes[RESET_NODE as usize - 1][..].try_into().unwrap();
    assert_eq!(before.count(|event| event == Event::Ignored), 5);
    let (saved, unsaved) = (radio::SAVED_PACKET, radio::UNSAVED_PACKET);
    assert!(after.events.contains(&Event::Dropped(saved)));
    assert!(after.events.contains(&Event::Delivered(unsaved)));
    // Its neighbours remember its old numbers, and must take its new ones.
    let made = |event: &Event| match *event {
        Event::Made(id) => Some(Event::Delivered(id)),
        _ => None,
    };
    let delivery = after.events.iter().find_map(made).unwrap();
    assert!(nodes[RESET_NODE as usize][0].events.contains(&delivery));
}

#[test]
#[ignore = "needs Renode: run `cargo xtask test renode`"]
fn a_seed_repeats_a_run_of_the_image_for_the_microbit() {
    let elf = image(FOLDER, &["--no-default-features", "--features=microbit-v2"]);
    let [first, again] = [(); 2].map(|()| radio::play(&elf, 2, SHORT_RUN_MS).unwrap());
    judge(&first).unwrap();
    assert_eq!(first, again);
}

#[test]
#[ignore = "needs Renode: run `cargo xtask test renode`"]
fn the_judge_fails_a_node_with_no_filter() {
    let elf = changed_image("self.heard.observe(&id, now_ms())", "Verdict::New");
    let nodes = radio::play(&elf, 1, 600).unwrap();
    let error = format!("{:#}", judge(&nodes).unwrap_err());
    assert!(
        error.contains("it delivered") && error.contains("twice"),
        "{error}"
    );
}
