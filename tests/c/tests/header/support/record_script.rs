//! Calls for programs/records.c, and what Rust's types show for them.

use sievelet::history::{Entry, Shape};
use sievelet::raw::PartsMut;
use sievelet::{
    Buffer, Changes, History, Refusal, ReplayGuard, Sequences, UntimedHistory, Verdict,
    replay_guard, sequences,
};

/// In the order of the program's `enum call`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Call {
    Select,
    Reset,
    Clear,
    Save,
    SaveTo,
    Restore,
    RestoreFrom,
    Advance,
    Resume,
    Entry,
    TryEntry,
    Find,
    Oldest,
    Contains,
    Get,
    Peek,
    Remove,
    List,
    ListBackwards,
    Observe,
    Check,
    Forget,
    Shut,
}

const SETS: u64 = 1;
const RENEWS: u64 = 2;
const REMOVES: u64 = 12;

pub struct Request {
    pub call: Call,
    pub now: u32,
    pub key: u64,
    pub number: u64,
    /// A hash of all that the call has shown.
    pub shown: u32,
}

impl Request {
    pub fn show_bytes(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.shown = (self.shown ^ u32::from(byte)).wrapping_mul(16_777_619);
        }
    }

    pub fn show(&mut self, number: impl Into<u32>) {
        self.show_bytes(&number.into().to_le_bytes());
    }

    fn show_value(&mut self, value: Option<impl AsRef<[u8]>>) {
        match value {
            Some(value) => self.show_bytes(value.as_ref()),
            None => self.show(u32::MAX),
        }
    }

    fn show_row<const K: usize, const V: usize>(&mut self, (key, value, age): Row<K, V>) {
        self.show_bytes(&[&key[..], &value].concat());
        self.show(age);
    }

    fn show_rows<const K: usize, const V: usize>(
        &mut self,
        rows: impl DoubleEndedIterator<Item = Row<K, V>>,
    ) {
        match self.call {
            Call::List => rows.for_each(|row| self.show_row(row)),
            _ => rows.rev().for_each(|row| self.show_row(row)),
        }
    }

    fn use_record<const K: usize, const V: usize, Key, const TIMED: bool>(
        &mut self,
        record: Option<KeyedEntry<'_, K, V, Key, TIMED>>,
    ) {
        let Some((key, age, mut record)) = record else {
            return self.show(0_u32);
        };
        self.show(1 + 2 * u32::from(record.is_new()));
        self.show_row((key, record.get(), age));
        if self.number & SETS != 0 {
            record.set(spread(self.number));
        }
        if self.number & RENEWS != 0 {
            record.renew();
        }
        if self.number & REMOVES == REMOVES {
            record.remove();
        }
    }

    pub fn encode(&self) -> Vec<u8> {
        let words = [self.call as u32, self.now].map(u32::to_le_bytes);
        let numbers = [self.key, self.number].map(u64::to_le_bytes);
        [
            words.as_flattened(),
            numbers.as_flattened(),
            &self.shown.to_le_bytes(),
        ]
        .concat()
    }
}

type InBuffer = Buffer<Shape, Vec<u8>>;
type Row<const K: usize, const V: usize> = ([u8; K], [u8; V], u32);
/// A record, after its key and its age.
type KeyedEntry<'a, const K: usize, const V: usize, Key, const TIMED: bool> =
    ([u8; K], u32, Entry<'a, InBuffer, [u8; V], Key, TIMED>);

fn spread<const BYTES: usize>(number: u64) -> [u8; BYTES] {
    std::array::from_fn(|index| number.to_le_bytes()[index % 8].wrapping_add((index / 8) as u8))
}

/// The Rust twin of a C type.
pub trait Twin: PartsMut + Clone {
    /// Its own calls. Those that are listed twice come twice as often.
    const CALLS: &[Call];

    fn answer(&mut self, request: &mut Request);

    fn stats(&self) -> sievelet::Stats;
}

const HISTORY_CALLS: &[Call] = {
    use Call::*;
    &[
        Entry, Entry, Entry, Entry, Entry, TryEntry, Find, Oldest, Contains, Get, Peek, Remove,
    ]
};

macro_rules! history_twin {
    ($History:ident, $age:expr, $row:expr $(, $now:ident)?) => {
        impl<const K: usize, const V: usize> Twin for $History<InBuffer, [u8; K], [u8; V]> {
            const CALLS: &[Call] = HISTORY_CALLS;

            fn answer(&mut self, r: &mut Request) {
                $(let $now = r.now;)?
                let key = &spread(r.key);
                match r.call {
                    Call::Entry => {
                        let record = self.entry(key $(, $now)?);
                        r.use_record(Some((*key, $age(&record), record)));
                    }
                    Call::TryEntry | Call::Find | Call::Oldest => {
                        let record = match r.call {
                            Call::TryEntry => self.try_entry(key $(, $now)?).ok(),
                            Call::Find => self.find(key $(, $now)?),
                            _ => self.oldest($($now)?),
                        };
                        r.use_record(record.map(|it| (it.key(), $age(&it), it)));
                    }
                    Call::Contains => r.show(self.contains(key $(, $now)?)),
                    Call::Get => r.show_value(self.get(key $(, $now)?)),
                    Call::Peek => r.show_value(self.peek(key $(, $now)?)),
                    Call::Remove => r.show_value(self.remove(key $(, $now)?)),
                    $(Call::Advance => self.advance($now),
                    Call::Resume => self.resume($now),)?
                    _ => r.show_rows(self.iter($($now)?).map($row)),
                }
            }

            fn stats(&self) -> sievelet::Stats {
                self.stats()
            }
        }
    };
}

fn no_age<T>(_: &T) -> u32 {
    0
}

history_twin!(History, Entry::age, |row| row, now);
history_twin!(UntimedHistory, no_age, |(key, value)| (key, value, 0));

impl<const K: usize, const V: usize> Twin for Changes<InBuffer, [u8; K], [u8; V]> {
    const CALLS: &[Call] = &[
        Call::Observe,
        Call::Observe,
        Call::Observe,
        Call::Get,
        Call::Forget,
    ];

    fn answer(&mut self, r: &mut Request) {
        let key = &spread(r.key);
        match r.call {
            Call::Observe => r.show(self.observe(key, &spread(r.number), r.now) == Verdict::New),
            Call::Get => r.show_value(self.get(key, r.now)),
            Call::Forget => r.show(self.forget(key, r.now)),
            Call::Advance => self.advance(r.now),
            Call::Resume => self.resume(r.now),
            _ => r.show_rows(self.iter(r.now)),
        }
    }

    fn stats(&self) -> sievelet::Stats {
        self.stats()
    }
}

/// The low bits, as a cast in C gives.
fn counter<C: TryFrom<u64>>(number: u64) -> C {
    let low = number & (u64::MAX >> (64 - 8 * size_of::<C>()));
    low.try_into().ok().unwrap()
}

const MOSTLY_OBSERVE: [Call; 9] = {
    let mut calls = [Call::Observe; 9];
    calls[0] = Call::Forget;
    calls
};

impl<const K: usize, C: sequences::Counter<Number: TryFrom<u64>>> Twin
    for Sequences<InBuffer, [u8; K], C>
{
    const CALLS: &[Call] = &MOSTLY_OBSERVE;

    fn answer(&mut self, r: &mut Request) {
        let key = &spread(r.key);
        match r.call {
            Call::Observe => r.show(self.observe(key, counter(r.number), r.now) == Verdict::New),
            Call::Forget => r.show(self.forget(key, r.now)),
            Call::Advance => self.advance(r.now),
            _ => self.resume(r.now),
        }
    }

    fn stats(&self) -> sievelet::Stats {
        self.stats()
    }
}

fn refusal_number(result: Result<(), Refusal>) -> u32 {
    let results = [
        Ok(()),
        Err(Refusal::Seen),
        Err(Refusal::TooOld),
        Err(Refusal::Full),
    ];
    results.iter().position(|it| *it == result).unwrap() as u32
}

impl<const K: usize, C: replay_guard::Counter + TryFrom<u64>> Twin
    for ReplayGuard<InBuffer, [u8; K], C>
{
    const CALLS: &[Call] = &[
        Call::Observe,
        Call::Observe,
        Call::Observe,
        Call::Check,
        Call::Check,
        Call::Forget,
    ];

    fn answer(&mut self, r: &mut Request) {
        let (key, counter) = (&spread(r.key), counter(r.number));
        match r.call {
            Call::Observe => r.show(refusal_number(self.accept(key, counter))),
            Call::Check => {
                r.show(refusal_number(self.check(key, counter)) + 4 * u32::from(self.is_shut()))
            }
            Call::Forget => r.show(self.forget(key)),
            _ => self.shut(),
        }
    }

    fn stats(&self) -> sievelet::Stats {
        self.stats()
    }
}
