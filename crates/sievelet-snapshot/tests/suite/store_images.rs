//! Flash images that earlier releases wrote, which must load for ever. Never change these files.

use std::fs;

use sievelet_snapshot::store::{Eeprom, Store, newest_in_dump};
use sievelet_snapshot::{Error, FixedSize};

use crate::support::flash::{At24, Cells, Nor, TEARS};
use crate::support::present::Present;
use crate::support::stores::AnyStore;
use crate::support::{in_tests, plain};

/// Three pages of 512 bytes.
type Large = sievelet::Bloom![keys: 1_000, rate: 0.01];
/// Five share a page of 1,024 bytes.
type Small = sievelet::TimedDedup![last: 20, rate: 0.001, within: 1_000];

type SmallPages = Store<Nor<1, 4, 512>>;

/// What the save of this number stored.
fn version<F: Present + Default>(save: u32) -> F {
    let mut filter = F::default();
    filter.refill(save, save..save + 20);
    filter
}

fn image(name: &str) -> Cells {
    Cells::holding(fs::read(in_tests(&format!("golden/v1/store/{name}.bin"))).unwrap())
}

fn boot<S: AnyStore>(cells: Cells) -> S {
    let region = 0..cells.bytes.len();
    S::boot(cells, region)
}

fn loaded<S: AnyStore, F: Present + Default>(cells: &Cells) -> Option<Vec<u8>> {
    let mut filter = F::default();
    let stored = boot::<S>(cells.clone()).load(&mut filter).unwrap();
    stored.map(|_| plain(&filter))
}

/// The image must hold this save, and take many more.
fn check<S: AnyStore, F: Present + Default>(name: &str, save: Option<u32>) {
    let (cells, expected) = (image(name), save.map(|save| plain(&version::<F>(save))));
    assert_eq!(loaded::<S, F>(&cells), expected, "{name}");
    let dumped = newest_in_dump(&cells.bytes).unwrap();
    assert_eq!(dumped.map(|(_, it)| it.as_bytes().to_vec()), expected);
    let mut store = boot::<S>(cells);
    for filter in (100..120).map(version::<F>) {
        store.save(&filter).unwrap();
        assert_eq!(loaded::<S, F>(store.cells()), Some(plain(&filter)));
    }
}

#[test]
fn each_image_of_the_first_release_loads_whole_and_takes_more_saves() {
    // Save, save, clear and save, which left the newest record in the middle.
    check::<SmallPages, Large>("wedged_in_6_pages", Some(4));
    // The same with three clears, and reboots between them.
    check::<SmallPages, Large>("wedged_in_7_pages", Some(6));
    check::<SmallPages, Large>("cleared", None);
    check::<SmallPages, Large>("cut_in_the_third_save", Some(2));
    check::<Store<Nor<1, 8, 1_024>>, Small>("shared_pages", Some(13));
    check::<Store<Nor<1, 32, 256>>, Small>("wide_words", Some(5));
    check::<Store<Eeprom<At24, 32>>, Small>("eeprom", Some(7));
}

#[test]
fn each_image_of_the_second_release_loads_whole_and_takes_more_saves() {
    check::<Store<Nor<1, 8, 1_024>>, Small>("shared_pages_after_reboots", Some(12));
    // Two saves of two pages, and then one of three, which fits on neither side.
    check::<SmallPages, Large>("grown", Some(3));

    // The same, cut before its parts were joined.
    let (split, expected) = (image("split"), plain(&version::<Large>(3)));
    assert_eq!(loaded::<SmallPages, Large>(&split), Some(expected.clone()));
    let mut store = boot::<SmallPages>(split);
    assert!(!store.newest().unwrap().unwrap().is_whole);
    let stored = store.repair().unwrap().unwrap();
    assert!(store.cells().bytes[stored.address as usize..].starts_with(&expected));
}

#[test]
fn no_cut_loses_everything_while_a_wedged_region_recovers() {
    for (name, save) in [("wedged_in_6_pages", 4), ("wedged_in_7_pages", 6)] {
        let [old, new, next] = [save, 50, 51].map(|save| plain(&version::<Large>(save)));
        let (wedged, mut in_two_parts) = (image(name), 0);
        for (cut, tear) in (0..).zip(TEARS.into_iter().cycle()) {
            let mut store = boot::<SmallPages>(wedged.clone());
            store.cells().cut = Some((cut, tear));
            let result = store.save_snapshot(&new);
            store.cells().power_on();
            let found = loaded::<SmallPages, Large>(store.cells()).unwrap();
            assert!(found == new || found == old && result.is_err());

            let dumped = newest_in_dump(&store.cells().bytes);
            in_two_parts += usize::from(dumped == Err(Error::BadChecksum));
            if result.is_ok() {
                // Whole, and so as the first release would have written it.
                assert_eq!(dumped.unwrap().unwrap().1.as_bytes(), new);
                assert!(cut > Large::SNAPSHOT_BYTES && in_two_parts > 512);
                break;
            }
            let mut store = boot::<SmallPages>(store.cells().clone());
            store.save_snapshot(&next).unwrap();
            assert_eq!(
                loaded::<SmallPages, Large>(store.cells()),
                Some(next.clone())
            );
        }
    }
}
