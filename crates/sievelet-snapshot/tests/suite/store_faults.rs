//! Single faults of a device, each at every point where it can strike.

use sievelet_snapshot::restore;
use sievelet_snapshot::store::{Error, Store};

use crate::support::flash::{Busy, Device, FAILURE, Nor, Tear};
use crate::support::labels::is_label;
use crate::support::recipe::{Bloom, TimedDedup};
use crate::support::specimen::Specimen;
use crate::support::{HEADER_BYTES, edited, plain, reseal};

const PAGE: usize = 256;
type Flash = Nor<1, 8, PAGE>;

fn boot(flash: Flash) -> Store<Flash> {
    let end = flash.0.bytes.len() as u32;
    Store::new(flash, 0..end).unwrap()
}

/// Six pages after this many saves of two pages each.
fn after_saves(saves: u32) -> Flash {
    let mut store = boot(Flash::blank(6 * PAGE, 0xFF));
    for round in 1..=saves {
        store.save(&version(round)).unwrap();
    }
    store.into_flash()
}

fn version(round: u32) -> TimedDedup {
    TimedDedup::used(round, 9)
}

fn loaded(flash: &Flash) -> Option<TimedDedup> {
    let mut filter = TimedDedup::new();
    let stored = boot(flash.clone()).load(&mut filter).unwrap();
    stored.map(|_| filter)
}

#[test]
fn a_save_is_found_however_long_the_chip_was_busy() {
    for (saves, driver_waits) in (1..5).flat_map(|saves| [(saves, true), (saves, false)]) {
        for reads in 0..60 {
            let mut store = boot(after_saves(saves));
            store.flash_mut().0.busy = Some(Busy {
                reads,
                driver_waits,
            });
            let mut cleared = boot(store.flash_mut().clone());
            store.save(&version(9)).unwrap();
            cleared.clear().unwrap();
            assert_eq!(loaded(store.flash_mut()), Some(version(9)));
            assert_eq!(loaded(cleared.flash_mut()), None);
        }
    }
}

#[test]
fn a_load_from_a_busy_chip_does_not_mislead_the_next_save() {
    let mut store = boot(after_saves(4));
    let (reads, driver_waits) = (usize::MAX, true);
    store.flash_mut().0.busy = Some(Busy {
        reads,
        driver_waits,
    });
    assert_eq!(store.newest(), Ok(None));
    // The newest record starts the region, where the first save of a blank store would go.
    let cells = store.flash_mut().cells();
    (cells.busy, cells.cut) = (None, Some((PAGE + 9, Tear::Clean)));
    store.save(&version(9)).unwrap_err();
    store.flash_mut().0.power_on();
    assert_eq!(loaded(store.flash_mut()), Some(version(4)));
}

#[test]
fn a_torn_word_with_ecc_stops_no_load_or_save() {
    let mut torn = 0;
    for cut in 0.. {
        let mut store = boot(after_saves(4));
        let cells = store.flash_mut().cells();
        (cells.has_ecc, cells.cut) = (true, Some((cut, Tear::Word)));
        if store.save(&version(5)).is_ok() {
            break;
        }
        let mut flash = store.into_flash();
        flash.0.power_on();
        torn += usize::from(flash.0.unreadable.contains(&true));
        assert!([Some(version(4)), Some(version(5))].contains(&loaded(&flash)));
        let mut store = boot(flash);
        store.save(&version(6)).unwrap();
        assert_eq!(loaded(store.flash_mut()), Some(version(6)));
    }
    assert!(torn > 500);
}

#[test]
fn an_unreadable_word_in_the_newest_snapshot_gives_the_one_before() {
    let mut store = boot(after_saves(2));
    let newest = store.newest().unwrap().unwrap();
    for address in newest.address..newest.address + newest.byte_len {
        let mut flash = store.flash_mut().clone();
        flash.0.unreadable[address as usize] = true;
        assert_eq!(loaded(&flash), Some(version(1)));
        assert!(boot(flash).newest().unwrap().unwrap().fell_back);
    }
}

#[test]
fn unreadable_starts_of_all_pages_are_damage_and_no_failed_device() {
    for pages in 4..=64 {
        let mut flash = Flash::blank(pages * PAGE, 0xFF);
        for page in flash.0.unreadable.chunks_mut(PAGE) {
            page[..16].fill(true);
        }
        assert_eq!(loaded(&flash), None, "{pages} pages");
        let mut store = boot(flash);
        store.save(&version(1)).unwrap();
        assert_eq!(loaded(store.flash_mut()), Some(version(1)));
    }
}

#[test]
fn a_label_that_a_worn_page_half_keeps_makes_room_for_the_next_call() {
    let mut store = Store::new(Nor::<1, 32, 512>::blank(1_536, 0), 0..1_536).unwrap();
    store.save(&version(1)).unwrap();
    // Outside the first page, only the fields of one label still take what is written.
    store.flash_mut().0.worn_out = 512 + 16..1_536;
    assert_eq!(store.save(&version(2)), Err(Error::NotWritten));
    assert_eq!(store.clear(), Err(Error::NotWritten));
    assert_eq!(store.newest(), Ok(None));

    store.save(&version(3)).unwrap();
    let mut rebooted = Store::new(store.into_flash(), 0..1_536).unwrap();
    let mut filter = TimedDedup::new();
    rebooted.load(&mut filter).unwrap();
    assert_eq!(filter, version(3));
}

#[test]
fn a_broken_save_whose_label_has_faded_is_spared_until_the_next_boot() {
    let mut store = boot(Flash::blank(4 * PAGE, 0xFF));
    let broken = store.save(&version(1)).unwrap();
    let cells = store.flash_mut().cells();
    cells.bytes[broken.address as usize + HEADER_BYTES] ^= 1;
    cells.worn_out = 2 * PAGE..4 * PAGE;

    let mut store = boot(store.into_flash());
    assert_eq!(store.save(&version(2)), Err(Error::NotWritten));
    store.flash_mut().0.unreadable[..16].fill(true);
    assert_eq!(store.save(&version(2)), Err(Error::NotWritten));

    let mut store = boot(store.into_flash());
    store.save(&version(2)).unwrap();
    assert_eq!(loaded(store.flash_mut()), Some(version(2)));
}

#[test]
fn a_label_that_reads_well_again_hides_no_later_save() {
    // The damaged label is the second of the last page, and the next save starts the first.
    let mut store = Store::new(Nor::<1, 8, 512>::blank(1_024, 0xFF), 0..1_024).unwrap();
    let labels =
        (1..=4).map(|seed| store.save(&Bloom::used(seed, 9)).unwrap().address as usize - 1);
    let last = labels.last().unwrap();
    assert!(last > 600);
    let mut store = Store::new(store.into_flash(), 0..1_024).unwrap();
    store.flash_mut().0.unreadable[last] = true;
    let stored = store.save(&Bloom::used(5, 9)).unwrap();
    store.flash_mut().0.unreadable[last] = false;
    assert_eq!(store.newest(), Ok(Some(stored)));
}

#[test]
fn an_old_label_that_a_worn_page_keeps_is_not_taken_for_the_new_one() {
    let mut store = boot(after_saves(3));
    store.flash_mut().0.worn_out = 0..PAGE;
    store.clear().unwrap();
    assert_eq!(loaded(store.flash_mut()), None);
}

#[test]
fn a_device_that_fails_everywhere_is_an_error() {
    for saves in [0, 3] {
        let mut store = boot(after_saves(saves));
        let wear = store.flash_mut().0.wear.clone();
        store.flash_mut().0.outage = 0..usize::MAX;
        assert_eq!(store.newest(), Err(Error::Flash(FAILURE)));
        assert_eq!(store.save(&version(9)), Err(Error::Flash(FAILURE)));
        assert_eq!(store.flash_mut().0.wear, wear);
    }
}

#[test]
fn a_passing_failure_of_the_bus_is_never_taken_for_damage() {
    let flash = after_saves(4);
    let mut errors = 0;
    for (first, count) in (0..80).flat_map(|first| (1..40).map(move |count| (first, count))) {
        let (mut store, mut filter) = (boot(flash.clone()), TimedDedup::new());
        let first = flash.0.reads + first;
        store.flash_mut().0.outage = first..first + count;
        match store.load(&mut filter) {
            Ok(_) => assert_eq!(filter, version(4)),
            Err(error) => {
                assert_eq!((error, count > 16), (Error::Flash(FAILURE), true));
                errors += 1;
            }
        }
    }
    assert!(errors > 0);
}

#[test]
fn a_bus_that_fails_at_a_steady_beat_is_never_taken_for_damage() {
    let flash = after_saves(4);
    for period in 2..=8 {
        for failing in 1..1 << period {
            let (mut store, mut filter) = (boot(flash.clone()), TimedDedup::new());
            store.flash_mut().0.beat = (0..period).map(|bit| failing >> bit & 1 == 1).collect();
            match store.load(&mut filter) {
                Ok(_) => assert_eq!(filter, version(4), "{failing:b} in {period}"),
                Err(error) => assert_eq!(error, Error::Flash(FAILURE), "{failing:b} in {period}"),
            }
        }
    }
}

#[test]
fn a_save_that_damage_cuts_off_from_its_page_is_made_again() {
    for spoil in [|byte: u8| byte ^ 1, |_| 0, |_| 0xFF] {
        let mut store = Store::new(Nor::<1, 4, 1_024>::blank(2_048, 0xFF), 0..2_048).unwrap();
        store.save(&Bloom::used(1, 9)).unwrap();
        // The label and the header of the page's first record.
        let start = &mut store.flash_mut().0.bytes[..20];
        start.iter_mut().for_each(|byte| *byte = spoil(*byte));
        let stored = store.save(&Bloom::used(2, 9)).unwrap();
        assert_eq!(store.newest(), Ok(Some(stored)));
    }
}

#[test]
fn a_snapshot_that_spells_a_label_is_refused() {
    let mut label = *b"SR\x10\x00\xFF\xFF\xFF\xFF\0\0\0\0....";
    reseal(&mut label);
    let (good, mut forged) = (plain(&version(9)), TimedDedup::new());
    for offset in HEADER_BYTES..HEADER_BYTES + forged.table().len() - label.len() {
        let (mut store, bytes) = (boot(after_saves(2)), edited(&good, offset, &label));
        restore(&mut forged, &bytes).unwrap();
        assert_eq!(store.save(&forged), Err(Error::HoldsLabel));
        assert_eq!(store.save_snapshot(&bytes), Err(Error::HoldsLabel));
        assert_eq!(loaded(store.flash_mut()), Some(version(2)));
    }
}

/// Sets the word at `offset` so that the bytes have this CRC, by running the CRC backwards.
fn force_crc(bytes: &mut [u8], offset: usize, wanted: u32) {
    let crc = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC);
    bytes[offset..][..4].fill(0);
    let (mut word, polynomial) = (
        crc.checksum(bytes) ^ wanted,
        crc.algorithm.poly.reverse_bits(),
    );
    for _ in 0..8 * (bytes.len() - offset) {
        word = match word >> 31 {
            0 => word << 1,
            _ => (word ^ polynomial) << 1 | 1,
        };
    }
    bytes[offset..][..4].copy_from_slice(&word.to_le_bytes());
}

#[test]
fn a_label_that_erased_flash_would_complete_is_refused() {
    // A clear's label. Its length is the snapshot's checksum, and its own checksum is left erased.
    let mut label = *b"SR\x10\x00....\0\0\0\0";
    force_crc(&mut label, 4, u32::MAX);
    assert!(is_label(&[&label[..], &[0xFF; 4]].concat()));
    for keys in 20..100 {
        let shape = sievelet::bloom::Shape::with_rate(keys, 0.01).unwrap();
        let table = vec![0; shape.table_bytes()];
        let mut forged = sievelet::Bloom::with_buffer(shape, table).unwrap();
        let mut bytes = plain(&forged);
        let end = bytes.len();
        bytes[end - label.len()..].copy_from_slice(&label);
        force_crc(&mut bytes[..end - 4], HEADER_BYTES, 0);
        restore(&mut forged, &bytes).unwrap();
        let mut store = boot(after_saves(2));
        assert_eq!(store.save(&forged), Err(Error::HoldsLabel), "{end} bytes");
        assert_eq!(store.save_snapshot(&bytes), Err(Error::HoldsLabel));
    }
}
