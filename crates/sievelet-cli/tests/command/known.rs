//! Small made-up traces, each with one habit that could mislead the advice.

use std::iter::once;

use crate::support::HEADER;

const DAY_MS: u64 = 86_400_000;

/// Time, source and sequence.
type Row = (u64, u64, u64);

pub fn trace(name: &str) -> String {
    let mut rows: Vec<Row> = match name {
        "two-counters" => {
            let packet = |n: u64| (2_000 * n, 21, (10 + n / 2 + n % 2 * 128) % 256);
            with_copies((0..600).map(packet), 50).collect()
        }
        "big-steps" => {
            let steady = (0..600).map(|n| (1_000 * n, 1, n % 256));
            let seldom_heard = (0..60).map(|n| (10_000 * n + 500, 2, 24 * n % 256));
            with_copies(steady.chain(seldom_heard), 40).collect()
        }
        "short-sessions" => {
            let session =
                |(day, packets)| (1..=packets).map(move |n| (day * DAY_MS + 20_000 * n, 9, n));
            with_copies((0..).zip([40, 2, 2, 40, 3, 40]).flat_map(session), 6_000).collect()
        }
        "stuck-sender" => {
            let stuck = (0..120).map(|n| (5_000 * n, 9, 0));
            steady_senders(8).chain(stuck).collect()
        }
        "sleepy-node" => {
            let sleepy = (0..30).map(|n| (n / 3 * 60_000 + n % 3 * 2_000, 9, n % 3));
            steady_senders(16).chain(sleepy).collect()
        }
        "one-straggler" => {
            let packet = |n: u64| (600_000 * n + n / 100 * 10 * DAY_MS, 5, n);
            let straggler = (packet(99).0 + 10 * DAY_MS, 5, 99);
            with_copies((0..200).map(packet), 3_000)
                .chain(once(straggler))
                .collect()
        }
        "mixed-sensors" => return mixed_sensors(),
        _ => panic!("there is no trace {name}"),
    };
    rows.sort_unstable();
    let line = |(time, source, sequence): &Row| format!("{time},{source},{sequence}\n");
    HEADER.to_owned() + &rows.iter().map(line).collect::<String>()
}

fn with_copies(packets: impl Iterator<Item = Row>, delay_ms: u64) -> impl Iterator<Item = Row> {
    packets.flat_map(move |row| [row, (row.0 + delay_ms, row.1, row.2)])
}

/// Three senders whose counters are this wide.
fn steady_senders(bits: u32) -> impl Iterator<Item = Row> {
    let sender = move |source| (0..600).map(move |n| (1_000 * n + source, source, n % (1 << bits)));
    with_copies((1..=3).flat_map(sender), 300)
}

/// Two sensors with no counter and with different fields. Each sends a burst of three every 30 s.
fn mixed_sensors() -> String {
    let plain = r#""model": "Demo-T", "id": 11, "temperature_C": 8.5"#;
    let humid = r#""model": "Demo-TH", "id": 22, "temperature_C": 19.5, "humidity": 40"#;
    let bursts = (0..10).flat_map(|n| [(30 * n, plain), (30 * n + 7, humid)]);
    let burst = |(seconds, fields): (u32, &str)| {
        let time = format!("2026-02-03 10:{:02}:{:02}", seconds / 60, seconds % 60);
        [0, 200_000, 400_000]
            .map(|micros| format!("{{\"time\": \"{time}.{micros:06}\", {fields}}}\n"))
    };
    bursts.flat_map(burst).collect()
}
