//! Which Rust the project's figures hold for. Another version generates other code.

use std::process::Command;

use anyhow::{Context, Result};
use tooling::{command, manual, skip};

/// Such as `rustc 1.95.0`.
pub(crate) fn in_use() -> Result<String> {
    let version = command::output(Command::new("rustc").arg("--version"))?;
    let words: Vec<_> = version.split_whitespace().take(2).collect();
    Ok(words.join(" "))
}

/// Whether the compiler in use made this file of `bench/baseline`. If not, it says that `limits`
/// are skipped.
pub fn made_baseline(file: &str, limits: &str) -> Result<bool> {
    let baseline = manual::read(&format!("bench/baseline/{file}"))?;
    let wanted = baseline.lines().next().context("the baseline is empty")?;
    let found = in_use()?;
    if found != wanted {
        skip::with_other_compiler(limits, wanted, &found);
    }
    Ok(found == wanted)
}
