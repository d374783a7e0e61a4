//! A seeded mesh flood, as one node hears it.

use std::ops::Range;

use fastrand::Rng;
use sievelet_cli::reading::trace::Record;

const SEED: u64 = 1;
const DURATION_MS: u64 = 150_000;

/// Neighbours that repeat each packet, and how long they take.
const RELAYS: Range<u32> = 0..4;
const RELAY_DELAY_MS: Range<u64> = 20..400;
/// Now and then a copy comes by a long way round.
const LATE_ONE_IN: u32 = 8;
const LATE_DELAY_MS: Range<u64> = 2_000..8_500;

const QUIET_NODES: Range<u32> = 100..120;

/// What a node sends between one boot and the next. Its counter has eight bits and starts at zero.
struct Sender {
    source: u32,
    on_ms: Range<u64>,
    gap_ms: Range<u64>,
}

fn senders() -> Vec<Sender> {
    let sender = |source, on_ms, gap_ms| Sender {
        source,
        on_ms,
        gap_ms,
    };
    let mut senders = vec![
        // A meter, whose counter wraps every 25 s.
        sender(1, 0..DURATION_MS, 60..140),
        // A node that reboots, and so uses its numbers again.
        sender(2, 0..20_000, 500..1_500),
        sender(2, 35_000..DURATION_MS, 500..1_500),
    ];
    // An alarm sets four nodes chattering at once.
    senders.extend((10..14).map(|source| sender(source, 100_000..106_000, 25..40)));
    senders.extend(QUIET_NODES.map(|source| sender(source, 0..DURATION_MS, 2_000..10_000)));
    senders
}

/// The flood, in order of arrival. It is the same every time.
pub fn mesh_flood() -> Vec<Record> {
    let mut rng = Rng::with_seed(SEED);
    let mut records = Vec::new();
    for sender in senders() {
        let mut sent_ms = sender.on_ms.start;
        for counter in (0..=u8::MAX).cycle() {
            sent_ms += rng.u64(sender.gap_ms.clone());
            if sent_ms >= sender.on_ms.end {
                break;
            }
            records.extend(delays(&mut rng).into_iter().map(|delay| Record {
                time_ms: sent_ms + delay,
                source: sender.source,
                sequence: counter.into(),
            }));
        }
    }
    records.sort_by_key(|record| record.time_ms);
    records
}

/// When one packet and each of its copies arrive.
fn delays(rng: &mut Rng) -> Vec<u64> {
    let mut delays = vec![0];
    delays.extend((0..rng.u32(RELAYS)).map(|_| rng.u64(RELAY_DELAY_MS)));
    if rng.u32(..LATE_ONE_IN) == 0 {
        delays.push(rng.u64(LATE_DELAY_MS));
    }
    delays
}
