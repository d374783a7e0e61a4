//! Keeps the latest snapshot of a filter in NOR flash or an EEPROM, through any power cut.
//!
//! A *save* is a snapshot and a small *label*. It goes to the next free place in the region, and
//! never touches the save before it. The label is written last, once the rest has been read back,
//! so a load finds either the last completed save or the one that was being written. Keys seen
//! since then are forgotten.
//!
//! ```
//! use embedded_storage::nor_flash::NorFlash;
//! use sievelet_snapshot::store::{Error, Store};
//!
//! type Heard = sievelet::TimedDedup![last: 256, rate: 0.001, within: 600_000];
//!
//! fn run<F: NorFlash>(flash: F, heard: &mut Heard, seed: u32) -> Result<(), Error<F::Error>> {
//!     let mut store = Store::new(flash, 0x3_8000..0x4_0000)?;
//!     // A second reading tells a glitch on the bus from damage.
//!     match store.load(heard).or_else(|_| store.load(heard)) {
//!         Ok(Some(_)) => heard.resume(0),
//!         // Blank, damaged, or from firmware with another filter.
//!         Ok(None) | Err(Error::Snapshot(_)) => heard.reset(seed),
//!         Err(error) => return Err(error),
//!     }
//!     // From time to time. A save may erase pages first, which a failing supply may not outlast.
//!     store.save(heard)?;
//!     Ok(())
//! }
//! ```
//!
//! # The stages of a save
//!
//! ```text
//!  +--> Survey    Find the newest intact save, unless it is known.
//!  |      |
//!  |    Place     Choose pages that spare it, and a number above every label's.
//!  |      |       If all places have been tried, the save fails.
//!  |      v
//!  +--- Write <-+ Erase each page, write each piece and read it back. Write the label last.
//!  |      |     |   A cut before the label leaves the old snapshot, and one after it the new.
//!  |      +- Join If the save had to be split, write its front again, next to its back.
//!  |      |         After a cut here, `repair` does that.
//!  |      v
//!  |    Confirm   Read all labels again.
//!  |      |
//!  +--- Judge     Is the new label there, and is its number the highest?
//!  ^      |
//!  |    Saved
//!  |
//!  a piece was not kept, or the answer is no
//! ```

// Each module uses only those below it:
//
//   blocking, asynchronous   Loops that pass a `Runner`'s calls to the device
//   run/                     The `Runner`, which serves a job, and runs the surveys that it asks for
//   write/                   The jobs `Saving`, `Receiving` and `Repairing`
//   read/                    The `Survey`, and the job `Loading`
//   job, region              What a job may ask for, and what the store knows
//   layout/                  Labels, records and pages
//
// The `inline` attributes keep large frames from nesting. `cargo xtask test snapshot` measures that.
#[cfg(feature = "async")]
mod asynchronous;
mod blocking;
mod dump;
mod eeprom;
mod error;
mod job;
mod layout;
mod read;
mod region;
mod run;
mod write;

#[cfg(feature = "async")]
pub use asynchronous::AsyncStore;
pub use blocking::Store;
pub use dump::newest_in_dump;
#[cfg(feature = "async")]
pub use eeprom::AsyncEeprom;
pub use eeprom::{Eeprom, EepromError};
pub use error::Error;
pub use layout::Stored;
pub use write::Pieces;
