//! Who is here, and who has left. Every badge that arrives is also reported when it leaves, even if
//! the table is full.

use sievelet::{Full, History};

/// The value is when the badge was last heard. With no `within`, no record leaves unseen.
type Present = History![key: u32, value: u32, last: 3];

const QUIET_MS: u32 = 30_000;

#[derive(Debug, PartialEq)]
enum Event {
    Arrived(u32),
    WentQuiet(u32),
    /// It may still be here, but its place was needed.
    Displaced(u32),
}

fn hear(present: &mut Present, badge: u32, now_ms: u32, report: &mut impl FnMut(Event)) {
    // `entry` would push the oldest out in silence. `try_entry` lets us report it first.
    let mut record = match present.try_entry(&badge) {
        Ok(record) => record,
        Err(Full) => {
            if let Some(oldest) = present.oldest() {
                report(Event::Displaced(oldest.key()));
                oldest.remove();
            }
            present.entry(&badge)
        }
    };
    if record.is_new() {
        report(Event::Arrived(badge));
    }
    record.set(now_ms);
    record.renew();
}

/// Renewing keeps the records in order of last hearing, so this stops at the first that is recent.
fn sweep(present: &mut Present, now_ms: u32, report: &mut impl FnMut(Event)) {
    while let Some(oldest) = present.oldest()
        && now_ms.wrapping_sub(oldest.get()) > QUIET_MS
    {
        report(Event::WentQuiet(oldest.key()));
        oldest.remove();
    }
}

#[cfg_attr(test, test)]
fn main() {
    use Event::{Arrived, Displaced, WentQuiet};

    let (mut present, mut events) = (Present::new(), Vec::new());
    let report = &mut |event| {
        println!("{event:?}");
        events.push(event);
    };
    for (now_ms, badge) in [
        (0, 1),
        (1_000, 2),
        (2_000, 3),
        (3_000, 1),
        (4_000, 4),
        (33_000, 4),
    ] {
        sweep(&mut present, now_ms, report);
        hear(&mut present, badge, now_ms, report);
    }
    sweep(&mut present, 100_000, report);

    assert_eq!(events[..3], [Arrived(1), Arrived(2), Arrived(3)]);
    assert_eq!(events[3..5], [Displaced(2), Arrived(4)]);
    assert_eq!(events[5..], [WentQuiet(3), WentQuiet(1), WentQuiet(4)]);
}
