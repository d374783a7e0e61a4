//! Mistakes that must not compile, each with its message and on the user's own line.
//!
//! Only those two are compared, because the rest of the compiler's output changes with its version.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

const RATE: &str = "the rate must lie between 0 and 1";
const WINDOW: &str = "the window (`last`) must be from 1 to 16,777,216 keys";
const HORIZON: &str = "the horizon (`within`) must be from 1 to 2^30 ticks";
const WIDE: &str = "the key does not fit this `exact` filter";
const RECORDS: &str = "(`last` or `senders`) must be from 1 to 65,535";
const OTHER_KEY: &str = "this filter takes keys of type `u16`, not `u32`";
const ONE_FIELD: &str = "goes above a struct that has exactly one field";
const BITS: &str = "`bits` must be from 7 up to the width of its type";
const BUDGET: &str = "the byte budget is too small";

/// A type, what is done with a filter `f` of it, and the message.
#[rustfmt::skip]
const MISTAKES: &[(&str, &str, &str)] = &[
    ("Bloom![keys: 100, rate: 1.0]", "", RATE),
    ("BlockedBloom![keys: 100, rate: 0.0]", "", RATE),
    ("CountingBloom![keys: 100, rate: -0.5]", "", RATE),
    ("Cuckoo![keys: 100, rate: f64::NAN]", "", RATE),
    ("Dedup![last: 100, rate: 5.0]", "", RATE),
    ("TimedDedup![last: 100, rate: 0.0, within: 5]", "", RATE),
    ("Bloom![keys: 100, rate: 1e-12]", "", "the rate must be at least 1e-9"),
    ("Bloom![keys: 0, rate: 0.01]", "", "the number of keys must be at least 1"),
    ("Cuckoo![keys: -1, rate: 0.01]", "", "the number of keys must be at least 1"),
    ("Bloom![keys: 4_294_967_297_u64, rate: 0.01]", "", "the filter is too large"),
    ("Bloom![bytes: 16, keys: 1_000]", "", BUDGET),
    ("BlockedBloom![bytes: 4, keys: 1]", "", BUDGET),
    ("Cuckoo![bytes: 700, keys: 1_000]", "", BUDGET),
    ("Cuckoo![keys: 100, fingerprint: 5]", "", "a fingerprint must have from 6 to 32 bits"),
    ("Cuckoo![keys: 100, rate: 0.01, bucket_size: 3]", "", "a bucket must have 2, 4 or 8 slots"),
    ("Cuckoo![keys: 100, rate: 0.01, relocations: 0]", "", "the relocation limit must be from 1"),
    ("Cuckoo![keys: 9_000, fingerprint: 6, bucket_size: 2]", "", "these keys would not reliably fit"),
    ("Dedup![last: 9, rate: 0.01, bucket_size: 8]", "", "1, 2 or 4 in a window"),
    ("Dedup![last: 9, exact: u32, bucket_size: 2]", "", "with a rate, `bucket_size: B` may come last"),
    ("Dedup![last: 0, rate: 0.01]", "", WINDOW),
    ("Dedup![last: 16_777_217, exact: u32]", "", WINDOW),
    ("TimedDedup![last: 9, rate: 0.01, within: 0]", "", HORIZON),
    ("TimedDedup![last: 9, exact: u32, within: (1 << 30) + 1]", "", HORIZON),
    ("TimedDedup![last: 9, rate: 0.01, within: 2.5]", "", "must be whole numbers"),
    ("Dedup![last: 9, exact: u128]", "", WIDE),
    ("Dedup![last: 9, exact: u32]", "f.observe(&1_u64)", WIDE),
    ("Dedup![last: 9, exact: u64]", "f.contains(\"text\")", WIDE),
    ("TimedDedup![last: 9, exact: u32, within: 5]", "f.forget(&(1_u32, 1_u8), 0)", WIDE),
    ("Bloom![keys: 9, rate: 0.1]", "f.insert(&1_usize)", "`usize` is not a key"),
    ("Bloom![rate: 0.1]", "", "write `keys: N, rate: R` or `bytes: B, keys: N`"),
    ("TimedDedup![last: 9, rate: 0.1]", "", "write `last: W, rate: R, within: T`"),
    ("History![key: u8, value: u8, last: 0, within: 5]", "", RECORDS),
    ("Changes![key: u8, value: u8, senders: 65_536, within: 5]", "", RECORDS),
    ("History![key: u8, value: u8, last: 9, within: 0]", "", HORIZON),
    ("History![key: u8, value: u8, last: 9, within: 1_u64 << 32]", "", HORIZON),
    ("History![key: u8, value: [u8; 1_025], last: 9, within: 5]", "", "at most 1,024 bytes"),
    ("History![key: u8, value: f32, last: 9, within: 5]", "", "`f32` is not plain data"),
    ("History![key: u8, last: 9, within: 5]", "", "with no value, write `value: ()`"),
    ("History![key: u8, value: u8, last: 65_536]", "", RECORDS),
    ("History![key: u8, value: u8, senders: 9]", "f.entry(&1)", "write `key: K, value: V, last: N`"),
    ("History![key: u8, value: u8, last: 9]", "f.entry(&1).age()", "no method named `age`"),
    ("History![key: u8, value: u8, last: 9, within: 5]", "f.entry(&1, 0).key()", "use the key that you passed"),
    ("Changes![key: u8, value: u8, last: 9, within: 5]", "", "write `key: K, value: V, senders: N, within: T`"),
    ("Sequences![key: u8, counter: u8, senders: 0, within: 5]", "", RECORDS),
    ("Sequences![key: u8, counter: u8, senders: 9, within: 0]", "", HORIZON),
    ("Sequences![key: u8, counter: u8, bits: 6, senders: 9, within: 5]", "", BITS),
    ("Sequences![key: u8, counter: u16, bits: 17, senders: 9, within: 5]", "", BITS),
    ("Sequences![key: u8, counter: u64, senders: 9, within: 5]", "", "`u64` cannot be the counter of a `Sequences`"),
    ("Sequences![key: u8, counter: u8, senders: 9]", "", "write `key: K, counter: C, senders: N, within: T`"),
    ("ReplayGuard![key: u8, counter: u32, senders: 65_536]", "", RECORDS),
    ("ReplayGuard![key: u8, counter: u16, senders: 9]", "", "write `counter: u32` or `u64`"),
    ("ReplayGuard![key: u8, counter: u32, senders: 9, within: 5]", "", "write `key: K, counter: C, senders: N`"),
    ("Cuckoo![keys: 9]", "", "write `keys: N, rate: R`, "),
    ("Dedup![keys: 9, rate: 0.1]", "", "write `last: W, rate: R` or"),
    ("Bloom![key: u16, keys: 9, rate: 0.1]", "f.insert(&7_u32)", OTHER_KEY),
    ("BlockedBloom![key: u16, keys: 9, rate: 0.1]", "f.insert_batch(&[7_u32])", OTHER_KEY),
    ("CountingBloom![key: u16, keys: 9, rate: 0.1]", "f.extend([7_u32])", OTHER_KEY),
    ("Cuckoo![key: u16, keys: 9, rate: 0.1]", "sievelet::FilterMut::try_extend(&mut f, [7_u32])", OTHER_KEY),
    ("Dedup![key: u16, last: 9, exact: u32]", "f.contains(&7_u32)", OTHER_KEY),
    ("TimedDedup![key: u16, last: 9, rate: 0.1, within: 5]", "f.observe(&7_u32, 0)", OTHER_KEY),
    ("Bloom![keys: 9, rate: 0.1, key: u16]", "", "after any `key: TYPE`"),
    ("Bloom![keys: 9, rate: 0.1]", "#[derive(sievelet::Key)] enum E { A(u8) }", "whose variants have no fields"),
    ("Bloom![keys: 9, rate: 0.1]", "#[derive(sievelet::Key)] enum E { A = 256 }", "give the enum a `#[repr]`"),
    ("Bloom![keys: 9, rate: 0.1]", "#[derive(sievelet::Plain)] struct S(usize);", "`usize` is not plain data"),
    ("Bloom![keys: 9, rate: 0.1]", "#[derive(sievelet::Key)] #[sievelet(transparent)] struct S(u8, u8);", ONE_FIELD),
    ("Bloom![keys: 9, rate: 0.1]", "#[derive(sievelet::Key)] #[sievelet(transparent)] enum E { A }", ONE_FIELD),
    ("Bloom![keys: 9, rate: 0.1]", "#[derive(sievelet::Key)] struct S(#[sievelet(transparent)] u8);", ONE_FIELD),
    ("Bloom![keys: 9, rate: 0.1]", "#[derive(sievelet::Key)] #[sievelet(clear)] struct S(u8);", "the only option is `transparent`"),
    ("Bloom![keys: 9, rate: 0.1]", "sievelet::Xor::build_with_key::<u32>([7], 8, 0, &mut [], []).unwrap().contains(&7_u64)", "takes keys of type `u32`, not `u64`"),
    ("Bloom![keys: 9, rate: 0.1]", "sievelet::Xor::build_with_key::<u64>([7_u32], 8, 0, &mut [], [])", "`u32: Borrow<u64>`"),
    ("Bloom![keys: 9, rate: 0.1]", "#[derive(sievelet::Key)] struct Uid([u8; 7]); sievelet::Xor::build_with_key::<[u8; 7]>([[0; 7]], 8, 0, &mut [], []).unwrap().contains(&Uid([0; 7]))", "takes keys of type `[u8; 7]`, not `Uid`"),
];

fn program(filter: &str, call: &str) -> String {
    format!(
        "fn main() {{ let mut f = <sievelet::{filter}>::new(); f.clear(); let _ = {{ {call} }}; }}"
    )
}

#[test]
fn each_mistake_is_refused_in_plain_words() {
    let project = Path::new(env!("CARGO_TARGET_TMPDIR")).join("mistakes");
    let programs = project.join("src/bin");
    fs::remove_dir_all(&programs).ok();
    fs::create_dir_all(&programs).unwrap();
    let repository = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let manifest = format!(
        "package = {{ name = 'mistakes', edition = '2024' }}\nworkspace = {{}}\n\
         dependencies.sievelet = {{ path = {:?}, features = ['derive'] }}",
        repository.join("crates/sievelet")
    );
    fs::write(project.join("Cargo.toml"), manifest).unwrap();
    fs::copy(repository.join("Cargo.lock"), project.join("Cargo.lock")).unwrap();
    for (index, (filter, call, _)) in MISTAKES.iter().enumerate() {
        fs::write(programs.join(format!("m{index}.rs")), program(filter, call)).unwrap();
    }
    let right = program(
        "Dedup![last: 9_usize, exact: u32]",
        "f.observe(&(1_u16, [2_u8; 2]))",
    );
    fs::write(programs.join("right.rs"), right).unwrap();

    let output = Command::new(env!("CARGO"))
        .args([
            "build",
            "--offline",
            "--keep-going",
            "--message-format=json",
            "--target-dir=target",
        ])
        .current_dir(&project)
        .output()
        .unwrap();
    let lines = output.stdout.split(|&byte| byte == b'\n');
    let reports: Vec<Value> = lines
        .filter_map(|line| serde_json::from_slice(line).ok())
        .collect();
    let about = |name: String| {
        reports
            .iter()
            .filter(move |report| report["target"]["name"] == name)
    };
    let built = about("right".into()).any(|report| report["executable"].is_string());
    assert!(built, "{}", String::from_utf8_lossy(&output.stderr));

    for (index, (filter, call, message)) in MISTAKES.iter().enumerate() {
        let said =
            about(format!("m{index}")).filter_map(|report| report["message"]["rendered"].as_str());
        let said: String = said.collect();
        let first_error = said.lines().next().unwrap_or_default();
        assert!(
            first_error.starts_with("error") && said.contains(message),
            "{filter} {call}:\n{said}"
        );
        let errors = said
            .lines()
            .filter(|line| line.starts_with("error"))
            .count();
        assert!(
            !first_error.starts_with("error: write") || errors == 1,
            "{filter} gives spurious errors:\n{said}"
        );
        assert!(
            said.contains(&format!("m{index}.rs:1:")),
            "{filter} {call} points elsewhere:\n{said}"
        );
    }
}
