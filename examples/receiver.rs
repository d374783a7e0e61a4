//! An 802.15.4 receiver that drops retransmitted frames by each sender's sequence number.

use sievelet::{Sequences, Verdict};

/// The horizon is longer than any retry, and shorter than a node takes to reboot and count from 0.
type Heard = Sequences![key: u16, counter: u8, senders: 16, within: 2_000];

#[cfg_attr(test, test)]
fn main() {
    let mut heard = Heard::new();
    heard.reset(0x5EED); // in firmware, a seed from the hardware RNG

    let frames = [
        (0, 7, 254, "a first frame"),
        (40, 7, 254, "its retry"),
        (90, 9, 254, "another sender with the same number"),
        (500, 7, 0, "the number wraps, and skips one"),
        (520, 7, 255, "the skipped frame comes late"),
        (560, 7, 255, "its retry"),
        (9_000, 7, 0, "the sender has rebooted"),
    ];
    let mut delivered = Vec::new();
    for (now_ms, source, sequence, story) in frames {
        let verdict = heard.observe(&source, sequence, now_ms);
        println!("{source}/{sequence}: {verdict:?} ({story})");
        if verdict == Verdict::New {
            delivered.push((source, sequence));
        }
    }
    assert_eq!(delivered, [(7, 254), (9, 254), (7, 0), (7, 255), (7, 0)]);

    // A node that joins again counts afresh at once, so do not wait for the horizon.
    heard.forget(&7, 9_100);
    assert_eq!(heard.observe(&7, 0, 9_200), Verdict::New);
    assert_eq!(heard.stats().pushed_out, 0, "`senders` is too small");
}
