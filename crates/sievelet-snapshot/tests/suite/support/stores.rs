//! The blocking and the async store, on flash and on an EEPROM, behind one trait.

use std::convert::identity;
use std::ops::Range;

use embassy_futures::block_on;
use sievelet::raw::{Parts, PartsMut};
use sievelet_snapshot::store::{AsyncEeprom, AsyncStore, Eeprom, Error, Pieces, Store, Stored};

use super::flash::{At24, Cells, EEPROM_PAGE, Nor};

/// A store's error, whatever its device.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    Device,
    Snapshot(sievelet_snapshot::Error),
    NotWritten,
    Interrupted,
}

fn refusal<E: std::fmt::Debug>(error: Error<E>) -> Refusal {
    match error {
        Error::Flash(_) => Refusal::Device,
        Error::Snapshot(error) => Refusal::Snapshot(error),
        Error::NotWritten => Refusal::NotWritten,
        Error::Interrupted => Refusal::Interrupted,
        other => panic!("nothing justifies {other:?}"),
    }
}

pub trait AnyStore {
    const WORD: usize;
    const PAGE: usize;

    fn boot(cells: Cells, region: Range<usize>) -> Self;
    fn cells(&mut self) -> &mut Cells;
    fn save(&mut self, filter: &impl Parts) -> Result<Stored, Refusal>;
    fn save_snapshot(&mut self, bytes: &[u8]) -> Result<Stored, Refusal>;
    fn save_piece(&mut self, pieces: &mut Pieces, piece: &[u8]) -> Result<Option<Stored>, Refusal>;
    fn clear(&mut self) -> Result<(), Refusal>;
    fn newest(&mut self) -> Result<Option<Stored>, Refusal>;
    fn repair(&mut self) -> Result<Option<Stored>, Refusal>;
    fn load(&mut self, filter: &mut impl PartsMut) -> Result<Option<Stored>, Refusal>;
}

macro_rules! any_store {
    ([$($generics:tt)*] $Store:ty, $finish:ident, $word:expr, $page:expr, $wrap:expr, $($cells:tt)*) => {
        impl<$($generics)*> AnyStore for $Store {
            const WORD: usize = $word;
            const PAGE: usize = $page;

            fn boot(cells: Cells, region: Range<usize>) -> Self {
                Self::new($wrap(cells), region.start as u32..region.end as u32).unwrap()
            }

            fn cells(&mut self) -> &mut Cells {
                &mut self.flash_mut()$($cells)*
            }

            fn save(&mut self, filter: &impl Parts) -> Result<Stored, Refusal> {
                $finish(self.save(filter)).map_err(refusal)
            }

            fn save_snapshot(&mut self, bytes: &[u8]) -> Result<Stored, Refusal> {
                $finish(self.save_snapshot(bytes)).map_err(refusal)
            }

            fn clear(&mut self) -> Result<(), Refusal> {
                $finish(self.clear()).map_err(refusal)
            }

            fn save_piece(
                &mut self,
                pieces: &mut Pieces,
                piece: &[u8],
            ) -> Result<Option<Stored>, Refusal> {
                $finish(self.save_piece(pieces, piece)).map_err(refusal)
            }

            fn newest(&mut self) -> Result<Option<Stored>, Refusal> {
                $finish(self.newest()).map_err(refusal)
            }

            fn repair(&mut self) -> Result<Option<Stored>, Refusal> {
                $finish(self.repair()).map_err(refusal)
            }

            fn load(&mut self, filter: &mut impl PartsMut) -> Result<Option<Stored>, Refusal> {
                $finish(self.load(filter)).map_err(refusal)
            }
        }
    };
}

any_store!([const W: usize, const E: usize] Store<Nor<1, W, E>>, identity, W, E, Nor, .0);
any_store!([const W: usize, const E: usize] AsyncStore<Nor<1, W, E>>, block_on, W, E, Nor, .0);
any_store!([] Store<Eeprom<At24, EEPROM_PAGE>>, identity, EEPROM_PAGE, EEPROM_PAGE,
    |cells| Eeprom::new(At24(cells)), .driver_mut().0);
any_store!([] AsyncStore<AsyncEeprom<At24, EEPROM_PAGE>>, block_on, EEPROM_PAGE, EEPROM_PAGE,
    |cells| AsyncEeprom::new(At24(cells)), .driver_mut().0);
