//! Debian's packages unpacked under `target/`, for a program that cannot be installed without
//! removing another. Nothing outside that folder changes.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use super::target_folder;
use crate::command;

/// Lies at the top of the unpacked files under the program's name, and starts the program with the
/// libraries that came with it.
const LAUNCHER: &str = r#"#!/bin/sh
here=${0%/*}
for folder in "$here"/usr/lib/*-linux-* "$here"/lib/*-linux-*; do
    LD_LIBRARY_PATH=$folder${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
done
export LD_LIBRARY_PATH
exec "$here/usr/bin/${0##*/}" "$@"
"#;

/// The script that starts `program`, once that has been unpacked.
pub(super) fn launcher(program: &str) -> PathBuf {
    home().join(program).join(program)
}

/// Whether an unpacked copy runs. It also uses the system's libraries, which may since have gone.
pub(super) fn works(program: &str) -> bool {
    runs(&launcher(program))
}

/// Downloads and unpacks `packages`, which are the program's own and those that it depends on.
pub(super) fn add(program: &str, packages: &[String]) -> Result<()> {
    let destination = home().join(program);
    eprintln!(
        "Unpacking {program} into {} instead.",
        destination.display()
    );
    fs::create_dir_all(home())?;
    // Beside its destination, so that a rename can add the result whole or not at all.
    let work = tempfile::tempdir_in(home())?;
    let (archives, files) = (work.path().join("archives"), work.path().join("files"));
    fs::create_dir(&archives)?;
    fs::create_dir(&files)?;

    let mut download = Command::new("apt-get");
    command::announce_and_run(
        download
            .arg("download")
            .args(packages)
            .current_dir(&archives),
    )?;
    for archive in fs::read_dir(&archives)? {
        let mut extract = Command::new("dpkg-deb");
        command::run(extract.arg("--extract").arg(archive?.path()).arg(&files))?;
    }
    let launcher = files.join(program);
    fs::write(&launcher, LAUNCHER)?;
    command::run(Command::new("chmod").arg("+x").arg(&launcher))?;
    ensure!(runs(&launcher), "the unpacked {program} does not run");

    if destination.exists() {
        fs::remove_dir_all(&destination)?;
    }
    Ok(fs::rename(files, destination)?)
}

fn home() -> PathBuf {
    target_folder().join("unpacked")
}

fn runs(launcher: &Path) -> bool {
    command::succeeds(Command::new(launcher).arg("--version"))
}
