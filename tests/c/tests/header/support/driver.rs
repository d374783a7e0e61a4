//! Builds programs/driver.c under the sanitizers, once for all tests, with these windows in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::compiler::{C99, Compiler, SANITIZERS, program};
use super::tools;
use super::window::Accuracy::{ExactU32, ExactU64, OneIn};
use super::window::{Window, timed, untimed};

pub const GOLDEN: Window = untimed(60, OneIn(10_000));
pub const TIMED_GOLDEN: Window = timed(60, OneIn(10_000), 4_000);

pub const MESHCORE_AND_LORAWAN: Window = timed(128, OneIn(100_000), 600_000);
pub const AIS: Window = timed(2_048, OneIn(100_000), 30_000);
/// Its rate is high, so that false positives show.
pub const ZIGBEE: Window = timed(1_024, OneIn(10), 9_000);

/// With a rate, heads widen above 191 and 49,151 keys, and slots above 16,384. In an exact window,
/// heads widen above 127 and 32,767.
pub const WINDOWS: &[Window] = &[
    GOLDEN,
    TIMED_GOLDEN,
    MESHCORE_AND_LORAWAN,
    AIS,
    ZIGBEE,
    untimed(1, OneIn(2)),
    untimed(1, ExactU32),
    timed(1, OneIn(1_000_000_000), 1),
    timed(2, ExactU64, 2),
    timed(2, OneIn(3), 1 << 30),
    timed(13, ExactU32, 5),
    untimed(127, ExactU64),
    timed(128, ExactU32, 1_001),
    timed(191, OneIn(2), 103),
    untimed(192, OneIn(1_000_000_000)),
    // The rests of these two are whole bytes and half words.
    untimed(255, OneIn(10_000)),
    timed(256, OneIn(3_000_000), 1 << 30),
    timed(257, ExactU64, 77),
    untimed(16_384, OneIn(2)),
    timed(16_385, OneIn(1_000_000), 50_000),
    untimed(32_768, ExactU32),
    untimed(49_151, OneIn(1_000)),
    timed(65_536, OneIn(1_000_000_000), 1_000_000),
    // More buckets widen the heads sooner.
    untimed(3, OneIn(9)).with_bucket_size(1),
    untimed(127, OneIn(1_000)).with_bucket_size(1),
    timed(128, OneIn(1_000_000_000), 500).with_bucket_size(1),
    timed(129, OneIn(1_000), 500).with_bucket_size(2),
    untimed(1_000, OneIn(1_000)).with_bucket_size(2),
    untimed(61, OneIn(100)).with_bucket_size(4),
];

/// `None` if there is no compiler, and then the current test is skipped.
pub fn executable() -> Option<&'static Path> {
    static BUILT: OnceLock<PathBuf> = OnceLock::new();
    let gcc = Compiler::find("gcc")?;
    Some(BUILT.get_or_init(|| build(&gcc)))
}

fn build(gcc: &Compiler) -> PathBuf {
    gcc.write("windows.h", &windows_header());
    let mut command = gcc.command(C99);
    command
        .args(SANITIZERS)
        .args(["-Og", "-g1", "-o", "driver"]);
    tools::output(command.arg(program("driver.c")));
    // The compiler's folder ends with the first test.
    let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join("c-driver");
    fs::rename(gcc.path("driver"), &kept).unwrap();
    kept
}

fn windows_header() -> String {
    let (mut declarations, mut list) = (String::new(), String::new());
    for (index, window) in WINDOWS.iter().enumerate() {
        let keys = match window.accuracy {
            OneIn(_) => "ANY_KEY",
            ExactU32 => "EXACT_U32",
            ExactU64 => "EXACT_U64",
        };
        let clock = window.within.map_or("UNTIMED", |_| "TIMED");
        declarations += &window.declaration(&format!("window{index}"));
        list += &format!(" X(window{index}, {keys}, {clock})");
    }
    format!("{declarations}#define WINDOWS(X){list}\n")
}
