//! The code in docs/boards.md, and cargo's own commands in a board's folder.
//!
//! These replace xtask's binary and the boards' images, so they run apart from the other tests.

use std::fs;
use std::path::Path;
use std::process::Command;

use object::Object;
use xtask::board::Board;
use xtask::{cargo, command, manual};

/// The page's code blocks in one language.
fn blocks(language: &str) -> Vec<String> {
    let page = manual::read("docs/boards.md").unwrap();
    let blocks: Vec<_> = manual::code_blocks(&page)
        .inspect(|(tag, _)| assert!(["rust", "sh", "text"].contains(tag), "untested: {tag}"))
        .filter(|(tag, _)| *tag == language)
        .map(|(_, code)| code.to_owned())
        .collect();
    assert!(!blocks.is_empty());
    blocks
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
        let found = any_source_contains(&xtask::root().join("boards"), &code);
        assert!(found, "no file under boards/ has:\n{code}");
    }
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn the_commands_work() {
    for script in blocks("sh") {
        let mut shell = Command::new("sh");
        command::output(shell.args(["-ec", &script]).current_dir(xtask::root())).unwrap();
    }
    for board in Board::all() {
        let run = ["run", "--quiet", "--", "--seed", "1"];
        let result = command::output(cargo::in_folder(board.folder()).args(run)).unwrap();
        assert!(result.contains("0 missed, 0 wrongly dropped"), "{result}");
        assert_hardware_build_logs_over_rtt(*board);
    }
}

fn assert_hardware_build_logs_over_rtt(board: Board) {
    let relay = board.binary("relay");
    let elf = board.build(&["--bins", "--bin", &relay, "--features", "hardware"]);
    let image = fs::read(elf.unwrap()).unwrap();
    let image = object::File::parse(&*image).unwrap();
    assert!(image.symbol_by_name("_SEGGER_RTT").is_some(), "{board}");
}
