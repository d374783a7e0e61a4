//! Sievelet's filters.

use sievelet::{
    BlockedBloom, Bloom, CountingBloom, Cuckoo, Dedup, Inline, Key, TimedDedup, Verdict,
};

use crate::{KEYS, Subject};

/// With one key per tick, the window is full before anything expires.
pub const HORIZON: u32 = 2 * KEYS;

macro_rules! subject {
    ($Filter:ident, |$filter:ident, $key:ident, $now:pat_param| $($call:ident: $body:expr),*) => {
        impl<K: Key, const BYTES: usize, const SHAPE: u128> Subject<K> for $Filter<Inline<BYTES, SHAPE>> {
            #[inline(always)]
            fn create() -> Self {
                Self::new()
            }

            #[inline(always)]
            fn reset(&mut self, seed: u32) {
                self.reset(seed);
            }

            $(
                #[inline(always)]
                fn $call(&mut self, $key: &K, $now: u32) -> bool {
                    let $filter = self;
                    $body
                }
            )*
        }
    };
}

subject!(Bloom, |filter, key, _| insert: filter.insert(key), contains: Bloom::contains(filter, key));
subject!(BlockedBloom, |filter, key, _|
    insert: filter.insert(key),
    contains: BlockedBloom::contains(filter, key)
);
subject!(CountingBloom, |filter, key, _|
    insert: filter.insert(key),
    contains: CountingBloom::contains(filter, key),
    remove: filter.remove(key)
);
subject!(Cuckoo, |filter, key, _|
    insert: filter.insert(key).is_ok(),
    contains: Cuckoo::contains(filter, key),
    remove: filter.remove(key)
);
subject!(Dedup, |filter, key, _|
    insert: filter.observe(key) == Verdict::New,
    contains: Dedup::contains(filter, key),
    remove: filter.forget(key)
);
subject!(TimedDedup, |filter, key, now|
    insert: filter.observe(key, now) == Verdict::New,
    contains: filter.contains(key, now),
    remove: filter.forget(key, now)
);

pub type Plain = Bloom![keys: KEYS, rate: 0.01];
pub type Blocked = BlockedBloom![keys: KEYS, rate: 0.01];
pub type Counting = CountingBloom![keys: KEYS, rate: 0.01];
pub type Cuckoo8 = Cuckoo![keys: KEYS, rate: 0.03];
pub type Cuckoo13 = Cuckoo![keys: KEYS, rate: 0.001];
pub type Cuckoo16 = Cuckoo![keys: KEYS, rate: 0.00012];
pub type Window = Dedup![last: KEYS, rate: 0.001];
pub type TimedWindow = TimedDedup![last: KEYS, rate: 0.001, within: HORIZON];
pub type Exact32 = Dedup![last: KEYS, exact: u32];
pub type Exact64 = Dedup![last: KEYS, exact: u64];

pub const LARGE: u32 = 100 * KEYS;

pub type LargePlain = Bloom![keys: LARGE, rate: 0.01];
pub type LargeBlocked = BlockedBloom![keys: LARGE, rate: 0.01];
pub type LargeCounting = CountingBloom![keys: LARGE, rate: 0.01];
pub type LargeCuckoo8 = Cuckoo![keys: LARGE, fingerprint: 8];
pub type LargeWindow = Dedup![last: LARGE, rate: 0.001];
