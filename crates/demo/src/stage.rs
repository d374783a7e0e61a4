//! What every scenario starts from: a board, its firmware, and somewhere to show progress.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use emulator::Board;
use emulator::Emulator;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use protocol::Request;
use tooling::setup;

use crate::c_firmware;
use crate::link::Link;
use crate::port::{self, Port, flashing};
use crate::scenario::Scenario;

/// The longest wait for one answer, unless the user says otherwise.
const PATIENCE_SECONDS: u64 = 60;

/// A board and an image for it.
pub struct Stage {
    /// The board.
    pub board: Board,
    /// The firmware.
    pub elf: PathBuf,
    /// The serial port of a physical board. With none, the board is emulated.
    pub port: Option<String>,
    /// The filter's seed, if the run is to be repeatable.
    pub seed: Option<u32>,
    /// The longest wait for one answer.
    pub patience: Duration,
    /// Drawn only on a terminal.
    pub progress: ProgressBar,
}

impl Stage {
    /// A stage for an image that is already built.
    pub fn new(board: Board, elf: PathBuf) -> Self {
        let style = ProgressStyle::with_template("{bar:40} {human_pos} of {human_len}");
        let progress = ProgressBar::no_length().with_style(style.expect("a valid template"));
        Self {
            board,
            elf,
            port: None,
            seed: None,
            patience: Duration::from_secs(PATIENCE_SECONDS),
            progress: progress.with_finish(ProgressFinish::AndClear),
        }
    }

    /// Sets the machine up, and builds a scenario's firmware.
    pub fn build(board: Board, scenario: Scenario) -> Result<Self> {
        setup::ensure(&scenario.needs(board))?;
        let binary = board.binary(&scenario.program());
        if scenario == Scenario::Freertos {
            eprintln!("Building {binary} with {}", setup::Package::ArmGcc.file());
            return Ok(Self::new(board, c_firmware::build(&binary)?));
        }
        eprintln!("Building {binary} for {}", board.machine().target);
        Ok(Self::new(board, board.build(&["--bin", &binary])?))
    }

    /// A stage for a board on a serial port. It builds nothing, and says how to flash the board.
    pub fn on_port(board: Board, scenario: Scenario, device: &str) -> Self {
        let binary = board.binary(&scenario.program());
        eprintln!("The board must run {binary}. For another board, give --board. To flash it:\n");
        for command in flashing::commands(board, scenario) {
            eprintln!("    {command}");
        }
        eprintln!();
        let elf = board.folder().join(flashing::image(board, scenario));
        Self {
            port: Some(device.to_owned()),
            patience: Duration::from_secs(port::PATIENCE_SECONDS),
            ..Self::new(board, tooling::root().join(elf))
        }
    }

    /// Boots the firmware, with more arguments for QEMU. Its log goes to standard error.
    pub fn boot(&self, qemu_args: &[&str]) -> Result<Emulator> {
        let mut qemu = self.board.machine().command(&self.elf);
        let (board, progress) = (self.board, self.progress.clone());
        let show = move |line: &str| progress.suspend(|| eprintln!("[{board}] {line}"));
        Emulator::boot(qemu.args(qemu_args), &self.elf, self.patience, show)
    }

    /// Runs firmware that needs no host, and returns its log. Counting instructions lets an
    /// interrupt strike between any two of them, as on a chip.
    pub fn run_to_exit(&self) -> Result<Vec<String>> {
        self.boot(&["-icount", "shift=6,sleep=off"])?.await_exit()
    }

    /// Boots the firmware, or opens its port, and waits until it is ready.
    pub fn connect<R: Request>(&self, qemu_args: &[&str]) -> Result<Link<R>> {
        match &self.port {
            Some(device) => Link::over_port(Port::open(device, self.patience)?),
            None => Link::open(self.boot(qemu_args)?),
        }
    }

    /// The seed to send, or `None` to leave it to the board's generator.
    pub fn seed_unless_board_draws(&self) -> Option<u32> {
        (self.seed.is_some() || !self.board.has_rng()).then(|| self.seed_or_random())
    }

    /// The seed for a scenario in which the host has to know it.
    pub fn seed_or_random(&self) -> u32 {
        self.seed.unwrap_or_else(|| fastrand::u32(..))
    }

    /// Starts the progress bar afresh.
    pub fn expect_steps(&self, steps: usize) {
        self.progress.set_length(steps as u64);
        self.progress.reset();
    }

    /// Advances the progress bar for each item that is taken.
    pub fn counting<I: Iterator>(&self, items: I) -> impl Iterator<Item = I::Item> {
        items.inspect(|_| self.progress.inc(1))
    }
}

/// A path as the value of one of QEMU's options, in which a comma must be doubled.
pub fn qemu_path(path: &Path) -> String {
    path.to_string_lossy().replace(',', ",,")
}
