//! Keeps a [`sievelet`] filter across power loss, sends it over a radio, and exchanges it with
//! Guava, Google's library for Java. The crate is `no_std`, uses no heap and no `unsafe`, and
//! cannot panic.
//!
//! A *snapshot* is a whole filter as bytes, with a checksum. The bytes are the same on every machine.
//!
//! ```
//! use sievelet::{TimedDedup, Verdict};
//! use sievelet_snapshot::{FixedSize, restore, save};
//!
//! type Heard = TimedDedup![last: 100, rate: 0.001, within: 60_000];
//!
//! let mut heard = Heard::new();
//! assert_eq!(heard.observe(&7_u32, 500_000), Verdict::New);
//! let mut buffer = [0; Heard::SNAPSHOT_BYTES]; // from the trait `FixedSize`
//! let snapshot = save(&heard, &mut buffer)?;
//!
//! // After a reboot that took two seconds, the clock starts again at zero.
//! let mut heard = Heard::new();
//! restore(&mut heard, snapshot)?;
//! heard.resume(2_000);
//! assert_eq!(heard.observe(&7_u32, 0), Verdict::Duplicate);
//! # Ok::<(), sievelet_snapshot::Error>(())
//! ```
//!
//! # Where to start
//!
//! | To | Use |
//! |---|---|
//! | Write a snapshot into a buffer, and read it back | [`save`](fn@save) and [`restore`] |
//! | Size that buffer | [`FixedSize::SNAPSHOT_BYTES`] or [`byte_len`] |
//! | Compress a snapshot, or tag it with the type of its keys | [`Save`] |
//! | Inspect a snapshot of any filter, or query a set where it lies in flash | [`Snapshot`] |
//! | Keep a filter in flash or an EEPROM through a power cut | `store::Store`, with the feature `store` |
//!
//! Saving and restoring work in place. They take at most 256 bytes of stack, whatever the size of
//! the filter. The store takes up to 400 bytes, and a poll of the async store up to 512.
//!
//! # Features
//!
//! No feature is on by default.
//!
//! | Feature | Adds |
//! |---|---|
//! | `io` | `Save::to_writer` and `restore_from`, over embedded-io 0.7 |
//! | `store` | `store::Store`: power-safe saving to NOR flash or an EEPROM, over embedded-storage 0.3 |
//! | `async` | `store::AsyncStore`, over embedded-storage-async 0.4.2 |
//! | `postcard` | `Field`: a filter inside a message of your own, with no copy on either side |
//! | `guava` | `guava::Bloom`: the format of Java's `BloomFilter` |
//! | `defmt` | `defmt::Format` for errors and reports |

#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![warn(missing_docs, missing_debug_implementations)]
#![cfg_attr(
    not(test),
    warn(clippy::indexing_slicing, clippy::unwrap_used, clippy::expect_used)
)]

#[cfg(feature = "guava")]
pub mod guava;
#[cfg(feature = "store")]
pub mod store;

mod compression;
mod encoder;
mod error;
mod fault;
#[cfg(feature = "postcard")]
mod field;
mod format;
mod header;
mod intact;
mod key_type;
mod refusal;
mod save;
mod size;
mod snapshot;
#[cfg(feature = "io")]
mod stream;

pub use error::Error;
#[cfg(feature = "postcard")]
pub use field::Field;
pub use header::Header;
pub use key_type::KeyType;
pub use save::{Save, save};
pub use size::{FixedSize, byte_len};
pub use snapshot::{Snapshot, View, restore};
#[cfg(feature = "io")]
pub use stream::{StreamError, restore_from};
