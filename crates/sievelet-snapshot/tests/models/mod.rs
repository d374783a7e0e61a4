//! Seeded runs of the types that keep records, beside plain models of their contracts.
//!
//! They need no heap, so the boards run them too.

mod counters;
mod histories;
mod ledger;

use sievelet::history::Shape;
use sievelet::raw::{Migrate, Parts};
use sievelet_snapshot::{Error, Snapshot, restore, save};

pub use histories::{Key, Value};
use ledger::Ledger;
pub use ledger::Slot;

/// A type under test.
pub trait Subject: Migrate {
    /// What the model keeps for each key.
    type Value: Copy + Default;

    /// How many different things a call can do. A run must see each.
    const OUTCOMES: u32;
    const MAY_FORGET: bool = true;

    /// Makes a call about this key, holds it against the model, and returns which outcome it had.
    fn call(&mut self, run: &mut Run<'_, Self::Value>, id: usize) -> u32;

    /// Makes the record of a key that has none.
    fn add(&mut self, run: &mut Run<'_, Self::Value>, id: usize) {
        self.call(run, id);
    }

    /// Tells it the time, and compares all that it shows with the model.
    fn compare(&mut self, run: &Run<'_, Self::Value>);
}

pub struct Run<'a, V> {
    ledger: Ledger<'a, V>,
    random: u64,
    /// A bit for each outcome that has been seen.
    outcomes: u32,
    snapshot: &'a mut [u8],
}

/// Carries the records back and forth between two tables, with `calls` calls in all.
///
/// There is a slot for each key that may come, so there must be more than either table holds.
pub fn check<A: Subject, B: Subject<Value = A::Value>>(
    (first, second): (&mut A, &mut B),
    slots: &mut [Slot<A::Value>],
    snapshot: &mut [u8],
    calls: u32,
) {
    let mut run = Run {
        ledger: Ledger::new(slots, shape_of(first)),
        random: 0x5EED + u64::from(calls),
        outcomes: 0,
        snapshot,
    };
    first.__reset(7);
    (0..shape_of(first).capacity()).for_each(|id| first.add(&mut run, id));
    let rounds = (calls / 200).max(3);
    for _ in 0..rounds {
        run.use_table(first, calls / rounds / 2);
        if run.migrate(first, second) {
            run.use_table(second, calls / rounds / 2);
            while !run.migrate(second, first) {
                run.use_table(second, 10);
            }
        }
    }
    assert_eq!(run.outcomes, (1 << A::OUTCOMES) - 1, "a case never came");
}

// These two take `dyn`, so that a chip's flash holds them only once.

fn saved<'a>(table: &dyn Parts, buffer: &'a mut [u8]) -> &'a [u8] {
    save(table, buffer).unwrap()
}

fn shape_of(table: &dyn Parts) -> Shape {
    table.layout().try_into().unwrap()
}

impl<V: Copy + Default> Run<'_, V> {
    /// SplitMix64.
    fn any(&mut self) -> u64 {
        self.random = self.random.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.random ^ self.random >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ mixed >> 31
    }

    fn below(&mut self, limit: usize) -> usize {
        (self.any() % limit as u64) as usize
    }

    /// The clock starts just short of its wrap.
    fn now(&self) -> u32 {
        (self.ledger.time as u32).wrapping_sub(100)
    }

    fn use_table(&mut self, table: &mut impl Subject<Value = V>, calls: u32) {
        let (mut id, is_busy) = (0, self.below(3) > 0);
        for _ in 0..calls {
            self.pass_time(is_busy);
            // A key often comes again at once.
            if self.below(3) == 0 {
                id = self.below(self.ledger.keys());
            }
            self.outcomes |= 1 << table.call(self, id);
            if self.below(60) == 0 {
                self.reboot(table);
            }
        }
        table.compare(self);
    }

    fn pass_time(&mut self, is_busy: bool) {
        let Some(horizon) = self.ledger.horizon else {
            return;
        };
        self.ledger.time += match self.below(40) {
            _ if is_busy => self.below(2) as u64,
            // The longest silence that the clock allows.
            0 => u64::from(u32::MAX) - horizon,
            // To the oldest record's last tick, or to the one after.
            1..5 => {
                let age = self.ledger.oldest().map_or(0, |id| self.ledger.age(id));
                horizon - u64::from(age) + self.below(2) as u64
            }
            _ => self.any() % (horizon / 8 + 1),
        };
    }

    fn reboot(&mut self, table: &mut impl Subject<Value = V>) {
        let saved = saved(table, self.snapshot);
        table.__reset(99);
        restore(table, saved).unwrap();
    }

    /// False if `to` may forget nothing and has too little room.
    fn migrate<T: Subject<Value = V>>(&mut self, from: &impl Subject, to: &mut T) -> bool {
        let fits = T::MAY_FORGET || self.ledger.len() <= shape_of(to).capacity();
        let saved = Snapshot::parse(saved(from, self.snapshot)).unwrap();
        let result = saved.migrate(to);
        if fits {
            assert_eq!((result, to.seed()), (Ok(()), from.seed()));
            self.ledger.reshape(shape_of(to));
            to.compare(self);
        } else {
            let (expected, found) = (to.layout(), from.layout());
            assert_eq!(result, Err(Error::OtherShape { expected, found }));
        }
        fits
    }
}
