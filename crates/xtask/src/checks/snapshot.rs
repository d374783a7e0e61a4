//! Holds sievelet-snapshot to its limits on a Cortex-M0: no panic, and little stack.

use std::collections::BTreeMap;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use emulator::machine::MICROBIT;
use measure::compiler;
use tooling::cargo;

const FOLDER: &str = "bench/snapshot-limits";
const PAGE: &str = "docs/snapshots.md";
const TIME_LIMIT: Duration = Duration::from_secs(120);
/// What the firmware's panic handler calls, and nothing defines.
const PANIC_SYMBOL: &str = "this_image_can_panic";
/// An operation that puts an array of this many bytes on the stack.
const CONTROL: (&str, u32) = ("control", 300);

/// The opt-level, and cargo's features.
const IMAGES: [(&str, &str); 4] = [("s", ""), ("z", ""), ("3", ""), ("s", "foreign-panics")];

/// The most bytes that an operation may take. The manual must state the same.
fn limit(operation: &str) -> u32 {
    match operation {
        "Store::save_piece" | "Snapshot::migrate" => 512,
        _ if operation.starts_with("AsyncStore::") => 512,
        _ if operation.starts_with("Store::") => 400,
        "a view" | "control" => 384,
        _ => 256,
    }
}

pub(super) fn limits() -> Result<()> {
    // Any compiler must run the operations and link no panic. Only the bytes of stack vary.
    let limits_hold = compiler::made_baseline("sizes.tsv", "the stack limits")?;
    IMAGES.into_iter().try_for_each(|(opt_level, features)| {
        measure(opt_level, features, limits_hold)
            .with_context(|| format!("at opt-level {opt_level}"))
    })?;
    let control = build("s", "control").output()?;
    ensure!(
        String::from_utf8_lossy(&control.stderr).contains(PANIC_SYMBOL),
        "an image with a panic in it did not fail to link, so the others prove nothing"
    );
    Ok(())
}

fn build(opt_level: &str, features: &str) -> Command {
    let mut cargo = cargo::for_release(FOLDER, "build", opt_level);
    cargo.args(["--target", MICROBIT.target, "--features", features]);
    cargo
}

fn measure(opt_level: &str, features: &str, limits_hold: bool) -> Result<()> {
    let elf = cargo::executable(&mut build(opt_level, features))?;
    let lines = String::from_utf8(emulator::run_to_exit(
        &mut MICROBIT.command(&elf),
        TIME_LIMIT,
    )?)?;
    let manual = tooling::manual::read(PAGE)?;
    let (mut deepest, mut excesses) = (BTreeMap::new(), Vec::new());
    for line in lines.lines() {
        let [operation, filter, bytes, "ok"] = line.split(',').collect::<Vec<_>>()[..] else {
            bail!("the firmware says: {line}");
        };
        let (bytes, limit): (u32, _) = (bytes.parse()?, limit(operation));
        ensure!(
            manual.contains(&format!("| {limit} |")),
            "{PAGE} lacks the limit {limit}"
        );
        if limits_hold && bytes > limit {
            excesses.push(format!(
                "{operation} of a {filter} takes {bytes} bytes, over {limit}"
            ));
        }
        let most = deepest.entry(operation).or_insert(bytes);
        *most = bytes.max(*most);
    }
    let (control, at_least) = CONTROL;
    ensure!(
        deepest.remove(control) >= Some(at_least),
        "the measurement misses stack that is used"
    );
    eprintln!("Bytes of stack, opt-level {opt_level} {features}: {deepest:?}");
    ensure!(excesses.is_empty(), excesses.join("\n"));
    Ok(())
}
