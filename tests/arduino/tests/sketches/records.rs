//! Holds the record types to Rust's answers and snapshots, on a chip whose `int` has 16 bits.

use sievelet::raw::PartsMut;
use sievelet::{History, ReplayGuard, Sequences};
use sievelet_snapshot::Snapshot;
use tooling::root;

use crate::builder::Sketchbook;
use crate::uno;

const SEED: u32 = 0x9E37_79B9;
const CALLS: u32 = 400;
const ROOM_FOR_A_SNAPSHOT: usize = 1_024;

/// The generator of Records.ino.
struct Random(u32);

impl Random {
    fn below(&mut self, bound: u32) -> u32 {
        self.0 = self.0.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (self.0 >> 8) % bound
    }
}

fn save_and_restore(filter: &mut impl PartsMut) -> Vec<String> {
    let mut buffer = [0; ROOM_FOR_A_SNAPSHOT];
    let bytes = sievelet_snapshot::save(filter, &mut buffer).unwrap();
    Snapshot::parse(bytes).unwrap().restore(filter).unwrap();
    let words = bytes.as_chunks().0.iter();
    let mut lines = vec!["saved".to_owned()];
    lines.extend(words.map(|&word| u32::from_le_bytes(word).to_string()));
    lines.extend(["damaged", "restored"].map(String::from));
    lines
}

/// What Records.ino must print.
fn lines_from_rust() -> Vec<String> {
    let mut history = <History![key: u32, value: u16, last: 12, within: 100_000]>::new();
    let mut sequences = <Sequences![key: u16, counter: u16, senders: 6, within: 100_000]>::new();
    let mut guard = <ReplayGuard![key: u16, counter: u64, senders: 6]>::new();
    history.reset(SEED);
    sequences.reset(SEED);
    guard.reset(SEED);
    let (mut random, mut now, mut lines) = (Random(1), 0xFFF0_0000_u32, Vec::new());
    for call in 0..CALLS {
        now = now.wrapping_add(random.below(9_000));
        let mut entry = history.entry(&(random.below(20) * 0x0101_0101), now);
        entry.set(entry.get() + 1);
        let (count, age) = (entry.get(), entry.age());
        if random.below(2) == 0 {
            entry.renew();
        }

        let sender = 0xFFF0 + random.below(7) as u16;
        let counter = call / 4 + random.below(40);
        let verdict = sequences.observe(&sender, (0xFFC0 + counter) as u16, now);
        let answer = match guard.accept(&sender, 0xFFFF_FFC0 + u64::from(counter)) {
            Ok(()) => "Accepted".into(),
            Err(refusal) => format!("{refusal:?}"),
        };
        lines.push(format!("{count} {age} {verdict:?} {answer}"));
        if call == CALLS / 2 {
            lines.extend(save_and_restore(&mut history));
            lines.extend(save_and_restore(&mut sequences));
            lines.extend(save_and_restore(&mut guard));
        }
    }
    lines
}

#[test]
#[ignore = "needs Arduino's tools"]
fn random_calls_and_a_restore_from_eeprom_agree_with_rust() {
    let expected = lines_from_rust();
    for answer in ["New", "Duplicate", "Accepted", "Seen", "TooOld", "Full"] {
        let is_reached = expected.iter().any(|line| line.contains(answer));
        assert!(is_reached, "no call gives {answer}");
    }
    let book = Sketchbook::with_zip();
    let elf = book.build(&root().join("tests/arduino/Records"));
    let printed = uno::run(&elf, &[], 30_000);
    for (index, (printed, expected)) in printed.iter().zip(&expected).enumerate() {
        assert_eq!(printed, expected, "line {index}");
    }
    assert_eq!(printed.len(), expected.len());
}
