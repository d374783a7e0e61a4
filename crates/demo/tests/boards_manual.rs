//! The code in the pages on boards, and cargo's own commands in a board's folder.
//!
//! These replace the demo's binaries and the boards' images, so they run apart from the other tests.

use std::fs;
use std::path::Path;
use std::process::Command;

use emulator::Board;
use object::Object;
use tooling::{cargo, command, manual};

const PAGES: [&str; 3] = [
    "docs/boards.md",
    "docs/radio.md",
    "docs/contributing/porting.md",
];

fn pages() -> String {
    PAGES.map(|page| manual::read(page).unwrap()).concat()
}

/// The pages' code blocks in one language.
fn blocks(language: &str) -> Vec<String> {
    let blocks: Vec<_> = manual::code_blocks(&pages())
        .inspect(|(tag, _)| assert!(["c", "rust", "sh", "text"].contains(tag), "untested: {tag}"))
        .filter(|(tag, _)| *tag == language)
        .map(|(_, code)| code.to_owned())
        .collect();
    assert!(!blocks.is_empty());
    blocks
}

/// The block of text that follows `script` at once, which is a part of its output.
fn shown_output(script: &str) -> Option<String> {
    let pages = pages();
    let (_, rest) = pages.split_once(&format!("```sh\n{script}```\n```text\n"))?;
    rest.split("```").next().map(str::to_owned)
}

fn any_source_contains(folder: &Path, code: &str) -> bool {
    let mut paths = fs::read_dir(folder).unwrap().map(|e| e.unwrap().path());
    paths.any(|path| match path.extension() {
        Some(extension) => extension == "rs" && fs::read_to_string(&path).unwrap().contains(code),
        None => path.is_dir() && !path.ends_with("target") && any_source_contains(&path, code),
    })
}

/// Doc tests run on the host, and so could not compile an interrupt handler.
#[test]
fn each_rust_block_is_a_piece_of_firmware_that_is_built_and_run() {
    for code in blocks("rust") {
        let found = any_source_contains(&tooling::root().join("boards"), &code);
        assert!(found, "no file under boards/ has:\n{code}");
    }
}

#[test]
fn the_scenarios_with_figures_show_their_output() {
    let shown = blocks("sh").into_iter().filter_map(|it| shown_output(&it));
    assert_eq!(shown.count(), 5);
}

#[test]
fn each_c_block_is_a_piece_of_the_relay_in_c() {
    let relay = manual::read("boards/freertos/relay.c").unwrap();
    for code in blocks("c") {
        assert!(relay.contains(&code), "relay.c lacks:\n{code}");
    }
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn the_commands_work() {
    for script in blocks("sh") {
        let mut shell = Command::new("sh");
        let output =
            command::output(shell.args(["-ec", &script]).current_dir(tooling::root())).unwrap();
        assert!(
            output.contains(&shown_output(&script).unwrap_or_default()),
            "{script}{output}"
        );
    }
    for board in Board::all() {
        // A later revision has no folder of its own.
        if *board == board.first_revision() {
            let run = ["run", "--quiet", "--", "--seed", "1"];
            let result = command::output(cargo::in_folder(board.folder()).args(run)).unwrap();
            assert!(result.contains("0 missed, 0 wrongly dropped"), "{result}");
        }
        assert_hardware_build_logs_over_rtt(*board);
    }
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn xtask_hands_over_to_the_demo_and_the_runner() {
    for (arguments, status, expected) in [
        ("demo --help", 0, "Usage: cargo demo [OPTIONS]"),
        ("run -h", 0, "Usage: cargo xtask run [OPTIONS] --board"),
        // Relative to the user's folder, and not to the repository.
        ("run --board microbit boards.md", 1, "md is no firmware"),
    ] {
        let mut cargo = cargo::in_folder("docs");
        let output = cargo.arg("xtask").args(arguments.split(' ')).output();
        let output = output.unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(status), "{said}");
        assert!(said.contains(expected), "{said}");
    }
}

fn assert_hardware_build_logs_over_rtt(board: Board) {
    let relay = board.binary("relay");
    let elf = board.build(&["--bins", "--bin", &relay, "--features", "hardware"]);
    let image = fs::read(elf.unwrap()).unwrap();
    let image = object::File::parse(&*image).unwrap();
    assert!(image.symbol_by_name("_SEGGER_RTT").is_some(), "{board}");
}
