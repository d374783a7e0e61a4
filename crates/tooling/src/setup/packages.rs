//! Packages of the operating system that a task may need.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};

use super::managers::{Manager, Outcome};
use super::unpacked;
use crate::command;

/// A package of the operating system.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Package {
    /// QEMU for Cortex-M.
    QemuArm,
    /// QEMU for 32-bit RISC-V.
    QemuRiscv,
    /// A JDK, to run Guava.
    Java,
    /// The oracle for the tests of Guava's format.
    Guava,
    /// The host's C and C++ compilers, for the tests of the C header.
    CCompiler,
    /// A second compiler, whose warnings differ.
    Clang,
    /// The C compiler for Cortex-M.
    ArmGcc,
    /// CMake, for the test of the header's build file.
    Cmake,
    /// The build tool that CMake drives.
    Make,
    /// Git, for the tests that fetch the project by a URL.
    Git,
    /// Wireshark's command, for the manual's lines that turn a capture into a trace.
    Tshark,
    /// util-linux's `script`, which gives a test a terminal.
    Script,
    /// The program that the Arduino IDE builds a sketch with.
    ArduinoBuilder,
    /// Arduino's core for AVR boards, which brings the compiler and its C library.
    ArduinoCore,
    /// The emulator for AVR.
    Simavr,
    /// The runtimes of clang's sanitizers, which Linux keeps in a package of their own.
    ClangSanitizers,
}

/// Where Debian and Fedora keep Guava.
const GUAVA_JARS: [&str; 2] = [
    "/usr/share/java/guava.jar",
    "/usr/share/java/guava/guava.jar",
];

/// Where Debian keeps Arduino's cores.
pub const ARDUINO_HARDWARE: &str = "/usr/share/arduino/hardware";

impl Package {
    /// The program or file that the package is wanted for.
    pub fn file(self) -> &'static str {
        match self {
            Self::QemuArm => "qemu-system-arm",
            Self::QemuRiscv => "qemu-system-riscv32",
            Self::Java => "javac",
            Self::Guava => "guava.jar",
            Self::CCompiler => "c++",
            Self::Clang => "clang",
            Self::ArmGcc => "arm-none-eabi-gcc",
            Self::Cmake => "cmake",
            Self::Make => "make",
            Self::Git => "git",
            Self::Tshark => "tshark",
            Self::Script => "script",
            Self::ArduinoBuilder => "arduino-builder",
            Self::ArduinoCore => "Arduino.h",
            Self::Simavr => "simavr",
            Self::ClangSanitizers => "libclang_rt.asan",
        }
    }

    /// What to start: the program on the `PATH`, or else the copy that the set-up has unpacked.
    pub fn program(self) -> PathBuf {
        let launcher = unpacked::launcher(self.file());
        if !command::exists(self.file()) && launcher.is_file() {
            return launcher;
        }
        self.file().into()
    }

    /// Whether it is installed, or this machine's package manager has it.
    pub fn is_available(self) -> bool {
        self.is_installed() || self.source().is_some()
    }

    /// Whether it works from any folder. The others look for their files at fixed paths.
    fn can_be_unpacked(self) -> bool {
        matches!(self, Self::QemuArm | Self::QemuRiscv)
    }

    /// Whether the machine has it.
    pub fn is_installed(self) -> bool {
        match self {
            Self::ClangSanitizers => {
                let folder = command::output(Command::new("clang").arg("--print-runtime-dir"));
                let files = fs::read_dir(folder.unwrap_or_default().trim());
                let mut names = files
                    .into_iter()
                    .flatten()
                    .flatten()
                    .map(|it| it.file_name());
                names.any(|name| name.to_string_lossy().starts_with(self.file()))
            }
            Self::Guava => GUAVA_JARS.iter().any(|jar| Path::new(jar).is_file()),
            Self::ArduinoCore => {
                let core = Path::new(ARDUINO_HARDWARE).join("arduino/avr/cores/arduino");
                core.join(self.file()).is_file()
            }
            _ => command::exists(self.file()) || unpacked::works(self.file()),
        }
    }

    pub(super) fn install(self) -> Result<()> {
        let (manager, name) = self.source().context("no known package manager has it")?;
        match manager.install(name)? {
            Outcome::Installed => Ok(()),
            Outcome::Declined {
                archives: Some(archives),
                ..
            } if self.can_be_unpacked() => unpacked::add(self.file(), &archives),
            Outcome::Declined { removed, .. } => bail!("it would remove {removed}"),
        }
    }

    pub(super) fn instructions(self) -> String {
        let Some((manager, name)) = self.source() else {
            return match self {
                Self::QemuArm | Self::QemuRiscv => "see https://www.qemu.org/download/".into(),
                Self::Java => "install a JDK, version 11 or later".into(),
                Self::CCompiler => "install a C and C++ compiler".into(),
                Self::Guava => format!("put Guava's jar at {}", GUAVA_JARS[0]),
                _ => format!("install {}", self.file()),
            };
        };
        format!("run: {}", manager.by_hand(name))
    }

    fn source(self) -> Option<(&'static Manager, &'static str)> {
        let manager = Manager::find()?;
        Some((manager, manager.names[self as usize]?))
    }
}
