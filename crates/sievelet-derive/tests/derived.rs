//! Derived types, held against the tuples and integers that they stand for.

use std::hash::Hasher as _;

use sievelet::history::Shape;
use sievelet::{Hashed, Hasher, History, Key, Plain};

#[derive(Key, Plain, Debug, PartialEq)]
struct PacketId {
    source: u16,
    id: u32,
}

#[derive(Key, Plain, Debug, PartialEq)]
struct Pair<T, const N: usize>(T, [u8; N])
where
    T: Copy;

#[derive(Key, Plain, Debug, PartialEq)]
struct Nothing;

#[derive(Key)]
struct Topic<'a> {
    r#type: Door,
    name: &'a str,
}

#[derive(Key, Plain, Clone, Copy, Debug, PartialEq)]
#[repr(C, packed(1))]
struct Frame(u8, u32);

#[derive(Key, Plain, Debug, PartialEq)]
enum Door {
    Unknown = 9,
    Closed = 0,
    Open,
}

#[derive(Key, Plain, Debug, PartialEq)]
#[repr(i16)]
enum Port {
    Low = -2,
    High = 300,
}

fn assert_same_key<A: Key, B: Key>(derived: A, plain: B) {
    fn hash(key: &impl Key) -> u64 {
        let mut hasher = Hasher::new(1);
        key.write_key(&mut hasher);
        hasher.finish()
    }
    assert_eq!((hash(&derived), A::WIDTH), (hash(&plain), B::WIDTH));
    assert_eq!(hash(&(&derived, 1_u8)), hash(&(&plain, 1_u8)));
}

#[test]
fn a_derived_key_is_its_tuple_or_its_discriminant() {
    assert_same_key(PacketId { source: 7, id: 9 }, (7_u16, 9_u32));
    assert_same_key(Pair(-1_i8, [2, 3]), (-1_i8, [2_u8, 3]));
    assert_same_key(Nothing, [0_u8; 0]);
    assert_same_key(
        Topic {
            r#type: Door::Open,
            name: "hall",
        },
        (1_u8, "hall"),
    );
    assert_same_key(Frame(1, 2), (1_u8, 2_u32));
    assert_same_key(Door::Unknown, 9_u8);
    assert_same_key(Port::Low, -2_i16);
}

/// Stores a value as one type, and reads the same bytes as another.
fn read_as<To: Plain, From: Plain>(value: From) -> To {
    use sievelet::raw::{Parts, PartsMut};

    let shape = Shape::new::<(), From>(1, 1).unwrap();
    let mut from = History::<_, (), From>::with_buffer(shape, [0; 32]).unwrap();
    let mut to = History::<_, (), To>::with_buffer(shape, [0; 32]).unwrap();
    from.entry(&(), 0).set(value);
    to.table_mut().copy_from_slice(from.table());
    let registers: Vec<_> = (0..).map_while(|index| from.register(index)).collect();
    to.adopt(0, &registers).unwrap();
    to.get(&(), 0).unwrap()
}

#[test]
fn derived_data_is_stored_as_its_tuple_or_its_discriminant() {
    assert_eq!(
        read_as::<[u8; 6], _>(PacketId { source: 7, id: 9 }),
        [7, 0, 9, 0, 0, 0]
    );
    assert_eq!(
        read_as::<PacketId, _>((7_u16, 9_u32)),
        PacketId { source: 7, id: 9 }
    );
    assert_eq!(read_as::<Pair<u16, 1>, _>([1_u8, 2, 3]), Pair(0x0201, [3]));
    assert_eq!(read_as::<Nothing, _>(()), Nothing);
    assert_eq!(read_as::<(u8, u32), _>(Frame(1, 2)), (1, 2));
    assert_eq!(read_as::<i16, _>(Port::High), 300);
    assert_eq!(read_as::<Port, _>(300_i16), Port::High);
    let doors = [0_u8, 1, 9, 5].map(read_as::<Door, _>);
    assert_eq!(
        doors,
        [Door::Closed, Door::Open, Door::Unknown, Door::Unknown]
    );
}

#[derive(Key)]
#[sievelet(transparent)]
struct Same<T>(T);

#[derive(Key)]
#[sievelet(transparent)]
struct Name<'a> {
    text: &'a str,
}

#[derive(Key)]
#[sievelet(transparent)]
#[repr(C, packed)]
struct Unaligned(u64);

#[test]
fn a_transparent_struct_is_its_field() {
    assert_same_key(Same([1_u8; 7]), [1_u8; 7]);
    assert_same_key(Same(7_u32), 7_u32);
    assert_same_key(Same(Same((1_u8, "a"))), (1_u8, "a"));
    assert_same_key([1_u8, 2, 3, 4, 5].map(Same), [1_u8, 2, 3, 4, 5]);
    assert_same_key(Name { text: "hall" }, "hall");
    assert_same_key(Unaligned(7), 7_u64);

    // This key gives a filter other bits than it writes to a hasher.
    let mut seen = <sievelet::Bloom![keys: 10, rate: 1e-6]>::new();
    seen.insert(&Hashed::new('a'));
    assert!(seen.contains(&Same(Hashed::new('a'))));
}

#[test]
fn any_other_struct_of_one_field_is_still_a_tuple() {
    #[derive(Key)]
    struct Uid([u8; 7]);
    assert_same_key(Uid([1; 7]), ([1_u8; 7],));
}
