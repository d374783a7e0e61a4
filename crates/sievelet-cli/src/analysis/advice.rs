//! The window for a horizon, and the warnings that go with the two.

use crate::analysis::audit::Window;
use crate::analysis::traffic::{Repeats, peak};
use crate::reading::duration::describe;
use crate::reading::trace::Trace;
use crate::reports::words::{counted, figure};

const SMALLEST_WINDOW: u64 = 16;

/// A window from which no key is pushed before the horizon, given the repeats under that horizon.
pub fn window(repeats: &Repeats, horizon_ms: u32) -> (u32, String) {
    let busiest = peak(&repeats.new_at_ms, horizon_ms.into());
    let mut reason = format!(
        "the busiest {} has {}, with at least a quarter to spare",
        describe(horizon_ms.into()),
        counted(busiest, "new key")
    );
    if let Some(&furthest) = repeats.late_keys.last() {
        reason += &format!("; a window under {} would miss copies", figure(furthest));
    }
    (window_for(busiest), reason)
}

/// A round window with a quarter more room than the busiest horizon needs.
pub fn window_for(busiest: u64) -> u32 {
    let wanted = (busiest + busiest.div_ceil(4)).max(SMALLEST_WINDOW);
    let rounding_step = 10u64.pow(wanted.ilog10() - 1);
    u32::try_from(wanted.next_multiple_of(rounding_step)).unwrap_or(u32::MAX)
}

/// What the horizon gets wrong on this trace, given the repeats under it.
pub fn warnings(repeats: &Repeats, window: Window) -> Vec<String> {
    let too_soon = repeats
        .reused
        .partition_point(|packet| packet.after_ms < window.expiry_ms());
    let findings = [
        (
            repeats.past_horizon,
            "repeated packet",
            "later than the horizon would pass as new",
        ),
        (
            too_soon as u64,
            "new packet",
            "with a key reused too soon for this horizon may be dropped",
        ),
    ];
    let found = findings.into_iter().filter(|&(count, ..)| count > 0);
    found
        .map(|(count, noun, what)| format!("{} {what}", counted(count, noun)))
        .collect()
}

/// Why the trace may not show that keys are reused within the horizon.
pub fn blind_spots(trace: &Trace, horizon_ms: u32) -> Vec<String> {
    let mut warnings = Vec::new();
    if !trace.has_numeric_sequence {
        warnings.push("the last key column is no 32-bit number, so it was not followed as a counter: if keys are reused, set --within".into());
    }
    if trace.duration_ms() < horizon_ms.into() {
        warnings.push("the trace is shorter than the horizon, so it cannot show that no key is reused within that".into());
    }
    warnings
}
