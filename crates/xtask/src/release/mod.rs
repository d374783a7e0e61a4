//! What a release must pass: a new user's first steps, each feature alone, and the old interface.

pub mod features;
mod new_user;
pub mod package;
pub mod semver;

/// The published crates that firmware links.
const LIBRARIES: [&str; 2] = ["sievelet", "sievelet-snapshot"];
/// The published command.
const COMMAND: &str = "sievelet-cli";

/// The root workspace's description of one of its packages.
fn manifest(name: &str) -> anyhow::Result<serde_json::Value> {
    use anyhow::Context;

    let query = ["metadata", "--no-deps", "--format-version=1"];
    let metadata = crate::command::output(crate::cargo::in_folder("").args(query))?;
    let metadata: serde_json::Value = serde_json::from_str(&metadata)?;
    let mut packages = metadata["packages"]
        .as_array()
        .context("no packages")?
        .iter();
    packages
        .find(|package| package["name"] == name)
        .cloned()
        .with_context(|| format!("no package {name}"))
}
