//! The steps that are cargo's own commands.

use std::process::Command;

use anyhow::{Context, Result};
use tooling::{cargo, command, skip};

use super::workspace::Workspace;

/// Parts of the names of the tests that take seconds each.
const SLOW_TESTS: &[&str] = &[
    "power_cuts::",
    "store_model::",
    "store_images::",
    "_with_guava",
    "c_builds::",
    "c_refusals::",
    "c_sets::",
    "c_sizing::",
    "c_traces::",
    "c_windows::",
    "printed_rust::",
    "mixed_habits",
    "large_windows",
    "the_largest_history",
    "as_the_clock_wraps",
    "_meet_",
    "meets_its_rate_on_a_stream",
];

fn in_each_workspace(check: impl Fn(&Workspace) -> Result<()>) -> Result<()> {
    Workspace::find_all()?.iter().try_for_each(|workspace| {
        check(workspace).with_context(|| format!("in {}", workspace.folder.display()))
    })
}

pub(super) fn formatting() -> Result<()> {
    in_each_workspace(|workspace| command::run(workspace.cargo("fmt").args(["--all", "--check"])))
}

pub(super) fn clippy() -> Result<()> {
    in_each_workspace(|workspace| {
        // Code under `cfg(not(feature = ..))` is seen only by the second pass.
        for features in workspace.feature_flags().iter().chain([&Vec::new()]) {
            for mut cargo in workspace.for_each_target("clippy") {
                cargo.arg("--all-targets").args(features);
                command::run(cargo.args(["--", "-D", "warnings"]))?;
            }
        }
        Ok(())
    })
}

pub(super) fn docs() -> Result<()> {
    in_each_workspace(|workspace| {
        workspace.for_each_target("doc").try_for_each(|mut cargo| {
            cargo.arg("--no-deps").args(&workspace.feature_flags()[0]);
            command::run(cargo.env("RUSTDOCFLAGS", "-D warnings"))
        })
    })
}

/// Unit, integration and doc tests.
pub(super) fn host_tests() -> Result<()> {
    in_each_workspace(|workspace| match workspace.for_host("test") {
        Some(mut cargo) => {
            // The set-up has installed the tools, so no test may skip for want of them.
            cargo.env(skip::REQUIRE_TOOLS, "1");
            command::run(cargo.args(["--all-features", "--no-fail-fast"]))
        }
        None => Ok(()),
    })
}

/// The tests that need QEMU, which a plain `cargo test` leaves out.
pub(super) fn firmware_tests() -> Result<()> {
    let mut cargo = in_top_workspace("test");
    cargo.env(skip::REQUIRE_TOOLS, "1");
    cargo.args(["--test", "firmware", "--test", "boards_manual"]);
    command::run(cargo.args(["--no-fail-fast", "--", "--ignored"]))
}

pub(super) fn quick_clippy() -> Result<()> {
    command::run(in_top_workspace("clippy").args(["--all-targets", "--", "-D", "warnings"]))
}

pub(super) fn quick_tests() -> Result<()> {
    skip::because("--quick leaves out the slow tests, the other workspaces and all firmware");
    let mut cargo = in_top_workspace("test");
    cargo.args(["--quiet", "--"]);
    command::run(cargo.args(SLOW_TESTS.iter().flat_map(|name| ["--skip", name])))
}

/// The same packages and features as in the full steps, so that nothing is built again.
pub(super) fn in_top_workspace(subcommand: &str) -> Command {
    let mut cargo = cargo::in_folder("");
    cargo.args([subcommand, "--locked", "--workspace", "--all-features"]);
    cargo
}
