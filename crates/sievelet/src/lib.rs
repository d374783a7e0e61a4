//! "Have I seen this ID before?", answered in a fixed number of bytes and in bounded time, at the
//! error rate that you ask for. No heap, no `unsafe`, no panic.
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
//! assert_eq!(heard.observe(&(source, id), 0), Verdict::New);
//! assert_eq!(heard.observe(&(source, id), 250), Verdict::Duplicate);
//! ```
//!
//! | Filter | Remembers | Removal |
//! |---|---|---|
//! | [`TimedDedup`](struct@TimedDedup) | the last keys, for a limited time | `forget` |
//! | [`Dedup`](struct@Dedup) | the last keys | `forget` |
//! | [`History`](struct@History) | the last keys, exactly, with a value for each, for a limited time | `remove` |
//! | [`UntimedHistory`] | the same, until they are pushed out | `remove` |
//! | [`Sequences`](struct@Sequences) | each sender's last 32 counters, to drop copies | `forget` |
//! | [`ReplayGuard`](struct@ReplayGuard) | each sender's last 32 counters, to stop replays | `forget` |
//! | [`Changes`](struct@Changes) | each sender's last reading, to report it only when it changes | `forget` |
//! | [`Bloom`](struct@Bloom) | a set, in the least memory at rates above 0.01% | no |
//! | [`BlockedBloom`](struct@BlockedBloom) | a set, touching at most four words per key | no |
//! | [`CountingBloom`](struct@CountingBloom) | a multiset that never refuses a key | `remove` |
//! | [`Cuckoo`](struct@Cuckoo) | a multiset, in the least memory at low rates | `remove` |
//! | [`Xor`] | a list that is built once and never changes, in the least memory of all | no |
//!
//! # Where the bytes live
//!
//! Each filter is generic over its [`Storage`]. The macro of the filter's name sizes it at compile
//! time and puts the table [`Inline`]; `new()` is all zeros, so a `static` lies in `.bss`. For a
//! size chosen at run time, or a table too large for the stack, give a shape and a [`Buffer`]:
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
//! A macro takes constants, but not generic parameters: generic code takes a [`Filter`] or a
//! [`FilterMut`], or one kind of filter over any [`Storage`] or [`StorageMut`].
//!
//! Give a macro's type a name with `type`: `derive` refuses a generic struct with a macro in a field.
//!
//! `Clone`, `Default` and `Deserialize` return a whole filter by value, through the stack.
//! Everything else works in place.
//!
//! # Features
//!
//! - `defmt`: `defmt::Format` for filters, shapes, verdicts and errors.
//! - `derive`: `#[derive(Key)]` and `#[derive(Plain)]`, for structs and fieldless enums.
//! - `serde`: `Serialize` for every filter, `Deserialize` for those sized by a macro, and both for
//!   [`Stats`].
//! - `simd`: on x86-64 under Unix or Windows, `insert_batch` and `contains_batch` use AVX2 if the
//!   processor has it. The bits and answers are the same. There it links `std`; on other targets it
//!   changes nothing. AArch64 uses NEON without it.

#![no_std]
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

pub use blocked_bloom::BlockedBloom;
pub use bloom::Bloom;
pub use changes::Changes;
pub use counting_bloom::CountingBloom;
pub use cuckoo::Cuckoo;
pub use dedup::Dedup;
pub use error::{Full, Incompatible, ShapeError};
pub use filter::{Filter, FilterMut};
pub use hash::Hasher;
/// The version whose hashers [`Hashed`] takes.
pub use hash32;
pub use history::{History, UntimedHistory};
pub use key::{AnyKey, Hashed, Key, Prehashed, Sink, Takes};
pub use plain::Plain;
pub use replay_guard::{Refusal, ReplayGuard};
pub use sequences::Sequences;
#[cfg(feature = "derive")]
pub use sievelet_derive::{Key, Plain};
pub use stats::Stats;
pub use storage::{Borrowed, Buffer, Inline, Storage, StorageMut};
pub use timed_dedup::TimedDedup;
pub use verdict::Verdict;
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
