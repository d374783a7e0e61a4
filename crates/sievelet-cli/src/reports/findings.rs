//! The sentences for what the analysis finds in a trace.

use serde::Serialize;

use crate::analysis::advice::{Advice, Warning};
use crate::analysis::by_counter::ByCounter;
use crate::analysis::doubt::Doubt;
use crate::analysis::horizon::Grounds;
use crate::analysis::odd_senders::{Habit, MOST_NAMED, OddSender, Share};
use crate::analysis::swallowed::Swallowed;
use crate::reading::duration::describe;
use crate::reading::trace::Trace;
use crate::reports::language::Language;
use crate::reports::words::{counted, figure, quoted};

pub fn horizon_reason(advice: &Advice) -> String {
    let Some(Grounds {
        latest_copy_ms,
        stragglers,
        clock_step_ms,
        capped_by,
    }) = advice.grounds
    else {
        return "set by --within".into();
    };
    let mut sentences = vec![match (latest_copy_ms.map(describe), stragglers) {
        (None, _) => "the trace has no copy to go by".to_owned(),
        (Some(latest), 0) => format!("the latest copy comes after {latest}"),
        (Some(latest), _) => format!("all copies but {} come within {latest}", figure(stragglers)),
    }];
    let is_doubled = |ms| 2 * ms <= u64::from(advice.horizon_ms);
    if latest_copy_ms.is_some_and(is_doubled) {
        sentences.push("The horizon is at least twice that, for a margin".into());
    }
    if let Some(step) = clock_step_ms.map(describe) {
        sentences.push(format!(
            "The clock counts in steps of {step}, so a copy may be that much later"
        ));
    }
    if let Some(protocol) = capped_by {
        let longest = describe(protocol.longest_copy_ms);
        sentences.push(format!(
            "In {}, no copy takes over {longest}",
            protocol.name
        ));
    }
    let repeats = &advice.observed;
    sentences.push(
        match (repeats.reused.first(), repeats.doubtful.is_empty()) {
            (Some(soonest), _) => format!(
                "Keys are reused after as little as {}, so with no horizon {} would be dropped",
                describe(soonest.after_ms),
                counted(repeats.reused.len() as u64, "new packet"),
            ),
            (None, false) => {
                "The later repeats may be new packets, so they do not set the horizon".into()
            }
            (None, true) => "No key is seen reused, so it is a precaution against reboots".into(),
        },
    );
    sentences.join(". ")
}

pub fn window_reason(advice: &Advice) -> String {
    let mut reason = format!(
        "the busiest {} has {}, with at least a quarter to spare",
        describe(advice.horizon_ms.into()),
        counted(advice.busiest, "new key")
    );
    if let Some(&furthest @ 2..) = advice.under_horizon.late_keys.last() {
        reason += &format!("; a window under {} would miss copies", figure(furthest));
    }
    reason
}

pub fn sequences_reason(found: &ByCounter) -> String {
    let mut reason = format!(
        "a `Sequences` takes less RAM. Its key is the whole key but for the counter. On this trace it passes {} of the copies, and drops {}",
        figure(found.copies_passed),
        counted(found.packets_dropped, "new packet")
    );
    if !found.is_width_known {
        reason += ". If your counter has fewer than 32 bits, give its true width";
    }
    reason
}

pub fn warning(warning: &Warning) -> String {
    match *warning {
        Warning::CopiesPass(count) => {
            let packets = counted(count, "repeated packet");
            format!("{packets} later than the horizon would pass as new")
        }
        Warning::NewPacketsDropped(count) => {
            let packets = counted(count, "new packet");
            format!("{packets} with a key reused too soon for this horizon may be dropped")
        }
        Warning::NoCounter => "the last key column is no 32-bit number, so it was not followed as a counter: if keys are reused, keep --within shorter than that takes".into(),
        Warning::ShortTrace => "the trace is shorter than the horizon, so it cannot show that no key is reused within that".into(),
        Warning::WindowTooLarge(wanted) => {
            let wanted = figure(wanted);
            format!("the traffic asks for a window of {wanted}, more than a filter holds: shorten --within")
        }
    }
}

#[derive(Serialize)]
pub struct Unsure {
    pub message: String,
    if_copies_ms: u32,
}

pub fn unsure(doubt: Doubt, chosen_ms: u32) -> Unsure {
    let when = match [doubt.soonest_ms, doubt.latest_ms].map(describe) {
        [first, last] if first == last => first,
        [first, last] => format!("{first} to {last}"),
    };
    let horizon = describe(chosen_ms.into());
    let outcome = match doubt.dropped {
        0 => format!("To lose no packet, the advice lets them pass, with a horizon of {horizon}"),
        dropped => format!(
            "The horizon of {horizon} is shorter than that. It still drops {} of them, because a late copy passes just before",
            figure(dropped)
        ),
    };
    let message = format!(
        "the trace cannot tell copies from new packets for {}, {when} after the same key. {outcome}. If they are copies, use {}",
        counted(doubt.count, "repeat"),
        describe(doubt.if_copies_ms.into())
    );
    Unsure {
        message,
        if_copies_ms: doubt.if_copies_ms,
    }
}

pub fn hint_without_counter(language: Language) -> String {
    let [history, changes] = match language {
        Language::Rust => ["History", "Changes"],
        Language::C => ["SIEVELET_TIMED_HISTORY", "SIEVELET_CHANGES"],
        Language::Cpp => ["sievelet::History", "sievelet::Changes"],
    };
    format!(
        "the key has no counter, and its values come back. If they are tags or beacons that repeat on purpose, use `{history}` and renew each one's record, to report it once for each visit. If they are readings and you want each change, use `{changes}`: a window would drop a return to an earlier value"
    )
}

#[derive(Serialize)]
pub struct NamedSender {
    pub sender: String,
    pub habit: String,
}

pub fn odd_sender(trace: &Trace, odd: &OddSender) -> NamedSender {
    let OddSender {
        share,
        habit,
        is_stuck,
    } = odd;
    let what = if *is_stuck {
        "always sends the same key"
    } else {
        "reuses keys"
    };
    let reuses = format!("{what}, after as little as {}", describe(share.soonest_ms));
    let (packets, latest) = (counted(share.count, "packet"), describe(share.latest_ms));
    NamedSender {
        sender: trace.source_name(share.source),
        habit: match habit {
            Habit::LosesPackets => {
                format!("{reuses}, so this horizon may drop up to {packets} of it")
            }
            Habit::ReusesKeys => reuses,
            Habit::RepeatsLate => {
                format!("repeats {packets} after the horizon, up to {latest} late")
            }
        },
    }
}

#[derive(Serialize)]
pub struct Losses {
    packets_dropped: u64,
    doubtful_dropped: u64,
    pub warnings: Vec<String>,
}

pub fn losses(trace: &Trace, swallowed: &Swallowed) -> Losses {
    let total = |shares: &[Share]| shares.iter().map(|share| share.count).sum();
    let warning = |shares: &[Share], what: &str| {
        let soonest = describe(shares.iter().map(|share| share.soonest_ms).min()?);
        let senders = match names(trace, shares) {
            names if names.is_empty() => names,
            names => format!(", from {names}"),
        };
        let count = counted(total(shares), "duplicate");
        Some(format!(
            "{count} {what}{senders}. The soonest came {soonest} after its key: `plan --trace` finds a safer horizon"
        ))
    };
    let warnings = [
        warning(
            &swallowed.reused,
            "may well be lost: they look like new packets with a reused key",
        ),
        warning(&swallowed.doubtful, "could be either copies or new packets"),
    ];
    Losses {
        packets_dropped: total(&swallowed.reused),
        doubtful_dropped: total(&swallowed.doubtful),
        warnings: warnings.into_iter().flatten().collect(),
    }
}

/// Such as `"7", "9" and 3 more`. It is empty if the key names no sender.
fn names(trace: &Trace, shares: &[Share]) -> String {
    let named = shares
        .iter()
        .take(MOST_NAMED)
        .map(|share| trace.source_name(share.source));
    let named: Vec<_> = named
        .filter(|name| !name.is_empty())
        .map(|name| quoted(&name))
        .collect();
    match shares.len().saturating_sub(MOST_NAMED) {
        0 => named.join(", "),
        more => format!("{} and {more} more", named.join(", ")),
    }
}
