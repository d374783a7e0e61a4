use fastrand::Rng;
use sievelet::raw::PartsMut;
use sievelet::{Bloom, bloom};
use sievelet_snapshot::{Error, Snapshot, restore, restore_from};

use crate::support::specimen::{Specimen, for_every_filter};
use crate::support::{HEADER_BYTES, compressed, plain, reseal};

for_every_filter!(no_snapshot_grows);

fn no_snapshot_grows<F: Specimen>() {
    for steps in 0..200 {
        let filter = F::used(steps, steps);
        let bytes = compressed(&filter);
        assert!(bytes.len() < F::SNAPSHOT_BYTES || bytes == plain(&filter));
    }
}

#[test]
fn a_bloom_filter_with_a_twentieth_of_its_keys_shrinks_to_35_percent() {
    for (keys, rate) in [
        (200, 0.01),
        (1_000, 0.1),
        (1_000, 0.01),
        (1_000, 1e-6),
        (100_000, 0.01),
    ] {
        let shape = bloom::Shape::with_rate(keys as usize, rate).unwrap();
        let mut filter = Bloom::with_buffer(shape, vec![0; shape.table_bytes()]).unwrap();
        let mut longest = |held: u32| {
            let length = |seed| {
                filter.reset(seed);
                filter.extend(0..held);
                compressed(&filter).len()
            };
            (0..20).map(length).max().unwrap()
        };
        let (length, whole) = (longest(keys / 20), sievelet_snapshot::byte_len(shape));
        assert!(
            length * 100 <= whole * 35,
            "{keys} at {rate}: {length} of {whole}"
        );
    }
}

#[test]
fn tables_of_every_density_come_back() {
    type Filter = Bloom![keys: 3_000, rate: 0.01];
    let mut rng = Rng::with_seed(5);
    let bits = Filter::SHAPE.table_bytes() * 8;
    for round in 0..400 {
        let mut filter = Filter::new();
        let table = filter.table_mut();
        let (ones, start) = (
            rng.usize(..bits) >> (round % 16),
            rng.usize(..bits) * (round % 2),
        );
        let ends = [0, bits - 1].into_iter().take(round % 3);
        for bit in (0..ones).map(|_| rng.usize(start..bits)).chain(ends) {
            table[bit / 8] |= 1 << (bit % 8);
        }
        let bytes = compressed(&filter);
        let (mut from_slice, mut from_stream) = (Filter::new(), Filter::new());
        from_slice.table_mut().fill(0xFF);
        from_stream.table_mut().fill(0xFF);
        restore(&mut from_slice, &bytes).unwrap();
        restore_from(&mut from_stream, &bytes[..]).unwrap();
        assert!(from_slice == filter && from_stream == filter);
    }
}

#[test]
fn the_largest_ratio_is_one_that_a_reader_accepts() {
    let shape = bloom::Shape::with_rate(1_000_000, 0.01).unwrap();
    let bytes = compressed(&Bloom::with_buffer(shape, vec![0; shape.table_bytes()]).unwrap());
    assert_eq!(bytes.len(), 33 + shape.table_bytes().div_ceil(1_024));
    Snapshot::parse(&bytes).unwrap();
}

#[test]
fn codes_must_cover_the_table_exactly() {
    type Tiny = Bloom![bytes: 12, keys: 2];
    assert_eq!(Tiny::SHAPE.table_bytes(), 8);
    let decode = |codes: &[u8]| {
        let mut bytes = [&plain(&Tiny::new())[..HEADER_BYTES], codes, &[0; 4]].concat();
        let length = bytes.len() as u32 | 1 << 31;
        bytes[8..12].copy_from_slice(&length.to_le_bytes());
        reseal(&mut bytes);
        let mut filter = Tiny::new();
        restore(&mut filter, &bytes).map(|_| filter.table().to_vec())
    };
    // Width 5: three zeros and a one, then two runs of 32.
    assert_eq!(
        decode(&[5, 0b0000_0111]),
        Ok(vec![0b1000, 0, 0, 0, 0, 0, 0, 0])
    );
    // A run of 32, then 31 zeros and the last bit.
    assert_eq!(
        decode(&[5, 0b0111_1110]),
        Ok(vec![0, 0, 0, 0, 0, 0, 0, 0x80])
    );
    for codes in [
        &[][..],
        &[5],
        &[11, 0],          // too wide
        &[2, 0],           // covers half
        &[5, 0, 0],        // a byte too many
        &[5, 0b0000_0100], // padding that is not zero
        &[7, 0b1000_0001], // a one just beyond the table
        &[5, 0b1100_0001], // ends inside a code
    ] {
        assert_eq!(decode(codes), Err(Error::Inconsistent), "{codes:?}");
    }
}
