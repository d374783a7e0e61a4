//! Sets that Rust wrote, queried by C where they lie.

use sievelet::__any::Uniform;
use sievelet::raw::{Kind, Layout};
use sievelet::{Xor, blocked_bloom, bloom, cuckoo, xor};
use sievelet_snapshot::{Error, KeyType, Save};

use crate::support::key::{Key, with_key};
use crate::support::pair::empty;
use crate::support::recipe;
use crate::support::script::{Call, Script};
use crate::support::sets::{SETS, compare};
use crate::support::snapshots::{compressed, golden, plain, to_vec};

/// Asks for up to 1,000 of the `stored` keys, and for 2,000 others.
fn compare_answers(
    script: &mut Script,
    snapshot: &[u8],
    kind: Kind,
    stored: u32,
    key: fn(u32) -> Key,
) {
    let keys: Vec<_> = (stored.saturating_sub(1_000)..stored + 2_000)
        .map(key)
        .collect();
    script.offset = (script.offset + 1) % 8;
    let answers = compare(script, snapshot, kind, KeyType::UNTAGGED, &keys).unwrap();
    let (of_stored, of_others) = answers.split_at(stored.min(1_000) as usize);
    assert!(!of_stored.contains(&false) && of_others.contains(&false));
}

fn compare_filled(script: &mut Script, layout: Layout) {
    let [keys, ..] = layout.parameters();
    let mut set = empty(layout);
    set.reset(keys);
    for number in 0..keys {
        with_key!(&Key::of_any_form(number), |key| set
            .insert_if_absent(key, 0))
        .unwrap();
    }
    script.section(layout.to_string());
    compare_answers(script, &plain(&set), layout.kind(), keys, Key::of_any_form);
}

fn long_key(index: u32) -> Key {
    Key::U64(recipe::key(index))
}

#[test]
fn sets_of_many_sizes_and_rates_give_rust_s_answers() {
    let Some(mut script) = Script::new() else {
        return;
    };
    let sizes = [
        (1, 0.1),
        (100, 0.3),
        (300, 0.001),
        (1_000, 1e-8),
        (5_000, 0.01),
        (60_000, 1e-4),
    ];
    for (keys, rate) in sizes {
        let layouts = [
            bloom::Shape::with_rate(keys, rate).unwrap().into(),
            blocked_bloom::Shape::with_rate(keys, rate).unwrap().into(),
            cuckoo::Shape::with_rate(keys, rate).unwrap().into(),
        ];
        for layout in layouts {
            compare_filled(&mut script, layout);
        }
    }
    script.check();
}

/// The rules are in docs/format.md, under "BlockedBloom" and `fingerprint`.
#[test]
fn shapes_on_each_side_of_a_change_of_rule_give_rust_s_answers() {
    let Some(mut script) = Script::new() else {
        return;
    };
    for (words, probes) in [(1, 5), (2, 5), (63, 4), (64, 4), (2_047, 3), (2_048, 3)] {
        let details = u32::from_le_bytes([probes, 1, 2, 0]);
        compare_filled(
            &mut script,
            Layout::new(Kind::BlockedBloom, [words, words, details]).unwrap(),
        );
    }
    for buckets in [256, 258] {
        let details = u32::from_le_bytes([20, 4, 100, 0]);
        compare_filled(
            &mut script,
            Layout::new(Kind::Cuckoo, [800, buckets, details]).unwrap(),
        );
    }
    script.check();
}

#[test]
fn cuckoo_filters_of_every_width_give_rust_s_answers() {
    let Some(mut script) = Script::new() else {
        return;
    };
    for (bits, bucket_size) in (6..=32).zip([4, 8, 2].into_iter().cycle()) {
        let tuning = cuckoo::Tuning::new().bucket_size(bucket_size);
        compare_filled(
            &mut script,
            tuning.with_fingerprint(500, bits).unwrap().into(),
        );
    }
    script.check();
}

#[test]
fn lists_of_every_width_give_rust_s_answers() {
    let Some(mut script) = Script::new() else {
        return;
    };
    let lengths = [0, 1, 256, 257, 700].into_iter().cycle();
    for (bits, keys) in (4..=32).zip(lengths).chain([(8, 20_000)]) {
        let shape = xor::Shape::with_bits(keys as usize, bits).unwrap();
        let scratch = &mut vec![0; xor::scratch_words(keys as usize)];
        let table = vec![0; shape.table_bytes()];
        let list = Xor::build((0..keys).map(recipe::key), bits, bits, scratch, table).unwrap();
        script.section(shape.to_string());
        compare_answers(&mut script, &plain(&list), Kind::Xor, keys, long_key);
    }
    script.check();
}

#[test]
fn the_golden_snapshots_open_at_every_alignment_and_before_other_bytes() {
    let Some(mut script) = Script::new() else {
        return;
    };
    for (kind, name) in SETS {
        script.section(name.into());
        for alignment in 0..8 {
            let flash = [golden(name), vec![0xFF; alignment % 3]].concat();
            compare_answers(&mut script, &flash, kind, recipe::KEYS, long_key);
        }
    }
    script.check();
}

#[test]
fn a_set_opens_only_for_its_key_type() {
    let Some(mut script) = Script::new() else {
        return;
    };
    let mut set = recipe::Bloom::new();
    recipe::fill_bloom(&mut set);
    let types = [0, 1, 2, 3, 4, 128, 255].map(KeyType);
    for (tag, asked) in types
        .into_iter()
        .flat_map(|tag| types.map(|asked| (tag, asked)))
    {
        let snapshot = to_vec(Save::new(&set).key_type(tag));
        let answers = compare(&mut script, &snapshot, Kind::Bloom, asked, &[long_key(0)]);
        assert_eq!(answers.is_ok(), tag == asked || tag.0 == 0 || asked.0 == 0);
    }
    for (kind, name) in SETS {
        compare(
            &mut script,
            &golden(name),
            kind,
            KeyType::U64,
            &[long_key(0)],
        )
        .unwrap();
        compare(
            &mut script,
            &golden(name),
            kind,
            KeyType::U32,
            &[long_key(0)],
        )
        .unwrap_err();
    }
    script.check();
}

#[test]
fn another_kind_or_a_compressed_set_is_refused_and_contains_nothing() {
    let Some(mut script) = Script::new() else {
        return;
    };
    let keys = [long_key(0)];
    script.with_key(Call::SetContains, &keys[0], 0, false);
    let others = ["counting_bloom", "dedup", "timed_dedup", "history"];
    for (kind, own) in SETS {
        for name in SETS.map(|(_, name)| name).into_iter().chain(others) {
            let answers = compare(&mut script, &golden(name), kind, KeyType::U64, &keys);
            assert_eq!(answers.is_ok(), name == own);
        }
    }
    let mut sparse = recipe::Bloom::new();
    sparse.insert(&recipe::key(0));
    let answers = compare(
        &mut script,
        &compressed(&sparse),
        Kind::Bloom,
        KeyType::U64,
        &keys,
    );
    assert_eq!(answers, Err(Error::Compressed));
    script.check();
}
