//! Installs what a task needs and the machine lacks, saying what, and asking first on a terminal.
//! It removes a package only if a person has said yes to that.

mod managers;
mod packages;
mod plan;
mod question;
pub mod renode;
mod toolchain;
mod unpacked;

use std::path::PathBuf;
use std::{env, fmt};

use anyhow::{Result, bail, ensure};

pub use packages::{ARDUINO_HARDWARE, Package};
use question::Answer;

/// Something that a task cannot do without.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// A compilation target of Rust.
    Target(&'static str),
    /// A component of Rust: `clippy` or `rustfmt`.
    Component(&'static str),
    /// A subcommand of cargo that is a crate of its own.
    Subcommand(&'static str),
    /// A package of the operating system.
    Package(Package),
    /// The emulator Renode.
    Renode,
}

/// Installs those of `needs` that are missing. Silent when none is.
pub fn ensure(needs: &[Need]) -> Result<()> {
    for need in needs {
        if need.is_met()? {
            continue;
        }
        let by_hand = need.instructions();
        eprintln!("{need} is missing.");
        let agreed = question::ask(&format!("Install {need}?"), Answer::Yes)?;
        ensure!(agreed, "{need} is needed; {by_hand}");
        if let Err(error) = need.install() {
            bail!("cannot install {need} ({error:#}); {by_hand}");
        }
        ensure!(
            need.is_met()?,
            "{need} is still not found: is it on the PATH?"
        );
    }
    Ok(())
}

/// Cargo's folder of output, which also holds the programs that are not installed system-wide.
fn target_folder() -> PathBuf {
    let target = env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into());
    crate::root().join(target)
}

impl Need {
    fn is_met(self) -> Result<bool> {
        match self {
            Self::Target(target) => toolchain::has_target(target),
            Self::Component(name) => Ok(toolchain::has_component(name)),
            Self::Subcommand(name) => Ok(toolchain::has_subcommand(name)),
            Self::Package(package) => Ok(package.is_installed()),
            Self::Renode => Ok(renode::is_installed()),
        }
    }

    fn install(self) -> Result<()> {
        match self {
            Self::Target(target) => toolchain::add_target(target),
            Self::Component(name) => toolchain::rustup_add("component", name),
            Self::Subcommand(name) => toolchain::add_subcommand(name),
            Self::Package(package) => package.install(),
            Self::Renode => renode::install(),
        }
    }

    fn instructions(self) -> String {
        match self {
            Self::Target(target) => format!("run: rustup target add {target}"),
            Self::Component(name) => format!("run: rustup component add {name}"),
            Self::Subcommand(name) => format!("run: cargo install --locked cargo-{name}"),
            Self::Package(package) => package.instructions(),
            Self::Renode => renode::INSTRUCTIONS.into(),
        }
    }
}

impl fmt::Display for Need {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Target(target) => write!(f, "Rust's target {target}"),
            Self::Component(name) => write!(f, "Rust's {name}"),
            Self::Subcommand(name) => write!(f, "cargo-{name}"),
            Self::Package(package) => f.write_str(package.file()),
            Self::Renode => f.write_str("Renode (1 GB)"),
        }
    }
}
