//! An emulator that hangs or crashes, and a demo that is killed: no process may stay behind.

#![cfg(unix)]

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, thread};

use demo::Scenario;
use emulator::Board;

use crate::support::write_script;
use crate::{reason, run_image, stage, stdout};

const LIMIT: Duration = Duration::from_secs(60);

/// A demo whose QEMU starts with its processor stopped.
struct HungDemo {
    demo: Child,
    qemu_id: String,
    /// A pipe that QEMU holds open for as long as it lives.
    lifeline: BufReader<File>,
}

impl HungDemo {
    fn start(timeout_seconds: u64) -> Self {
        let elf = stage(Board::Microbit, Scenario::Flood).elf;
        let folder = tempfile::tempdir().unwrap();
        let pipe = folder.path().join("lifeline");
        stdout(Command::new("mkfifo").arg(&pipe));
        write_script(
            &folder.path().join("qemu-system-arm"),
            r#"exec 9>"$LIFELINE"; echo $$ >&9; PATH=${PATH#*:} exec "$QEMU" -S "$@""#,
        );
        let path = format!("{}:{}", folder.path().display(), env::var("PATH").unwrap());
        let demo = run_image(&format!("--board microbit --timeout {timeout_seconds}"))
            .arg(elf)
            .env("PATH", path)
            .env("QEMU", Board::Microbit.machine().qemu.program())
            .env("LIFELINE", &pipe)
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lifeline = BufReader::new(in_time(|| File::open(pipe).unwrap()));
        let mut qemu_id = String::new();
        lifeline.read_line(&mut qemu_id).unwrap();
        Self {
            demo,
            qemu_id,
            lifeline,
        }
    }

    /// Returns how the demo ended, once QEMU has gone too.
    fn finish(mut self) -> std::process::Output {
        in_time(move || self.lifeline.read_to_end(&mut Vec::new()).unwrap());
        self.demo.wait_with_output().unwrap()
    }
}

fn in_time<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(work()));
    receiver
        .recv_timeout(LIMIT)
        .expect("still waiting for QEMU")
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn a_hung_emulator_fails_at_the_time_limit() {
    let reason = reason(HungDemo::start(2).finish());
    assert_eq!(reason, "the firmware did not answer within 2s");
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn a_crashed_emulator_fails_at_once() {
    let hung = HungDemo::start(2 * LIMIT.as_secs());
    let kill = format!("kill -KILL {}", hung.qemu_id);
    stdout(Command::new("sh").args(["-c", &kill]));
    let reason = reason(hung.finish());
    assert!(reason.starts_with("the emulator stopped"), "{reason}");
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn a_killed_demo_takes_its_emulator_along() {
    let mut hung = HungDemo::start(2 * LIMIT.as_secs());
    hung.demo.kill().unwrap();
    assert!(!hung.finish().status.success());
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn firmware_that_faults_fails_the_run() {
    let folder = tempfile::tempdir().unwrap();
    let for_another_chip = folder.path().join("image");
    fs::copy(stage(Board::Mps2, Scenario::Relay).elf, &for_another_chip).unwrap();
    let output = run_image("--board microbit").arg(for_another_chip).output();
    let reason = reason(output.unwrap());
    assert!(reason.starts_with("the emulator stopped"), "{reason}");
}
