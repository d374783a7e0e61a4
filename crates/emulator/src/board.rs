//! The boards under boards/, and how to build their firmware.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::ValueEnum;
use tooling::cargo;

use crate::machine::{self, Machine};

/// A board. Its name is also that of its folder and its package, which a later revision shares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Board {
    /// BBC micro:bit v1: Cortex-M0, 16 KiB of RAM
    Microbit,
    /// STM32F405: Cortex-M4, 128 KiB
    Stm32f405,
    /// Arm MPS2 AN386: Cortex-M4, 4 MiB, I2C
    Mps2,
    /// SiFive HiFive1: RISC-V, 16 KiB
    Hifive1,
    /// SiFive HiFive1 Rev B: the same, with its program elsewhere in flash
    Hifive1Revb,
}

impl Board {
    /// Every board.
    pub fn all() -> &'static [Self] {
        Self::value_variants()
    }

    /// What QEMU emulates it as.
    pub fn machine(self) -> Machine {
        match self {
            Self::Microbit => machine::MICROBIT,
            Self::Stm32f405 => machine::NETDUINO_PLUS_2,
            Self::Mps2 => machine::MPS2_AN386,
            Self::Hifive1 => machine::SIFIVE_E,
            Self::Hifive1Revb => machine::SIFIVE_E_REV_B,
        }
    }

    /// The board whose code it runs: itself, unless it is a later revision.
    pub fn first_revision(self) -> Self {
        match self {
            Self::Hifive1Revb => Self::Hifive1,
            _ => self,
        }
    }

    /// Whether QEMU emulates a random number generator for it.
    pub fn has_rng(self) -> bool {
        self == Self::Microbit
    }

    /// Its folder, relative to the repository.
    pub fn folder(self) -> PathBuf {
        Path::new("boards").join(self.first_revision().to_string())
    }

    /// The name of a program's binary. Two boards share a target, and so a folder of output.
    pub fn binary(self, program: &str) -> String {
        format!("{self}-{program}")
    }

    /// Builds the image that `selection` names, as in `["--example", "embassy"]`.
    pub fn build(self, selection: &[&str]) -> Result<PathBuf> {
        cargo::build_firmware(self.folder(), self.machine().target, selection)
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = self.to_possible_value().expect("no board is hidden");
        f.write_str(value.get_name())
    }
}
