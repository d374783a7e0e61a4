//! The filters under measurement, behind one interface.

#![no_std]

extern crate alloc;

#[cfg(feature = "peers")]
pub mod counter_peers;
pub mod heap;
pub mod in_buffer;
pub mod in_c;
pub mod ours;
#[cfg(feature = "peers")]
pub mod peers;
#[cfg(feature = "peers")]
pub mod record_peers;
#[cfg(feature = "peers")]
pub mod scans;
pub mod typed;

#[cfg(target_arch = "arm")]
pub use cortex_m_rt::entry;
#[cfg(target_arch = "riscv32")]
pub use riscv_rt::entry;

/// The number of keys in every filter, unless its name says otherwise.
pub const KEYS: u32 = 1_000;

/// As many as Meshtastic keeps.
pub const FEW_RECORDS: u32 = 240;

/// How many senders take turns in the workload of counters.
pub const SENDERS: u32 = 64;

#[derive(Clone, Copy)]
pub struct Packet {
    pub sender: u16,
    pub counter: u32,
}

/// What a record keeps beside its key.
pub type Value = [u8; 8];

#[inline(always)]
pub fn value_at(now: u32) -> Value {
    (u64::from(!now) << 32 | u64::from(now)).to_le_bytes()
}

/// A filter for keys of type `K`. Only a timed one looks at `now`.
pub trait Subject<K> {
    /// Makes an empty filter. It may leak: see [`heap`].
    fn create() -> Self;
    /// Empties the filter. A peer that takes its seed when it is made keeps that one.
    fn reset(&mut self, seed: u32);
    /// For a window, true if the key was new.
    fn insert(&mut self, key: &K, now: u32) -> bool;
    fn contains(&mut self, key: &K, now: u32) -> bool;
    fn remove(&mut self, _key: &K, _now: u32) -> bool {
        false
    }
}

// The functions that are measured: all that a caller pays for, the load of the key included.

#[inline(never)]
pub extern "C" fn insert<K, S: Subject<K>>(filter: &mut S, key: &K, now: u32) -> bool {
    filter.insert(key, now)
}

#[inline(never)]
pub extern "C" fn contains<K, S: Subject<K>>(filter: &mut S, key: &K, now: u32) -> bool {
    filter.contains(key, now)
}

#[inline(never)]
pub extern "C" fn remove<K, S: Subject<K>>(filter: &mut S, key: &K, now: u32) -> bool {
    filter.remove(key, now)
}
