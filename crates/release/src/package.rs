//! `cargo xtask package`: uses the crates from outside the checkout, by a git URL and from the
//! archives that would be published. It also makes the Arduino library.

use std::env::consts::EXE_SUFFIX;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use emulator::machine::MICROBIT;
use tooling::{cargo, command, root, setup};

use crate::new_user::follow_tutorial;
use crate::{COMMAND, DERIVE, LIBRARIES, arduino, manifest, oldest};

/// Writes the Arduino library's zip. Builds the tutorial's firmware and installs the command, both
/// ways. Then builds each crate with its oldest dependencies.
pub fn run() -> Result<()> {
    let library = arduino::write_zip(&root().join("target"))?;
    eprintln!("The Arduino library is {}", library.display());

    setup::ensure(&MICROBIT.needs())?;
    let work = tempfile::tempdir()?;
    let url = commit_copy(work.path())?;
    follow_tutorial(work.path(), &url, str::to_owned)?;
    install_and_replay(
        work.path(),
        &[
            "--locked".as_ref(),
            "--git".as_ref(),
            url.as_ref(),
            COMMAND.as_ref(),
        ],
    )?;

    let work = tempfile::tempdir()?;
    let unpacked = unpack_archives(work.path())?;
    let by_path = LIBRARIES.map(|library| format!("cargo add --path \"$SIEVELET\"/{library}"));
    follow_tutorial(work.path(), &unpacked.to_string_lossy(), |commands| {
        let others = commands.lines().filter(|line| !line.contains("--git"));
        others
            .chain(by_path.iter().map(String::as_str))
            .collect::<Vec<_>>()
            .join("\n")
    })?;
    install_and_replay(
        work.path(),
        &["--path".as_ref(), unpacked.join(COMMAND).as_ref()],
    )?;
    let mut published = LIBRARIES.into_iter().chain([DERIVE, COMMAND]);
    published.try_for_each(|name| oldest::check(&unpacked.join(name)))
}

/// The step of `cargo xtask test`: the tutorial's firmware, by a git URL.
pub fn check_tutorial() -> Result<()> {
    let work = tempfile::tempdir()?;
    follow_tutorial(work.path(), &commit_copy(work.path())?, str::to_owned)
}

/// Commits the files as they are now to a new repository, and returns its URL.
fn commit_copy(work: &Path) -> Result<String> {
    let copy = work.join("sievelet.git");
    command::run(
        Command::new("git")
            .args(["init", "--quiet", "--bare"])
            .arg(&copy),
    )?;
    let identity = [
        "-c",
        "user.name=xtask",
        "-c",
        "user.email=xtask@example.invalid",
        "-c",
        "commit.gpgsign=false",
    ];
    for step in [
        &["add", "--all"][..],
        &["commit", "--quiet", "--no-verify", "--message=Copy"],
    ] {
        let mut git = Command::new("git");
        git.arg("--git-dir")
            .arg(&copy)
            .arg("--work-tree")
            .arg(root())
            .current_dir(root());
        command::run(git.args(identity).args(step))?;
    }
    Ok(format!("file://{}", copy.display()))
}

/// Returns a folder with each published crate under its name. Inside `work`, those stand in for
/// the registry's.
fn unpack_archives(work: &Path) -> Result<PathBuf> {
    let (built, unpacked) = (work.join("built"), work.join("crates"));
    let names = [DERIVE, LIBRARIES[0], LIBRARIES[1], COMMAND];
    let mut package = cargo::in_folder("");
    // What follows builds every archive, which is all that verifying would do.
    package
        .args([
            "package",
            "--quiet",
            "--allow-dirty",
            "--no-verify",
            "--target-dir",
        ])
        .arg(&built);
    command::run(package.args(names.iter().flat_map(|name| ["--package", name])))?;

    for name in names {
        let manifest = manifest(name)?;
        let version = manifest["version"].as_str().context("no version")?;
        let (archive, folder) = (
            built.join(format!("package/{name}-{version}.crate")),
            unpacked.join(name),
        );
        fs::create_dir_all(&folder)?;
        command::run(
            Command::new("tar")
                .args(["--strip-components=1", "-xzf"])
                .arg(archive)
                .current_dir(&folder),
        )?;
        for file in ["LICENSE-APACHE", "LICENSE-MIT", "README.md"] {
            let packed =
                fs::read(folder.join(file)).with_context(|| format!("{name} lacks {file}"))?;
            ensure!(
                packed == fs::read(root().join(file))?,
                "{name} has another {file}"
            );
        }
    }
    let patches = [DERIVE, LIBRARIES[0], LIBRARIES[1]]
        .map(|name| format!("patch.crates-io.{name}.path = 'crates/{name}'\n"));
    fs::create_dir(work.join(".cargo"))?;
    fs::write(work.join(".cargo/config.toml"), patches.concat())?;
    Ok(unpacked)
}

fn install_and_replay(work: &Path, source: &[&OsStr]) -> Result<()> {
    let mut install = cargo::in_folder(work);
    install
        .args(["install", "--quiet", "--root", ".", "--target-dir"])
        .arg(root().join("target/new-user"));
    command::run(install.args(source))?;

    let data = root().join("crates").join(COMMAND).join("tests/data");
    let mut replay = Command::new(work.join(format!("bin/sievelet{EXE_SUFFIX}")));
    replay
        .arg("replay")
        .arg(data.join("clean.csv"))
        .current_dir(work);
    command::run(replay.args([
        "--last",
        "64",
        "--within",
        "5s",
        "--verdicts",
        "verdicts.txt",
    ]))?;
    let right = fs::read(work.join("verdicts.txt"))? == fs::read(data.join("verdicts.txt"))?;
    ensure!(right, "the installed command gave wrong verdicts");
    Ok(())
}
