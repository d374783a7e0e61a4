//! What each filter is asked to do. Every figure is printed as `filter, key bytes, name, value`.

use core::hash::Hasher as _;
use core::hint::black_box;

use bench_firmware::ours::HORIZON;
use bench_firmware::{KEYS, Packet, SENDERS, Subject, contains, heap, insert, remove};
use semihosting::println;

use crate::counter::Call;
use crate::keys::Numbered;
use crate::trace::{self, Sample};

/// Keys from here up are never inserted.
pub const STRANGERS: u32 = 1 << 31;
/// Small filters are filled again under new seeds until this many calls are counted.
const CALLS: u32 = 8_000;

#[derive(Default)]
pub struct Tally {
    calls: u32,
    total: u64,
    worst: u32,
    sample: Sample,
}

impl Tally {
    pub fn call<S, K: Numbered>(
        &mut self,
        call: Call<S, K>,
        filter: &mut S,
        key: u32,
        now: u32,
    ) -> bool {
        let (instructions, result) = self.sample.count(call, filter, &K::nth(key), now);
        self.calls += 1;
        self.total += u64::from(instructions);
        self.worst = self.worst.max(instructions);
        result
    }
}

/// One filter's line in the tables.
#[derive(Clone, Copy)]
pub struct Row {
    pub name: &'static str,
    pub keys: u32,
    /// How many absent keys are asked for, to measure the rate.
    pub strangers: u32,
}

impl Row {
    /// Inserts into an empty filter until it is at capacity, then hits and misses.
    #[inline(never)]
    pub fn set<K: Numbered, S: Subject<K>>(self) {
        let (mut inserts, mut hits, mut misses) = <(Tally, Tally, Tally)>::default();
        self.in_rounds::<K, S>(|filter, first| {
            for key in first..first + self.keys {
                inserts.call(insert::<K, S>, filter, key, 0);
            }
            for key in first..first + self.keys {
                assert!(
                    hits.call(contains::<K, S>, filter, key, 0),
                    "{} lost a key",
                    self.name
                );
                misses.call(contains::<K, S>, filter, STRANGERS + key, 0);
            }
            0
        });
        self.report::<K>(&[("insert", inserts), ("hit", hits), ("miss", misses)]);
    }

    /// With the window full and one key per tick: new keys, and copies from all over the window.
    #[inline(never)]
    pub fn window<K: Numbered, S: Subject<K>>(self) {
        let [new, duplicates] = self.stream::<K, S>();
        self.report::<K>(&[("new", new), ("duplicate", duplicates)]);
    }

    /// The same for records with values, where a copy renews its record.
    #[inline(never)]
    pub fn records<K: Numbered, S: Subject<K>>(self) {
        let [made, renewed] = self.stream::<K, S>();
        self.report::<K>(&[("made", made), ("renewed", renewed)]);
    }

    /// With every sender known, and senders in random order: the next packet, and a copy of it.
    #[inline(never)]
    pub fn counters<S: Subject<Packet>>(self) {
        let (mut in_order, mut copies) = <(Tally, Tally)>::default();
        self.in_rounds::<Packet, S>(|filter, _| {
            let mut latest: [u32; SENDERS as usize] = core::array::from_fn(|it| it as u32);
            for first in latest {
                assert!(insert(filter, &Packet::nth(first), 0));
            }
            for now in 0..self.calls_in_round() {
                let packet = &mut latest[(u32::nth(now) % SENDERS) as usize];
                *packet += SENDERS;
                assert!(in_order.call(insert::<Packet, S>, filter, *packet, now));
                assert!(!copies.call(insert::<Packet, S>, filter, *packet, now));
            }
            self.calls_in_round()
        });
        self.report::<Packet>(&[("in order", in_order), ("copy", copies)]);
    }

    fn stream<K: Numbered, S: Subject<K>>(self) -> [Tally; 2] {
        let (mut new, mut duplicates) = <(Tally, Tally)>::default();
        self.in_rounds::<K, S>(|filter, first| {
            // Past the horizon, so that a timed filter is ending epochs as it would in service.
            let warm_up = self.keys.max(2 * HORIZON);
            for now in 0..warm_up {
                insert(filter, &K::nth(first + now), now);
            }
            let end = warm_up + self.calls_in_round();
            for now in warm_up..end {
                new.call(insert::<K, S>, filter, first + now, now);
                let copy = first + now - u32::nth(now) % self.keys;
                // A key that was dropped as a false positive has no record.
                if contains(filter, &K::nth(copy), now) {
                    assert!(!duplicates.call(insert::<K, S>, filter, copy, now));
                }
            }
            end
        });
        [new, duplicates]
    }

    /// A small window goes round several times, since each round has a long warm-up.
    fn calls_in_round(self) -> u32 {
        self.keys.clamp(KEYS, CALLS)
    }

    /// `fill` gets an empty filter and its first key, and returns the time at which it stopped.
    pub fn in_rounds<K: Numbered, S: Subject<K>>(self, mut fill: impl FnMut(&mut S, u32) -> u32) {
        let heap_before = heap::used();
        let mut filter = S::create();
        self.print::<K>("bytes", size_of::<S>() + heap::used() - heap_before);
        // Tracing is slow, and needs no rate.
        let (rounds, strangers) = if trace::is_on() {
            (1, 0)
        } else {
            let rounds = CALLS.div_ceil(self.calls_in_round());
            (rounds, self.strangers / rounds)
        };
        let mut false_positives = 0;
        for round in 0..rounds {
            filter.reset(black_box(round + 1));
            let now = fill(&mut filter, round << 20);
            let keys = (0..strangers).map(|key| K::nth(STRANGERS + round * strangers + key));
            false_positives += keys.filter(|key| contains(&mut filter, key, now)).count();
        }
        self.print::<K>("strangers", strangers * rounds);
        self.print::<K>("false positives", false_positives);
    }

    /// The insert that finds no room: the whole walk, there and back.
    #[inline(never)]
    pub fn full_table<S: Subject<u32>>(self) {
        let (mut filter, mut inserts) = (S::create(), Tally::default());
        let refusals =
            (0..2 * self.keys).filter(|&key| !inserts.call(insert::<u32, S>, &mut filter, key, 0));
        assert_eq!(refusals.take(20).count(), 20);
        self.report_bound::<u32>(&inserts);
    }

    /// New keys after a full table has expired at once, so that each call frees all that it may.
    #[inline(never)]
    pub fn mass_expiry<K: Numbered, S: Subject<K>>(self) {
        let (mut filter, mut calls) = (S::create(), Tally::default());
        for key in 0..CALLS {
            let now = key / self.keys * (HORIZON + 1);
            assert!(calls.call(insert::<K, S>, &mut filter, key, now));
        }
        self.report_bound::<K>(&calls);
    }

    /// Every call on a chain of keys that share a bucket and the first bits of their remainders,
    /// at times that begin and end epochs. `tag_shift` says where in the hash those bits lie.
    #[inline(never)]
    pub fn full_chain<S: Subject<u32>>(self, tag_shift: u32) {
        const CHAIN: usize = 24;
        let collides = |key: &u32| {
            let mut hasher = sievelet::Hasher::new(0);
            hasher.write(&u32::nth(*key).to_le_bytes());
            (hasher.finish() as u32) >> 24 == 0 && hasher.finish() >> tag_shift & 63 == 0
        };
        let (mut filter, mut calls) = (S::create(), Tally::default());
        let mut chain = heapless::Vec::<u32, CHAIN>::new();
        let mut candidates = (0..STRANGERS).filter(collides);
        // An old epoch, which ends during the call that completes the chain.
        insert(&mut filter, &u32::nth(STRANGERS), 0);
        let end = HORIZON + HORIZON / 4;
        for key in &mut candidates {
            let now = if chain.len() == CHAIN - 1 {
                end
            } else {
                HORIZON
            };
            if !contains(&mut filter, &u32::nth(key), HORIZON)
                && calls.call(insert::<u32, S>, &mut filter, key, now)
                && chain.push(key).is_ok()
                && chain.is_full()
            {
                break;
            }
        }
        for key in candidates.take(8) {
            assert!(
                !calls.call(insert::<u32, S>, &mut filter, key, end),
                "the chain is not full"
            );
        }
        assert!(calls.call(contains::<u32, S>, &mut filter, chain[0], end));
        assert!(calls.call(remove::<u32, S>, &mut filter, chain[0], end));
        self.report_bound::<u32>(&calls);
    }

    pub fn report<K: Numbered>(self, tallies: &[(&str, Tally)]) {
        for (call, tally) in tallies {
            let tenths = (10 * tally.total + u64::from(tally.calls / 2)) / u64::from(tally.calls);
            self.print::<K>(
                format_args!("{call} mean"),
                format_args!("{}.{}", tenths / 10, tenths % 10),
            );
            self.print::<K>(format_args!("{call} worst"), tally.worst);
            tally.sample.name(self.name, K::BYTES, call);
        }
    }

    fn report_bound<K: Numbered>(self, tally: &Tally) {
        self.print::<K>("bound", tally.worst);
        tally.sample.name(self.name, K::BYTES, "bound");
    }

    pub fn print<K: Numbered>(
        self,
        figure: impl core::fmt::Display,
        value: impl core::fmt::Display,
    ) {
        println!("{}\t{}\t{figure}\t{value}", self.name, K::BYTES);
    }
}
