//! A list that is queried in flash: `repair`, and saves in pieces.

use std::pin::pin;
use std::task::{Context, Waker};

use embassy_futures::block_on;
use sievelet::Xor;
use sievelet::xor::{Shape, scratch_words};
use sievelet_snapshot::store::{AsyncStore, Error, Pieces, Store, Stored};
use sievelet_snapshot::{self as snapshot, KeyType, Save, Snapshot};

use crate::support::flash::{Cells, Device, Nor, TEARS};
use crate::support::recipe::{Bloom, TimedDedup};
use crate::support::specimen::Specimen;
use crate::support::stores::{AnyStore, Refusal};
use crate::support::{HEADER_BYTES, compressed, edited, plain, reseal, to_vec};

type Small = Store<Nor<1, 4, 256>>;

fn cards(count: u32, bits: u32) -> Vec<u8> {
    let table = vec![
        0;
        Shape::with_bits(count as usize, bits)
            .unwrap()
            .table_bytes()
    ];
    let scratch = &mut vec![0; scratch_words(count as usize)];
    plain(&Xor::build(0..count, bits, 5, scratch, table).unwrap())
}

fn boot<S: AnyStore>(cells: &Cells) -> S {
    let mut cells = cells.clone();
    cells.power_on();
    let region = 0..cells.bytes.len();
    S::boot(cells, region)
}

fn in_place(store: &mut impl AnyStore, stored: Stored) -> Result<Vec<u8>, snapshot::Error> {
    let snapshot = Snapshot::parse(&store.cells().bytes[stored.address as usize..])?;
    Ok(snapshot.as_bytes().to_vec())
}

/// What the boot code would query.
fn repaired<S: AnyStore>(cells: &Cells) -> Vec<u8> {
    let mut store = boot::<S>(cells);
    let stored = store.repair().unwrap().unwrap();
    assert!(stored.is_whole);
    assert_eq!(store.newest(), Ok(Some(stored)));
    in_place(&mut store, stored).unwrap()
}

fn send(store: &mut impl AnyStore, bytes: &[u8], len: usize) -> Result<Option<Stored>, Refusal> {
    let mut pieces = Pieces::new();
    (bytes.chunks(len)).try_fold(None, |_, piece| store.save_piece(&mut pieces, piece))
}

/// A region whose newest list lies in the middle, that list, and one that is a page longer.
fn about_to_grow<S: AnyStore>(count: u32, more: u32) -> (Cells, Vec<u8>, Vec<u8>) {
    let (old, new) = (cards(count, 16), cards(count + more, 16));
    let pages = [&old, &new].map(|list| (16 + list.len()).div_ceil(S::PAGE));
    assert_eq!(pages, [10, 11]);
    let mut store = boot::<S>(&Cells::new(24 * S::PAGE, 0xFF));
    store.save_snapshot(&old).unwrap();
    store.save_snapshot(&old).unwrap();
    (store.cells().clone(), old, new)
}

/// The devices that cuts at every `step` bytes leave with a list in two parts.
fn cut_while_growing<S: AnyStore>(
    count: u32,
    more: u32,
    step: usize,
    in_pieces: bool,
) -> Vec<Cells> {
    let ((cells, old, new), mut split) = (about_to_grow::<S>(count, more), Vec::new());
    for (cut, tear) in (0..).step_by(step).zip(TEARS.into_iter().cycle()) {
        let mut store = boot::<S>(&cells);
        store.cells().cut = Some((cut, tear));
        let result = match in_pieces {
            true => send(&mut store, &new, 50),
            false => store.save_snapshot(&new).map(Some),
        };
        let mut store = boot::<S>(store.cells());
        let newest = store.newest().unwrap().unwrap();
        assert_eq!(newest.is_whole, in_place(&mut store, newest).is_ok());
        let found = repaired::<S>(store.cells());
        assert!(found == new || found == old && result.is_err() && newest.is_whole);
        if let Ok(stored) = result {
            assert_eq!((stored, newest.is_whole), (Some(newest), true));
            break;
        }
        split.extend((!newest.is_whole).then(|| store.cells().clone()));
    }
    assert!(split.len() > 20);
    split
}

#[test]
fn a_growing_list_is_queried_in_place_after_any_cut() {
    for in_pieces in [false, true] {
        cut_while_growing::<Store<Nor<1, 4, 4_096>>>(19_000, 1_500, 1_471, in_pieces);
        cut_while_growing::<AsyncStore<Nor<1, 8, 256>>>(1_130, 130, 7, in_pieces);
    }
}

#[test]
fn a_repair_survives_any_cut_and_then_writes_nothing_more() {
    let (.., new) = about_to_grow::<Small>(1_130, 130);
    for split in cut_while_growing::<Small>(1_130, 130, 97, false)
        .iter()
        .step_by(10)
    {
        for (cut, tear) in (0..).step_by(5).zip(TEARS.into_iter().cycle()) {
            let mut store = boot::<Small>(split);
            store.cells().cut = Some((cut, tear));
            let result = store.repair();
            assert_eq!(repaired::<Small>(store.cells()), new);
            if result.is_ok() {
                assert!(cut > 256);
                store.cells().events.changed = false;
                assert_eq!(store.repair(), result);
                assert!(!store.cells().events.changed);
                break;
            }
        }
    }
}

#[test]
fn a_repair_on_worn_pages_fails_and_keeps_both_parts() {
    let split = &cut_while_growing::<Small>(1_130, 130, 97, false)[0];
    let mut store = boot::<Small>(split);
    let before = store.newest().unwrap();
    store.cells().worn_out = 14 * 256..15 * 256;
    assert_eq!(store.repair(), Err(Error::NotWritten));
    assert_eq!(store.newest(), Ok(before));
}

fn holding_a_window() -> (Small, Vec<u8>) {
    let mut store = boot::<Small>(&Cells::new(8 * 256, 0xFF));
    let old = plain(&TimedDedup::used(1, 9));
    store.save_snapshot(&old).unwrap();
    (store, old)
}

#[test]
fn pieces_of_any_length_write_what_one_save_would() {
    let new = plain(&TimedDedup::used(2, 9));
    let (mut whole, _) = holding_a_window();
    let expected = whole.save_snapshot(&new).unwrap();
    for len in 1..=new.len() {
        let ((mut store, old), mut pieces) = (holding_a_window(), Pieces::new());
        let mut saved = None;
        for piece in new.chunks(len) {
            assert_eq!(
                (saved, repaired::<Small>(store.cells())),
                (None, old.clone())
            );
            // The same store may answer other questions meanwhile.
            assert_eq!(store.repair().unwrap().unwrap().sequence, 1);
            saved = store.save_piece(&mut pieces, piece).unwrap();
        }
        assert_eq!(saved, Some(expected));
        assert_eq!(store.cells().bytes, whole.cells().bytes);
    }
}

#[test]
fn padding_after_the_snapshot_is_ignored_and_the_next_snapshot_may_follow() {
    let ((mut store, _), mut pieces) = (holding_a_window(), Pieces::new());
    for new in [plain(&Bloom::used(2, 9)), cards(0, 8), cards(300, 8)] {
        let padded = [&new[..], &[0x1A; 70]].concat();
        assert!(store.save_piece(&mut pieces, &padded).unwrap().is_some());
        assert_eq!(repaired::<Small>(store.cells()), new);
    }
}

#[test]
fn pieces_are_refused_where_the_whole_would_be() {
    let good = plain(&TimedDedup::used(2, 9));
    let flipped = (0..good.len()).map(|at| edited(&good, at, &[good[at] ^ 0x40]));
    let damaged = (0..good.len()).map(|at| {
        let mut bytes = good.clone();
        bytes[at] ^= 1;
        bytes
    });
    let mut refusals = 0;
    for bytes in flipped.chain(damaged) {
        let ((mut whole, old), (mut store, _)) = (holding_a_window(), holding_a_window());
        let expected = whole.save_snapshot(&bytes).ok();
        let mut pieces = Pieces::new();
        let saved = (bytes.chunks(23)).try_fold(None, |_, it| store.save_piece(&mut pieces, it));
        assert_eq!(saved.ok().flatten(), expected);
        let held = expected.map_or(old, |_| bytes);
        assert_eq!(repaired::<Small>(store.cells()), held);
        refusals += usize::from(expected.is_none());
    }
    assert!(refusals > good.len());
}

#[test]
fn a_wrong_header_is_named_before_anything_is_erased() {
    let filter = Bloom::used(2, 1);
    let (expected, found) = (KeyType::U32, KeyType::U64);
    let (needed, region) = (2 * 5 * 256, 8 * 256);
    let cases = [
        (vec![0; 99], snapshot::Error::NotASnapshot.into()),
        (compressed(&filter), snapshot::Error::Compressed.into()),
        (
            to_vec(Save::new(&filter).key_type(found)),
            snapshot::Error::OtherKeyType { expected, found }.into(),
        ),
        (
            cards(1_000, 8),
            Error::RegionTooSmall {
                needed,
                found: region,
            },
        ),
    ];
    for (bytes, error) in cases {
        let mut store = holding_a_window().0.key_type(expected);
        store.cells().events.changed = false;
        let header = &bytes[..HEADER_BYTES];
        assert_eq!(store.save_piece(&mut Pieces::new(), header), Err(error));
        assert!(!store.cells().events.changed);
    }
}

#[test]
fn an_unwanted_snapshot_is_refused_before_anything_is_erased() {
    // Even one that is complete in its first piece.
    for (count, piece_len) in [(0, 1), (0, 100), (100, 1), (100, 50)] {
        let (mut store, _) = holding_a_window();
        let before = store.cells().bytes.clone();
        let mut pieces = Pieces::only_if(|header| {
            Shape::try_from(header.layout()).is_ok_and(|shape| shape.bits() == 8)
        });
        let mut send = |store: &mut Small, bits| {
            let list = cards(count, bits);
            (list.chunks(piece_len)).try_fold(None, |_, piece| store.save_piece(&mut pieces, piece))
        };
        assert_eq!(send(&mut store, 9), Err(Error::Unwanted));
        assert_eq!(store.cells().bytes, before);
        let stored = send(&mut store, 8).unwrap().unwrap();
        assert_eq!(in_place(&mut store, stored), Ok(cards(count, 8)));
        // The test holds for every later snapshot too.
        assert_eq!(send(&mut store, 7), Err(Error::Unwanted));
    }
}

#[test]
fn a_lost_or_repeated_piece_is_a_bad_checksum() {
    let new = cards(300, 8);
    let lost = [&new[..100], &new[150..], &[0; 50]].concat();
    let repeated = [&new[..150], &new[100..]].concat();
    for bytes in [lost, repeated] {
        let (mut store, old) = holding_a_window();
        let refusal = Refusal::Snapshot(snapshot::Error::BadChecksum);
        assert_eq!(send(&mut store, &bytes, 50), Err(refusal));
        assert_eq!(repaired::<Small>(store.cells()), old);
    }
}

#[test]
fn a_label_is_refused_wherever_it_lies_among_the_pieces() {
    let mut label = *b"SR\x10\x00\xFF\xFF\xFF\xFF\0\0\0\0....";
    reseal(&mut label);
    let good = cards(300, 8);
    for offset in HEADER_BYTES..good.len() - 32 {
        let (mut store, old) = holding_a_window();
        let (bytes, mut pieces) = (edited(&good, offset, &label), Pieces::new());
        let saved = (bytes.chunks(7)).try_fold(None, |_, it| store.save_piece(&mut pieces, it));
        assert_eq!(saved, Err(Error::HoldsLabel));
        assert_eq!(repaired::<Small>(store.cells()), old);
    }
}

#[test]
fn another_save_between_two_pieces_interrupts_them() {
    let (new, other) = (cards(300, 8), cards(200, 8));
    for (sent, whole) in [40, 100, 300]
        .into_iter()
        .flat_map(|it| [(it, false), (it, true)])
    {
        let ((mut store, old), mut pieces) = (holding_a_window(), Pieces::new());
        assert_eq!(store.save_piece(&mut pieces, &new[..sent]), Ok(None));
        let between = &other[..other.len() - usize::from(!whole)];
        send(&mut store, between, 64).unwrap();
        let result = store.save_piece(&mut pieces, &new[sent..]);
        assert_eq!(result, Err(Error::Interrupted));
        let held = if whole { &other } else { &old };
        assert_eq!(&repaired::<Small>(store.cells()), held);
        assert!(store.save_piece(&mut pieces, &new).unwrap().is_some());
    }
}

#[test]
fn a_second_download_passes_over_a_worn_page() {
    let ((mut store, old), new) = (holding_a_window(), cards(300, 8));
    store.cells().worn_out = 3 * 256..4 * 256;
    assert_eq!(send(&mut store, &new, 50), Err(Refusal::NotWritten));
    assert_eq!(repaired::<Small>(store.cells()), old);
    send(&mut store, &new, 50).unwrap();
    assert_eq!(repaired::<Small>(store.cells()), new);
}

#[test]
fn a_dropped_piece_starts_the_snapshot_again() {
    let ((mut blocking, old), new) = (holding_a_window(), cards(300, 8));
    let mut context = Context::from_waker(Waker::noop());
    for polls in 1.. {
        let mut store = boot::<AsyncStore<Nor<1, 4, 256>>>(blocking.flash_mut().cells());
        let mut pieces = Pieces::new();
        block_on(store.save_piece(&mut pieces, &new[..100])).unwrap();
        let is_finished = {
            let mut rest = pin!(store.save_piece(&mut pieces, &new[100..]));
            (0..polls).any(|_| rest.as_mut().poll(&mut context).is_ready())
        };
        let found = repaired::<Small>(store.cells());
        assert!(found == new || found == old && !is_finished);
        assert!(
            block_on(store.save_piece(&mut pieces, &old))
                .unwrap()
                .is_some()
        );
        assert_eq!(repaired::<Small>(store.cells()), old);
        if is_finished {
            return assert!(polls > 20);
        }
    }
}
