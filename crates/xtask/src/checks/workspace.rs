//! Finds the repository's Cargo workspaces, and which target each package is for.
//!
//! A package is for the host unless its manifest lists other targets:
//!
//! ```toml
//! [package.metadata.firmware]
//! targets = ["thumbv6m-none-eabi"]
//! # If only one of its features can be on, those other than the default:
//! alternatives = ["other-board"]
//! ```

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;
use tooling::{cargo, root};

pub(super) struct Workspace {
    pub folder: PathBuf,
    packages: Vec<Package>,
}

struct Package {
    name: String,
    /// Empty for a package that runs on the host.
    targets: Vec<String>,
    alternatives: Vec<String>,
}

impl Workspace {
    pub fn find_all() -> Result<Vec<Self>> {
        let mut folders = Vec::new();
        collect_folders(root(), &mut folders)?;
        folders.sort();
        folders.into_iter().map(Self::read).collect()
    }

    fn read(folder: PathBuf) -> Result<Self> {
        let packages = cargo::packages(&folder)?;
        let packages = packages.iter().map(Package::read).collect::<Result<_>>()?;
        Ok(Self { folder, packages })
    }

    pub fn cargo(&self, subcommand: &str) -> Command {
        let mut cargo = cargo::in_folder(&self.folder);
        cargo.arg(subcommand);
        cargo
    }

    /// The flags that together turn on every feature, each for a command of its own.
    pub fn feature_flags(&self) -> Vec<Vec<&str>> {
        let alternatives = self
            .packages
            .iter()
            .flat_map(|package| &package.alternatives);
        let flags: Vec<_> = alternatives
            .map(|it| vec!["--no-default-features", "--features", it])
            .collect();
        match flags.is_empty() {
            true => vec![vec!["--all-features"]],
            false => flags,
        }
    }

    /// One command for all the host's packages, if there are any.
    pub fn for_host(&self, subcommand: &str) -> Option<Command> {
        self.packages.iter().find(|p| p.targets.is_empty())?;
        let mut cargo = self.cargo(subcommand);
        cargo.args(["--locked", "--workspace"]);
        for firmware in self.packages.iter().filter(|p| !p.targets.is_empty()) {
            cargo.args(["--exclude", &firmware.name]);
        }
        Some(cargo)
    }

    /// The host's command, then one for each firmware package and target. Those go one by one
    /// because the features of two boards conflict.
    pub fn for_each_target(&self, subcommand: &str) -> impl Iterator<Item = Command> {
        let firmware = self.packages.iter().flat_map(move |package| {
            package.targets.iter().map(move |target| {
                let mut cargo = self.cargo(subcommand);
                cargo.args(["--locked", "--package", &package.name, "--target", target]);
                cargo
            })
        });
        self.for_host(subcommand).into_iter().chain(firmware)
    }
}

impl Package {
    fn read(package: &Value) -> Result<Self> {
        let name: String = serde_json::from_value(package["name"].clone())?;
        let targets = package["metadata"]["firmware"]["targets"].clone();
        let targets = serde_json::from_value::<Option<_>>(targets)
            .with_context(|| format!("{name}: metadata.firmware.targets is no list of names"))?
            .unwrap_or_default();
        let alternatives = package["metadata"]["firmware"]["alternatives"].clone();
        let alternatives = serde_json::from_value::<Option<_>>(alternatives)?.unwrap_or_default();
        Ok(Self {
            name,
            targets,
            alternatives,
        })
    }
}

fn collect_folders(folder: &Path, found: &mut Vec<PathBuf>) -> Result<()> {
    let manifest = fs::read_to_string(folder.join("Cargo.toml")).unwrap_or_default();
    if manifest.lines().any(|line| line.trim() == "[workspace]") {
        found.push(folder.to_owned());
    }
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if entry.file_type()?.is_dir() && name != "target" && !name.starts_with('.') {
            collect_folders(&entry.path(), found)?;
        }
    }
    Ok(())
}
