//! `cargo demo --port`, with QEMU's UART on a pty in place of a board.

#![cfg(unix)]

use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use clap::ValueEnum;
use demo::Scenario;
use demo::port::{Port, flashing};
use emulator::{Board, Emulator};
use protocol::replay::{Filter, Reply, Request};
use protocol::{Program, ToBoard, ToHost, frame};
use serde_json::json;
use serialport::{SerialPort, TTYPort};

use crate::{SEED, cargo_demo, reason, stage, stdout, text};

/// Room for a busy machine, and still far below the minute that an emulator is given.
const PROMPTLY: Duration = Duration::from_secs(20);

/// An emulated board, and the port that it is plugged into.
struct Plugged {
    emulator: Emulator,
    device: String,
}

impl Plugged {
    fn boot(board: Board, scenario: Scenario, qemu_args: &[&str]) -> Self {
        // The first -serial is the one that the firmware uses.
        let qemu_args = [&["-serial", "pty"], qemu_args].concat();
        let mut emulator = stage(board, scenario).boot(&qemu_args).unwrap();
        let devices = emulator.monitor("query-chardev", json!({})).unwrap();
        let mut devices = devices.as_array().unwrap().iter();
        let pty = devices.find_map(|device| device["filename"].as_str()?.strip_prefix("pty:"));
        let device = pty.unwrap().to_owned();
        Self { emulator, device }
    }

    fn demo(&self, arguments: &str) -> Command {
        cargo_demo(&format!("--port {} {arguments}", self.device))
    }

    fn control(&mut self, command: &str) {
        self.emulator.monitor(command, json!({})).unwrap();
    }

    /// A board and a demo in the middle of the flood: the firmware logs when it gets its filter.
    fn in_mid_run() -> (Self, Child) {
        let mut board = Self::boot(Board::Microbit, Scenario::Flood, &[]);
        let demo = spawn(board.demo(""));
        board.emulator.await_log(", seed ", 1).unwrap();
        (board, demo)
    }
}

fn spawn(mut demo: Command) -> Child {
    demo.stdout(Stdio::piped()).stderr(Stdio::piped());
    demo.spawn().unwrap()
}

#[track_caller]
fn assert_fails_promptly(demo: Child, expected: &str) {
    let start = Instant::now();
    let output = demo.wait_with_output().unwrap();
    assert!(start.elapsed() < PROMPTLY, "{:?}", start.elapsed());
    assert_eq!(text(&output.stdout), "");
    let reason = reason(output);
    assert!(reason.contains(expected), "{reason}");
}

/// The frames of a quick request and of a slow one.
fn start_and_measure() -> [Vec<u8>; 2] {
    let (kind, keys, rate) = (sievelet::raw::Kind::Bloom as u8, 10, 0.01);
    let (filter, seed) = (Filter::Set { kind, keys, rate }, None);
    let (probes, now_ms) = (demo::fill::PROBES, 0);
    [
        Request::Start { filter, seed },
        Request::Measure { probes, now_ms },
    ]
    .map(|request| demo::link::encode(&ToBoard::Request(request)).unwrap())
}

/// A pty whose far end the test plays itself. The near end keeps the pty alive.
fn bare_pty() -> (TTYPort, TTYPort, String) {
    let (mut far, near) = TTYPort::pair().unwrap();
    far.set_timeout(PROMPTLY).unwrap();
    let device = near.name().unwrap();
    (far, near, device)
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn a_port_gives_the_report_of_the_emulator() {
    for (board, scenario, options) in [
        (Board::Microbit, Scenario::Flood, ""),
        (Board::Stm32f405, Scenario::Flood, "--filter bloom"),
        (Board::Microbit, Scenario::Mesh, ""),
        (Board::Mps2, Scenario::Million, ""),
    ] {
        let arguments = format!("--board {board} --scenario {scenario} --seed {SEED} {options}");
        let over_port = stdout(&mut Plugged::boot(board, scenario, &[]).demo(&arguments));
        assert_eq!(over_port, stdout(&mut cargo_demo(&arguments)));
    }
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn a_board_that_spoke_before_the_port_was_opened_plays_twice() {
    let mut board = Plugged::boot(Board::Microbit, Scenario::Relay, &[]);
    board.emulator.await_log("relay: ", 1).unwrap();
    for _ in 0..2 {
        let report = stdout(&mut board.demo("--scenario relay"));
        let (_, rest) = report.split_once(" 0 missed, ").expect(&report);
        // The board's own seed may cost a packet. A window left from the first run costs hundreds.
        let wrongly_dropped: u32 = rest.split(' ').next().unwrap().parse().expect(&report);
        assert!(wrongly_dropped < 5, "{report}");
    }
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn a_board_may_boot_after_the_port_is_opened() {
    let mut board = Plugged::boot(Board::Stm32f405, Scenario::Relay, &["-S"]);
    let demo = spawn(board.demo("--board stm32f405 --scenario relay --timeout 20"));
    thread::sleep(Duration::from_secs(2));
    board.control("cont");
    let output = demo.wait_with_output().unwrap();
    assert!(output.status.success(), "{}", text(&output.stderr));
    assert!(text(&output.stdout).contains("UART: 0 damaged"));
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn a_run_that_was_cut_short_leaves_no_trace_in_the_next() {
    let board = Plugged::boot(Board::Microbit, Scenario::Flood, &[]);
    let mut port = Port::open(&board.device, PROMPTLY).unwrap();
    port.greet(Program::Replay).unwrap();
    // It leaves a filter, unread replies and half a frame behind.
    let [start, measure] = start_and_measure();
    port.send(&[&start[..], &measure, &measure[..4]].concat())
        .unwrap();
    port.receive(Some).unwrap();
    drop(port);

    let arguments = "--seed 1";
    let over_port = stdout(&mut board.demo(arguments));
    assert_eq!(over_port, stdout(&mut cargo_demo(arguments)));
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn firmware_sends_pulses_during_long_work() {
    let board = Plugged::boot(Board::Microbit, Scenario::Flood, &[]);
    let mut port = Port::open(&board.device, PROMPTLY).unwrap();
    port.greet(Program::Replay).unwrap();
    let mut zeros_before_reply = |request: Vec<u8>| {
        port.send(&request).unwrap();
        let (mut decoder, mut zeros) = (frame::Decoder::default(), 0);
        let reply = port.receive(|byte| {
            zeros += u32::from(byte == frame::PULSE);
            decoder.push::<ToHost<Reply>>(byte)
        });
        reply.unwrap().unwrap();
        zeros
    };
    let [start, measure] = start_and_measure();
    assert_eq!(zeros_before_reply(start), 2);
    assert!(zeros_before_reply(measure) > 40);
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn a_busy_port_is_refused() {
    let board = Plugged::boot(Board::Microbit, Scenario::Flood, &[]);
    let _holder = Port::open(&board.device, PROMPTLY).unwrap();
    let expected = format!("{} is busy", board.device);
    assert_fails_promptly(spawn(board.demo("")), &expected);
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn a_silent_board_is_given_up_on() {
    let board = Plugged::boot(Board::Microbit, Scenario::Flood, &["-S"]);
    assert_fails_promptly(spawn(board.demo("")), "said nothing within 5s");
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn the_wrong_image_is_named() {
    let board = Plugged::boot(Board::Microbit, Scenario::Relay, &[]);
    let expected = "runs the relay image, and this scenario needs replay";
    assert_fails_promptly(spawn(board.demo("")), expected);
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn a_pulled_usb_cable_takes_the_port_away() {
    let (board, demo) = Plugged::in_mid_run();
    board.emulator.stop().unwrap();
    assert_fails_promptly(demo, &format!("lost {}", board.device));
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn a_pulled_wire_leaves_the_port_silent() {
    let (mut board, demo) = Plugged::in_mid_run();
    board.control("stop");
    assert_fails_promptly(demo, "stopped answering for 5s");
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn the_printed_commands_name_an_image_and_a_feature_that_exist() {
    let packages = tooling::cargo::packages("boards").unwrap();
    for &board in Board::all() {
        let name = board.first_revision().to_string();
        let package = packages.iter().find(|package| package["name"] == *name);
        assert!(
            package.unwrap()["features"]["hardware"].is_array(),
            "{board}"
        );

        let image = flashing::image(board, Scenario::Relay);
        let commands = flashing::commands(board, Scenario::Relay).join("\n");
        assert!(commands.contains(image.to_str().unwrap()), "{commands}");
        // The feature does not move the image, so the emulator's build shows where it lands.
        let built = stage(board, Scenario::Relay).elf;
        let in_target = image.strip_prefix("../target").unwrap();
        assert!(built.ends_with(in_target), "{}", built.display());
    }
}

#[test]
fn a_missing_port_is_named_after_the_commands_that_flash() {
    let folder = tempfile::tempdir().unwrap();
    for (board, flash) in [
        ("microbit", "probe-rs download --chip nRF51822_xxAA"),
        ("stm32f405", "probe-rs download --chip STM32F405"),
        ("hifive1-revb", "probe-rs download --chip fe310-g002"),
        ("hifive1", "probe-rs refuses the first HiFive1"),
        ("mps2", "probe-rs has no target for the MPS2"),
    ] {
        let mut demo = cargo_demo(&format!("--board {board} --port absent"));
        let output = demo.current_dir(&folder).output().unwrap();
        let log = text(&output.stderr);
        let build = format!("--features hardware --bin {board}-replay\n");
        assert!(log.contains(&build) && log.contains(flash), "{log}");
        assert!(
            reason(output).starts_with("there is no port absent; "),
            "{log}"
        );
    }
}

#[test]
fn a_file_is_no_port_and_is_left_alone() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut demo = cargo_demo("--port");
    demo.arg(file.path());
    assert_fails_promptly(spawn(demo), "as a serial port");
    assert!(fs::read(file.path()).unwrap().is_empty());
}

#[test]
fn a_scenario_that_needs_the_emulator_says_why() {
    for scenario in Scenario::value_variants() {
        let Some(why) = scenario.why_emulated() else {
            continue;
        };
        let mut demo = cargo_demo(&format!("--scenario {scenario} --port absent"));
        let reason = reason(demo.output().unwrap());
        let expected = format!("because {why}; scenarios that do: flood, relay, mesh, million");
        assert!(reason.ends_with(&expected), "{reason}");
    }
}

#[test]
fn firmware_that_does_not_answer_the_greeting_is_told_apart() {
    let (token, program, credits) = (0, Program::Replay, 6);
    let stale = frame::encode(&ToHost::<()>::Hello {
        token,
        program,
        credits,
    })
    .unwrap();
    let skipped = frame::encode(&ToHost::<()>::Skipped).unwrap();
    for (answer, expected) in [
        (&b"MicroPython\r\n>>> "[..], "runs other firmware"),
        (&stale, "bytes that are no answer"),
        (&skipped, "its image is of another version"),
        (&[frame::PULSE; 3], "still working for an earlier run"),
    ] {
        let (mut far, _near, device) = bare_pty();
        let demo = spawn(cargo_demo(&format!("--port {device} --timeout 2")));
        far.read_exact(&mut [0]).unwrap();
        far.write_all(answer).unwrap();
        assert_fails_promptly(demo, expected);
    }
}

#[test]
fn pulses_prolong_a_wait() {
    const PATIENCE: Duration = Duration::from_secs(2);
    let (mut far, _near, device) = bare_pty();
    let mut port = Port::open(&device, PATIENCE).unwrap();
    thread::scope(|scope| {
        scope.spawn(|| {
            for _ in 0..15 {
                thread::sleep(PATIENCE / 10);
                far.write_all(&[frame::PULSE]).unwrap();
            }
            far.write_all(&[7]).unwrap();
        });
        let answer = port.receive(|byte| (byte != frame::PULSE).then_some(byte));
        assert_eq!(answer.unwrap(), 7);
    });
}
