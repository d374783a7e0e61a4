//! Filters that answer "have I seen this ID before?" in a fixed number of bytes and in bounded
//! time, at the error rate that you ask for. The crate is `no_std`, uses no heap and no `unsafe`,
//! and cannot panic.
//!
//! ```
//! use sievelet::{TimedDedup, Verdict};
//!
//! // The last 1,000 packets, for ten minutes of a millisecond clock.
//! type Heard = TimedDedup![last: 1_000, rate: 0.001, within: 600_000];
//!
//! let mut heard = Heard::new();
//! heard.reset(0x5EED); // in firmware, a seed from the hardware RNG
//!
//! let (source, id) = (7_u16, 1_234_u32);
//! let now_ms = 5_000;
//! assert_eq!(heard.observe(&(source, id), now_ms), Verdict::New);
//! assert_eq!(heard.observe(&(source, id), now_ms + 250), Verdict::Duplicate);
//! ```
//!
//! # Choose a type
//!
//! Each type but `Xor` has a macro, which works out its size at compile time. Write the macro where
//! a type goes, as above. The type's page gives its promises and its methods, and the macro's page
//! gives the ways to size it.
//!
//! ## Drop copies of packets
//!
//! | Type | Macro | What it remembers | Removal |
//! |---|---|---|---|
//! | [`TimedDedup`](struct@TimedDedup) | [`TimedDedup!`] | The last keys, for a limited time | `forget` |
//! | [`Dedup`](struct@Dedup) | [`Dedup!`] | The last keys, with no clock | `forget` |
//! | [`Sequences`](struct@Sequences) | [`Sequences!`] | Each sender's last 32 counters, to drop copies | `forget` |
//! | [`ReplayGuard`](struct@ReplayGuard) | [`ReplayGuard!`] | Each sender's last 32 counters, to stop an attacker's replays | `forget` |
//!
//! `TimedDedup` and `Dedup` are the *window filters*.
//!
//! ## Keep something for each key or sender
//!
//! | Type | Macro | What it remembers | Removal |
//! |---|---|---|---|
//! | [`History`](struct@History) | [`History!`] | The last keys, exactly, with a value for each, for a limited time | `remove` |
//! | [`UntimedHistory`] | [`History!`] | The last keys, exactly, with a value for each, until they are pushed out | `remove` |
//! | [`Changes`](struct@Changes) | [`Changes!`] | Each sender's last reading, to report it only when it changes | `forget` |
//!
//! ## Keep a set
//!
//! | Type | Macro | What it remembers | Removal |
//! |---|---|---|---|
//! | [`Bloom`](struct@Bloom) | [`Bloom!`] | A set that only grows, in the least memory at rates above 0.01% | None |
//! | [`BlockedBloom`](struct@BlockedBloom) | [`BlockedBloom!`] | A set that only grows, and is quicker and a little larger than a `Bloom` | None |
//! | [`CountingBloom`](struct@CountingBloom) | [`CountingBloom!`] | A set that counts repeats, and never refuses a key | `remove` |
//! | [`Cuckoo`](struct@Cuckoo) | [`Cuckoo!`] | A set that counts repeats, in the least memory at low rates | `remove` |
//! | [`Xor`] | None | A list that is built once and never changes, in the least memory of all | None |
//!
//! # Keys, rates and ticks
//!
//! - A *key* is what you ask about: an integer, a string, bytes, a tuple, or any other [`Key`].
//!   The types that keep a *record* for each key or sender take [`Plain`] keys, of a fixed size.
//! - The *rate* is how often a filter may take a new key for one that it has seen. `rate: 0.001`
//!   allows one such *false positive* in 1,000 new keys.
//! - A *tick* is the unit of your own clock. You pass the time as `now`, and `within` is the
//!   *horizon*: the number of ticks for which a key is remembered.
//! - The *seed* varies the hash. `new()` gives seed 0, and `reset` takes another.
//!
//! # Where the bytes live
//!
//! Each filter is generic over its [`Storage`]. A macro puts the table [`Inline`], inside the
//! filter. `new()` is all zeros, so a `static` filter lies in `.bss` and costs no flash.
//!
//! For a size chosen at run time, or a table too large for the stack, give a *shape* and a
//! [`Buffer`]. A shape holds the numbers that size a filter, as [`bloom::Shape`] does here:
//!
//! ```
//! use sievelet::{Bloom, bloom};
//!
//! let shape = bloom::Shape::with_rate(80_000_000, 0.01)?;
//! let mut orders = Bloom::with_buffer(shape, vec![0; shape.table_bytes()])?;
//! orders.insert("order-42");
//! assert!(orders.contains("order-42"));
//! # Ok::<(), sievelet::ShapeError>(())
//! ```
//!
//! An [`Xor`] has no macro, because its size follows from its list. It always lies in a [`Buffer`].
//!
//! `Clone`, `Default` and `Deserialize` return a whole filter by value, through the stack.
//! Everything else works in place.
//!
//! To keep a filter across power loss, or to send it, use the crate `sievelet-snapshot`.
//!
//! # Generic code
//!
//! A macro takes constants, but not generic parameters. Generic code takes a [`Filter`] or a
//! [`FilterMut`], or one kind of filter over any [`Storage`] or [`StorageMut`].
//!
//! `derive` refuses a generic struct that has a macro in a field. Name the filter's type with
//! `type` first, and use that name in the field.
//!
//! # Features
//!
//! No feature is on by default.
//!
//! - `defmt`: `defmt::Format` for filters, shapes, verdicts and errors.
//! - `derive`: `#[derive(Key)]` and `#[derive(Plain)]`, for structs and fieldless enums.
//! - `serde`: `Serialize` for every filter, `Deserialize` for those sized by a macro, and both for
//!   [`Stats`].
//! - `simd`: on x86-64 under Unix or Windows, `insert_batch` and `contains_batch` use AVX2 if the
//!   processor has it. The bits and answers are the same. There it links `std`; on other targets it
//!   changes nothing. AArch64 uses NEON without it.

#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![warn(missing_docs, missing_debug_implementations)]
#![cfg_attr(
    not(test),
    warn(clippy::indexing_slicing, clippy::unwrap_used, clippy::expect_used)
)]

#[cfg(target_pointer_width = "16")]
compile_error!("sievelet needs a `usize` of at least 32 bits");

pub mod blocked_bloom;
pub mod bloom;
pub mod counting_bloom;
pub mod cuckoo;
pub mod dedup;
pub mod history;
pub mod raw;
pub mod replay_guard;
pub mod sequences;
pub mod timed_dedup;
pub mod xor;

mod bloom_family;
mod bytes;
mod changes;
mod clock;
mod error;
mod fields;
mod filter;
mod generic;
mod hash;
mod hint;
mod key;
mod kinds;
mod macros;
mod plain;
mod range;
mod sizing;
mod stats;
mod storage;
mod table;
mod trail;
mod verdict;

#[doc(inline)]
pub use blocked_bloom::BlockedBloom;
#[doc(inline)]
pub use bloom::Bloom;
pub use changes::Changes;
#[doc(inline)]
pub use counting_bloom::CountingBloom;
#[doc(inline)]
pub use cuckoo::Cuckoo;
#[doc(inline)]
pub use dedup::Dedup;
pub use error::{Full, Incompatible, ShapeError};
pub use filter::{Filter, FilterMut};
pub use hash::Hasher;
/// The version whose hashers [`Hashed`] takes.
pub use hash32;
#[doc(inline)]
pub use history::{History, UntimedHistory};
pub use key::{AnyKey, Hashed, Key, Prehashed, Sink, Takes};
pub use plain::Plain;
#[doc(inline)]
pub use replay_guard::{Refusal, ReplayGuard};
#[doc(inline)]
pub use sequences::Sequences;
#[cfg(feature = "derive")]
pub use sievelet_derive::{Key, Plain};
pub use stats::Stats;
pub use storage::{Borrowed, Buffer, Inline, Storage, StorageMut};
#[doc(inline)]
pub use timed_dedup::TimedDedup;
pub use verdict::Verdict;
#[doc(inline)]
pub use xor::Xor;

#[cfg(feature = "__any")]
#[doc(hidden)]
#[path = "any/mod.rs"]
pub mod __any;

/// What derived code needs.
#[doc(hidden)]
pub mod __derive {
    pub use crate::bytes::Bytes;
    pub use crate::hash::{Digest, Seed};
    pub use crate::key::{KeyForm, total_width};
    pub use crate::plain::Reader;
}

mod sealed {
    pub trait Sealed {}
}
