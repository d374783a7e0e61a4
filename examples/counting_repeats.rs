//! A gateway that counts how often it hears each packet, to see how well its relays cover a sender.

use sievelet::History;

/// The key is the sender and its sequence number. The value counts the packet's arrivals.
type Arrivals = History![key: (u16, u8), value: u8, last: 64, within: 9_000];

#[cfg_attr(test, test)]
fn main() {
    let mut arrivals = Arrivals::new();
    let traffic = [
        (0, (7, 1)),
        (2_000, (7, 2)),
        (2_150, (7, 2)),
        (2_400, (9, 1)),
        (2_900, (7, 2)),
    ];
    for (now_ms, packet) in traffic {
        // A new record's value is 0. Nothing renews it, so its age counts from the first arrival.
        let mut record = arrivals.entry(&packet, now_ms);
        record.update(|count| *count = count.saturating_add(1));
    }

    // By now the first packet has expired.
    let counts: Vec<_> = arrivals.iter(10_000).collect();
    for ((sender, sequence), count, age_ms) in &counts {
        println!("{sender}/{sequence}: count {count}, first heard {age_ms} ms ago");
    }
    assert_eq!(counts, [((9, 1), 1, 7_600), ((7, 2), 3, 8_000)]);

    println!("{:?}", arrivals.stats());
    assert_eq!(arrivals.stats().pushed_out, 0, "`last` is too small");
}
