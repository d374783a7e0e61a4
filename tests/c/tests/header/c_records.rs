//! History, Changes, Sequences and ReplayGuard give Rust's answers and Rust's snapshots.

use std::fs::{self, File};
use std::process::Command;
use std::time::Duration;

use emulator::machine::MICROBIT;
use sievelet::history::Shape;
use sievelet::sequences::Bits;
use sievelet::{Changes, History, ReplayGuard, Sequences, UntimedHistory, replay_guard, sequences};
use tooling::setup::Package;
use tooling::{arm_gcc, command, skip};

use crate::support::compiler::{C99, Compiler, NO_LEAK_CHECK, SANITIZERS, program};
use crate::support::record_script::Twin;
use crate::support::record_traffic::Traffic;
use crate::support::tools;

const TYPEDEFS: &str = "
typedef struct { uint32_t sender, id; } pair;
typedef struct { uint16_t halves[3]; } six;
typedef struct { uint8_t bytes[3]; } three;
typedef struct { uint8_t bytes[21]; } long_name;
";

/// The C types, and the calls for each.
struct Suite {
    declarations: String,
    list: String,
    traffic: Traffic,
    types: usize,
    calls: u32,
    most_table_bytes: usize,
}

impl Suite {
    fn add(&mut self, kind: &str, arguments: &str, twin: impl Twin) {
        let shape = Shape::try_from(twin.layout()).unwrap();
        if shape.table_bytes() > self.most_table_bytes {
            return;
        }
        let (name, is_lent) = (format!("type{}", self.types), kind.ends_with("IN_BUFFER"));
        let family = ["HISTORY", "CHANGES", "SEQUENCES", "GUARD"];
        let family = family.into_iter().find(|it| kind.contains(it)).unwrap();
        let clock = if shape.horizon() > 0 {
            "TIMED"
        } else {
            "UNTIMED"
        };
        let storage = if is_lent { "IN_BUFFER" } else { "FIXED" };
        self.declarations += &format!("SIEVELET_{kind}({name}, {arguments});\n");
        self.list += &format!(" X({name}, {family}, {clock}, {storage})");
        let calls = if shape.capacity() > 9_000 {
            self.calls / 4
        } else {
            self.calls
        };
        self.traffic.add(self.types, twin, is_lent, calls);
        self.types += 1;
    }

    fn new(calls: u32, most_table_bytes: usize) -> Self {
        let (declarations, list, traffic) = Default::default();
        let mut suite = Self {
            declarations,
            list,
            traffic,
            types: 0,
            calls,
            most_table_bytes,
        };
        suite.add_histories();
        suite.add_senders();
        suite
    }

    fn add_histories(&mut self) {
        self.add("HISTORY", "pair, pair, 24", untimed::<8, 8>(24));
        self.add(
            "HISTORY",
            "uint8_t, sievelet_nothing, 1",
            untimed::<1, 0>(1),
        );
        self.add("HISTORY", "three, uint32_t, 256", untimed::<3, 4>(256));
        self.add(
            "HISTORY",
            "uint32_t, uint8_t, 65535",
            untimed::<4, 1>(65_535),
        );
        self.add("TIMED_HISTORY", "six, uint64_t, 2, 1", timed::<6, 8>(2, 1));
        self.add(
            "TIMED_HISTORY",
            "long_name, three, 20, 9000",
            timed::<21, 3>(20, 9_000),
        );
        self.add(
            "TIMED_HISTORY",
            "uint16_t, six, 255, 1 << 30",
            timed::<2, 6>(255, 1 << 30),
        );
        self.add(
            "HISTORY_IN_BUFFER",
            "pair, uint16_t, 255",
            untimed::<8, 2>(13),
        );
        // In these, the table is wider than the snapshot: in its links, its stamps, or both.
        self.add(
            "HISTORY_IN_BUFFER",
            "uint64_t, three, 65535",
            untimed::<8, 3>(17),
        );
        self.add(
            "TIMED_HISTORY_IN_BUFFER",
            "uint32_t, uint8_t, 200, 1 << 30",
            timed::<4, 1>(8, 1 << 30),
        );
        self.add(
            "TIMED_HISTORY_IN_BUFFER",
            "three, six, 9000, 1 << 28",
            timed::<3, 6>(30, 1 << 28),
        );
        self.add(
            "TIMED_HISTORY_IN_BUFFER",
            "uint32_t, six, 9000, 500",
            timed::<4, 6>(8_193, 500),
        );
    }

    fn add_senders(&mut self) {
        let shape = Shape::new::<[u8; 2], [u8; 3]>(10, 700).unwrap();
        let changes = Changes::<_, [u8; 2], [u8; 3]>::with_buffer(shape, table(shape));
        self.add("CHANGES", "uint16_t, three, 10, 700", changes.unwrap());
        self.add(
            "SEQUENCES",
            "uint8_t, uint8_t, 7, 1, 900",
            heard::<1, Bits<u8, 7>>(1),
        );
        self.add(
            "SEQUENCES",
            "uint16_t, uint8_t, 8, 4, 900",
            heard::<2, u8>(4),
        );
        self.add(
            "SEQUENCES",
            "six, uint16_t, 12, 3, 900",
            heard::<6, Bits<u16, 12>>(3),
        );
        self.add(
            "SEQUENCES",
            "uint32_t, uint16_t, 16, 256, 900",
            heard::<4, u16>(256),
        );
        self.add(
            "SEQUENCES",
            "three, uint32_t, 24, 2, 900",
            heard::<3, Bits<u32, 24>>(2),
        );
        self.add(
            "SEQUENCES",
            "uint64_t, uint32_t, 32, 5, 900",
            heard::<8, u32>(5),
        );
        self.add("REPLAY_GUARD", "uint16_t, uint32_t, 6", guard::<2, u32>(6));
        self.add("REPLAY_GUARD", "uint32_t, uint64_t, 2", guard::<4, u64>(2));
        self.add("REPLAY_GUARD", "three, uint64_t, 300", guard::<3, u64>(300));
    }

    fn header(&self) -> String {
        format!(
            "{TYPEDEFS}{}#define TYPES(X){}\n",
            self.declarations, self.list
        )
    }
}

fn table(shape: Shape) -> Vec<u8> {
    vec![0; shape.table_bytes()]
}

fn untimed<const K: usize, const V: usize>(last: usize) -> impl Twin {
    let shape = Shape::untimed::<[u8; K], [u8; V]>(last).unwrap();
    UntimedHistory::<_, [u8; K], [u8; V]>::with_buffer(shape, table(shape)).unwrap()
}

fn timed<const K: usize, const V: usize>(last: usize, within: u32) -> impl Twin {
    let shape = Shape::new::<[u8; K], [u8; V]>(last, within).unwrap();
    History::<_, [u8; K], [u8; V]>::with_buffer(shape, table(shape)).unwrap()
}

fn heard<const K: usize, C: sequences::Counter<Number: TryFrom<u64>>>(senders: usize) -> impl Twin {
    let shape = sequences::shape::<[u8; K], C>(senders, 900).unwrap();
    Sequences::<_, [u8; K], C>::with_buffer(shape, table(shape)).unwrap()
}

fn guard<const K: usize, C: replay_guard::Counter + TryFrom<u64>>(senders: usize) -> impl Twin {
    let shape = replay_guard::shape::<[u8; K], C>(senders).unwrap();
    ReplayGuard::<_, [u8; K], C>::with_buffer(shape, table(shape)).unwrap()
}

/// Unoptimised, because optimising so many types under the sanitizers takes minutes. The run on the
/// Cortex-M0 is optimised.
fn agrees_on_the_host(compiler: &'static str) {
    let Some(compiler) = Compiler::with_sanitizers(compiler) else {
        return;
    };
    let suite = Suite::new(12_000, usize::MAX);
    let Traffic {
        script,
        calls,
        restores,
    } = &suite.traffic;
    assert!(restores.iter().all(|&count| count > 300), "{restores:?}");
    compiler.write("types.h", &suite.header());
    fs::write(compiler.path("script"), script).unwrap();
    let mut build = compiler.command(C99);
    build.args(SANITIZERS).args(["-o", "records"]);
    tools::output(build.args(["records.c", "records_on_host.c"].map(program)));

    let mut run = Command::new(compiler.path("records"));
    run.envs(NO_LEAK_CHECK).arg(script.len().to_string());
    let agreed = command::output(run.stdin(File::open(compiler.path("script")).unwrap()));
    let agreed: usize = agreed.unwrap().parse().unwrap();
    let latest = &calls[agreed.saturating_sub(3)..calls.len().min(agreed + 1)];
    assert_eq!(
        agreed,
        calls.len(),
        "C and Rust disagree on the last of {latest:?}"
    );
}

#[test]
fn they_agree_under_gcc() {
    agrees_on_the_host("gcc");
}

#[test]
fn they_agree_under_clang() {
    agrees_on_the_host("clang");
}

#[test]
fn they_agree_on_a_cortex_m0() {
    let tools = [Package::ArmGcc, Package::QemuArm];
    if let Some(missing) = tools.iter().find(|it| !it.is_installed()) {
        return skip::without(missing.file());
    }
    // The script must fit the flash, and a table with its snapshot the RAM.
    let (suite, folder) = (Suite::new(170, 1_000), tempfile::tempdir().unwrap());
    let Traffic { script, calls, .. } = &suite.traffic;
    let bytes = format!("{script:?}").replace(['[', ']'], "");
    let text = format!(
        "#define CALLS {}\nstatic const uint8_t script[] = {{{bytes}}};\n",
        calls.len()
    );
    fs::write(folder.path().join("script.h"), text).unwrap();
    fs::write(folder.path().join("types.h"), suite.header()).unwrap();

    let (mut gcc, elf) = (
        arm_gcc::command("cortex-m0"),
        folder.path().join("records.elf"),
    );
    gcc.args(["records.c", "records_on_m0.c"].map(program))
        .args([
            "bench/c/microbit.c",
            "-nostdlib",
            "-lgcc",
            "-ftrack-macro-expansion=0",
        ])
        .arg("-Wl,--entry=start,--section-start=.vectors=0,-Ttext=0x100");
    command::run(gcc.arg("-I").arg(folder.path()).arg("-o").arg(&elf)).unwrap();
    emulator::run_to_exit(&mut MICROBIT.command(&elf), Duration::from_secs(60)).unwrap();
}
