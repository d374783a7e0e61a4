//! Sievelet's filters.

use sievelet::__any::Uniform;
use sievelet::{
    BlockedBloom, Bloom, CountingBloom, Cuckoo, Dedup, History, Inline, Key, ReplayGuard,
    Sequences, TimedDedup, UntimedHistory, Verdict,
};

use crate::{FEW_RECORDS, KEYS, Packet, SENDERS, Subject, Value, value_at};

/// With one key per tick, the window is full before anything expires.
pub const HORIZON: u32 = 2 * KEYS;

macro_rules! subjects {
    ($($Filter:ident),*) => {$(
        impl<K: Key, const BYTES: usize, const SHAPE: u128> Subject<K>
            for sievelet::$Filter<Inline<BYTES, SHAPE>>
        {
            #[inline(always)]
            fn create() -> Self {
                Self::new()
            }

            #[inline(always)]
            fn reset(&mut self, seed: u32) {
                self.reset(seed);
            }

            #[inline(always)]
            fn insert(&mut self, key: &K, now: u32) -> bool {
                Uniform::insert(self, key, now) == Ok(true)
            }

            #[inline(always)]
            fn contains(&mut self, key: &K, now: u32) -> bool {
                Uniform::contains(self, key, now)
            }

            #[inline(always)]
            fn remove(&mut self, key: &K, now: u32) -> bool {
                Uniform::remove(self, key, now)
            }
        }
    )*};
}

subjects!(
    Bloom,
    BlockedBloom,
    CountingBloom,
    Cuckoo,
    Dedup,
    TimedDedup,
    History
);

/// A new key gets a value, and a known one is renewed.
impl<K: sievelet::Plain, const BYTES: usize, const SHAPE: u128> Subject<K>
    for History<Inline<BYTES, SHAPE>, K, Value>
{
    #[inline(always)]
    fn create() -> Self {
        Self::new()
    }

    #[inline(always)]
    fn reset(&mut self, seed: u32) {
        self.reset(seed);
    }

    #[inline(always)]
    fn insert(&mut self, key: &K, now: u32) -> bool {
        let mut record = self.entry(key, now);
        if record.is_new() {
            record.set(value_at(now));
        } else {
            record.renew();
        }
        record.is_new()
    }

    #[inline(always)]
    fn contains(&mut self, key: &K, now: u32) -> bool {
        self.get(key, now).is_some()
    }

    #[inline(always)]
    fn remove(&mut self, key: &K, now: u32) -> bool {
        self.remove(key, now).is_some()
    }
}

impl<K: sievelet::Plain, const BYTES: usize, const SHAPE: u128> Subject<K>
    for UntimedHistory<Inline<BYTES, SHAPE>, K, Value>
{
    fn create() -> Self {
        Self::new()
    }

    fn reset(&mut self, seed: u32) {
        self.reset(seed);
    }

    #[inline(always)]
    fn insert(&mut self, key: &K, now: u32) -> bool {
        let mut record = self.entry(key);
        if record.is_new() {
            record.set(value_at(now));
        } else {
            record.renew();
        }
        record.is_new()
    }

    #[inline(always)]
    fn contains(&mut self, key: &K, _now: u32) -> bool {
        self.peek(key).is_some()
    }
}

impl Subject<Packet> for Heard {
    fn create() -> Self {
        Self::new()
    }

    fn reset(&mut self, seed: u32) {
        self.reset(seed);
    }

    #[inline(always)]
    fn insert(&mut self, packet: &Packet, now: u32) -> bool {
        self.observe(&packet.sender, packet.counter, now) == Verdict::New
    }

    /// It has no call that only asks.
    fn contains(&mut self, packet: &Packet, now: u32) -> bool {
        !self.insert(packet, now)
    }
}

impl Subject<Packet> for Guard {
    fn create() -> Self {
        Self::new()
    }

    fn reset(&mut self, seed: u32) {
        self.reset(seed);
    }

    #[inline(always)]
    fn insert(&mut self, packet: &Packet, _now: u32) -> bool {
        self.accept(&packet.sender, packet.counter).is_ok()
    }

    fn contains(&mut self, packet: &Packet, _now: u32) -> bool {
        self.check(&packet.sender, packet.counter).is_err()
    }
}

pub type Plain = Bloom![keys: KEYS, rate: 0.01];
pub type Blocked = BlockedBloom![keys: KEYS, rate: 0.01];
pub type Counting = CountingBloom![keys: KEYS, rate: 0.01];
pub type Cuckoo8 = Cuckoo![keys: KEYS, rate: 0.03];
pub type Cuckoo13 = Cuckoo![keys: KEYS, rate: 0.001];
pub type Cuckoo16 = Cuckoo![keys: KEYS, rate: 0.00012];
pub type Window = Dedup![last: KEYS, rate: 0.001];
pub type TimedWindow = TimedDedup![last: KEYS, rate: 0.001, within: HORIZON];
pub type HalvedWindow = Dedup![last: KEYS, rate: 0.001, bucket_size: 2];
pub type HalvedTimedWindow = TimedDedup![last: KEYS, rate: 0.001, within: HORIZON, bucket_size: 2];
pub type QuarteredTimedWindow =
    TimedDedup![last: KEYS, rate: 0.001, within: HORIZON, bucket_size: 1];
/// At these rates, what a slot leaves of a key's hash is a whole byte.
pub type WholeBytes = TimedDedup![last: KEYS, rate: 3e-4, within: HORIZON];
pub type HalvedWholeBytes = TimedDedup![last: KEYS, rate: 2e-4, within: HORIZON, bucket_size: 2];
pub type Exact32 = Dedup![last: KEYS, exact: u32];
pub type Exact64 = Dedup![last: KEYS, exact: u64];

pub type FewRecords = History![key: u64, value: Value, last: FEW_RECORDS, within: HORIZON];
pub type Records = History![key: u64, value: Value, last: KEYS, within: HORIZON];
pub type NarrowRecords = History![key: u32, value: Value, last: FEW_RECORDS, within: HORIZON];
pub type FewUntimed = History![key: u64, value: Value, last: FEW_RECORDS];
pub type Untimed = History![key: u64, value: Value, last: KEYS];

pub type Heard = Sequences![key: u16, counter: u32, senders: SENDERS, within: HORIZON];
pub type Guard = ReplayGuard![key: u16, counter: u32, senders: SENDERS];

pub const LARGE: u32 = 100 * KEYS;

pub type LargePlain = Bloom![keys: LARGE, rate: 0.01];
pub type LargeBlocked = BlockedBloom![keys: LARGE, rate: 0.01];
pub type LargeCounting = CountingBloom![keys: LARGE, rate: 0.01];
pub type LargeCuckoo8 = Cuckoo![keys: LARGE, fingerprint: 8];
pub type LargeWindow = Dedup![last: LARGE, rate: 0.001];
