//! The program on the host, with small lists in 16 pages of flash.

use protocol::DeviceIds;
use protocol::allowlist::{BITS, PIECE_BYTES, Refusal};
use sievelet::{Bloom, Xor, xor};
use sievelet_snapshot::store::Store;
use sievelet_snapshot::{KeyType, Save};

use super::*;
use crate::testing::Flash;

/// Each of these takes five pages.
const OLD: DeviceIds = ids(0, 4_500);
const NEW: DeviceIds = ids(10_000, 4_500);

const fn ids(first: u32, count: u32) -> DeviceIds {
    DeviceIds { first, count }
}

fn snapshot_with(members: DeviceIds, bits: u32, tag: KeyType) -> Vec<u8> {
    let keys: Vec<_> = members.iter().collect();
    let table = vec![
        0;
        xor::Shape::with_bits(keys.len(), bits)
            .unwrap()
            .table_bytes()
    ];
    let scratch = &mut vec![0; xor::scratch_words(keys.len())];
    let list = Xor::build(&keys, bits, members.first, scratch, table).unwrap();
    let save = Save::new(&list).key_type(tag);
    let mut bytes = vec![0; save.byte_len()];
    save.to_slice(&mut bytes).unwrap();
    bytes
}

fn snapshot(members: DeviceIds) -> Vec<u8> {
    snapshot_with(members, BITS, KeyType::U64)
}

fn piece(bytes: &[u8]) -> Request {
    Request::Piece(bytes.try_into().unwrap())
}

/// Gives the first reply that does not ask for more, if there is one.
fn send_in(list: &mut List<&mut Flash>, bytes: &[u8], piece_bytes: usize) -> Reply {
    assert_eq!(answer(list, Request::Begin), Reply::More);
    let pieces = bytes.chunks(piece_bytes);
    let mut replies = pieces.map(|bytes| answer(list, piece(bytes)));
    let last = replies.find(|&reply| reply != Reply::More);
    last.unwrap_or(Reply::More)
}

fn send(list: &mut List<&mut Flash>, bytes: &[u8]) -> Reply {
    send_in(list, bytes, PIECE_BYTES)
}

fn flash_with(lists: &[DeviceIds]) -> Flash {
    let mut flash = Flash::default();
    for &members in lists {
        let reply = send(&mut List::boot(&mut flash), &snapshot(members));
        assert_eq!(reply, Reply::Replaced);
    }
    flash
}

fn admits_all(list: &mut List<&mut Flash>, members: DeviceIds) -> bool {
    answer(list, Request::Count(members)) == Reply::Count(members.count)
}

/// Fails unless all of `members` are admitted, and at most 1% of `others`.
#[track_caller]
fn assert_admits(list: &mut List<&mut Flash>, members: DeviceIds, others: DeviceIds) {
    assert!(admits_all(list, members));
    let reply = answer(list, Request::Count(others));
    let is_few = matches!(reply, Reply::Count(count) if count <= others.count / 100);
    assert!(is_few, "{reply:?}");
}

#[test]
fn blank_flash_admits_nobody_until_a_list_arrives() {
    let mut flash = Flash::default();
    let list = &mut List::boot(&mut flash);
    let [member, stranger] = [OLD, NEW].map(|ids| ids.iter().next().unwrap());
    assert_eq!(answer(list, Request::Check(member)), Reply::NoList);
    assert_eq!(send(list, &snapshot(OLD)), Reply::Replaced);
    assert_eq!(answer(list, Request::Check(member)), Reply::Allowed(true));
    assert_eq!(
        answer(list, Request::Check(stranger)),
        Reply::Allowed(false)
    );
}

#[test]
fn the_old_list_answers_until_the_last_piece_of_any_size() {
    let bytes = snapshot(NEW);
    for piece_bytes in [1, 7, PIECE_BYTES] {
        let mut flash = flash_with(&[OLD]);
        let list = &mut List::boot(&mut flash);
        let (most, last) = bytes.split_at(bytes.len() - 1);
        assert_eq!(send_in(list, most, piece_bytes), Reply::More);
        assert_admits(list, OLD, NEW);
        assert_eq!(answer(list, piece(last)), Reply::Replaced);
        assert_admits(list, NEW, OLD);
        assert_admits(&mut List::boot(&mut flash), NEW, OLD);
    }
}

#[test]
fn a_list_that_a_reset_cut_short_must_begin_again() {
    let (mut flash, bytes) = (flash_with(&[OLD]), snapshot(NEW));
    let (front, back) = bytes.split_at(bytes.len() / 2);
    assert_eq!(send(&mut List::boot(&mut flash), front), Reply::More);

    let list = &mut List::boot(&mut flash);
    let reply = answer(list, piece(&back[..PIECE_BYTES]));
    assert_eq!(reply, Reply::Refused(Refusal::NotBegun));
    assert_admits(list, OLD, NEW);
    // The sender may also give up by itself.
    assert_eq!(send(list, front), Reply::More);
    assert_eq!(send(list, &bytes), Reply::Replaced);
    assert_admits(list, NEW, OLD);
}

/// The old list must answer afterwards, also after a reset, and a sound list must still get in.
#[track_caller]
fn assert_refused(bytes: &[u8], refusal: Refusal) {
    for piece_bytes in [1, PIECE_BYTES] {
        let mut flash = flash_with(&[OLD]);
        let list = &mut List::boot(&mut flash);
        assert_eq!(send_in(list, bytes, piece_bytes), Reply::Refused(refusal));
        assert_eq!(answer(list, piece(&[0])), Reply::Refused(Refusal::NotBegun));
        assert_admits(list, OLD, NEW);

        let list = &mut List::boot(&mut flash);
        assert_admits(list, OLD, NEW);
        assert_eq!(send(list, &snapshot(NEW)), Reply::Replaced);
    }
}

#[test]
fn a_list_with_a_damaged_or_repeated_piece_is_refused() {
    let sound = snapshot(NEW);
    for at in [0, 12, sound.len() / 2, sound.len() - 1] {
        let mut damaged = sound.clone();
        damaged[at] ^= 1;
        assert_refused(&damaged, Refusal::Damaged);
    }
    let repeated = [&sound[..3 * PIECE_BYTES], &sound[2 * PIECE_BYTES..]].concat();
    assert_refused(&repeated, Refusal::Damaged);
}

#[test]
fn a_list_with_a_lost_piece_never_completes() {
    let (mut flash, sound) = (flash_with(&[OLD]), snapshot(NEW));
    let list = &mut List::boot(&mut flash);
    let short = [&sound[..2 * PIECE_BYTES], &sound[3 * PIECE_BYTES..]].concat();
    assert_eq!(send(list, &short), Reply::More);
    assert_admits(list, OLD, NEW);
}

#[test]
fn an_intact_snapshot_that_could_not_be_opened_is_refused() {
    let bloom = <Bloom![keys: 100, rate: 0.01]>::new();
    let buffer = &mut [0; 256];
    let bloom = Save::new(&bloom).key_type(KeyType::U64).to_slice(buffer);
    assert_refused(bloom.unwrap(), Refusal::OtherFilter);
    for (bits, tag) in [
        (BITS + 1, KeyType::U64),
        (BITS, KeyType::U32),
        (BITS, KeyType::UNTAGGED),
    ] {
        assert_refused(&snapshot_with(NEW, bits, tag), Refusal::OtherFilter);
    }
}

#[test]
fn a_list_of_more_than_half_the_flash_is_refused() {
    assert_refused(&snapshot(ids(10_000, 8_000)), Refusal::TooLarge);
}

#[test]
fn a_list_that_decays_in_flash_gives_way_to_the_one_before_or_to_none() {
    let mut flash = flash_with(&[OLD, NEW]);
    let damage = |flash: &mut Flash, members| {
        let bytes = snapshot(members);
        let start = flash.cells.windows(bytes.len()).position(|at| at == bytes);
        flash.cells[start.unwrap() + bytes.len() / 2] ^= 1;
    };
    damage(&mut flash, NEW);
    assert_admits(&mut List::boot(&mut flash), OLD, NEW);

    damage(&mut flash, OLD);
    let list = &mut List::boot(&mut flash);
    assert_eq!(answer(list, Request::Count(OLD)), Reply::NoList);
    assert_eq!(send(list, &snapshot(NEW)), Reply::Replaced);
    assert_admits(list, NEW, OLD);
}

/// The old list lies in the middle, and the new one fits on neither side. So the store writes it
/// in two parts, which only `repair` can make whole after a cut.
#[test]
fn one_whole_list_answers_wherever_the_power_fails() {
    let grown = ids(20_000, 6_500);
    let (before, bytes) = (flash_with(&[NEW, OLD]), snapshot(grown));
    let mut cuts_in_two_parts = 0;
    for operations in 0.. {
        let mut flash = before.clone();
        flash.operations_left = operations;
        let reply = send(&mut List::boot(&mut flash), &bytes);
        flash.operations_left = usize::MAX;

        let region = 0..flash.cells.len() as u32;
        let newest = Store::new(&mut flash, region).unwrap().newest();
        cuts_in_two_parts += u32::from(!newest.unwrap().unwrap().is_whole);
        let list = &mut List::boot(&mut flash);
        if reply == Reply::Replaced {
            assert_admits(list, grown, OLD);
            break;
        }
        assert_eq!(reply, Reply::Refused(Refusal::NotSaved));
        assert!(admits_all(list, OLD) != admits_all(list, grown));
    }
    assert!(cuts_in_two_parts > 0);
}
