//! Renode: the one on the `PATH`, or else conda-forge's, installed under `target/`.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};

use super::target_folder;
use crate::command;

/// How a person gets it.
pub const INSTRUCTIONS: &str =
    "put `renode` from renode.io on the PATH, or install micromamba so that set-up can fetch it";
const INSTALLER: &str = "micromamba";
/// The models in C# are written for this release.
const PACKAGE: &str = "renode-cli=1.16";

/// Whether it is installed, or can be.
pub fn is_available() -> bool {
    is_installed() || command::exists(INSTALLER)
}

/// A command that starts it.
pub fn command() -> Command {
    if command::exists("renode") {
        return Command::new("renode");
    }
    // These are what activating the environment would set.
    let mut renode = Command::new(prefix().join("bin/renode"));
    renode
        .env("CONDA_PREFIX", prefix())
        .env("DOTNET_ROOT", prefix().join("lib/dotnet"))
        .env("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1");
    renode
}

pub(super) fn is_installed() -> bool {
    command::exists("renode") || prefix().join("bin/renode").is_file()
}

pub(super) fn install() -> Result<()> {
    ensure!(command::exists(INSTALLER), "there is no {INSTALLER}");
    let mut micromamba = Command::new(INSTALLER);
    micromamba.args([
        "create",
        "--yes",
        "--quiet",
        "--channel=conda-forge",
        PACKAGE,
        "--prefix",
    ]);
    command::announce_and_run(micromamba.arg(prefix()))
}

fn prefix() -> PathBuf {
    target_folder().join("renode")
}
