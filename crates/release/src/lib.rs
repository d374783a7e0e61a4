//! What a release must pass: a new user's first steps, each feature alone, and the old interface.

pub mod arduino;
pub mod features;
mod new_user;
mod oldest;
pub mod package;
pub mod semver;

/// The published crates that firmware links.
const LIBRARIES: [&str; 2] = ["sievelet", "sievelet-snapshot"];
/// The published derive macros, which users reach through the core.
const DERIVE: &str = "sievelet-derive";
/// The published command.
const COMMAND: &str = "sievelet-cli";

/// The root workspace's description of one of its packages.
fn manifest(name: &str) -> anyhow::Result<serde_json::Value> {
    use anyhow::Context;

    tooling::cargo::packages("")?
        .into_iter()
        .find(|package| package["name"] == name)
        .with_context(|| format!("no package {name}"))
}
