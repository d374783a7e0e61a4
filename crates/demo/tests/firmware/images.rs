//! Where the filters lie in each image, which pins it takes, and the firmware that tests itself.

use std::time::{Duration, Instant};
use std::{fs, thread};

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
            Scenario::Radio => unreachable!("it does not run under QEMU"),
        };
        for &board in scenario.boards() {
            assert_in_bss(&stage(board, scenario), name, least_bytes);
        }
    }
    assert_in_bss(&example("interrupt"), "PEERS", 3_000);
    assert_in_bss(&example("embassy"), "RECENT", 1_024);
    assert_in_bss(&example("embassy"), "SPARE", 1_024);
}

/// QEMU does not emulate these boards' GPIO, but it can log what is written there.
#[track_caller]
fn assert_writes_at_boot(stage: &Stage, device: &str, writes: &[(u32, u32)]) {
    let file = tempfile::NamedTempFile::new().unwrap();
    let logging = ["-d", "unimp", "-D", file.path().to_str().unwrap()];
    let _running = stage.boot(&logging).unwrap();
    let deadline = Instant::now() + stage.patience;
    for (offset, value) in writes {
        let write = format!("write (size 4, offset {offset:#05x}, value {value:#010x})");
        let is_wanted = |line: &str| line.starts_with(device) && line.ends_with(&write);
        while !fs::read_to_string(&file).unwrap().lines().any(is_wanted) {
            assert!(Instant::now() < deadline, "{device} saw no {write}");
            thread::sleep(Duration::from_millis(20));
        }
    }
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn the_stm32f405_gives_pb6_and_pb7_to_its_uart() {
    const AFRL: u32 = 0x20;
    // The register reads as zero here, so each write holds just one pin's function.
    let writes = [6, 7].map(|pin| (AFRL, 7 << (4 * pin)));
    let relay = stage(Board::Stm32f405, Scenario::Relay);
    assert_writes_at_boot(&relay, "GPIOB", &writes);
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn the_mps2_gives_the_shields_pins_to_its_i2c_bus() {
    const ALTFUNCSET: u32 = 0x18;
    let writes = [(ALTFUNCSET, 0x8000), (ALTFUNCSET, 0x0200)];
    for scenario in [Scenario::Sensor, Scenario::Guard] {
        assert_writes_at_boot(&stage(Board::Mps2, scenario), "cmsdk-ahb-gpio", &writes);
    }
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

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn each_way_to_save_masks_interrupts_for_as_long_as_the_manual_says() {
    let exact = ["-icount", "shift=7,align=off,sleep=off"];
    let stage = example("masking");
    let log = stage.boot(&exact).unwrap().await_exit().unwrap();
    let page = tooling::manual::read("docs/boards.md").unwrap();
    for (way, row) in [
        ("copy:", "| Copy the filter"),
        ("snapshot:", "| Make the snapshot"),
    ] {
        let [masked, bytes] = two_numbers_after(way, &log.join("\n"));
        let [stated, stated_bytes] = two_numbers_after(row, &page);
        assert_eq!(bytes, stated_bytes, "{log:?}");
        // Another compiler gives slightly other code.
        assert!(masked.abs_diff(stated) <= stated / 10, "{log:?}");
    }
}

#[track_caller]
fn two_numbers_after(label: &str, text: &str) -> [u32; 2] {
    let (_, rest) = text.split_once(label).expect(label);
    let line = rest.lines().next().unwrap().replace(',', "");
    let numbers = line.split(' ').filter_map(|word| word.parse().ok());
    numbers.collect::<Vec<_>>().try_into().expect(&line)
}
