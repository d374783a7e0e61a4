//! A packet as a key: only the fields that every copy of it shares.

use sievelet::{Dedup, Key, Sink, Verdict};

#[derive(Clone, Copy)]
struct Packet {
    source: [u8; 6],
    sequence: u16,
    hops: u8,
}

impl Key for Packet {
    fn write_key(&self, sink: &mut impl Sink) {
        // Not `hops`: each relay changes it, so every copy would look new.
        sink.field(&self.source).field(&self.sequence);
    }
}

#[cfg_attr(test, test)]
fn main() {
    let mut recent = <Dedup![last: 100, rate: 1e-5]>::new();
    let first = Packet {
        source: [0x24, 0x0A, 0xC4, 0, 0, 1],
        sequence: 7,
        hops: 0,
    };
    let relayed = Packet { hops: 2, ..first };
    let next = Packet {
        sequence: 8,
        ..first
    };

    let verdicts = [first, relayed, next].map(|packet| {
        let verdict = recent.observe(&packet);
        println!(
            "packet {} after {} hops: {verdict:?}",
            packet.sequence, packet.hops
        );
        verdict
    });
    assert_eq!(verdicts, [Verdict::New, Verdict::Duplicate, Verdict::New]);
}
