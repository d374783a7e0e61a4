//! `cargo xtask bench --host`: times the filters on this machine.

use anyhow::Result;
use tooling::{cargo, command};

use crate::manual::replace_section;

const PAGE: &str = "bench/baseline/host.md";
/// Marks the rows whose times vary too much between runs to be kept.
const LARGE: &str = "| 10 M |";

pub(crate) fn time(save: bool) -> Result<()> {
    let mut report = String::new();
    for (title, features) in [
        ("with the feature `simd`", "simd"),
        ("without the feature `simd`", ""),
    ] {
        let section = format!(
            "\nBuilt for the default target, {title}:\n\n{}",
            run("bench-host", features)?
        );
        print!("{section}");
        report += &section;
    }
    let lists = format!("Sets that are built once:\n\n{}", run("lists", "")?);
    print!("\n{lists}");
    if save {
        let steady = lists
            .split_inclusive('\n')
            .filter(|row| !row.contains(LARGE));
        replace_section(PAGE, "host lists", &steady.collect::<String>())?;
        replace_section(PAGE, "host", report.trim_start())?;
    }
    Ok(())
}

fn run(program: &str, features: &str) -> Result<String> {
    let mut cargo = cargo::in_folder("bench");
    cargo.args(["run", "--quiet", "--release", "--locked"]);
    cargo.args(["--bin", program, "--features", features]);
    command::output(cargo.env("RUSTFLAGS", ""))
}
