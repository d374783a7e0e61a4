//! `Sequences` on radio traces: real ones from beside the repository, and their stand-ins.

use std::collections::HashMap;
use std::fs;

use sievelet::{Sequences, Verdict};

use crate::skip;
use crate::stand_ins::{self, Arrival};

const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

type Zigbee = Sequences![key: u16, counter: u8, senders: 16, within: 9_000];
type Lorawan = Sequences![key: u16, counter: u32, senders: 1, within: 600_000];

/// How many there were, and how many of them got the other verdict.
#[derive(Debug, Default, PartialEq)]
struct Score {
    new: (u32, u32),
    copies: (u32, u32),
}

/// A real trace, in which exact bookkeeping says what is new.
fn real(file: &str, horizon: u64) -> Option<Vec<Arrival>> {
    let Ok(text) = fs::read_to_string(format!("{REPOSITORY}/../shared/traces/{file}")) else {
        skip::because(&format!("there is no ../shared/traces/{file}"));
        return None;
    };
    let mut first_heard = HashMap::new();
    let arrival = |line: &str| {
        let fields: Vec<u64> = line.split(',').map(|it| it.parse().unwrap()).collect();
        let (time_ms, key) = (fields[0], (fields[1] as u32, fields[2] as u32));
        let is_new = first_heard
            .get(&key)
            .is_none_or(|first| time_ms - first > horizon);
        if is_new {
            first_heard.insert(key, time_ms);
        }
        Arrival {
            time_ms,
            key,
            is_new,
        }
    };
    Some(text.lines().skip(1).map(arrival).collect())
}

fn score(arrivals: &[Arrival], mut observe: impl FnMut(u16, u32, u32) -> Verdict) -> Score {
    let mut score = Score::default();
    for &Arrival {
        time_ms,
        key,
        is_new,
    } in arrivals
    {
        let verdict = observe(key.0.try_into().unwrap(), key.1, time_ms as u32);
        let tally = if is_new {
            &mut score.new
        } else {
            &mut score.copies
        };
        tally.0 += 1;
        tally.1 += u32::from((verdict == Verdict::New) != is_new);
    }
    score
}

fn score_zigbee(arrivals: &[Arrival]) -> Score {
    let mut heard = Zigbee::new();
    assert_eq!(size_of_val(&heard), 300);
    let score = score(arrivals, |source, counter, now| {
        heard.observe(&source, counter.try_into().unwrap(), now)
    });
    assert_eq!(heard.stats().pushed_out, 0);
    score
}

fn score_lorawan(arrivals: &[Arrival]) -> Score {
    let mut heard = Lorawan::new();
    assert_eq!(size_of_val(&heard), 64);
    score(arrivals, |source, counter, now| {
        heard.observe(&source, counter, now)
    })
}

/// The manual's table of captures is typed in, so its figures could drift.
fn assert_the_manual_says(row_start: &str, bytes: usize, score: &Score) {
    let Ok(page) = fs::read_to_string(format!("{REPOSITORY}/docs/counters.md")) else {
        return skip::without("docs/counters.md");
    };
    let row = page.lines().find(|line| line.starts_with(row_start));
    let row = row.expect(row_start).replace(',', "");
    let Score {
        new: (new, dropped),
        copies: (copies, passed),
    } = score;
    let figures = format!("| {bytes} | {dropped} of {new} | {passed} of {copies} |");
    assert!(row.ends_with(&figures), "{row} should end in {figures}");
}

#[test]
fn zigbee_in_a_home() {
    if let Some(arrivals) = real("zigbee_home.csv", 9_000) {
        let score = score_zigbee(&arrivals);
        assert_eq!((score.new, score.copies), ((2_103, 0), (1_056, 3)));
        assert_the_manual_says("| Zigbee in a home", size_of::<Zigbee>(), &score);
    }
}

/// No copy in the stand-ins comes 32 counters late, so the contract allows no error.
#[test]
fn a_made_up_zigbee_network() {
    let score = score_zigbee(&stand_ins::zigbee().arrivals);
    assert_eq!((score.new.1, score.copies.1), (0, 0), "{score:?}");
}

#[test]
fn one_lorawan_device_for_49_days() {
    if let Some(arrivals) = real("lorawan_helium.csv", 600_000) {
        let score = score_lorawan(&arrivals);
        assert_eq!((score.new, score.copies), ((8_528, 0), (3_743, 0)));
        assert_the_manual_says("| One LoRaWAN device", size_of::<Lorawan>(), &score);
    }
}

#[test]
fn a_made_up_lorawan_device_whose_clock_wraps() {
    let score = score_lorawan(&stand_ins::lorawan().arrivals);
    assert_eq!((score.new.1, score.copies.1), (0, 0), "{score:?}");
}
