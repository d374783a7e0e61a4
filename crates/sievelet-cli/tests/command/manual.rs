//! The shell blocks of docs/command.md, run in order in one folder, and the fields in docs/json.md.
#![cfg(unix)]

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::support::{BINARY, Folder, Outcome, is_installed, outside};

/// Each `sh` block, with the `text` block that follows it at once, which is its output.
fn examples() -> Option<Vec<(String, Option<String>)>> {
    let manual = std::fs::read_to_string(outside("../../docs/command.md")?).unwrap();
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
    assert!(examples.len() > 5);
    for (script, output) in examples
        .iter()
        .filter(|(script, _)| !script.contains("tshark -r"))
    {
        let outcome = run(&folder, script);
        assert_eq!(
            outcome.success(),
            output.as_deref().unwrap_or(&outcome.stdout),
            "{script}"
        );
    }
}

/// A pcap file with one frame a second.
fn capture(link_type: u32, frames: [Vec<u8>; 3]) -> Vec<u8> {
    const MAGIC: u32 = 0xA1B2_C3D4;
    const VERSION_2_4: u32 = 0x0004_0002;
    let mut file = [MAGIC, VERSION_2_4, 0, 0, 65_535, link_type]
        .map(u32::to_le_bytes)
        .concat();
    for (frame, seconds) in frames.iter().zip(1_774_396_770..) {
        let length = frame.len() as u32;
        file.extend([seconds, 0, length, length].map(u32::to_le_bytes).concat());
        file.extend(frame);
    }
    file
}

#[test]
fn the_tshark_lines_turn_captures_into_traces() {
    const IEEE_802_15_4_NO_FCS: u32 = 230;
    const BLUETOOTH_LE_LL: u32 = 251;
    let Some(examples) = examples() else { return };
    if !is_installed("tshark") {
        return;
    }
    // A broadcast from 0x1a2b, with `sequence` in both its link and its network header.
    let zigbee = |sequence: u8| {
        let link = [0x41, 0x88, sequence, 0x34, 0x12, 0xFF, 0xFF, 0x2B, 0x1A];
        let network = [0x08, 0x00, 0xFD, 0xFF, 0x2B, 0x1A, 30, sequence];
        let application = [
            0x08, 0xFF, 0x06, 0x00, 0x04, 0x01, 0x01, 0x01, 0x01, 0x01, 0x02,
        ];
        [&link[..], &network, &application].concat()
    };
    // An advertisement with only its flags, and a stand-in for their CRC.
    let advertisement = |flags: u8| {
        vec![
            0xD6, 0xBE, 0x89, 0x8E, 0x02, 9, 1, 2, 3, 4, 5, 6, 2, 1, flags, flags, 0, 0,
        ]
    };
    let folder = Folder::new();
    for name in ["zigbee.pcap", "wpan.pcap"] {
        folder.write(name, capture(IEEE_802_15_4_NO_FCS, [4, 4, 6].map(zigbee)));
    }
    folder.write(
        "ble.pcap",
        capture(BLUETOOTH_LE_LL, [4, 4, 6].map(advertisement)),
    );
    let scripts: Vec<_> = examples
        .iter()
        .filter(|(script, _)| script.contains("tshark -r"))
        .collect();
    assert_eq!(scripts.len(), 3);
    for (script, _) in scripts {
        let outcome = run(&folder, script);
        for line in [
            "3 records over 2 s",
            "New              2",
            "Copies           1",
        ] {
            assert!(outcome.success().contains(line), "{outcome:#?}");
        }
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
