//! Milliseconds since boot, counted by a hardware timer's interrupt.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// How often a board calls [`tick`].
pub const TICKS_PER_SECOND: u32 = 100;

static NOW_MS: AtomicU32 = AtomicU32::new(0);

defmt::timestamp!("{=u32:ms}", now_ms());

/// For the timer's interrupt handler.
pub fn tick() {
    // There is one writer, so the M0's lack of `fetch_add` does no harm.
    NOW_MS.store(now_ms().wrapping_add(1_000 / TICKS_PER_SECOND), Relaxed);
}

/// Wraps after 49 days, which `TimedDedup` allows for.
pub fn now_ms() -> u32 {
    NOW_MS.load(Relaxed)
}
