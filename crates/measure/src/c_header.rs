//! The instructions and the flash of the C header's types, measured as those of the Rust ones are.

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
use crate::instruction_tables::{RECORD_CALLS, WINDOW_CALLS};
use crate::manual::{PERFORMANCE, replace_section, table, whole};
use crate::thumb::Image;

const TIME_LIMIT: Duration = Duration::from_secs(120);
const PART: &[&str] = &["c"];
/// The compiler's name for each of the first [`CORES`], and its convention for floats.
const CPUS: [(&str, &str); 2] = [("cortex-m0", "soft"), ("cortex-m4", "hard")];
const LIMITS_RELEASE: &str = "12.";

/// A type that the firmware counts.
struct Subject {
    title: &'static str,
    /// Its name and the bytes of its keys, in the firmware's lines.
    row: [&'static str; 2],
    calls: &'static [&'static str],
    /// What starts the names of its functions in `history_flash.c`, if it has any there.
    router: Option<&'static str>,
    /// What it may not exceed with that release of the compiler: the means of its calls on each
    /// of [`CPUS`], and its flash on the M0.
    limits: ([[f64; 2]; 2], f64),
}

const SUBJECTS: [Subject; 3] = [
    Subject {
        title: "TimedDedup",
        row: ["C", "4"],
        calls: WINDOW_CALLS,
        router: None,
        limits: ([[260.0, 175.0], [185.0, 120.0]], 1_000.0),
    },
    Subject {
        title: "History with a clock",
        row: ["C, with a clock", "8"],
        calls: RECORD_CALLS,
        router: Some("timed"),
        limits: ([[195.0, 150.0], [145.0, 118.0]], 950.0),
    },
    Subject {
        title: "History with no clock",
        row: ["C, no clock", "8"],
        calls: RECORD_CALLS,
        router: Some("untimed"),
        limits: ([[165.0, 125.0], [120.0, 93.0]], 550.0),
    },
];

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
    let figures = measure()?;
    let mut rows = Vec::new();
    for subject in &SUBJECTS {
        for (core, ..) in &CORES[..CPUS.len()] {
            let cell = |quantity| subject.figure(&figures, core, quantity).map(whole);
            let means = subject.means(&figures, core)?.map(whole).join(" / ");
            rows.push(vec![
                subject.title.into(),
                core.to_string(),
                cell("bytes")?,
                means,
                cell("flash")?,
            ]);
        }
    }
    let header = [
        "Type",
        "Core",
        "RAM",
        "Instructions, new / known key",
        "Flash",
    ];
    let table = table(&header, rows);
    println!("\n## The C header\n\n{table}");
    if save {
        replace_section(PERFORMANCE, "c header", &table)?;
    }
    Ok(())
}

/// A step of `cargo xtask test`.
pub fn check() -> Result<()> {
    let figures = measure()?;
    let release = command::output(arm_gcc::command(CPUS[0].0).arg("-dumpversion"))?;
    if !release.starts_with(LIMITS_RELEASE) {
        let wanted = format!("GCC {LIMITS_RELEASE}x");
        skip::with_other_compiler("the C header's limits", &wanted, release.trim());
        return Ok(());
    }
    let mut is_within = true;
    for subject in &SUBJECTS {
        let (title, (most_means, most_flash)) = (subject.title, subject.limits);
        for ((core, ..), most) in CORES.iter().zip(most_means) {
            let means = subject.means(&figures, core)?;
            eprintln!("{title} in C, instructions on the {core}: {means:?} of at most {most:?}");
            is_within &= means[0] <= most[0] && means[1] <= most[1];
        }
        let flash = subject.figure(&figures, "M0", "flash")?;
        eprintln!("{title} in C, flash on the M0: {flash} of at most {most_flash}");
        is_within &= flash <= most_flash;
    }
    ensure!(is_within, "the C header is over a limit");
    Ok(())
}

impl Subject {
    fn figure(&self, figures: &Figures, core: &str, quantity: &str) -> Result<f64> {
        let value = figures.get(&[core, self.row[0], self.row[1], quantity]);
        value.with_context(|| format!("the firmware gave no {quantity}"))
    }

    fn means(&self, figures: &Figures, core: &str) -> Result<[f64; 2]> {
        let mean = |call: &str| self.figure(figures, core, &format!("{call} mean"));
        Ok([mean(self.calls[0])?, mean(self.calls[1])?])
    }
}

fn measure() -> Result<Figures> {
    let mut figures = Figures::default();
    for ((core, machine, flags), cpu) in CORES.into_iter().zip(CPUS) {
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
        for Subject {
            row: [name, key],
            router,
            ..
        } in SUBJECTS
        {
            let flash = router.map_or(Ok(added), |router| router_flash(cpu, router))?;
            figures.add(&[core, name, key, "flash"], flash as f64);
        }
    }
    Ok(figures)
}

/// The flash of an image that holds only that router's two functions, and all that they call.
fn router_flash((cpu, _): (&str, &str), router: &str) -> Result<u64> {
    let elf = root().join(format!("bench/target/c/{router}-{cpu}.elf"));
    let mut gcc = arm_gcc::command(cpu);
    gcc.args(["bench/c/history_flash.c", "-nostdlib", "-lgcc"])
        .arg(format!(
            "-Wl,--gc-sections,--entry={router}_start,--undefined={router}_hear"
        ));
    command::run(gcc.arg("-o").arg(&elf))?;
    Ok(Image::read(&elf)?.flash)
}

/// The object file is named by its content, so that cargo links again when that changes.
fn compile((cpu, floats): (&str, &str)) -> Result<PathBuf> {
    let folder = root().join("bench/target/c");
    fs::create_dir_all(&folder)?;
    let fresh = folder.join(format!("{cpu}.o"));
    let mut gcc = arm_gcc::command(cpu);
    gcc.arg(format!("-mfloat-abi={floats}"));
    command::run(
        gcc.args([
            "-r",
            "-nostdlib",
            "bench/c/window.c",
            "bench/c/history.c",
            "-o",
        ])
        .arg(&fresh),
    )?;
    let mut hasher = DefaultHasher::new();
    hasher.write(&fs::read(&fresh)?);
    let named = folder.join(format!("{:016x}.o", hasher.finish()));
    fs::rename(fresh, &named)?;
    Ok(named)
}
