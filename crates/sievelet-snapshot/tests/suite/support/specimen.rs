//! One way to drive every kind of filter.

use std::fmt::Debug;

use fastrand::Rng;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sievelet_snapshot::FixedSize;

use super::recipe;

pub type ExactDedup = sievelet::Dedup![last: 20, exact: u64];
pub type ExactTimedDedup = sievelet::TimedDedup![last: 20, exact: u32, within: 1_000];
/// With time stamps of eight bytes.
pub type LongHistory = sievelet::History![key: u8, value: u8, last: 40, within: 1 << 30];
pub type UntimedHistory = sievelet::History![key: u8, value: u8, last: 40];
pub type Sequences = sievelet::Sequences![key: u8, counter: u8, senders: 20, within: 1_000];

/// Few enough that keys come again.
const DISTINCT_KEYS: u32 = 150;

pub trait Specimen:
    FixedSize + Default + Clone + PartialEq + Debug + Serialize + DeserializeOwned
{
    fn reset(&mut self, seed: u32);

    /// Makes one call, and returns all that can be seen of its effect.
    fn call(&mut self, remove: bool, key: u32, now: u32) -> String;

    /// Makes random calls, at the times of these steps.
    fn run(&mut self, seed: u64, steps: std::ops::Range<u32>) -> Vec<String> {
        let mut rng = Rng::with_seed(seed);
        let call = |step| {
            self.call(
                rng.u8(..4) == 0,
                rng.u32(..DISTINCT_KEYS),
                recipe::time(step),
            )
        };
        steps.map(call).collect()
    }

    /// A filter with a seed and a history of this many calls.
    fn used(seed: u32, steps: u32) -> Self {
        let mut filter = Self::default();
        filter.reset(seed);
        filter.run(seed.into(), 0..steps);
        filter
    }
}

macro_rules! specimens {
    ($($($Filter:ty),+: |$it:ident, $key:ident, $now:pat_param| $add:expr, $remove:expr, $state:expr;)*) => {$($(
        impl Specimen for $Filter {
            fn reset(&mut self, seed: u32) {
                self.reset(seed);
            }

            fn call(&mut self, remove: bool, $key: u32, $now: u32) -> String {
                let $it = self;
                let answer = if remove { format!("{:?}", $remove) } else { format!("{:?}", $add) };
                format!("{answer} {:?}", $state)
            }
        }
    )+)*};
}

specimens! {
    recipe::Bloom, recipe::BlockedBloom: |it, key, _|
        it.insert(&key), it.contains(&key), it.is_overfull();
    recipe::CountingBloom: |it, key, _| it.insert(&key), it.remove(&key), it.count(&key);
    recipe::Cuckoo: |it, key, _| it.insert(&key), it.remove(&key), it.len();
    recipe::Dedup, ExactDedup: |it, key, _|
        it.observe(&key), it.forget(&key), (it.len(), it.refused());
    recipe::TimedDedup, ExactTimedDedup: |it, key, now|
        it.observe(&key, now), it.forget(&key, now), (it.len(), it.refused(), it.pushed_out());
    recipe::History: |it, key, now|
        {
            let mut record = it.entry(&key.into(), now);
            record.update(|(copies, _)| *copies = copies.wrapping_add(1));
            (record.is_new(), record.age(), record.renew())
        },
        it.remove(&key.into(), now),
        (it.iter(now).collect::<Vec<_>>(), it.stats());
    LongHistory: |it, key, now|
        it.entry(&(key as u8), now).set(now as u8), it.remove(&(key as u8), now), it.iter(now).last();
    UntimedHistory: |it, key, now|
        it.entry(&(key as u8)).set(now as u8), it.remove(&(key as u8)), it.iter().collect::<Vec<_>>();
    Sequences: |it, key, now|
        it.observe(&(key as u8 / 6), key as u8, now), it.forget(&(key as u8), now), it.stats();
}

/// Makes a test for each filter out of each generic function.
macro_rules! for_every_filter {
    ($($test:ident),+ $(,)?) => {$(
        mod $test {
            use $crate::support::{recipe, specimen};

            $crate::support::specimen::for_every_filter!(@ $test:
                bloom recipe::Bloom, blocked_bloom recipe::BlockedBloom,
                counting_bloom recipe::CountingBloom, cuckoo recipe::Cuckoo,
                dedup recipe::Dedup, exact_dedup specimen::ExactDedup,
                timed_dedup recipe::TimedDedup, exact_timed_dedup specimen::ExactTimedDedup,
                history recipe::History, long_history specimen::LongHistory,
                untimed_history specimen::UntimedHistory, sequences specimen::Sequences);
        }
    )+};
    (@ $test:ident: $($name:ident $Filter:ty),+) => {$(
        #[test]
        fn $name() {
            super::$test::<$Filter>();
        }
    )+};
}
pub(crate) use for_every_filter;
