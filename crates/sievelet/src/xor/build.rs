//! Makes a list's table from its keys, in memory that the caller lends.

use core::borrow::Borrow;

use super::shape::{Shape, directory_slots, slots_for};
use super::shard::Shard;
use super::solver::{Equation, MAX_SHARD_SLOTS, solve};
use super::sort::sort_distinct;
use super::{ANY_BITS, Xor};
use crate::fields::Fields;
use crate::generic::{Inner, Wrapper};
use crate::hash::{Digest, Seed};
use crate::sizing::narrow;
use crate::{Buffer, Key, ShapeError};

/// A seed fails only by rare chance, or if the keys were chosen against it.
const SEEDS: u32 = 8;
const EQUATION_WORDS: usize = size_of::<Equation>() / size_of::<u64>();

/// The length of the `scratch` that [`Xor::build`] needs for this many keys, repeats included. It
/// is a word for each key, and at most 2,688 more.
///
/// ```
/// assert_eq!(sievelet::xor::scratch_words(1_000_000), 1_002_688);
/// ```
#[must_use]
pub const fn scratch_words(keys: usize) -> usize {
    let slots = slots_for(narrow(keys)) as usize;
    let rows = if slots < MAX_SHARD_SLOTS {
        slots
    } else {
        MAX_SHARD_SLOTS
    };
    keys.saturating_add(rows * EQUATION_WORDS)
}

impl<B: AsRef<[u8]> + AsMut<[u8]>> Xor<Buffer<Shape, B>> {
    /// The list of `keys`, with a rate of 2^-`bits`. Their order and their repeats do not change it.
    ///
    /// The list lies at the start of `buffer`, which needs the [`table_bytes`](Shape::table_bytes)
    /// of [`Shape::with_bits`] for the distinct keys. `scratch` needs [`scratch_words`], and is free
    /// again afterwards. Neither has to be cleared.
    ///
    /// If `seed` does not suit the keys, which is very rare, this reads them again and takes the next
    /// seed. [`seed`](Self::seed) tells which it took.
    ///
    /// # Errors
    ///
    /// [`ShapeError::BitsOutOfRange`], [`ShapeError::ListTooLong`], [`ShapeError::ScratchTooSmall`],
    /// [`ShapeError::BufferTooSmall`] or [`ShapeError::NoSeedSuits`].
    pub fn build<K: Key>(
        keys: impl IntoIterator<Item = K, IntoIter: Clone>,
        bits: u32,
        seed: u32,
        scratch: &mut [u64],
        buffer: B,
    ) -> Result<Self, ShapeError> {
        Self::build_with_key::<K>(keys, bits, seed, scratch, buffer)
            .map(|list| Self::wrap(list.inner))
    }

    /// As [`build`](Self::build), for a list that takes only keys of type `T`. It has the same
    /// size, speed and bytes. Each of `keys` is a `T` or lends one, as a `String` lends a `str`.
    ///
    /// ```
    /// let revoked = sievelet::Xor::build_with_key::<u32>([7, 9], 8, 0, &mut [0; 64], [0; 16])?;
    /// assert!(revoked.contains(&7)); // this literal is a `u32`
    /// # Ok::<(), sievelet::ShapeError>(())
    /// ```
    ///
    /// ```compile_fail,E0277
    /// # let revoked = sievelet::Xor::build_with_key::<u32>([7], 8, 0, &mut [0; 64], [0; 16])?;
    /// revoked.contains(&7_u64);
    /// # Ok::<(), sievelet::ShapeError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of [`build`](Self::build).
    pub fn build_with_key<T: Key + ?Sized>(
        keys: impl IntoIterator<Item: Borrow<T>, IntoIter: Clone>,
        bits: u32,
        seed: u32,
        scratch: &mut [u64],
        mut buffer: B,
    ) -> Result<Xor<Buffer<Shape, B>, ANY_BITS, T>, ShapeError> {
        Shape::with_bits(0, bits)?;
        let keys = keys.into_iter();
        for seed in (0..SEEDS).map(|attempt| seed.wrapping_add(attempt)) {
            let (digests, rows) = hash_into::<T>(scratch, keys.clone(), Seed::new(seed))?;
            let digests = sort_distinct(digests, rows.as_flattened_mut());
            let shape = Shape::with_bits(digests.len(), bits)?;
            let table = buffer.as_mut().get_mut(..shape.table_bytes());
            let table = table.ok_or(ShapeError::BufferTooSmall)?;
            if fill(table, &shape, digests, rows).is_some() {
                return Ok(Xor::wrap(Inner::around(
                    seed,
                    Buffer {
                        shape,
                        bytes: buffer,
                    },
                )));
            }
            // Whoever lent the buffer must not find half a list in it.
            table.fill(0);
        }
        Err(ShapeError::NoSeedSuits)
    }
}

/// Divides `scratch` into the keys' digests and the solver's rows.
fn hash_into<T: Key + ?Sized>(
    scratch: &mut [u64],
    keys: impl Iterator<Item: Borrow<T>>,
    seed: Seed,
) -> Result<(&mut [u64], &mut [Equation]), ShapeError> {
    let mut count = 0;
    for key in keys {
        let place = scratch.get_mut(count).ok_or(ShapeError::ScratchTooSmall)?;
        *place = pack(T::__digest(key.borrow(), seed, true));
        count += 1;
    }
    let (digests, rest) = scratch
        .get_mut(..scratch_words(count))
        .and_then(|needed| needed.split_at_mut_checked(count))
        .ok_or(ShapeError::ScratchTooSmall)?;
    Ok((digests, rest.as_chunks_mut().0))
}

/// Solves each shard in turn. `None` if one is too large, or no salt suits it.
fn fill(table: &mut [u8], shape: &Shape, mut digests: &[u64], rows: &mut [Equation]) -> Option<()> {
    table.fill(0);
    let shards = shape.shards;
    let mut shard = Shard {
        first: directory_slots(digests.len() as u32, shape.bits()),
        len: 0,
        salt: 0,
    };
    for number in 0..shards {
        let is_member = |&&digest: &&u64| Shard::number(unpack(digest), shards) == number;
        let (members, later) =
            digests.split_at_checked(digests.iter().take_while(is_member).count())?;
        let spare_slots = shape.slots - shard.first - digests.len() as u32;
        let len = members.len() + spare_slots.checked_div(shards - number)? as usize;
        let rows = rows.get_mut(..len)?;
        shard.len = len as u16;
        shard.salt = fill_shard(table, shape.bits(), shard, members, rows)?;
        Fields::WORDS.set(table, number, shard.word());
        shard.first += len as u32;
        digests = later;
    }
    shard.salt = 0;
    Fields::WORDS.set(table, shards, shard.word());
    Some(())
}

/// Writes the shard's slots, and returns the salt that they are for.
fn fill_shard(
    table: &mut [u8],
    bits: u32,
    shard: Shard,
    members: &[u64],
    rows: &mut [Equation],
) -> Option<u8> {
    (0..=u8::MAX / 2).map(|half| half * 2 + 1).find(|&salt| {
        let digests = members.iter().copied().map(unpack);
        let Some(values) = solve(Shard { salt, ..shard }, digests, bits, rows) else {
            return false;
        };
        for (slot, value) in (shard.first..).zip(values) {
            Fields::new(bits).set(table, slot, value);
        }
        true
    })
}

/// The first lane is on top, so that sorted digests are in the order of their shards.
fn pack(digest: Digest) -> u64 {
    u64::from(digest.first) << 32 | u64::from(digest.second)
}

fn unpack(packed: u64) -> Digest {
    Digest {
        first: (packed >> 32) as u32,
        second: packed as u32,
    }
}
