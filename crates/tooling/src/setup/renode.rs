//! Renode: the one on the `PATH`, or else conda-forge's, installed under `target/`.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::{command, root};

/// How a person gets it.
pub const INSTRUCTIONS: &str =
    "put `renode` from renode.io on the PATH, or install micromamba so that set-up can fetch it";
const INSTALLER: &str = "micromamba";
/// The models in C# are written for this release.
const PACKAGE: &str = "renode-cli=1.16";

/// Whether it is installed, or can be.
pub fn is_available() -> bool {
    is_installed() || is_on_path(INSTALLER)
}

/// A command that starts it.
pub fn command() -> Command {
    if is_on_path("renode") {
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
    is_on_path("renode") || prefix().join("bin/renode").is_file()
}

pub(super) fn install() -> Result<()> {
    ensure!(is_on_path(INSTALLER), "there is no {INSTALLER}");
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

/// Starting Renode only to ask for its version would take seconds.
fn is_on_path(program: &str) -> bool {
    let file = format!("{program}{}", env::consts::EXE_SUFFIX);
    let path = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&path).any(|folder| folder.join(&file).is_file())
}

fn prefix() -> PathBuf {
    let target = env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into());
    root().join(target).join("renode")
}
