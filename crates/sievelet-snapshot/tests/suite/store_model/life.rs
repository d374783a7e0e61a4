//! One life: a store, what it must hold, and the choice of each step.

use std::ops::RangeInclusive;

use fastrand::Rng;
use sievelet::{Bloom, Buffer, bloom};
use sievelet_snapshot::Error;

use crate::support::flash::Cells;
use crate::support::labels::{Geometry, Record};
use crate::support::plain;
use crate::support::stores::{AnyStore, Refusal};

/// At 1%, snapshots of 36, 84, 156, 300 and 564 bytes.
pub const KEYS: [usize; 5] = [2, 40, 100, 220, 440];
/// Bytes on each side of the region, which must never change.
const MARGIN: usize = 256;

pub type Filter = Bloom<Buffer<bloom::Shape, Vec<u8>>>;

/// Every life has saves, clears, repairs, reboots and power cuts.
#[derive(Clone, Copy, Debug, Default)]
pub struct Troubles {
    pub other_sizes: bool,
    pub busy_boots: bool,
    pub unreadable_words: bool,
    pub worn_pages: bool,
    pub failing_bus: bool,
    pub lying_bus: bool,
    pub weak_cells: bool,
    pub damage_to_old_records: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Held {
    Nothing,
    Snapshot(Vec<u8>),
    Damaged,
}

impl Held {
    pub fn from_record(snapshot: &[u8]) -> Self {
        match snapshot {
            [] => Self::Nothing,
            _ => Self::Snapshot(snapshot.to_vec()),
        }
    }

    /// For where damage may have been erased, or may have come to look like a label.
    pub fn or_nothing(&self) -> &Self {
        match self {
            Self::Damaged => &Self::Nothing,
            other => other,
        }
    }
}

fn filter(keys: usize, seed: u32) -> Filter {
    let shape = bloom::Shape::with_rate(keys, 0.01).unwrap();
    let mut filter = Bloom::with_buffer(shape, vec![0; shape.table_bytes()]).unwrap();
    filter.reset(seed);
    filter.extend(0..keys as u32);
    filter
}

/// Loads as firmware would that knows every size.
pub fn load(store: &mut impl AnyStore, keys: usize) -> Result<Held, Refusal> {
    let mut filter = filter(keys, 0);
    match store.load(&mut filter) {
        Ok(Some(_)) => Ok(Held::Snapshot(plain(&filter))),
        Ok(None) => Ok(Held::Nothing),
        Err(Refusal::Snapshot(Error::BadChecksum)) => Ok(Held::Damaged),
        Err(Refusal::Snapshot(Error::OtherShape { found, .. }))
            if store.cells().events.lie.is_none() =>
        {
            load(store, found.parameters()[0] as usize)
        }
        Err(other) => Err(other),
    }
}

pub struct Life<S> {
    pub store: S,
    pub geometry: Geometry,
    pub troubles: Troubles,
    pub rng: Rng,
    /// Of the filter that is being saved, and of the largest that the region is sized for.
    keys: usize,
    most_keys: usize,
    /// What a load must give.
    pub held: Held,
    /// The number of the record that was the newest at boot, or at the last good save or load.
    pub floor: usize,
    /// Whether this store has itself saved or loaded that record.
    pub is_known: bool,
    /// Whether the device has deceived this store since its last good save, or been damaged.
    pub is_misled: bool,
    /// The record that the store still takes for its newest, although it has been damaged.
    pub decayed: Option<Record>,
    /// A broken record that the store still spares, although its label is no longer legible.
    pub faded: Option<Record>,
}

impl<S: AnyStore> Life<S> {
    /// From the smallest region for such a filter to one in which no place is awkward.
    pub fn region_pages(keys: usize) -> RangeInclusive<usize> {
        let (word, page, region) = (S::WORD, S::PAGE, 0..0);
        let pages = Geometry { word, page, region }.pages_for(plain(&filter(keys, 0)).len());
        2 * pages..=3 * pages + 1
    }

    pub fn new(keys: usize, pages: usize, troubles: Troubles, seed: u64) -> Self {
        let (mut rng, region) = (Rng::with_seed(seed), MARGIN..MARGIN + pages * S::PAGE);
        let mut cells = Cells::new(region.end + MARGIN, [0xFF, 0][rng.usize(..2)]);
        (cells.has_ecc, cells.has_weak_cells) = (troubles.unreadable_words, troubles.weak_cells);
        let (word, page) = (S::WORD, S::PAGE);
        Self {
            store: S::boot(cells, region.clone()),
            geometry: Geometry { word, page, region },
            troubles,
            rng,
            keys,
            most_keys: keys,
            held: Held::Nothing,
            floor: 0,
            is_known: false,
            is_misled: false,
            decayed: None,
            faded: None,
        }
    }

    /// Each seed decides one step.
    pub fn live(mut self, seeds: impl Iterator<Item = u64>) {
        for seed in seeds {
            self.rng.seed(seed);
            self.store.cells().rng = self.rng.fork();
            match self.rng.u8(..28) {
                0..3 => self.put(None),
                3..7 => self.reboot(),
                7..9 => self.load(self.keys),
                9 => self.repair(),
                10 if self.troubles.unreadable_words => self.spoil_a_word(),
                11 if self.troubles.worn_pages => self.wear_out(),
                12 | 13 if self.troubles.other_sizes => {
                    self.keys = self.rng.usize(1..=self.most_keys);
                }
                14..17 if self.troubles.damage_to_old_records => self.damage_old_records(),
                _ => {
                    let filter = filter(self.keys, self.rng.u32(..));
                    self.put(Some(&filter));
                }
            }
        }
        let (cells, region) = (self.store.cells(), &self.geometry.region);
        let outside = (0..region.start).chain(region.end..cells.bytes.len());
        assert!(outside.into_iter().all(|address| cells.wear[address] == 0));
    }

    /// What a new store finds on this copy of the device, with a chip that is ready and truthful.
    pub fn found_on(&self, mut cells: Cells) -> Result<Held, Refusal> {
        (cells.busy, cells.events.lie) = (None, None);
        load(&mut S::boot(cells, self.geometry.region.clone()), self.keys)
    }

    /// `None` if next to nothing could be read, and so the user has erased the region.
    pub fn after_reboot(&mut self) -> Option<Held> {
        let (cells, region) = (self.store.cells().clone(), self.geometry.region.clone());
        let readable = region.clone().filter(|&at| !cells.unreadable[at]).count();
        let found = self.found_on(cells);
        if let Err(error) = found {
            assert!(error == Refusal::Device && readable < region.len() / 4);
            self.store.cells().unreadable.fill(false);
            (self.store.cells()).overwrite(region.start, &vec![0xFF; region.len()]);
            self.held = Held::Nothing;
            self.reboot();
        }
        found.ok()
    }

    /// For when the newest record may be gone. A load must give the latest that is intact.
    pub fn fall_back(&mut self) {
        if let Some(found) = self.after_reboot() {
            let newest = self.geometry.newest_intact(self.store.cells());
            let expected = newest.map_or(Held::Nothing, |it| Held::from_record(&it.snapshot));
            assert_eq!(found.or_nothing(), &expected, "a load fell back too far");
            self.held = found;
        }
    }

    pub fn newest_number(&mut self) -> usize {
        let newest = self.geometry.newest_intact(self.store.cells());
        newest.map_or(0, |it| it.sequence)
    }

    /// The store has shown that it knows the newest record.
    pub fn note_known(&mut self) {
        (self.floor, self.is_known, self.decayed) = (self.newest_number(), true, None);
        self.faded = None;
    }

    pub fn latest_legible(&mut self) -> Option<Record> {
        let cells = self.store.cells();
        let is_legible = |it: &Record| !it.addresses[..16].iter().any(|&at| cells.unreadable[at]);
        self.geometry.records(cells).into_iter().rfind(is_legible)
    }
}
