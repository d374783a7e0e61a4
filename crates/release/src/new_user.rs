//! Follows docs/first-firmware.md to the letter, in an empty folder.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use emulator::machine::MICROBIT;
use tooling::{cargo, command, manual, root};

const PAGE: &str = "docs/first-firmware.md";
const TIME_LIMIT: Duration = Duration::from_secs(60);

/// Makes the project in `folder`, with `source` as the URL of the crates, and boots it twice.
/// `adapt` may change the commands that make it.
pub(crate) fn follow_tutorial(
    folder: &Path,
    source: &str,
    adapt: impl Fn(&str) -> String,
) -> Result<()> {
    let page = manual::read(PAGE)?;
    let blocks: Vec<_> = manual::code_blocks(&page).map(|(_, code)| code).collect();
    let [create, files @ .., expected] = &blocks[..] else {
        anyhow::bail!("the tutorial's recipe has lost its commands or its output");
    };

    let mut shell = Command::new("sh");
    command::run(
        shell
            .args(["-ec", &adapt(create)])
            .env("SIEVELET", source)
            .current_dir(folder),
    )?;
    let project = folder.join("node");
    for file in files {
        // Each begins with a comment that names it.
        let path = project.join(
            file.split_whitespace()
                .nth(1)
                .context("a file has no name")?,
        );
        fs::create_dir_all(path.parent().context("a file has no folder")?)?;
        fs::write(path, file)?;
    }

    let mut build = cargo::for_firmware(&project);
    build
        .args(["build", "--quiet", "--release", "--target-dir"])
        .arg(root().join("target/new-user"));
    let elf = cargo::executable(&mut build)?;
    // `cargo run` would call this runner too, but with no limit on its time.
    let config = fs::read_to_string(project.join(".cargo/config.toml"))?;
    let runner = config
        .split("runner = \"")
        .nth(1)
        .and_then(|rest| rest.split('"').next());
    let runner: Vec<_> = runner
        .context("the recipe has no runner")?
        .split(' ')
        .collect();
    // The recipe has the reader install QEMU. Ours may be unpacked, and so not on the `PATH`.
    let qemu = MICROBIT.qemu;
    ensure!(
        runner[0] == qemu.file(),
        "the recipe's runner is not {}",
        qemu.file()
    );
    let mut printed = Vec::new();
    for _boot in 0..2 {
        let mut emulator = Command::new(qemu.program());
        printed.extend(emulator::run_to_exit(
            emulator.args(&runner[1..]).arg(&elf).current_dir(&project),
            TIME_LIMIT,
        )?);
    }
    let printed = String::from_utf8(printed)?;
    ensure!(
        printed == *expected,
        "the tutorial's firmware printed:\n{printed}"
    );
    eprintln!("the tutorial's firmware dropped its duplicates, also after a reboot");
    Ok(())
}
