//! `Snapshot::migrate`, beyond what the models of `record_models.rs` cover.

use fastrand::Rng;
use sievelet::Verdict::{Duplicate, New};
use sievelet::history::Shape;
use sievelet::raw::{Kind, Layout, Parts};
use sievelet::{Changes, History, UntimedHistory};
use sievelet_snapshot::store::Store;
use sievelet_snapshot::{Error, Snapshot, restore};

use crate::golden::golden;
use crate::support::flash::{Device, Nor};
use crate::support::specimen::Specimen;
use crate::support::{HEADER_BYTES, compressed, edited, plain, recipe};

type Value = (u16, bool);
type Larger = History![key: u64, value: Value, last: 61, within: 9_000];

#[test]
fn a_released_snapshot_moves_to_any_size_and_horizon() {
    let bytes = golden("history");
    let mut old = recipe::History::new();
    restore(&mut old, &bytes).unwrap();
    let now = recipe::time(99);
    let rows: Vec<_> = old.iter(now).collect();
    // 42 records are live, and 12 of those are at most 1,000 ticks old.
    for (last, within, kept, surplus) in
        [(61, 9_000, 42, 0), (5, 9_000, 5, 37), (300, 1_000, 12, 0)]
    {
        let shape = Shape::new::<u64, Value>(last, within).unwrap();
        let mut new: History<_, u64, Value> =
            History::with_buffer(shape, vec![0; shape.table_bytes()]).unwrap();
        new.entry(&1, 77).set((1, true));
        Snapshot::parse(&bytes).unwrap().migrate(&mut new).unwrap();
        assert_eq!(new.iter(now).collect::<Vec<_>>(), rows[..kept]);
        assert_eq!((new.seed(), new.pushed_out()), (recipe::SEED, surplus));
    }
}

#[test]
fn a_longer_horizon_brings_back_no_record_that_had_expired() {
    let mut old = recipe::History::new();
    (0..60).for_each(|key| old.entry(&key, 0).set((1, true)));
    // This frees only eight of them.
    old.advance(4_001);
    let mut new = Larger::new();
    Snapshot::parse(&plain(&old))
        .unwrap()
        .migrate(&mut new)
        .unwrap();
    assert_eq!(new.iter(4_001).count(), 0);
}

#[test]
fn changes_keep_their_readings() {
    let mut old = <Changes![key: u16, value: u8, senders: 64, within: 60_000]>::new();
    let mut new = <Changes![key: u16, value: u8, senders: 65, within: 90_000]>::new();
    assert_eq!(old.observe(&7, &21, 500_000), New);
    old.advance(510_000);
    Snapshot::parse(&plain(&old))
        .unwrap()
        .migrate(&mut new)
        .unwrap();
    new.resume(2_000);
    assert_eq!(new.iter(0).collect::<Vec<_>>(), [(7, 21, 12_000)]);
    assert_eq!(
        [78_000, 78_001].map(|now| new.observe(&7, &21, now)),
        [Duplicate, New]
    );
}

/// The steps of the boot code in docs/history.md.
#[test]
fn new_firmware_keeps_the_records_of_a_store() {
    let mut old = <History![key: u32, value: u8, last: 64, within: 60_000]>::new();
    let mut new = <History![key: u32, value: u8, last: 65, within: 90_000]>::new();
    (0..100).for_each(|key| old.entry(&key, 10 * key).set(key as u8));
    let mut store = Store::new(Nor::<1, 4, 256>::blank(4_096, 0xFF), 256..4_096).unwrap();
    store.save(&old).unwrap();

    let mut store = Store::new(store.into_flash(), 256..4_096).unwrap();
    let (expected, found) = (new.layout(), old.layout());
    assert_eq!(
        store.load(&mut new),
        Err(Error::OtherShape { expected, found }.into())
    );
    let address = store.repair().unwrap().unwrap().address as usize;
    let mapped = &store.flash_mut().0.bytes;
    Snapshot::parse(&mapped[address..])
        .unwrap()
        .migrate(&mut new)
        .unwrap();
    new.resume(0);
    assert!(new.iter(0).eq(old.iter(990)) && new.len() == 64);

    store.save(&new).unwrap();
    new.clear();
    assert!(store.load(&mut new).unwrap().is_some() && new.len() == 64);
}

#[test]
fn what_cannot_move_is_an_error_that_changes_nothing() {
    let mut history = Larger::new();
    history.entry(&1, 0).set((2, true));
    let before = history.clone();
    let mut migrate = |bytes: &[u8]| Snapshot::parse(bytes).unwrap().migrate(&mut history);

    // The same bytes in all, divided otherwise.
    let other = <History![key: [u8; 7], value: u32, last: 61, within: 9_000]>::new();
    let (expected, found) = (before.layout(), other.layout());
    assert_eq!(
        migrate(&plain(&other)),
        Err(Error::OtherShape { expected, found })
    );
    let (expected, found) = (Kind::History, Kind::Dedup);
    assert_eq!(
        migrate(&golden("dedup")),
        Err(Error::OtherKind { expected, found })
    );
    assert_eq!(
        migrate(&compressed(&recipe::History::new())),
        Err(Error::Compressed)
    );
    // Its own shape needs no moving, so that may be compressed.
    assert_eq!(migrate(&compressed(&before)), Ok(()));
    assert_eq!(history, before);
}

#[test]
fn a_forged_snapshot_gives_a_sound_history() {
    let (mut rng, mut kept, mut emptied) = (Rng::with_seed(21), 0, 0);
    for seed in 0..5_000 {
        let mut bytes = plain(&recipe::History::used(seed, rng.u32(1..200)));
        for _ in 0..rng.u8(1..4) {
            let byte = [rng.u8(..), rng.u8(..62)][rng.usize(..2)];
            bytes = edited(&bytes, rng.usize(HEADER_BYTES..bytes.len() - 4), &[byte]);
        }
        let Ok(snapshot) = Snapshot::parse(&bytes) else {
            continue;
        };
        let (mut history, mut copy) = (Larger::new(), Larger::new());
        snapshot.migrate(&mut history).unwrap();
        restore(&mut copy, &plain(&history)).unwrap();
        assert_eq!(copy, history, "an unsound table restores as an empty one");
        *(if history.is_empty() {
            &mut emptied
        } else {
            &mut kept
        }) += 1;

        let mut same_shape = recipe::History::new();
        snapshot.restore(&mut same_shape).unwrap();
        assert!(
            history.len() >= same_shape.len(),
            "it lost what a restore keeps"
        );
    }
    assert!(kept > 1_000 && emptied > 500, "{kept} and {emptied}");
}

#[test]
fn a_snapshot_with_no_clock_has_no_time_in_its_registers() {
    let empty = plain(&<History![key: u8, value: u8, last: 4]>::new());
    let layout = Layout::from(Shape::untimed::<u8, u8>(4).unwrap());
    assert_eq!(Snapshot::parse(&empty).unwrap().header().layout(), layout);
    for register in 5..9 {
        let forged = edited(
            &empty,
            HEADER_BYTES + layout.table_bytes() + 4 * register,
            &[1],
        );
        assert_eq!(Snapshot::parse(&forged), Err(Error::Inconsistent));
    }
}

#[test]
fn only_migration_crosses_between_a_clock_and_none() {
    let mut untimed: UntimedHistory<_, _, _> = <History![key: u64, value: Value, last: 60]>::new();
    let (expected, found) = (untimed.layout(), recipe::History::new().layout());
    let bytes = golden("history");
    assert_eq!(
        restore(&mut untimed, &bytes),
        Err(Error::OtherShape { expected, found })
    );
    Snapshot::parse(&bytes)
        .unwrap()
        .migrate(&mut untimed)
        .unwrap();
    assert_eq!(
        (untimed.len(), untimed.peek(&recipe::key(59))),
        (42, Some((59, true)))
    );
}
