//! Runs a script in Renode, for the chips that QEMU lacks. The platforms are our own files, because
//! Renode's would download a description of the chip.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use defmt_decoder::{DecodeError, Table};
use tempfile::TempDir;
use tooling::setup::renode;

use crate::batch::output_within;

const FILES: [(&str, &str); 3] = [
    ("models.cs", include_str!("models.cs")),
    ("nrf52840.repl", include_str!("nrf52840.repl")),
    ("stm32f405.repl", include_str!("stm32f405.repl")),
];
const IMAGE: &str = "firmware.elf";
/// Lower levels would report every register that our platforms leave out.
const ERROR_LEVEL: u8 = 3;
const FINISHED: &str = "the script has finished";

/// A script, and a folder for the files that it reads and writes.
pub struct Session {
    folder: TempDir,
    script: String,
}

impl Session {
    /// The same seed and script give the same run.
    pub fn new(elf: &Path, seed: u32) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        for (name, text) in FILES {
            fs::write(folder.path().join(name), text)?;
        }
        fs::copy(elf, folder.path().join(IMAGE))?;
        let mut session = Self {
            folder,
            script: String::new(),
        };
        session.add(format!("include {}", session.path("models.cs")));
        session.add(format!("emulation SetSeed {}", seed.cast_signed()));
        session.add("emulation SetGlobalSerialExecution true");
        session.add(format!("logLevel {ERROR_LEVEL}"));
        // Machines exchange their frames this often, in seconds. A shorter time makes the run slow.
        session.add("emulation SetGlobalQuantum \"0.001\"");
        session.add("emulation SetGlobalAdvanceImmediately true");
        Ok(session)
    }

    /// Adds lines to the script.
    pub fn add(&mut self, lines: impl AsRef<str>) {
        self.script += lines.as_ref();
        self.script.push('\n');
    }

    /// Adds a machine with the image in its flash, and selects it. `chip` names one of our platforms.
    pub fn add_machine(&mut self, name: &str, chip: &str) {
        let (platform, image) = (self.path(&format!("{chip}.repl")), self.path(IMAGE));
        self.add(format!(
            "mach create \"{name}\"\nmachine LoadPlatformDescription {platform}"
        ));
        self.add(format!("sysbus LoadELF {image}"));
    }

    /// A file of the folder, as the script names it.
    pub fn path(&self, file: &str) -> String {
        format!("{:?}", self.folder.path().join(file))
    }

    /// Runs the script to its end, or for at most `limit`.
    pub fn run(&mut self, limit: Duration) -> Result<()> {
        // A script that fails leaves no exit code, so it ends with a line that we can look for.
        self.add(format!("log \"{FINISHED}\" {ERROR_LEVEL}"));
        fs::write(self.folder.path().join("script.resc"), &self.script)?;
        let mut renode = renode::command();
        // With a configuration of its own, it writes nothing into the user's home.
        renode
            .current_dir(self.folder.path())
            .env("XDG_CONFIG_HOME", self.folder.path())
            .args([
                "--disable-gui",
                "--console",
                "--plain",
                "script.resc",
                "--execute",
                "quit",
            ]);
        let said = output_within(&mut renode, limit)?;
        let said = String::from_utf8_lossy(&said);
        ensure!(said.contains(FINISHED), "Renode stopped early:\n{said}");
        Ok(())
    }

    /// A file that the run has written. One that it never wrote to is empty.
    pub fn read(&self, file: &str) -> Vec<u8> {
        fs::read(self.folder.path().join(file)).unwrap_or_default()
    }

    /// The messages of a log that `probe Drain` has written, without their times and levels.
    pub fn log(&self, file: &str) -> Result<Vec<String>> {
        let table = Table::parse(&self.read(IMAGE))?.context("the image has no defmt table")?;
        let (mut decoder, mut messages) = (table.new_stream_decoder(), Vec::new());
        decoder.received(&self.read(file));
        loop {
            match decoder.decode() {
                Ok(frame) => messages.push(frame.display_message().to_string()),
                Err(DecodeError::UnexpectedEof) => return Ok(messages),
                Err(error) => return Err(error).context("the log is damaged"),
            }
        }
    }
}
