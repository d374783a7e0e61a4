//! `cargo xtask semver`: holds the libraries' interface against that of each release.

use std::process::Command;

use anyhow::{Result, ensure};
use tooling::setup::{self, Need};
use tooling::{cargo, command, root};

use crate::LIBRARIES;

/// The commit of every release, oldest first. The compatibility promises hold for each.
const RELEASES: [&str; 2] = [
    "65625158a2450d5f2119299e8543d0bfcf4b663f",
    "2792c309deb1622ae09c8949c563e6fa29e31fa4",
];

/// The options of `cargo xtask semver`.
#[derive(clap::Args)]
pub struct Args {
    /// The commits, tags or branches whose programs must keep compiling. The default is every release
    #[arg(default_values = RELEASES)]
    baselines: Vec<String>,
}

/// Fails on a breaking change, whatever the version numbers would allow. A baseline that fails does
/// not stop the rest.
pub fn run(args: &Args) -> Result<()> {
    for baseline in &args.baselines {
        ensure!(
            is_in_this_clone(baseline),
            "git finds no commit {baseline}; in a shallow clone, run: git fetch --unshallow"
        );
    }
    setup::ensure(&[Need::Subcommand("semver-checks")])?;
    let mut failed = Vec::new();
    for baseline in &args.baselines {
        eprintln!("==> against {baseline}");
        if let Err(error) = check_against(baseline) {
            eprintln!("==> FAILED: {error:#}");
            failed.push(baseline.as_str());
        }
    }
    ensure!(
        failed.is_empty(),
        "the check failed against {}",
        failed.join(", ")
    );
    Ok(())
}

fn is_in_this_clone(commit: &str) -> bool {
    let mut git = Command::new("git");
    git.args(["cat-file", "-e", &format!("{commit}^{{commit}}")]);
    command::succeeds(git.current_dir(root()))
}

fn check_against(baseline: &str) -> Result<()> {
    let mut check = cargo::in_folder("");
    check.args(["semver-checks", "--all-features", "--release-type", "minor"]);
    check.args(LIBRARIES.iter().flat_map(|library| ["--package", library]));
    command::run(check.arg(format!("--baseline-rev={baseline}")))
}
