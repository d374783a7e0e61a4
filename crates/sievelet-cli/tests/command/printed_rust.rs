//! Whatever Rust the command prints must compile as it stands, without `std`, and tell the truth.

use std::fmt::Write;
use std::process::Command;

use crate::advice_by_counter::{busy_senders, mac_address};
use crate::support::{Folder, Outcome, outside};

const PLANS: [&str; 19] = [
    "--keys 1 --rate 0.5",
    "--keys 1000 --rate 0.7%",
    "--keys 1M --rate 1e-9",
    "--keys 400 --bytes 512",
    "--bytes 4KiB",
    "--bytes 999 --rate 1e-4",
    "--last 1",
    "--last 65536 --rate 1e-9 --within 12d",
    "--last 1000 --within 600_000 --rate 0.001",
    "--last 500 --bytes 2000",
    "--last 240 --within 10min --key-bytes 8 --value-bytes 8",
    "--last 1 --within 1 --key-bytes 0",
    "--last 256 --within 12d --key-bytes 3 --value-bytes 2",
    "--last 65535 --within 9s --key-bytes 1024 --value-bytes 1024",
    "--bytes 4KiB --within 9s --key-bytes 6 --value-bytes 1",
    "--trace clean.csv",
    "--trace counted.csv",
    "--trace counted.csv --key sequence --within 20ms",
    "--trace clean.csv --within 1500ms --rate 1%",
];

/// For each type of key: a list, then a key in it and one not in it, as Rust.
const KEY_LISTS: [(&str, &str, &str, &str); 5] = [
    ("str", "señal\nb\n", "\"señal\"", "\"senal\""),
    ("u32", "7\n0xFFFFFFFF\n", "&u32::MAX", "&8"),
    (
        "u64",
        "7\n9007199254740993\n",
        "&9007199254740993",
        "&9007199254740992",
    ),
    (
        "hex",
        "00:1B:63:84:45:E6\n",
        "&[0x00, 0x1B, 0x63, 0x84, 0x45, 0xE6]",
        "&[0; 6]",
    ),
    ("hex", "0102\n010203\n", "&[1, 2, 3]", "&[1]"),
];

#[test]
fn printed_rust_compiles_and_agrees_with_the_types() {
    let Some(core) = outside("../sievelet/Cargo.toml") else {
        return;
    };
    let crates = core.ancestors().nth(2).unwrap();
    let folder = Folder::new();
    folder.write("counted.csv", busy_senders(mac_address, 4_096, |_| 7));
    // Each piece of printed Rust, with what must hold of it.
    let mut pieces = Vec::new();
    for flags in PLANS {
        let (report, text) = (
            folder.json(&format!("plan {flags}")),
            folder.run(&format!("plan {flags}")),
        );
        let single = [&report["filter"], &report["quicker"], &report["sequences"]];
        let offers = report["filters"].as_array().into_iter().flatten();
        for offer in offers.chain(single.into_iter().filter(|it| !it.is_null())) {
            let rust = offer["rust"].as_str().unwrap();
            assert!(text.success().contains(rust));
            let (bytes, keys, rate) = (
                &offer["ram_bytes"],
                &offer["capacity"],
                offer["rate"].as_f64().unwrap(),
            );
            let check = format!(
                "assert_eq!((size_of::<Seen>(), Seen::SHAPE.capacity()), ({bytes}, {keys}));
                 assert!((Seen::RATE - {rate:?}).abs() <= Seen::RATE * 1e-12);"
            );
            pieces.push((rust.to_owned(), check));
        }
    }
    for filter in ["bloom", "blocked", "counting", "cuckoo", "xor", "guava"] {
        for (key_type, keys, present, absent) in KEY_LISTS {
            let awkward = if cfg!(unix) {
                "\");\\{é}\n"
            } else {
                "');{é}"
            };
            let mut build = folder.command(&format!(
                "build keys --filter {filter} --key-type {key_type} --rate 1e-9"
            ));
            folder.write("keys", keys);
            let report = Outcome::of(build.arg(format!("--output={}{awkward}", pieces.len())));
            let (_, rust) = report.success().split_once("\n\n").unwrap();
            let check = format!(
                "let holds = open_keys().unwrap(); assert!(holds({present}) && !holds({absent}));"
            );
            pieces.push((rust.to_owned(), check));
        }
    }

    let (mut library, mut calls) = ("#![no_std]\n#![deny(warnings)]\n".to_owned(), String::new());
    for (index, (rust, check)) in pieces.iter().enumerate() {
        writeln!(
            library,
            "pub mod piece{index} {{\n{rust}\npub fn check() {{ {check} }}\n}}"
        )
        .unwrap();
        writeln!(calls, "pasted::piece{index}::check();").unwrap();
    }
    let manifest = format!(
        "package = {{ name = 'pasted', edition = '2024' }}
         lib.path = 'lib.rs'
         bin = [{{ name = 'run', path = 'main.rs' }}]
         [workspace]
         [dependencies]
         sievelet.path = {:?}
         sievelet-snapshot = {{ path = {:?}, features = ['guava'] }}",
        crates.join("sievelet"),
        crates.join("sievelet-snapshot"),
    );
    folder
        .write("Cargo.toml", manifest)
        .write("lib.rs", library);
    folder.write(
        "main.rs",
        format!("fn main() {{ {calls} print!(\"agreed\"); }}"),
    );
    // The workspace's versions are the ones that are certain to be downloaded already.
    folder.write(
        "Cargo.lock",
        std::fs::read(crates.join("../Cargo.lock")).unwrap(),
    );
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args([
        "run",
        "--quiet",
        "--offline",
        "--target-dir",
        concat!(env!("CARGO_TARGET_TMPDIR"), "/pasted"),
    ]);
    assert_eq!(
        Outcome::of(cargo.current_dir(folder.path(""))).success(),
        "agreed"
    );
}
