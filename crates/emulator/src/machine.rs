//! The machines that QEMU emulates.

use std::path::Path;
use std::process::Command;

use tooling::setup::{Need, Package};

/// A machine that QEMU emulates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Machine {
    /// QEMU's name for it, with any options.
    pub name: &'static str,
    /// The Rust target that it runs.
    pub target: &'static str,
    /// The emulator that has it.
    pub qemu: Package,
}

/// The BBC micro:bit v1: a Cortex-M0 with 16 KiB of RAM.
pub const MICROBIT: Machine = Machine {
    name: "microbit",
    target: "thumbv6m-none-eabi",
    qemu: Package::QemuArm,
};

/// Arm's MPS2 with a Cortex-M4 and 4 MiB of RAM.
pub const MPS2_AN386: Machine = Machine {
    name: "mps2-an386",
    target: "thumbv7em-none-eabihf",
    qemu: Package::QemuArm,
};

/// The Netduino Plus 2: an STM32F405.
pub const NETDUINO_PLUS_2: Machine = Machine {
    name: "netduinoplus2",
    ..MPS2_AN386
};

/// The HiFive1: an FE310 with 16 KiB of RAM. The chip lacks `lr` and `sc`, so its target has no
/// atomic instructions.
pub const SIFIVE_E: Machine = Machine {
    name: "sifive_e",
    target: "riscv32imc-unknown-none-elf",
    qemu: Package::QemuRiscv,
};

/// The HiFive1 Rev B, whose boot loader jumps to another address.
pub const SIFIVE_E_REV_B: Machine = Machine {
    name: "sifive_e,revb=true",
    ..SIFIVE_E
};

impl Machine {
    /// What it takes to build firmware for it and run that.
    pub const fn needs(&self) -> [Need; 2] {
        [Need::Target(self.target), Need::Package(self.qemu)]
    }

    /// The command that boots `elf`, with semihosting on standard output.
    pub fn command(&self, elf: &Path) -> Command {
        let mut qemu = Command::new(self.qemu.program());
        qemu.args(["-M", self.name, "-display", "none", "-monitor", "none"])
            .args(["-semihosting-config", "enable=on,target=native"])
            .arg("-kernel")
            .arg(elf);
        qemu
    }
}
