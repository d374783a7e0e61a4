//! `cargo xtask stores`: the flash store beside its peer, sequential-storage.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use tooling::setup;

use crate::build::{Build, FAST, M0, SMALL};
use crate::cores::CORES;
use crate::figures::Figures;
use crate::manual::{replace_section, table, whole};

const PAGE: &str = "bench/baseline/stores.md";
const FEATURES: &str = "stores";
const TIME_LIMIT: Duration = Duration::from_secs(300);

/// A column's title, and its name in the firmware.
const KEEPERS: [(&str, &str); 4] = [
    ("`Store`", "blocking"),
    ("`AsyncStore`", "async"),
    ("sequential-storage", "peer"),
    ("sequential-storage with caches", "cached-peer"),
];

/// The images that are run: a core and an opt-level.
type Run = (&'static str, &'static str);
const M0_SMALL: Run = ("M0", SMALL);
const M0_FAST: Run = ("M0", FAST);
const M4_FAST: Run = ("M4", FAST);

/// A row's title, the image that gives it, and the figures in each of its cells.
const ROWS: [(&str, Run, &[&str]); 13] = [
    ("RAM, with buffers", M0_SMALL, &["RAM"]),
    (
        "Stack, boot / save",
        M0_SMALL,
        &["boot stack", "save stack"],
    ),
    ("Boot: M0 instructions", M0_FAST, &["boot instructions"]),
    ("Boot: M4 instructions", M4_FAST, &["boot instructions"]),
    ("Boot: bytes read", M0_FAST, &["boot read"]),
    (
        "Boot: bytes written / erased",
        M0_FAST,
        &["boot written", "boot erased"],
    ),
    ("Save: M0 instructions", M0_FAST, &["save instructions"]),
    ("Save: M4 instructions", M4_FAST, &["save instructions"]),
    ("Save: bytes read", M0_FAST, &["save read"]),
    (
        "Save: bytes written / erased",
        M0_FAST,
        &["save written", "save erased"],
    ),
    (
        "First save: M0 instructions",
        M0_FAST,
        &["first save instructions"],
    ),
    ("First save: bytes read", M0_FAST, &["first save read"]),
    ("First save: bytes erased", M0_FAST, &["first save erased"]),
];

/// The options of `cargo xtask stores`.
#[derive(clap::Args)]
pub struct Args {
    /// Write the result into the manual
    #[arg(long)]
    save: bool,
}

/// Measures, and prints the tables.
pub fn run(args: &Args) -> Result<()> {
    let [(_, m0, _), (_, m4, _), _] = CORES;
    let needs: Vec<_> = m0.needs().into_iter().chain(m4.needs()).collect();
    setup::ensure(&needs)?;
    let mut figures = Figures::default();
    for run in [M0_SMALL, M0_FAST, M4_FAST] {
        boot_and_save(&mut figures, run)?;
    }
    let mut sizes: Vec<_> = figures.iter().map(|(name, _)| name[3]).collect();
    sizes.dedup();
    let [large, small, ..] = sizes[..] else {
        bail!("the firmware did not measure two snapshots");
    };
    let tables = [
        keepers_table(&figures, large, Some(flash_row()?))?,
        keepers_table(&figures, small, None)?,
    ];
    let tables = tables.join("\n");
    println!("{tables}");
    if args.save {
        replace_section(PAGE, "stores", &tables)?;
    }
    Ok(())
}

/// Adds figures named by core, opt-level, keeper, snapshot bytes and quantity.
fn boot_and_save(figures: &mut Figures, (core, opt_level): Run) -> Result<()> {
    eprintln!("booting and saving on {core}, at opt-level {opt_level}");
    let found = CORES.into_iter().find(|(name, ..)| *name == core);
    let (_, machine, flags) = found.context("no such core")?;
    let build = Build {
        program: "stores",
        target: machine.target,
        opt_level,
        features: FEATURES,
    };
    for (_, keeper) in KEEPERS {
        let mut qemu = machine.command(&build.link(&[keeper])?);
        let output = emulator::run_to_exit(qemu.args(flags), TIME_LIMIT)?;
        figures.add_lines(&[core, opt_level, keeper], &String::from_utf8(output)?)?;
    }
    Ok(())
}

fn flash_row() -> Result<Vec<String>> {
    let build = Build {
        program: "snapshot-footprint",
        target: M0,
        opt_level: SMALL,
        features: FEATURES,
    };
    let filter_alone = build.image(&[])?.flash;
    let mut row = vec!["Flash for code".into()];
    for (_, keeper) in KEEPERS {
        let flash = build.image(&[keeper])?.flash;
        ensure!(flash > filter_alone, "the firmware has no keeper {keeper}");
        row.push(whole((flash - filter_alone) as f64));
    }
    Ok(row)
}

fn keepers_table(figures: &Figures, bytes: &str, first: Option<Vec<String>>) -> Result<String> {
    let mut rows = Vec::from_iter(first);
    for (title, (core, opt_level), quantities) in ROWS {
        let mut row = vec![title.into()];
        for (_, keeper) in KEEPERS {
            let values = quantities.iter().map(|quantity| {
                let value = figures.get(&[core, opt_level, keeper, bytes, quantity]);
                value
                    .map(whole)
                    .with_context(|| format!("{keeper} has no {quantity}"))
            });
            row.push(values.collect::<Result<Vec<_>>>()?.join(" / "));
        }
        rows.push(row);
    }
    let corner = format!("A snapshot of {} bytes", whole(bytes.parse()?));
    let titles = KEEPERS.map(|(title, _)| title);
    Ok(table(&[&[&corner[..]], &titles[..]].concat(), rows))
}
