//! Runs firmware that needs nothing from the host.

use std::io::Read;
use std::process::Command;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::process::Process;

/// Runs a [`Machine::command`](crate::Machine::command) until the firmware exits, and returns what
/// it wrote through semihosting. An exit code other than zero is an error, and so is reaching
/// `limit`.
pub fn run_to_exit(qemu: &mut Command, limit: Duration) -> Result<Vec<u8>> {
    output_within(qemu.args(["-serial", "null"]), limit)
}

/// The same for any emulator.
pub(crate) fn output_within(emulator: &mut Command, limit: Duration) -> Result<Vec<u8>> {
    let (mut process, mut stdout) = Process::spawn(emulator)?;
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut output = Vec::new();
        sender.send(stdout.read_to_end(&mut output).map(|_| output))
    });
    let output = receiver
        .recv_timeout(limit)
        .ok()
        .with_context(|| format!("the firmware did not finish within {limit:?}"))??;
    let end = process.wait()?;
    ensure!(
        end.status.success(),
        "{end}\n{}",
        String::from_utf8_lossy(&output)
    );
    Ok(output)
}
