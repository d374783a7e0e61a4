//! A list that is opened with the wrong type of key gives an error, and not a list without keys.

use std::net::{IpAddr, Ipv4Addr};
use std::num::NonZero;

use sievelet::xor::{ANY_BITS, Shape, scratch_words};
use sievelet::{Hashed, Key, Prehashed, Xor};
use sievelet_snapshot::{Error, KeyType, Save, Snapshot};

#[derive(Key)]
struct Uid([u8; 7]);

#[derive(Key)]
#[sievelet(transparent)]
struct Same<T>(T);

fn saved<K: Key>(keys: &[K], tag: KeyType) -> Vec<u8> {
    let table = vec![0; Shape::with_bits(keys.len(), 32).unwrap().table_bytes()];
    let list = Xor::build(keys, 32, 0, &mut vec![0; scratch_words(keys.len())], table).unwrap();
    let save = Save::new(&list).key_type(tag);
    save.to_slice(&mut vec![0; save.byte_len()])
        .unwrap()
        .to_vec()
}

#[test]
fn a_list_of_u32_does_not_open_for_u64() {
    let cards: Vec<u32> = (0..20_000).collect();
    let bytes = saved(&cards, KeyType::U32);
    let snapshot = Snapshot::parse(&bytes).unwrap();
    let untyped = snapshot.xor().unwrap();
    assert!(!cards.iter().any(|&card| untyped.contains(&u64::from(card))));

    let (expected, found) = (KeyType::U64, KeyType::U32);
    assert_eq!(
        snapshot.xor_with_key::<u64, 32>(),
        Err(Error::OtherKeyType { expected, found })
    );
    let typed = snapshot.xor_with_key::<u32, 32>().unwrap();
    assert!(cards.iter().all(|card| typed.contains(card)));
    assert!(matches!(
        snapshot.xor_with_key::<u32, 8>(),
        Err(Error::OtherShape { .. })
    ));
}

#[test]
fn a_list_of_bytes_opens_for_a_struct_only_if_that_is_transparent() {
    let uids: Vec<_> = (0..1_000_u16)
        .map(u16::to_be_bytes)
        .map(|[high, low]| [4, 0, 0, 0, 0, high, low])
        .collect();
    let bytes = saved(&uids, KeyType::BYTES);
    let snapshot = Snapshot::parse(&bytes).unwrap();
    let untyped = snapshot.xor().unwrap();
    assert!(!uids.iter().any(|&uid| untyped.contains(&Uid(uid))));

    let error = snapshot.xor_with_key::<Uid, ANY_BITS>().unwrap_err();
    assert_eq!(
        error,
        Error::KeyNeedsOwnTag {
            found: KeyType::BYTES
        }
    );
    assert!(error.to_string().contains("#[sievelet(transparent)]"));
    let typed = snapshot.xor_with_key::<Same<[u8; 7]>, ANY_BITS>().unwrap();
    assert!(uids.iter().all(|&uid| typed.contains(&Same(uid))));
}

/// Of all the tags, only `right` and the user's own open for `T`. The list holds `stored`.
#[track_caller]
fn opens_only_as<T: Key + ?Sized>(right: Option<KeyType>, key: &T, stored: impl Key) {
    for tag in (0..=u8::MAX).map(KeyType) {
        let bytes = saved(&[&stored], tag);
        let list = Snapshot::parse(&bytes).unwrap().xor_with_key::<T, 32>();
        let is_found = list.ok().map(|list| list.contains::<T>(key));
        assert_eq!(
            is_found,
            (Some(tag) == right || tag.0 >= 128).then_some(true),
            "{tag}"
        );
    }
}

#[test]
fn each_type_opens_the_lists_in_which_it_finds_its_keys() {
    #[derive(Key)]
    struct Card(u32);
    #[derive(Key)]
    struct Byte(u8);
    #[derive(Key)]
    #[repr(u32)]
    enum Door {
        Front = 7,
    }
    let address = Ipv4Addr::new(1, 2, 3, 4);

    opens_only_as(Some(KeyType::U32), &Card(7), 7_u32);
    opens_only_as(Some(KeyType::U32), &Door::Front, 7_u32);
    opens_only_as(Some(KeyType::U32), &NonZero::new(7_u32).unwrap(), 7_u32);
    opens_only_as(Some(KeyType::U64), &Same(7_i64), 7_u64);
    opens_only_as(Some(KeyType::STR), "ann", "ann");
    opens_only_as(Some(KeyType::STR), &Prehashed::new(Same("ann"), 0), "ann");
    opens_only_as(Some(KeyType::BYTES), &[1_u8, 2][..], [1_u8, 2]);
    opens_only_as(Some(KeyType::BYTES), &[Same(1_u8), Same(2)], [1_u8, 2]);
    opens_only_as(Some(KeyType::BYTES), &address, address.octets());
    opens_only_as(Some(KeyType::BYTES), &IpAddr::V4(address), address.octets());
    opens_only_as(None, &7_u16, 7_u16);
    opens_only_as(None, &(1_u16, 2_u16), (1_u16, 2_u16));
    opens_only_as(None, &[Byte(1)], [Byte(1)]);
    opens_only_as(None, &Uid([1; 7]), Uid([1; 7]));
    opens_only_as(None, &Hashed::new(7_u32), Hashed::new(7_u32));
}
