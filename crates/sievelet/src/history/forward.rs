//! Macros that pass calls on, for the types that keep their records in a history.

macro_rules! forward_counts {
    ($Filter:ident<$($T:ident),+>) => {
        impl<S: $crate::Storage<Shape>, $($T),+> $Filter<S, $($T),+> {
            /// The number of records at the time of the last call. Where records expire, it takes a
            /// step for each expired one that is not yet freed. There are none of those unless more
            /// than eight expired at once.
            #[must_use]
            pub fn len(&self) -> usize {
                self.stats().len as usize
            }

            /// Whether there was no record at the time of the last call.
            #[must_use]
            pub fn is_empty(&self) -> bool {
                self.inner.is_empty()
            }

            /// How full it was at the last call, with its counters, to log or to send. It takes as
            /// long as [`len`](Self::len).
            #[must_use]
            pub fn stats(&self) -> $crate::Stats {
                self.inner.stats()
            }
        }
    };
}
pub(crate) use forward_counts;

macro_rules! forward_clock_calls {
    ($Filter:ident<$($T:ident),+>) => {
        impl<S: $crate::StorageMut<Shape>, $($T),+> $Filter<S, $($T),+> {
            /// Tells the time with no key: before saving or counting, or to bridge a silence of
            /// 2^32 - T ticks.
            #[inline]
            pub fn advance(&mut self, now: u32) {
                self.inner.at(now);
            }

            /// Carries on under a clock that has restarted, as after a reboot. Every record ages by
            /// `ticks_off` (pass 0 if it is unknown), and the next call sets the clock afresh.
            pub fn resume(&mut self, ticks_off: u32) {
                self.inner.resume(ticks_off);
            }
        }
    };
}
pub(crate) use forward_clock_calls;
