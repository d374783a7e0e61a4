//! Reads that return `Ok` with other bytes than were written.

use sievelet::bloom::Shape;
use sievelet_snapshot::store::{Eeprom, Error, Store, newest_in_dump};

use crate::support::flash::{At24, Cells, DRIFTS, Device, Drift, Lie, Nor, Tear};
use crate::support::recipe::{Bloom, TimedDedup};
use crate::support::specimen::Specimen;

const ALWAYS: std::ops::Range<usize> = 0..usize::MAX;

fn boot<D: Device>(mut flash: D) -> Store<D> {
    flash.cells().power_on();
    flash.cells().lie = None;
    let end = flash.capacity() as u32;
    Store::new(flash, 0..end).unwrap()
}

fn loaded<F: Specimen>(store: &mut Store<impl Device>) -> Option<F> {
    let (mut rebooted, mut filter) = (boot(store.flash_mut().clone()), F::default());
    rebooted.load(&mut filter).unwrap().map(|_| filter)
}

/// Its record takes two pages of 256 bytes.
fn version(round: u32) -> TimedDedup {
    TimedDedup::used(round, 9)
}

fn after_saves(pages: usize, saves: u32) -> Store<Nor<1, 4, 256>> {
    let mut store = boot(Nor::blank(pages * 256, 0xFF));
    for round in 1..=saves {
        store.save(&version(round)).unwrap();
    }
    store
}

#[test]
fn a_stuck_line_erases_no_snapshot_that_was_saved_or_loaded() {
    for (pages, saves) in (4..9).flat_map(|pages| (1..5).map(move |saves| (pages, saves))) {
        for (value, reboots) in [(0, false), (0, true), (0xFF, false), (0xFF, true)] {
            let mut store = after_saves(pages, saves);
            if reboots {
                store = boot(store.into_flash());
                store.load(&mut TimedDedup::new()).unwrap();
            }
            store.flash_mut().0.lie = Some((ALWAYS, Lie::Stuck(value)));
            for _ in 0..3 {
                assert_eq!(store.save(&version(9)), Err(Error::NotWritten));
                assert_eq!(store.newest(), Ok(None));
                assert_eq!(loaded(&mut store), Some(version(saves)));
            }
            store.flash_mut().0.lie = None;
            store.save(&version(10)).unwrap();
            assert_eq!(loaded(&mut store), Some(version(10)));
        }
    }
}

#[test]
fn a_wrong_bit_in_every_thirty_reads_loses_no_snapshot() {
    for reboots in [false, true] {
        let (mut store, mut held, mut failures) = (after_saves(4, 2), version(2), 0);
        for new in (3..5_003).map(version) {
            if reboots {
                store = boot(store.into_flash());
            }
            store.flash_mut().0.lie = Some((ALWAYS, Lie::WrongBit { one_in: 30 }));
            let result = store.save(&new);
            let found = loaded(&mut store).expect("the last snapshot is lost");
            assert!(found == new || found == held && result == Err(Error::NotWritten));
            (held, failures) = (found, failures + u32::from(result.is_err()));
        }
        assert!((1..2_500).contains(&failures), "{failures}");
    }
}

#[test]
fn unsteady_reads_do_not_trade_an_intact_record_for_a_damaged_one() {
    let mut refusals = 0;
    for seed in 0..200 {
        let mut store = boot(after_saves(4, 2).into_flash());
        let cells = store.flash_mut().cells();
        cells.bytes[600] ^= 1;
        cells.rng.seed(seed);
        (cells.lie, cells.cut) = (
            Some((ALWAYS, Lie::WrongBit { one_in: 30 })),
            Some((300, Tear::Clean)),
        );
        let result = store.save(&version(9));
        refusals += u32::from(result == Err(Error::NotWritten));
        assert_eq!(loaded(&mut store), Some(version(1)), "seed {seed}");
    }
    assert!(refusals > 0);
}

#[test]
fn no_weak_byte_of_a_label_overrules_a_later_save_or_clear() {
    for (saves, byte) in (1..5).flat_map(|saves| (0..16).map(move |byte| (saves, byte))) {
        for (drift, clears) in DRIFTS.into_iter().flat_map(|it| [(it, false), (it, true)]) {
            let mut store = after_saves(8, saves);
            let cells = store.flash_mut().cells();
            (cells.has_weak_cells, cells.cut_waits_for_label) = (true, true);
            cells.cut = Some((byte, Tear::Finished));
            store.save(&version(8)).unwrap_err();

            let mut store = boot(store.into_flash());
            store.flash_mut().0.drift(drift);
            // The page of the weak label is worn, so the next record goes elsewhere.
            let address = store.flash_mut().0.weak[0].address;
            let (weak, page) = (store.flash_mut().0.weak.clone(), address - byte);
            store.flash_mut().0.worn_out = page..page + 512;
            match clears {
                true => store.clear().unwrap(),
                false => drop(store.save(&version(9)).unwrap()),
            }
            store.flash_mut().0.weak = weak;
            store.flash_mut().0.drift(Drift::New);
            assert_eq!(loaded(&mut store), (!clears).then(|| version(9)));
        }
    }
}

#[test]
fn a_weak_label_in_a_shared_page_overrules_no_later_save() {
    for (saves, byte) in (1..14).flat_map(|saves| (0..16).map(move |byte| (saves, byte))) {
        let mut store = boot(Nor::<1, 4, 1_024>::blank(2_048, 0xFF));
        for seed in 0..saves {
            store.save(&Bloom::used(seed, 9)).unwrap();
        }
        let cells = store.flash_mut().cells();
        (cells.has_weak_cells, cells.cut_waits_for_label) = (true, true);
        cells.cut = Some((byte, Tear::Finished));
        store.save(&Bloom::used(50, 9)).unwrap_err();

        let mut store = boot(store.into_flash());
        store.flash_mut().0.drift(Drift::OneBitOld);
        store.save(&Bloom::used(51, 9)).unwrap();
        store.flash_mut().0.drift(Drift::New);
        assert_eq!(loaded(&mut store), Some(Bloom::used(51, 9)));
    }
}

#[test]
fn no_damage_to_the_older_records_of_a_page_hides_the_newest() {
    let mut store = boot(Nor::<1, 4, 1_024>::blank(2_048, 0xFF));
    let saved = (1..=3).map(|seed| store.save(&Bloom::used(seed, 9)).unwrap());
    let newest = saved.last().unwrap();
    let label = newest.address as usize - 16;
    assert!(label < 1_024);
    for (start, fill) in (0..label).flat_map(|start| [0, 0x53, 0xFF].map(|fill| (start, fill))) {
        for end in [label.min(start + 32), label] {
            let mut store = boot(store.flash_mut().clone());
            store.flash_mut().0.bytes[start..end].fill(fill);
            assert_eq!(store.newest(), Ok(Some(newest)), "{start}..{end}");
            let dumped = newest_in_dump(&store.flash_mut().0.bytes);
            assert_eq!(dumped.unwrap().unwrap().0, newest);
        }
    }
}

#[test]
fn a_long_record_whose_label_outlived_its_pages_hides_no_save() {
    let mut store = boot(Nor::<1, 4, 512>::blank(4 * 512, 0xFF));
    let long = sievelet::Bloom::with_buffer(Shape::with_rate(500, 0.01).unwrap(), [0; 1_024]);
    store.save(&long.unwrap()).unwrap();
    store.flash_mut().0.worn_out = 0..512;
    // The saves go round the region, and come to the long record's second page.
    let mut saves = (1..100).map(|seed| store.save(&Bloom::used(seed, 9)).unwrap());
    let newest = saves.find(|it| (600..1_024).contains(&it.address)).unwrap();
    store.flash_mut().0.bytes[512..544].fill(0);
    assert_eq!(boot(store.into_flash()).newest(), Ok(Some(newest)));
}

#[test]
fn a_save_outranks_a_clear_with_a_wholly_weak_byte_on_an_eeprom() {
    for byte in 0..4 {
        let mut store = boot(Eeprom::<_, 32>::new(At24(Cells::new(2_048, 0x5A))));
        store.save(&Bloom::used(1, 9)).unwrap();
        let before = store.flash_mut().cells().bytes.clone();
        store.clear().unwrap();
        let cells = store.flash_mut().cells();
        let label = (0..).find(|&at| cells.bytes[at] != before[at]).unwrap();
        cells.bytes[label + byte] = 0xFF;

        let mut store = boot(store.into_flash());
        let saved = store.save(&Bloom::used(2, 9)).unwrap();
        assert!(saved.sequence > 2, "byte {byte}");
    }
}

#[test]
fn a_save_outranks_a_split_label_with_a_wholly_weak_byte_on_an_eeprom() {
    for byte in 0..4 {
        let mut store = boot(Eeprom::<_, 32>::new(At24(Cells::new(2_048, 0x5A))));
        for seed in 1..=2 {
            store.save(&Bloom::used(seed, 9)).unwrap();
        }
        // Seven pages at the front, and the number 9.
        let label = &mut store.flash_mut().cells().bytes[..8];
        label.copy_from_slice(b"SP\x07\0\x09\0\0\0");
        label[byte] = 0xFF;

        let mut store = boot(store.into_flash());
        let saved = store.save(&Bloom::used(3, 9)).unwrap();
        assert!(saved.sequence > 9, "byte {byte}");
    }
}
