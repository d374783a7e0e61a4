//! The shell blocks of the pages on the command, run in order in one folder, and the fields in docs/json.md.
#![cfg(unix)]

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::frames::{IEEE_802_15_4_NO_FCS, pcapng};
use crate::support::{BINARY, Folder, Outcome, is_installed, outside};

/// Each `sh` block, with the `text` block that follows it at once, which is its output.
fn examples() -> Option<Vec<(String, Option<String>)>> {
    let docs = outside("../../docs")?;
    let pages = ["command.md", "traces.md", "lists.md"];
    let manual = pages
        .map(|page| std::fs::read_to_string(docs.join(page)).unwrap())
        .concat();
    let parts: Vec<_> = manual.split("```").collect();
    let example = |index: usize| {
        let script = parts[index].strip_prefix("sh\n")?;
        let next = parts
            .get(index + 2)
            .filter(|_| parts[index + 1].trim().is_empty());
        let output = next.and_then(|block| block.strip_prefix("text\n"));
        Some((script.to_owned(), output.map(str::to_owned)))
    };
    Some((1..parts.len()).step_by(2).filter_map(example).collect())
}

pub fn run(folder: &Folder, script: &str) -> Outcome {
    let binaries = Path::new(BINARY).parent().unwrap().display();
    let path = format!("{binaries}:{}", std::env::var("PATH").unwrap());
    Outcome::of(
        Command::new("sh")
            .args(["-ec", script])
            .env("PATH", path)
            .current_dir(folder.path("")),
    )
}

#[test]
fn the_examples_run_and_print_what_the_manual_shows() {
    let Some(examples) = examples() else { return };
    let folder = Folder::new();
    folder.write("packets.sieve", crate::history::packets());
    folder.write(
        "home.pcapng",
        pcapng(IEEE_802_15_4_NO_FCS, crate::captures::two_zigbee_networks()),
    );
    assert!(examples.len() > 5);
    let can_run = |script: &str| !script.contains("--protocol") || is_installed("tshark");
    for (script, output) in examples.iter().filter(|(script, _)| can_run(script)) {
        let outcome = run(&folder, script);
        assert_eq!(
            outcome.success(),
            output.as_deref().unwrap_or(&outcome.stdout),
            "{script}"
        );
    }
}

/// Every field of `value`, and of the objects inside it.
fn collect_fields(value: &Value, fields: &mut BTreeSet<String>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| collect_fields(item, fields)),
        Value::Object(members) => {
            fields.extend(members.keys().cloned());
            members
                .values()
                .for_each(|member| collect_fields(member, fields));
        }
        _ => {}
    }
}

#[test]
fn the_fields_in_the_manual_are_those_of_the_reports() {
    let Some(page) = outside("../../docs/json.md") else {
        return;
    };
    let page = std::fs::read_to_string(page).unwrap();
    let first_cells = page
        .lines()
        .filter_map(|line| line.strip_prefix("| ")?.split('|').next());
    let named = first_cells.flat_map(|cell| cell.split('`').skip(1).step_by(2));
    let documented: BTreeSet<_> = named
        .flat_map(|path| path.split('.'))
        .map(str::to_owned)
        .collect();

    let (folder, mut printed) = (Folder::new(), BTreeSet::new());
    folder.write("dump", crate::inspect::dump());
    folder.write("history", crate::history::packets());
    folder.write("unsure", crate::advice::ambiguous());
    folder.write("odd", crate::known::trace("stuck-sender"));
    for line in [
        "plan --last 100 --bytes 400",
        "plan --keys 100",
        "plan --trace unsure",
        "plan --trace odd",
        "plan --trace clean.csv --plot p.svg",
        "replay clean.csv --last 8",
        "build clean.csv -o f",
        "merge f f -o g",
        "query f a",
        "inspect dump",
        "inspect history",
    ] {
        collect_fields(&folder.json(line), &mut printed);
    }
    assert_eq!(printed, documented);
}
