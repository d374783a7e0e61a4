//! `Sequences` on radio captures, beside exact bookkeeping. The captures lie beside the repository.

use std::collections::HashMap;
use std::fs;

use sievelet::{Sequences, Verdict};

use crate::skip;

/// How many there were, and how many of them got the other verdict.
#[derive(Debug, Default, PartialEq)]
struct Score {
    new: (u32, u32),
    copies: (u32, u32),
}

fn score(
    file: &str,
    horizon: u64,
    mut observe: impl FnMut(u16, u32, u32) -> Verdict,
) -> Option<Score> {
    let path = format!(
        "{}/../../../shared/traces/{file}",
        env!("CARGO_MANIFEST_DIR")
    );
    let Ok(text) = fs::read_to_string(path) else {
        skip::because(&format!("there is no ../shared/traces/{file}"));
        return None;
    };
    let (mut first_heard, mut score) = (HashMap::new(), Score::default());
    for line in text.lines().skip(1) {
        let fields: Vec<u64> = line.split(',').map(|it| it.parse().unwrap()).collect();
        let (time, packet) = (fields[0], (fields[1] as u16, fields[2] as u32));
        let (tally, truth) = match first_heard.get(&packet) {
            Some(first) if time - first <= horizon => (&mut score.copies, Verdict::Duplicate),
            _ => {
                first_heard.insert(packet, time);
                (&mut score.new, Verdict::New)
            }
        };
        tally.0 += 1;
        tally.1 += u32::from(observe(packet.0, packet.1, time as u32) != truth);
    }
    Some(score)
}

#[test]
fn zigbee_in_a_home() {
    let mut heard = <Sequences![key: u16, counter: u8, senders: 16, within: 9_000]>::new();
    assert_eq!(size_of_val(&heard), 300);
    let observe =
        |source, counter: u32, now| heard.observe(&source, counter.try_into().unwrap(), now);
    if let Some(score) = score("zigbee_home.csv", 9_000, observe) {
        assert_eq!((score.new, score.copies), ((2_103, 0), (1_056, 3)));
        assert_eq!(heard.stats().pushed_out, 0);
    }
}

#[test]
fn one_lorawan_device_for_49_days() {
    let mut heard = <Sequences![key: u16, counter: u32, senders: 1, within: 600_000]>::new();
    assert_eq!(size_of_val(&heard), 64);
    let observe = |source, counter, now| heard.observe(&source, counter, now);
    if let Some(score) = score("lorawan_helium.csv", 600_000, observe) {
        assert_eq!((score.new, score.copies), ((8_528, 0), (3_743, 0)));
    }
}
