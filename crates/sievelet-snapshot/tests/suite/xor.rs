//! Snapshots of a list that is built once.

use sievelet::raw::Kind;
use sievelet::xor::{Shape, scratch_words};
use sievelet::{Buffer, Xor};
use sievelet_snapshot::store::Store;
use sievelet_snapshot::{Error, Snapshot, restore, restore_from};

use crate::golden::golden;
use crate::support::flash::{Device, Nor};
use crate::support::{compressed, plain};

type List = Xor<Buffer<Shape, Vec<u8>>>;

fn list_of(keys: u32, bits: u32) -> List {
    let table = vec![0; Shape::with_bits(keys as usize, bits).unwrap().table_bytes()];
    let scratch = &mut vec![0; scratch_words(keys as usize)];
    Xor::build(0..keys, bits, 5, scratch, table).unwrap()
}

fn blank(shape: Shape) -> List {
    Xor::from_table(shape, 0, vec![0; shape.table_bytes()]).unwrap()
}

#[test]
fn a_list_is_queried_at_any_alignment_with_either_kind_of_width() {
    let list = list_of(1_000, 8);
    for offset in 0..4 {
        let flash = [vec![0; offset], plain(&list), vec![0xFF; 3]].concat();
        let snapshot = Snapshot::parse(&flash[offset..]).unwrap();
        assert_eq!(snapshot.xor().unwrap(), list);
        let fixed = snapshot.xor_with_bits::<8>().unwrap();
        assert!((0..5_000_u32).all(|key| fixed.contains(&key) == list.contains(&key)));
    }
}

#[test]
fn fifty_thousand_keys_take_at_most_52_500_bytes() {
    assert!(plain(&list_of(50_000, 8)).len() <= 52_500);
}

#[test]
fn another_width_or_kind_is_named() {
    let (list, bloom) = (plain(&list_of(10, 12)), golden("bloom"));
    let [expected, found] = [8, 12].map(|bits| Shape::with_bits(10, bits).unwrap().into());
    let opened = Snapshot::parse(&list).unwrap().xor_with_bits::<8>();
    assert_eq!(opened, Err(Error::OtherShape { expected, found }));
    let (expected, found) = (Kind::Xor, Kind::Bloom);
    let opened = Snapshot::parse(&bloom).unwrap().xor_with_bits::<8>();
    assert_eq!(opened, Err(Error::OtherKind { expected, found }));
}

#[test]
fn a_list_is_restored_from_a_slice_and_from_a_store() {
    let list = list_of(300, 9);
    for bytes in [plain(&list), compressed(&list)] {
        let mut copy = blank(list.shape());
        restore(&mut copy, &bytes).unwrap();
        assert_eq!(copy, list);
    }
    let mut store = Store::new(Nor::<1, 4, 256>::blank(1_024, 0xFF), 0..1_024).unwrap();
    let mut copy = blank(list.shape());
    store.save(&list).unwrap();
    store.load(&mut copy).unwrap();
    assert_eq!(copy, list);
}

#[test]
fn an_empty_list_or_a_failed_restore_contains_nothing() {
    let bytes = plain(&list_of(0, 4));
    let empty = Snapshot::parse(&bytes).unwrap().xor().unwrap();
    assert!(empty.is_empty() && empty.capacity() == 0);
    assert!(!(0..1_000_u32).any(|key| empty.contains(&key)));

    let list = list_of(300, 4);
    let bytes = plain(&list);
    for place in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[place] ^= 0x10;
        for stream in [&bytes[..place], &damaged] {
            let mut copy = list.clone();
            restore_from(&mut copy, stream).unwrap_err();
            assert!(copy.is_empty() && copy.capacity() == 300);
            assert!(!(0..300_u32).any(|key| copy.contains(&key)));
        }
    }
}
