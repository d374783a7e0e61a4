use serde::{Deserialize, Serialize};
use sievelet_snapshot::{Error, Field, FixedSize, Save};

use crate::support::recipe::Bloom;
use crate::support::specimen::{Specimen, for_every_filter};
use crate::support::{compressed, plain};

#[derive(Serialize, Deserialize)]
#[serde(bound = "F: FixedSize")]
struct Message<'a, F> {
    before: u8,
    #[serde(borrow)]
    filter: Field<'a, F>,
    after: u8,
}

fn send<F: FixedSize>(filter: Field<'_, F>) -> Vec<u8> {
    postcard::to_allocvec(&Message {
        before: 1,
        filter,
        after: 2,
    })
    .unwrap()
}

for_every_filter!(travels_in_a_message);

fn travels_in_a_message<F: Specimen>() {
    let filter = F::used(3, 4);
    for (field, snapshot) in [
        (Field::new(&filter), plain(&filter)),
        (Save::new(&filter).compressed().into(), compressed(&filter)),
    ] {
        let wire = send(field);
        assert_eq!(
            wire,
            postcard::to_allocvec(&(1_u8, &snapshot[..], 2_u8)).unwrap()
        );
        let message: Message<F> = postcard::from_bytes(&wire).unwrap();
        assert_eq!((message.before, message.after), (1, 2));
        assert!(
            wire.as_ptr_range()
                .contains(&message.filter.received().unwrap().as_ptr())
        );
        assert_eq!(send(message.filter), wire, "a relay passes it on");
        for field in [field, message.filter] {
            let mut copy = F::used(9, 90);
            field.restore(&mut copy).unwrap();
            assert_eq!(copy, filter);
        }
    }
}

#[test]
fn the_maximum_size_is_exact() {
    fn check<F: FixedSize + Default>() -> usize {
        assert_eq!(
            send(Field::new(&F::default())).len(),
            2 + Field::<F>::MAX_SIZE
        );
        Field::<F>::MAX_SIZE - F::SNAPSHOT_BYTES
    }
    // On each side of the lengths that take one more byte.
    assert_eq!(check::<sievelet::Bloom![bytes: 96, keys: 50]>(), 1);
    assert_eq!(check::<sievelet::Bloom![bytes: 100, keys: 50]>(), 2);
    assert_eq!(check::<sievelet::Bloom![bytes: 16_352, keys: 9_000]>(), 2);
    assert_eq!(check::<sievelet::Bloom![bytes: 16_356, keys: 9_000]>(), 3);
}

#[test]
fn a_fault_is_named_on_restoring() {
    let mut wire = send(Field::new(&Bloom::used(1, 50)));
    wire[60] ^= 1;
    let message: Message<Bloom> = postcard::from_bytes(&wire).unwrap();
    let mut filter = Bloom::used(2, 50);
    assert_eq!(message.filter.restore(&mut filter), Err(Error::BadChecksum));
    assert_eq!(filter, Bloom::used(2, 50));
}
