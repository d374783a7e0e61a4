//! The scenarios, and the boards and firmware of each.

use std::fmt;

use clap::ValueEnum;
use emulator::Board;
use tooling::setup::{Need, Package};

/// What to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Scenario {
    /// Replay a mesh flood or your trace, with any filter (every board)
    Flood,
    /// The relay to copy, on the board's own timer (every board)
    Relay,
    /// A managed-flood router, which keeps a record for each packet (microbit)
    Mesh,
    /// Report the readings of I2C sensors when they change, and track who is there (mps2)
    Sensor,
    /// Keep the window in flash across resets, also in mid-save (microbit)
    Reboot,
    /// Keep absent keys off the bus to an I2C EEPROM (mps2)
    Guard,
    /// Query 100,000 device IDs in flash, and replace them over the UART (microbit)
    Allowlist,
    /// Fill and measure a filter for a million keys (mps2)
    Million,
    /// A relay in C, with two FreeRTOS tasks that share a window (mps2)
    Freertos,
    /// A radio mesh of five nRF52840 nodes, in Renode, which is a large download
    Radio,
}

impl Scenario {
    /// Every scenario that runs under QEMU.
    pub fn all() -> &'static [Self] {
        let all = Self::value_variants();
        all.strip_suffix(&[Self::Radio]).unwrap_or(all)
    }

    /// The boards that can run it. The first is the default.
    pub fn boards(self) -> &'static [Board] {
        match self {
            Self::Flood | Self::Relay => Board::all(),
            Self::Sensor | Self::Guard | Self::Million | Self::Freertos => &[Board::Mps2],
            Self::Mesh | Self::Reboot | Self::Allowlist => &[Board::Microbit],
            Self::Radio => &[],
        }
    }

    /// What it takes to build its firmware for a board, and run that.
    pub fn needs(self, board: Board) -> [Need; 2] {
        match self {
            Self::Freertos => [Package::ArmGcc, board.machine().qemu].map(Need::Package),
            _ => board.machine().needs(),
        }
    }

    /// What it needs an emulator for, or `None` if a board on a serial port will do.
    pub fn why_emulated(self) -> Option<&'static str> {
        match self {
            Self::Flood | Self::Relay | Self::Mesh | Self::Million => None,
            Self::Sensor => Some("the emulator plays its sensors"),
            Self::Reboot => Some("the emulator resets the board in the middle of a save"),
            Self::Guard => Some("the emulator fills its EEPROM"),
            Self::Allowlist => Some("the emulator resets the board in the middle of an update"),
            Self::Freertos => Some("its firmware reads and writes files through the emulator"),
            Self::Radio => {
                Some("it runs several boards in Renode, which plays the air between them")
            }
        }
    }

    /// The firmware that it runs.
    pub fn program(self) -> String {
        match self {
            Self::Flood => "replay".to_owned(),
            _ => self.to_string(),
        }
    }
}

impl fmt::Display for Scenario {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}
