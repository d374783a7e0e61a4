//! No damage, and no failed restore, lets a `ReplayGuard` accept a counter again.

use sievelet::{Refusal, ReplayGuard};
use sievelet_snapshot::store::{self, AsyncStore, Store};
use sievelet_snapshot::{Error, Snapshot, StreamError, restore, restore_from};

use crate::golden::golden;
use crate::support::flash::{Device, Nor};
use crate::support::{HEADER_BYTES, compressed, edited, plain};

type Guard = ReplayGuard![key: u16, counter: u32, senders: 40];
type Larger = ReplayGuard![key: u16, counter: u32, senders: 300];

const SENDERS: u16 = 12;
const RECORD_BYTES: usize = 16;
const KEY: usize = 4;
const BITS: usize = 10;

fn used() -> Guard {
    let mut guard = Guard::new();
    guard.reset(0x5EED);
    for sender in 0..SENDERS {
        for counter in [1_000, 998] {
            guard.accept(&sender, counter).unwrap();
        }
    }
    guard
}

/// The first record's key is changed, so that no lookup reaches it.
fn unsound() -> Vec<u8> {
    edited(&plain(&used()), HEADER_BYTES + KEY, &[99])
}

fn assert_shut(guard: &mut Guard) {
    assert!(guard.is_shut());
    for sender in 0..=SENDERS {
        assert_eq!(guard.check(&sender, 1_000), Err(Refusal::Full));
        assert_eq!(guard.accept(&sender, 2_000), Err(Refusal::Full));
    }
}

#[test]
fn the_saved_form_never_changes() {
    assert_eq!(plain(&used()), golden("replay_guard"));
}

#[test]
fn damage_to_a_link_or_a_register_is_an_error_or_harmless() {
    let (bytes, mut errors) = (plain(&used()), 0);
    let in_table = (0..40 * RECORD_BYTES).filter(|offset| offset % RECORD_BYTES < KEY);
    let in_registers = 40 * RECORD_BYTES..bytes.len() - HEADER_BYTES - 4;
    for offset in in_table.chain(in_registers) {
        for byte in (0..=SENDERS as u8 + 1).chain([40, 0xFF]) {
            let forged = edited(&bytes, HEADER_BYTES + offset, &[byte]);
            let (mut guard, mut larger) = (used(), Larger::new());
            if let Err(error) = restore(&mut guard, &forged) {
                assert_eq!((error, &guard), (Error::Inconsistent, &used()));
                errors += 1;
            }
            let moved = Snapshot::parse(&forged).and_then(|it| it.migrate(&mut larger));
            for sender in 0..SENDERS {
                assert_eq!(guard.check(&sender, 998), Err(Refusal::Seen));
                assert!(moved.is_err() || larger.check(&sender, 998) == Err(Refusal::Seen));
            }
        }
    }
    assert!(errors > 1_000, "{errors}");
}

#[test]
fn an_unsound_slice_leaves_it_untouched() {
    let (mut guard, mut larger) = (used(), Larger::new());
    assert_eq!(restore(&mut guard, &unsound()), Err(Error::Inconsistent));
    assert_eq!(guard, used());
    larger.accept(&7, 5).unwrap();
    let moved = Snapshot::parse(&unsound()).unwrap().migrate(&mut larger);
    assert_eq!(
        (moved, larger.check(&7, 5)),
        (Err(Error::Inconsistent), Err(Refusal::Seen))
    );
}

#[test]
fn a_stream_that_is_unsound_damaged_or_short_shuts_it() {
    let (whole, mut damaged) = (plain(&used()), plain(&used()));
    damaged[100] ^= 1;
    let (needed, found) = (whole.len(), 200);
    for (stream, error) in [
        (&unsound()[..], Error::Inconsistent),
        (&damaged, Error::BadChecksum),
        (&whole[..found], Error::TooShort { needed, found }),
    ] {
        let mut guard = used();
        assert_eq!(
            restore_from(&mut guard, stream),
            Err(StreamError::Snapshot(error))
        );
        assert_shut(&mut guard);
        restore_from(&mut guard, &compressed(&used())[..]).unwrap();
        assert_eq!(guard, used());
    }
}

#[test]
fn an_unsound_table_in_flash_shuts_it() {
    let mut store = Store::new(Nor::<1, 4, 1_024>::blank(2_048, 0xFF), 0..2_048).unwrap();
    let mut guard = Guard::new();
    store.save(&used()).unwrap();
    assert!(store.load(&mut guard).unwrap().is_some() && guard == used());

    store.save_snapshot(&unsound()).unwrap();
    let refused = Err(store::Error::Snapshot(Error::Inconsistent));
    assert_eq!(store.load(&mut guard), refused);
    assert_shut(&mut guard);

    let (mut store, mut guard) = (
        AsyncStore::new(store.into_flash(), 0..2_048).unwrap(),
        used(),
    );
    assert_eq!(embassy_futures::block_on(store.load(&mut guard)), refused);
    assert_shut(&mut guard);
}

/// docs/counters.md advises that.
#[test]
fn after_two_saves_no_one_damaged_byte_brings_back_an_older_guard() {
    let mut store = Store::new(Nor::<1, 4, 1_024>::blank(4_096, 0xFF), 0..4_096).unwrap();
    let mut guard = used();
    for counter in [1_001, 1_002] {
        guard.accept(&7, counter).unwrap();
        store.save(&guard).unwrap();
        store.save(&guard).unwrap();
    }
    for address in 0..4_096 {
        let (mut flash, mut loaded) = (store.flash_mut().clone(), Guard::new());
        flash.0.bytes[address] ^= 4;
        Store::new(flash, 0..4_096)
            .unwrap()
            .load(&mut loaded)
            .unwrap();
        assert_eq!(loaded, guard, "{address}");
    }
}

#[test]
fn it_stays_shut_through_saves_and_migration_until_it_is_cleared() {
    let (mut guard, mut rebooted, mut larger) = (used(), Guard::new(), Larger::new());
    assert!(!guard.is_shut());
    guard.shut();
    restore(&mut rebooted, &plain(&guard)).unwrap();
    assert_shut(&mut rebooted);
    Snapshot::parse(&plain(&guard))
        .unwrap()
        .migrate(&mut larger)
        .unwrap();
    assert_eq!(larger.accept(&1, 1_000), Err(Refusal::Full));
    guard.clear();
    assert_eq!(guard.accept(&1, 1_000), Ok(()));
}

#[test]
fn serde_carries_it_and_refuses_an_unsound_table() {
    let mut json = serde_json::to_value(used()).unwrap();
    assert_eq!(
        serde_json::from_value::<Guard>(json.clone()).unwrap(),
        used()
    );
    json[5][KEY] = 99.into();
    let error = serde_json::from_value::<Guard>(json).unwrap_err();
    assert_eq!(
        error.to_string(),
        "the filter's stored state is inconsistent"
    );
}

#[test]
fn the_highest_counter_is_refused_whatever_its_bit_says() {
    let mut guard = Guard::new();
    restore(
        &mut guard,
        &edited(&plain(&used()), HEADER_BYTES + BITS, &[0]),
    )
    .unwrap();
    let verdicts = [1_000, 1_001, 1_000].map(|counter| guard.accept(&0, counter));
    assert_eq!(verdicts, [Err(Refusal::Seen), Ok(()), Err(Refusal::Seen)]);
}
