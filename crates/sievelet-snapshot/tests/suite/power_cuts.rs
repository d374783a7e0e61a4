//! Cuts the power at every byte of every write and erase.

use std::ops::Range;

use fastrand::Rng;
use sievelet_snapshot::FixedSize;
use sievelet_snapshot::store::{Eeprom, Error, Store, newest_in_dump};

use crate::support::flash::{At24, Device, Nor, TEARS, Tear};
use crate::support::plain;
use crate::support::present::Present;

/// Its snapshot takes three pages of 128 bytes.
type Large = sievelet::TimedDedup![last: 60, rate: 0.0001, within: 4_000];
/// Several of its snapshots share a page of 256 bytes.
type Small = sievelet::Bloom![keys: 10, rate: 0.01];

/// Bytes on each side of the region, which must never change.
const MARGIN: usize = 256;

trait Subject: Present + FixedSize + Default + Clone + PartialEq + std::fmt::Debug {}

impl Subject for Large {}
impl Subject for Small {}

/// What is saved in a round. `None` clears the store.
fn version<F: Subject>(round: u32) -> Option<F> {
    let mut filter = F::default();
    filter.refill(round, round..round + 8);
    (round % 7 != 5).then_some(filter)
}

fn put<D: Device, F: Subject>(
    store: &mut Store<D>,
    what: &Option<F>,
) -> Result<(), Error<D::Error>> {
    match what {
        Some(filter) => store.save(filter).map(drop),
        None => store.clear(),
    }
}

/// What a reboot finds, which a dump must show too.
fn after_reboot<D: Device, F: Subject>(device: &mut D, region: &Range<u32>) -> Option<F> {
    let mut filter = F::default();
    let stored = Store::new(&mut *device, region.clone())
        .unwrap()
        .load(&mut filter)
        .unwrap();
    assert!(stored.is_none_or(|stored| !stored.fell_back));
    let dumped = newest_in_dump(&device.cells().bytes).unwrap();
    assert_eq!(
        dumped.map(|(stored, snapshot)| (stored, snapshot.as_bytes().to_vec())),
        stored.map(|stored| (stored, plain(&filter)))
    );
    stored.map(|_| filter)
}

fn blank<D: Device>(region_bytes: usize, blank: u8) -> (D, Range<u32>) {
    let region = MARGIN as u32..(MARGIN + region_bytes) as u32;
    (D::blank(region_bytes + 2 * MARGIN, blank), region)
}

/// Cuts the last of `rounds` saves, which one store makes, after `bytes`. False if it finished first.
fn cut_once<D: Device, F: Subject>(
    region_bytes: usize,
    rounds: u32,
    bytes: usize,
    tear: Tear,
) -> bool {
    let fill = [0xFF, 0x00][bytes % 2];
    let (device, region) = blank::<D>(region_bytes, fill);
    let mut store = Store::new(device, region.clone()).unwrap();
    for round in 0..rounds {
        put(&mut store, &version::<F>(round)).unwrap();
    }
    let (old, new) = (
        rounds.checked_sub(1).and_then(version::<F>),
        version(rounds),
    );
    let cells = store.flash_mut().cells();
    (cells.cut, cells.rng) = (Some((bytes, tear)), Rng::with_seed(bytes as u64));
    let finished = put(&mut store, &new).is_ok();
    store.flash_mut().cells().power_on();

    let mut device = store.flash_mut().clone();
    let found = after_reboot(&mut device, &region);
    assert!(
        found == new || !finished && found == old,
        "save {rounds}, {tear:?} at byte {bytes}"
    );

    // Both a new store and the one that met the error must be able to go on.
    let next = version::<F>(rounds + 1);
    for mut store in [Store::new(device, region.clone()).unwrap(), store] {
        put(&mut store, &next).unwrap();
        assert_eq!(after_reboot(store.flash_mut(), &region), next);
        let all = &store.flash_mut().cells().bytes;
        assert!(
            all[..MARGIN]
                .iter()
                .chain(&all[region.end as usize..])
                .all(|&byte| byte == fill)
        );
    }
    !finished
}

fn cut_everywhere<D: Device, F: Subject>(region_bytes: usize, saves: u32) {
    for rounds in 0..saves {
        for tear in TEARS {
            let cuts =
                (0..).take_while(|&bytes| cut_once::<D, F>(region_bytes, rounds, bytes, tear));
            let at_least = version::<F>(rounds).map_or(16, |_| F::SNAPSHOT_BYTES);
            assert!(cuts.count() >= at_least);
        }
    }
}

/// Cut upon cut, so that saves start from the wreckage of others.
fn cut_repeatedly<D: Device, F: Subject>(region_bytes: usize) {
    let mut rng = Rng::with_seed(7);
    let (mut device, region) = blank::<D>(region_bytes, 0xFF);
    let mut store = Store::new(device, region.clone()).unwrap();
    let mut held = None::<F>;
    for round in 0..3_000 {
        let new = version(round);
        let cut = (
            rng.usize(..4 * F::SNAPSHOT_BYTES + 256),
            rng.choice(TEARS).unwrap(),
        );
        store.flash_mut().cells().cut = Some(cut);
        let finished = put(&mut store, &new).is_ok();
        store.flash_mut().cells().power_on();
        let found = after_reboot(store.flash_mut(), &region);
        assert!(
            found == new || !finished && found == held,
            "round {round}, {cut:?}"
        );
        held = found;
        if rng.bool() {
            device = store.into_flash();
            store = Store::new(device, region.clone()).unwrap();
        }
    }
}

macro_rules! devices {
    ($($name:ident: $SmallPages:ty, $LargePages:ty;)*) => {$(
        mod $name {
            use super::*;

            #[test]
            fn snapshots_larger_than_a_page() {
                cut_everywhere::<$SmallPages, Large>(896, 7);
                cut_repeatedly::<$SmallPages, Large>(896);
                cut_repeatedly::<$SmallPages, Large>(1_280);
            }

            #[test]
            fn snapshots_that_share_a_page() {
                cut_everywhere::<$LargePages, Small>(512, 13);
                cut_repeatedly::<$LargePages, Small>(512);
            }
        }
    )*};
}

devices! {
    write_size_1: Nor<1, 1, 128>, Nor<1, 1, 256>;
    write_size_4: Nor<4, 4, 128>, Nor<1, 4, 256>;
    write_size_8: Nor<1, 8, 128>, Nor<8, 8, 256>;
    write_size_16: Nor<4, 16, 128>, Nor<16, 16, 256>;
    write_size_32: Nor<32, 32, 128>, Nor<1, 32, 256>;
    reads_larger_than_writes: Nor<8, 2, 128>, Nor<16, 1, 256>;
    byte_erasable: Nor<1, 1, 1>, Nor<1, 1, 1>;
    eeprom: Eeprom<At24, 32>, Eeprom<At24, 32>;
}
