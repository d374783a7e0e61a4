//! The horizon and the window that suit a trace, with the findings behind them.

use crate::analysis::audit::Window;
use crate::analysis::doubt::{self, Doubt};
use crate::analysis::horizon::{self, Grounds};
use crate::analysis::odd_senders::{self, OddSender};
use crate::analysis::sightings::Sightings;
use crate::analysis::trade_off::{self, Choice};
use crate::analysis::traffic::{Counters, Judgement, Repeats, peak};
use crate::filters::search::largest;
use crate::filters::window::{Accuracy, WindowFilter};
use crate::progress;
use crate::reading::trace::Trace;

const SMALLEST_WINDOW: u64 = 16;

pub struct Advice {
    pub horizon_ms: u32,
    /// `None` if the user set the horizon.
    pub grounds: Option<Grounds>,
    pub last: u32,
    /// The most new keys that come within one horizon.
    pub busiest: u64,
    /// The repeats as the trace alone shows them.
    pub observed: Repeats,
    /// The same, if every repeat past the horizon is new.
    pub under_horizon: Repeats,
    pub counters: Counters,
    pub warnings: Vec<Warning>,
    pub doubt: Option<Doubt>,
    pub looks_like_readings: bool,
    pub odd_senders: Vec<OddSender>,
    pub trade_off: Vec<Choice>,
}

/// What the advice gets wrong on this trace, or why the trace may not show it.
pub enum Warning {
    CopiesPass(u64),
    NewPacketsDropped(u64),
    NoCounter,
    ShortTrace,
    /// The traffic asks for this window, which no filter holds.
    WindowTooLarge(u32),
}

impl Advice {
    pub fn of(
        trace: &Trace,
        sightings: &Sightings,
        within_ms: Option<u32>,
        accuracy: Accuracy,
    ) -> Self {
        let progress = progress::bar("weighing the repeats", 3);
        let judgement = Judgement::of(sightings, trace.has_numeric_sequence);
        progress.inc(1);
        let observed = Repeats::find(sightings, &judgement, None);
        let (horizon_ms, grounds) = within_ms.map(|ms| (ms, None)).unwrap_or_else(|| {
            let (ms, grounds) = horizon::choose(&observed);
            (ms, Some(grounds))
        });
        let under_horizon = Repeats::find(sightings, &judgement, Some(horizon_ms));
        progress.inc(1);

        let busiest = peak(&under_horizon.new_at_ms, horizon_ms.into());
        let (wanted, within_ms) = (window_for(busiest), Some(horizon_ms));
        let last = largest(wanted, |last| {
            WindowFilter::new(last, within_ms, accuracy).is_ok()
        });
        let window = Window { last, within_ms };
        let mut warnings = warnings(trace, &under_horizon, window);
        warnings.extend((last < wanted).then_some(Warning::WindowTooLarge(wanted)));
        Self {
            warnings,
            doubt: doubt::find(&observed, horizon_ms).filter(|_| grounds.is_some()),
            looks_like_readings: doubt::looks_like_readings(&observed, &judgement),
            odd_senders: odd_senders::find(&judgement, &observed, window),
            trade_off: trade_off::choices(sightings, &observed, horizon_ms, accuracy),
            counters: judgement.counters,
            horizon_ms,
            grounds,
            last,
            busiest,
            observed,
            under_horizon,
        }
    }

    pub fn window(&self) -> Window {
        Window {
            last: self.last,
            within_ms: Some(self.horizon_ms),
        }
    }
}

/// A round window with a quarter more room than the busiest horizon needs.
pub fn window_for(busiest: u64) -> u32 {
    let wanted = (busiest + busiest.div_ceil(4)).max(SMALLEST_WINDOW);
    let rounding_step = 10u64.pow(wanted.ilog10() - 1);
    u32::try_from(wanted.next_multiple_of(rounding_step)).unwrap_or(u32::MAX)
}

fn warnings(trace: &Trace, under_horizon: &Repeats, window: Window) -> Vec<Warning> {
    let (late, reused) = (under_horizon.past_horizon, &under_horizon.reused);
    let too_soon = reused.partition_point(|packet| packet.after_ms < window.expiry_ms()) as u64;
    let is_short = window
        .within_ms
        .is_some_and(|ms| trace.duration_ms() < ms.into());
    let warnings = [
        (late > 0).then_some(Warning::CopiesPass(late)),
        (too_soon > 0).then_some(Warning::NewPacketsDropped(too_soon)),
        (!trace.has_numeric_sequence).then_some(Warning::NoCounter),
        is_short.then_some(Warning::ShortTrace),
    ];
    warnings.into_iter().flatten().collect()
}
