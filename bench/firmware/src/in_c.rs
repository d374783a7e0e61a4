//! The C header's types. The image links them from `bench/c/window.c` and `history.c`.

use crate::{Subject, ours};

/// Declares memory for a C type, and passes the calls on.
macro_rules! subject {
    ($Type:ident, $Key:ty, $size:expr, $bytes:ident, $reset:ident, $insert:ident, $contains:ident) => {
        #[repr(C, align(4))]
        pub struct $Type([u8; $size]);

        // SAFETY: these are the signatures in C. Each type there is plain words that start as
        // zeros, and `create` checks that it fits.
        unsafe extern "C" {
            safe static $bytes: usize;
            safe fn $reset(filter: &mut $Type, seed: u32);
            safe fn $insert(filter: &mut $Type, key: &$Key, now: u32) -> bool;
            safe fn $contains(filter: &mut $Type, key: &$Key, now: u32) -> bool;
        }

        impl $Type {
            pub const EMPTY: Self = Self([0; $size]);
        }

        impl Subject<$Key> for $Type {
            fn create() -> Self {
                assert_eq!($bytes, $size);
                Self::EMPTY
            }

            #[inline(always)]
            fn reset(&mut self, seed: u32) {
                $reset(self, seed);
            }

            #[inline(always)]
            fn insert(&mut self, key: &$Key, now: u32) -> bool {
                $insert(self, key, now)
            }

            #[inline(always)]
            fn contains(&mut self, key: &$Key, now: u32) -> bool {
                $contains(self, key, now)
            }
        }
    };
}

/// With no clock, C leaves out the clock's five words.
const CLOCK_BYTES: usize = 20;

subject! {
    TimedWindow, u32, size_of::<ours::TimedWindow>(),
    c_window_bytes, c_window_reset, c_window_insert, c_window_contains
}
subject! {
    TimedHistory, u64, size_of::<ours::FewRecords>(),
    c_timed_bytes, c_timed_reset, c_timed_insert, c_timed_contains
}
subject! {
    UntimedHistory, u64, size_of::<ours::FewUntimed>() - CLOCK_BYTES,
    c_untimed_bytes, c_untimed_reset, c_untimed_insert, c_untimed_contains
}
