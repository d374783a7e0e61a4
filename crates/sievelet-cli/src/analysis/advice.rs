//! The horizon and the window that suit a trace, with the findings behind them.

use crate::analysis::audit::Window;
use crate::analysis::doubt::{self, Doubt};
use crate::analysis::horizon::{self, Grounds};
use crate::analysis::odd_senders::{self, OddSender};
use crate::analysis::sightings::Sightings;
use crate::analysis::trade_off::{self, Choice};
use crate::analysis::traffic::{Counters, Judgement, Repeats};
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
    /// The repeats as the trace shows them, and as the user has said.
    pub observed: Repeats,
    /// The same, if every repeat past the horizon is new.
    pub under_horizon: Repeats,
    pub counters: Counters,
    pub warnings: Vec<Warning>,
    pub doubt: Option<Doubt>,
    pub has_no_counter: bool,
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
        let judgement = Judgement::of(trace, sightings).with_given_horizon(within_ms);
        progress.inc(1);
        let observed = Repeats::find(sightings, &judgement, None);
        let (horizon_ms, grounds) = within_ms.map(|ms| (ms, None)).unwrap_or_else(|| {
            let (ms, grounds) = horizon::choose(trace, &observed);
            (ms, Some(grounds))
        });
        let under_horizon = Repeats::find(sightings, &judgement, Some(horizon_ms));
        progress.inc(1);

        let trade_off = trade_off::choices(sightings, &observed, horizon_ms, accuracy);
        let chosen = trade_off
            .iter()
            .find(|choice| choice.horizon_ms == horizon_ms);
        let busiest = chosen.map_or(0, |choice| choice.busiest);
        let (wanted, within_ms) = (window_for(busiest), Some(horizon_ms));
        let last = largest(wanted, |last| {
            WindowFilter::new(last, within_ms, accuracy).is_ok()
        });
        let window = Window { last, within_ms };
        let mut warnings = warnings(trace, &judgement, &under_horizon, window);
        warnings.extend((last < wanted).then_some(Warning::WindowTooLarge(wanted)));
        Self {
            warnings,
            doubt: grounds.and_then(|_| doubt::find(sightings, &observed, &judgement, horizon_ms)),
            has_no_counter: doubt::has_no_counter(&observed, &judgement),
            odd_senders: odd_senders::find(&judgement, &observed, window),
            trade_off,
            counters: judgement.counters,
            horizon_ms,
            grounds,
            last,
            busiest,
            observed,
            under_horizon,
        }
    }

    /// The repeats that a report counts: a horizon that the user gave decides which are copies.
    pub fn repeats(&self) -> &Repeats {
        match self.grounds {
            Some(_) => &self.observed,
            None => &self.under_horizon,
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

fn warnings(
    trace: &Trace,
    judgement: &Judgement,
    under_horizon: &Repeats,
    window: Window,
) -> Vec<Warning> {
    let late = under_horizon.past_horizon;
    let too_soon = odd_senders::at_risk(judgement, under_horizon, window).count() as u64;
    let is_short = window
        .within_ms
        .is_some_and(|ms| trace.duration_ms() < ms.into());
    let warnings = [
        (late > 0).then_some(Warning::CopiesPass(late)),
        (too_soon > 0).then_some(Warning::NewPacketsDropped(too_soon)),
        (!trace.has_numeric_sequence && trace.protocol.is_none()).then_some(Warning::NoCounter),
        is_short.then_some(Warning::ShortTrace),
    ];
    warnings.into_iter().flatten().collect()
}
