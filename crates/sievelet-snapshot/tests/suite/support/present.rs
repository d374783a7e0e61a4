//! Fills and asks any filter alike, also one that needs the time.

use sievelet::raw::{Parts, PartsMut};
use sievelet::{BlockedBloom, Bloom, CountingBloom, Cuckoo, Dedup, TimedDedup};
use sievelet::{Filter, FilterMut, Key, StorageMut};
use sievelet::{blocked_bloom, bloom, counting_bloom, cuckoo, dedup, timed_dedup};

/// A filter at the time that it was last told.
pub trait Present: PartsMut {
    fn refill<K: Key>(&mut self, seed: u32, keys: impl Iterator<Item = K>);
    fn holds(&mut self, key: &impl Key) -> bool;
}

macro_rules! present {
    ($($Filter:ident $module:ident |$it:ident| $as_filter:expr;)*) => {$(
        impl<S: StorageMut<$module::Shape>> Present for $Filter<S> {
            fn refill<K: Key>(&mut self, seed: u32, keys: impl Iterator<Item = K>) {
                self.reset(seed);
                let $it = self;
                FilterMut::try_extend($as_filter, keys).unwrap();
            }

            fn holds(&mut self, key: &impl Key) -> bool {
                let $it = self;
                Filter::contains($as_filter, key)
            }
        }
    )*};
}

present! {
    Bloom bloom |it| it;
    BlockedBloom blocked_bloom |it| it;
    CountingBloom counting_bloom |it| it;
    Cuckoo cuckoo |it| it;
    Dedup dedup |it| it;
    TimedDedup timed_dedup |it| &mut it.at(it.register(CLOCK).unwrap());
}

/// A `TimedDedup`'s register.
const CLOCK: usize = 5;
