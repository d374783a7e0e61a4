//! Damaged and forged snapshots: C takes exactly those that Rust takes.
//!
//! The driver itself checks that a refused restore leaves every byte of the filter as it was.

use std::process::Command;

use fastrand::Rng;
use sievelet::raw::{Kind, Parts};
use sievelet::{Xor, xor};
use sievelet_snapshot::KeyType;

use crate::support::compiler::{C99, Compiler, NO_LEAK_CHECK, SANITIZERS, program};
use crate::support::driver::{GOLDEN, TIMED_GOLDEN, WINDOWS};
use crate::support::key::Key;
use crate::support::pair::{Pair, empty};
use crate::support::script::{Script, Status};
use crate::support::sets::{SETS, compare, opener};
use crate::support::snapshots::{HEADER_BYTES, LENGTH_AT, SHAPE_AT};
use crate::support::snapshots::{compressed, flipped, golden, golden_path, is_compressed};
use crate::support::snapshots::{plain, register_at, sealed, set_word, word};
use crate::support::window::Window;
use crate::support::{recipe, tools};

const GOLDEN_WINDOWS: [(Window, &str); 2] = [(GOLDEN, "dedup"), (TIMED_GOLDEN, "timed_dedup")];

fn truncations_and_flips(snapshot: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let truncations = (0..snapshot.len()).map(|length| snapshot[..length].to_vec());
    truncations.chain((0..8 * snapshot.len()).map(|bit| flipped(snapshot, bit)))
}

/// Gives the window a few keys, and returns its compressed snapshot.
fn sparse(pair: &mut Pair, keys: u32) -> Vec<u8> {
    pair.reset(keys);
    for key in 0..keys {
        pair.is_new(&Key::U32(key), 700 * key);
    }
    let snapshot = compressed(&pair.rust);
    assert!(is_compressed(&snapshot));
    snapshot
}

/// If both take the snapshot, they must then behave alike.
fn restore_and_use(pair: &mut Pair, snapshot: &[u8]) -> bool {
    let is_taken = pair.restore(snapshot) == Status::Ok;
    if is_taken {
        pair.compare_snapshots();
        let clock = pair.rust.register(5).unwrap_or(0);
        for key in 0..8 {
            let now = clock.wrapping_add(300 * key).wrapping_sub(1);
            pair.is_new(&Key::U32(key), now);
            pair.forget(&Key::U32(key / 2), now);
        }
        pair.compare_snapshots();
    }
    is_taken
}

#[test]
fn every_truncation_and_flipped_bit_is_refused() {
    let Some(mut script) = Script::new() else {
        return;
    };
    for (window, name) in GOLDEN_WINDOWS {
        let mut pair = Pair::new(&mut script, window);
        for snapshot in [golden(name), sparse(&mut pair, 5)] {
            for damaged in truncations_and_flips(&snapshot) {
                assert_ne!(pair.restore(&damaged), Status::Ok);
            }
        }
    }
    let keys = [Key::U64(recipe::key(0))];
    for (kind, name) in SETS {
        script.section(name.into());
        for damaged in truncations_and_flips(&golden(name)) {
            compare(&mut script, &damaged, kind, KeyType::U64, &keys).unwrap_err();
        }
    }
    script.check();
}

#[test]
fn a_window_refuses_another_kind_or_shape() {
    let Some(mut script) = Script::new() else {
        return;
    };
    for (window, name) in GOLDEN_WINDOWS {
        let mut pair = Pair::new(&mut script, window);
        assert_eq!(pair.restore(&golden(name)), Status::Ok);
        assert_eq!(pair.restore(&golden("bloom")), Status::OtherKind);
        for &other in WINDOWS {
            let status = pair.restore(&compressed(&empty(other.layout())));
            assert_eq!(status == Status::Ok, other == window);
        }
    }
    script.check();
}

#[test]
fn a_window_takes_the_flipped_bits_that_rust_takes_if_the_checksum_is_right() {
    let Some(mut script) = Script::new() else {
        return;
    };
    for (window, name) in GOLDEN_WINDOWS {
        let mut pair = Pair::new(&mut script, window);
        for snapshot in [golden(name), sparse(&mut pair, 0), sparse(&mut pair, 5)] {
            let mut verdicts = Vec::new();
            for bit in 0..8 * snapshot.len() {
                let forged = sealed(flipped(&snapshot, bit));
                if (SHAPE_AT..HEADER_BYTES).contains(&(bit / 8)) {
                    // Rust also tells an impossible shape from a possible one.
                    pair.restore_in_rust(&forged).unwrap_err();
                    pair.restore_in_c(&forged, Status::OtherShape);
                } else {
                    verdicts.push(restore_and_use(&mut pair, &forged));
                }
            }
            assert!(verdicts.contains(&true) && verdicts.contains(&false));
        }
    }
    script.check();
}

#[test]
fn a_window_takes_only_the_right_length() {
    let Some(mut script) = Script::new() else {
        return;
    };
    for (window, name) in GOLDEN_WINDOWS {
        let mut pair = Pair::new(&mut script, window);
        for snapshot in [golden(name), sparse(&mut pair, 5)] {
            let trailer = register_at(&snapshot, window.layout().kind().registers(), 0);
            let padded = [&snapshot[..trailer], &[0; 300]].concat();
            for length in HEADER_BYTES..padded.len() {
                let resized = [&padded[..length], &snapshot[trailer..]].concat();
                assert_eq!(
                    pair.restore(&sealed(resized)) == Status::Ok,
                    length == trailer
                );
            }
            for length in HEADER_BYTES + 4..HEADER_BYTES + snapshot.len() - trailer {
                assert_eq!(
                    pair.restore(&sealed(snapshot[..length].into())),
                    Status::Inconsistent
                );
            }
        }
    }
    script.check();
}

#[test]
fn codes_must_be_shorter_than_the_plain_table() {
    let Some(mut script) = Script::new() else {
        return;
    };
    let mut pair = Pair::new(&mut script, GOLDEN);
    let snapshot = sparse(&mut pair, 0);
    let trailer = register_at(&snapshot, Kind::Dedup.registers(), 0);
    let table_bytes = GOLDEN.layout().table_bytes();
    for bytes_of_ones in 0..2 * table_bytes {
        // With a width of 1, the byte 0x55 stands for four ones, and the byte 0 for sixteen zeros.
        let bytes_of_zeros = (8 * table_bytes - 4 * bytes_of_ones).div_ceil(16);
        let codes = [vec![1], vec![0x55; bytes_of_ones], vec![0; bytes_of_zeros]].concat();
        let forged = sealed([&snapshot[..HEADER_BYTES], &codes, &snapshot[trailer..]].concat());
        assert_eq!(
            restore_and_use(&mut pair, &forged),
            codes.len() < table_bytes
        );
    }
    script.check();
}

#[test]
fn a_window_takes_the_registers_that_rust_takes_near_each_limit() {
    let Some(mut script) = Script::new() else {
        return;
    };
    let mut pair = Pair::new(&mut script, TIMED_GOLDEN);
    let mut rng = Rng::with_seed(1);
    let bases = [
        golden("timed_dedup"),
        sparse(&mut pair, 1),
        sparse(&mut pair, 5),
    ];
    let mut taken = 0;
    for _ in 0..4_000 {
        let mut forged = rng.choice(&bases).unwrap().clone();
        for _ in 0..rng.u32(1..=2) {
            let at = register_at(&forged, Kind::TimedDedup.registers(), rng.usize(..17));
            // The window, an epoch's span and its lifetime.
            let limit = rng
                .choice([0, 60, 1_000, 5_000, word(&forged, at)])
                .unwrap();
            set_word(&mut forged, at, limit.wrapping_add_signed(rng.i32(-1..=1)));
        }
        taken += u32::from(restore_and_use(&mut pair, &sealed(forged)));
    }
    assert!((400..3_600).contains(&taken), "{taken}");
    script.check();
}

#[test]
fn windows_behave_alike_with_any_bytes_in_their_tables() {
    let Some(mut script) = Script::new() else {
        return;
    };
    let mut rng = Rng::with_seed(2);
    for &window in WINDOWS.iter().filter(|window| window.last < 300) {
        let mut pair = Pair::new(&mut script, window);
        for key in 0..2 * window.last {
            pair.is_new(&Key::U32(key), 0);
        }
        let mut forged = pair.compare_snapshots();
        for _ in 0..40 {
            rng.fill(&mut forged[HEADER_BYTES..][..window.layout().table_bytes()]);
            assert!(restore_and_use(&mut pair, &sealed(forged.clone())));
        }
    }
    script.check();
}

/// Numbers at and around the limits of a shape, and those whose products wrap to small ones.
fn forged_shape(rng: &mut Rng, kind: Kind) -> [u32; 3] {
    let mut pick = |usual: &[u32], odd: &[u32]| {
        let choices = if rng.u32(..4) == 0 { odd } else { usual };
        *rng.choice(choices).unwrap()
    };
    let wrapping = [
        0,
        3,
        (1 << 24) + 2,
        (1 << 26) + 2,
        (1 << 27) + 2,
        (1 << 28) + 2,
        (1 << 30) + 2,
        (1 << 31) + 2,
    ];
    let size = pick(&[2, 4, 6, 18, 64], &wrapping);
    let keys = pick(&[1, 4], &[0, 8, 9, 16, 17, 1 << 30, (1 << 30) + 1]);
    let wide = pick(&[0, 1], &[1, 2, 255]) << 8;
    match kind {
        Kind::Bloom => {
            let probes = pick(&[1, 2, 3], &[0, 32, 33]);
            [
                keys,
                size,
                probes | wide | pick(&[0], &[0, 1 << 16, 1 << 24]),
            ]
        }
        Kind::BlockedBloom => {
            let (probes, segments) = (
                pick(&[1, 2, 4, 5], &[0, 6]),
                pick(&[1, 2, 3, 4], &[0, 5, 0x101]),
            );
            [keys, size, probes | wide | segments << 16]
        }
        Kind::Cuckoo => {
            let (bits, slots) = (
                pick(&[6, 7, 16, 32], &[0, 5, 33]),
                pick(&[2, 4, 8], &[0, 1, 3, 6, 16]),
            );
            [
                keys,
                size,
                bits | slots << 8 | pick(&[1, 0xFFFF], &[0]) << 16,
            ]
        }
        _ => {
            let keys = pick(
                &[0, 1, 2, 256, 257],
                &[15_000_001, 1 << 27, 1 << 30, u32::MAX],
            );
            let spare = pick(&[2, 3, 15, 16, 23, 24, 200], &wrapping);
            [
                keys,
                keys.wrapping_add(spare),
                pick(&[4, 5, 8, 32], &[0, 3, 33, 0x108]),
            ]
        }
    }
}

/// The length of the table as a careless reader would work it out, in 32 bits.
fn wrapped_table_bytes(kind: Kind, [_, size, details]: [u32; 3]) -> usize {
    let [first, second, third, _] = details.to_le_bytes().map(u32::from);
    let bits_each = match kind {
        Kind::Bloom => 32,
        Kind::BlockedBloom => 32 * third,
        Kind::Cuckoo => first * second,
        _ => details,
    };
    size.wrapping_mul(bits_each).div_ceil(32) as usize * 4
}

#[test]
fn a_set_opens_with_the_forged_shapes_that_rust_opens() {
    let Some(mut script) = Script::new() else {
        return;
    };
    let mut rng = Rng::with_seed(3);
    let keys: Vec<_> = (0..12).map(Key::of_any_form).collect();
    for (kind, name) in SETS {
        let (mut header, mut opened) = (golden(name)[..HEADER_BYTES].to_vec(), 0);
        for _ in 0..3_000 {
            let shape = forged_shape(&mut rng, kind);
            for (index, number) in shape.into_iter().enumerate() {
                set_word(&mut header, SHAPE_AT + 4 * index, number);
            }
            let length = Some(wrapped_table_bytes(kind, shape)).filter(|&length| length < 4_096);
            let error = rng.choice([0, 0, 0, 0, 0, 0, -4, -1, 1, 4]).unwrap();
            let mut table = vec![0; length.unwrap_or(8).saturating_add_signed(error)];
            rng.fill(&mut table);
            script.section(format!("{kind:?} {shape:?} with {} bytes", table.len()));
            let forged = sealed([&header, &table, &[0; 4][..]].concat());
            opened += u32::from(compare(&mut script, &forged, kind, KeyType::U64, &keys).is_ok());
        }
        assert!((300..2_700).contains(&opened), "{kind:?}: {opened}");
    }
    script.check();
}

#[test]
fn a_set_opens_with_the_flipped_bits_that_rust_takes_if_the_checksum_is_right() {
    const KIND_AT: usize = 5;
    let Some(mut script) = Script::new() else {
        return;
    };
    let keys: Vec<_> = (0..100).map(recipe::key).map(Key::U64).collect();
    for (kind, name) in SETS {
        let snapshot = golden(name);
        // The header, and the directory of an `Xor`.
        for bit in 0..8 * (HEADER_BYTES + 16) {
            let forged = sealed(flipped(&snapshot, bit));
            script.section(format!("{name} with bit {bit} flipped"));
            // Rust checks the rest of the header before these two, and C after them.
            let status = match bit {
                _ if bit / 8 == KIND_AT => Status::OtherKind,
                _ if bit == 8 * LENGTH_AT + 31 => Status::Compressed,
                _ => {
                    _ = compare(&mut script, &forged, kind, KeyType::U64, &keys);
                    continue;
                }
            };
            script.with_bytes(opener(kind), &forged, 0, status);
        }
    }
    script.check();
}

#[test]
fn a_shard_that_ends_beyond_the_table_contains_nothing() {
    const END_OF_SHARD_AT: usize = HEADER_BYTES + 4;
    let Some(mut script) = Script::new() else {
        return;
    };
    let list = Xor::build(0..50_u32, 4, 0, &mut [0; xor::scratch_words(50)], [0; 64]).unwrap();
    let slots = 2 * list.table().len() as u32;
    let keys: Vec<_> = (0..300).map(Key::U32).collect();
    for end in [slots - 1, slots, slots + 1, slots + 100] {
        let mut forged = plain(&list);
        set_word(&mut forged, END_OF_SHARD_AT, end << 8);
        let answers = compare(&mut script, &sealed(forged), Kind::Xor, KeyType::U32, &keys);
        assert_eq!(answers.unwrap().contains(&true), end <= slots);
    }
    script.check();
}

#[test]
fn the_fuzz_target_builds_and_passes_on_the_golden_snapshots() {
    let Some(gcc) = Compiler::find("gcc") else {
        return;
    };
    let mut build = gcc.command(C99);
    build
        .args(SANITIZERS)
        .args(["-o", "fuzz"])
        .arg(program("feed_files.c"));
    tools::output(build.arg(tooling::root().join("fuzz/c_reader.c")));
    let names = SETS
        .map(|(_, name)| name)
        .into_iter()
        .chain(GOLDEN_WINDOWS.map(|(_, name)| name))
        .chain(["history", "replay_guard"]);
    tools::output(
        Command::new(gcc.path("fuzz"))
            .envs(NO_LEAK_CHECK)
            .args(names.map(golden_path)),
    );
}
