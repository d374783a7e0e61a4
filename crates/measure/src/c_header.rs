//! The instructions and the flash of the C header's window, measured as those of the Rust one are.

use std::fs;
use std::hash::{DefaultHasher, Hasher};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tooling::setup::{Need, Package};
use tooling::{arm_gcc, command, root, skip};

use crate::build::{Build, FAST, SMALL};
use crate::cores::CORES;
use crate::figures::Figures;
use crate::manual::{PERFORMANCE, replace_section, table, whole};
use crate::thumb::Image;

const TIME_LIMIT: Duration = Duration::from_secs(120);
const PART: &[&str] = &["c"];
/// The compiler's name for each of the first [`CORES`], and its convention for floats.
const CPUS: [(&str, &str); 2] = [("cortex-m0", "soft"), ("cortex-m4", "hard")];
/// What the M0 may not exceed, with this release of the compiler.
const LIMITS: [(&str, f64); 3] = [
    ("new mean", 260.0),
    ("duplicate mean", 175.0),
    ("flash", 1_000.0),
];
const LIMITS_RELEASE: &str = "12.";

/// What the measurement needs of the machine.
pub fn needs() -> Vec<Need> {
    let machines = CORES
        .iter()
        .take(CPUS.len())
        .flat_map(|(_, machine, _)| machine.needs());
    machines.chain([Need::Package(Package::ArmGcc)]).collect()
}

/// Prints the table, and with `save` writes it into the manual.
pub(crate) fn show(save: bool) -> Result<()> {
    let figures = measure(CPUS.len())?;
    let mut rows = Vec::new();
    for (core, ..) in &CORES[..CPUS.len()] {
        let cell = |quantity| figure(&figures, core, quantity).map(whole);
        let means = format!("{} / {}", cell("new mean")?, cell("duplicate mean")?);
        rows.push(vec![
            core.to_string(),
            cell("bytes")?,
            means,
            cell("flash")?,
        ]);
    }
    let table = table(
        &["Core", "RAM", "Instructions, new / duplicate", "Flash"],
        rows,
    );
    println!("\n## The C header\n\n{table}");
    if save {
        replace_section(PERFORMANCE, "c header", &table)?;
    }
    Ok(())
}

/// A step of `cargo xtask test`.
pub fn check() -> Result<()> {
    let figures = measure(1)?;
    let release = command::output(arm_gcc::command(CPUS[0].0).arg("-dumpversion"))?;
    if !release.starts_with(LIMITS_RELEASE) {
        let wanted = format!("GCC {LIMITS_RELEASE}x");
        skip::with_other_compiler("the C header's limits", &wanted, release.trim());
        return Ok(());
    }
    for (quantity, limit) in LIMITS {
        let value = figure(&figures, "M0", quantity)?;
        eprintln!("The C header on the M0, {quantity}: {value}");
        ensure!(value <= limit, "that is over {limit}");
    }
    Ok(())
}

fn figure(figures: &Figures, core: &str, quantity: &str) -> Result<f64> {
    let value = figures.get(&[core, "C", "4", quantity]);
    value.with_context(|| format!("the firmware gave no {quantity}"))
}

fn measure(cores: usize) -> Result<Figures> {
    let mut figures = Figures::default();
    for ((core, machine, flags), cpu) in CORES.into_iter().zip(CPUS).take(cores) {
        let object = compile(cpu)?;
        let counts = Build {
            program: "counts",
            target: machine.target,
            opt_level: FAST,
            features: "",
        };
        let mut qemu = machine.command(&counts.link_with(PART, Some(&object))?);
        let output = emulator::run_to_exit(qemu.args(flags), TIME_LIMIT)?;
        figures.add_lines(&[core], &String::from_utf8(output)?)?;

        let footprint = Build {
            program: "footprint",
            opt_level: SMALL,
            ..counts
        };
        let image = Image::read(&footprint.link_with(PART, Some(&object))?)?;
        let added = image.flash - footprint.image(&["nothing"])?.flash;
        figures.add(&[core, "C", "4", "flash"], added as f64);
    }
    Ok(figures)
}

/// The object file is named by its content, so that cargo links again when that changes.
fn compile((cpu, floats): (&str, &str)) -> Result<PathBuf> {
    let folder = root().join("bench/target/c");
    fs::create_dir_all(&folder)?;
    let fresh = folder.join(format!("{cpu}.o"));
    let mut gcc = arm_gcc::command(cpu);
    gcc.arg(format!("-mfloat-abi={floats}"));
    command::run(gcc.args(["-c", "bench/c/window.c", "-o"]).arg(&fresh))?;
    let mut hasher = DefaultHasher::new();
    hasher.write(&fs::read(&fresh)?);
    let named = folder.join(format!("{:016x}.o", hasher.finish()));
    fs::rename(fresh, &named)?;
    Ok(named)
}
