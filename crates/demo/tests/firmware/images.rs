//! Where the filters lie in each image, and the firmware that tests itself.

use std::fs;

use demo::{Scenario, Stage};
use emulator::Board;
use object::{Object, ObjectSection, ObjectSymbol};

use crate::{first_revisions, stage};

/// Fails unless the static called `name` lies in `.bss`, and is large enough to be the filter.
#[track_caller]
fn assert_in_bss(stage: &Stage, name: &str, least_bytes: u64) {
    let image = fs::read(&stage.elf).unwrap();
    let image = object::File::parse(&*image).unwrap();
    // Both of Rust's manglings put a name's length before it. C has none.
    let mangled = format!("{}{name}", name.len());
    let is_wanted = |found: &str| found == name || found.contains(&mangled);
    let mut symbols = image.symbols();
    let symbol = symbols.find(|symbol| symbol.name().is_ok_and(is_wanted));
    let place = format!("{name} in {}", stage.elf.display());
    let symbol = symbol.expect(&place);
    let section = image.section_by_index(symbol.section_index().unwrap());
    assert_eq!(section.unwrap().name(), Ok(".bss"), "{place}");
    assert!(symbol.size() >= least_bytes, "{place}: {}", symbol.size());
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn every_filter_lies_in_bss() {
    for &scenario in Scenario::all() {
        let (name, least_bytes) = match scenario {
            Scenario::Flood => ("FILTER_TABLE", 12_288),
            Scenario::Relay | Scenario::Reboot => ("HEARD", 4_096),
            Scenario::Mesh => ("ROUTER", 4_096),
            Scenario::Sensor => ("MONITOR", 256),
            Scenario::Guard => ("STORED", 600),
            Scenario::Million => ("DEVICES", 1_199_000),
            Scenario::Freertos => ("seen", 4_096),
            // Its filter stays in flash.
            Scenario::Allowlist => continue,
        };
        for &board in scenario.boards() {
            assert_in_bss(&stage(board, scenario), name, least_bytes);
        }
    }
    assert_in_bss(&example("interrupt"), "PEERS", 3_000);
    assert_in_bss(&example("embassy"), "RECENT", 1_024);
}

fn example(name: &str) -> Stage {
    let board = Board::Microbit;
    Stage::new(board, board.build(&["--example", name]).unwrap())
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn the_on_target_suite_passes_on_every_board() {
    for board in first_revisions() {
        let elf = board.build(&["--test", "on_target"]).unwrap();
        let log = Stage::new(board, elf).run_to_exit().unwrap().join("\n");
        assert!(log.contains("running `golden_hashes`"), "{log}");
        assert!(
            log.contains("running `history_with_two_byte_links`"),
            "{log}"
        );
        assert!(log.ends_with("all tests passed!"), "{log}");
    }
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn the_microbits_clock_makes_up_for_a_halt() {
    passes_on_the_microbit("clock");
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn the_models_of_records_pass_on_the_m0() {
    passes_on_the_microbit("records");
    passes_on_the_microbit("short_counters");
    passes_on_the_microbit("long_counters");
}

fn passes_on_the_microbit(test: &str) {
    let board = Board::Microbit;
    let elf = board.build(&["--test", test]).unwrap();
    let log = Stage::new(board, elf).run_to_exit().unwrap().join("\n");
    assert!(log.ends_with("all tests passed!"), "{log}");
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn an_interrupt_and_the_main_loop_share_a_filter_on_the_m0() {
    let log = example("interrupt").run_to_exit().unwrap();
    let rounds = log[0].split(' ').find_map(|word| word.parse::<u32>().ok());
    assert!(rounds > Some(1_900), "they must take turns: {log:?}");
    let intact = "the handler inserted 1900: 1900 stored, 1900 found";
    assert!(log[1].ends_with(intact), "{log:?}");
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn embassy_tasks_share_a_filter_while_it_is_saved_and_restored() {
    let log = example("embassy").run_to_exit().unwrap();
    let number = |line: &String| line.rsplit(' ').find_map(|word| word.parse::<u32>().ok());
    let forwarded: Vec<_> = log.iter().filter_map(number).collect();
    // For each of two boots: during the load, during a save, and of all 300 packets.
    assert!(
        matches!(forwarded[..], [(1..), (1..), 200, (1..), 0, 0]),
        "{log:?}"
    );
}
