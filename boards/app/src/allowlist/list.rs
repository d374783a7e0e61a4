//! Keeps the list in a store, and takes a new one in pieces while the old one answers.

use defmt::{Debug2Format, warn};
use protocol::allowlist::{BITS, Refusal};
use sievelet::xor;
use sievelet_snapshot::store::{Error, Pieces, Store, Stored};
use sievelet_snapshot::{Header, KeyType};

use super::place::Place;
use crate::mapped::MappedFlash;

pub struct List<F> {
    store: Store<F>,
    /// `None` admits nobody.
    current: Option<Place>,
    arriving: Option<Pieces>,
}

impl<F: MappedFlash> List<F> {
    pub fn boot(flash: F) -> Self {
        let region = 0..flash.capacity() as u32;
        let Ok(store) = Store::new(flash, region) else {
            panic!("the board's flash region is not whole pages");
        };
        let mut list = Self {
            store,
            current: None,
            arriving: None,
        };
        list.open_newest();
        list
    }

    /// Tells whether an ID is on the list. No piece can be written while this is in use.
    pub fn lookup(&mut self) -> Option<impl Fn(&u64) -> bool> {
        let flash = self.store.flash_mut().bytes();
        self.current.as_ref()?.lookup(flash)
    }

    /// Starts a new list, and gives up any that is unfinished.
    pub fn begin(&mut self) {
        self.arriving = Some(Pieces::only_if(can_be_opened));
    }

    /// Takes the next piece, and tells whether that has replaced the list.
    pub fn receive(&mut self, piece: &[u8]) -> Result<bool, Refusal> {
        let outcome = self.save(piece);
        if outcome != Ok(false) {
            self.arriving = None;
        }
        outcome
    }

    fn save(&mut self, piece: &[u8]) -> Result<bool, Refusal> {
        let pieces = self.arriving.as_mut().ok_or(Refusal::NotBegun)?;
        match self.store.save_piece(pieces, piece) {
            Ok(None) => Ok(false),
            Ok(Some(stored)) => {
                self.open(stored);
                self.current
                    .as_ref()
                    .and(Some(true))
                    .ok_or(Refusal::NotSaved)
            }
            Err(error) => {
                warn!("the new list is refused: {}", Debug2Format(&error));
                // After an error in the last piece, either list may be the newest.
                self.open_newest();
                Err(refusal(&error))
            }
        }
    }

    /// No error stops the firmware, so that a new list can still arrive.
    fn open_newest(&mut self) {
        self.current = None;
        match self.store.repair() {
            Ok(Some(stored)) => self.open(stored),
            Ok(None) => warn!("no list: none is saved"),
            Err(error) => warn!("no list: {}", Debug2Format(&error)),
        }
    }

    fn open(&mut self, stored: Stored) {
        if stored.fell_back {
            warn!("the newest list is damaged, so the one before it answers");
        }
        self.current = Place::open(self.store.flash_mut().bytes(), stored)
            .inspect_err(|error| warn!("no list: {}", error))
            .ok();
    }
}

/// Any other snapshot would displace the list that works.
fn can_be_opened(header: &Header) -> bool {
    let shape = xor::Shape::try_from(header.layout());
    shape.is_ok_and(|shape| shape.bits() == BITS) && header.key_type() == KeyType::U64
}

fn refusal<E>(error: &Error<E>) -> Refusal {
    match error {
        Error::Snapshot(_) => Refusal::Damaged,
        Error::Unwanted => Refusal::OtherFilter,
        Error::RegionTooSmall { .. } => Refusal::TooLarge,
        _ => Refusal::NotSaved,
    }
}
