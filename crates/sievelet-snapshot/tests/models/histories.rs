//! `History`, with a clock and without.

use sievelet::history::{Entry, Shape};
use sievelet::{Full, History, StorageMut, UntimedHistory};

use super::{Run, Subject};

/// Five bytes, so that the word is not aligned.
pub type Key = (u8, u32);
pub type Value = u16;

const ABSENT: u32 = 0;
const MADE: u32 = 1;
const FOUND: u32 = 2;
const REMOVED: u32 = 3;
const REFUSED: u32 = 4;

fn key(id: usize) -> Key {
    ((id % 3) as u8, (id / 3) as u32)
}

fn id_of((low, high): Key) -> usize {
    3 * high as usize + usize::from(low)
}

/// The two forms differ only in whether their calls take the time.
macro_rules! subject {
    ($History:ident, $row:expr $(, $now:ident)?) => {
        impl<S: StorageMut<Shape>> Subject for $History<S, Key, Value> {
            type Value = Value;
            const OUTCOMES: u32 = 5;

            fn add(&mut self, run: &mut Run<'_, Value>, id: usize) {
                self.entry(&key(id) $(, run.$now())?).set(id as u16);
                run.ledger.make(id, id as u16);
            }

            fn call(&mut self, run: &mut Run<'_, Value>, id: usize) -> u32 {
                $(let $now = run.now();)?
                let (key, expected) = (&key(id), run.ledger.get(id));
                assert_eq!(self.peek(key $(, $now)?), expected);
                match run.below(8) {
                    0 => run.use_if_any(self.oldest($($now)?), run.ledger.oldest()),
                    1 => run.use_if_any(self.find(key $(, $now)?), expected.map(|_| id)),
                    2 => {
                        assert_eq!(self.get(key $(, $now)?), expected);
                        assert_eq!(self.contains(key $(, $now)?), expected.is_some());
                        assert_eq!(self.remove(key $(, $now)?), run.ledger.remove(id));
                        ABSENT
                    }
                    3..5 => run.use_record(self.entry(key $(, $now)?), id),
                    _ if expected.is_none() && run.ledger.is_full() => {
                        assert_eq!(self.try_entry(key $(, $now)?).err(), Some(Full));
                        REFUSED
                    }
                    _ => run.use_if_any(self.try_entry(key $(, $now)?).ok(), Some(id)),
                }
            }

            fn compare(&mut self, run: &Run<'_, Value>) {
                $(let $now = run.now();)?
                run.compare_rows(self.iter($($now)?).map($row));
                let stats = run.ledger.stats();
                assert_eq!((self.stats(), self.is_empty()), (stats, stats.len == 0));
            }
        }
    };
}

subject!(History, |row| row, now);
subject!(UntimedHistory, |(key, value)| (key, value, 0));

impl Run<'_, Value> {
    fn use_if_any<const TIMED: bool>(
        &mut self,
        record: Option<Entry<'_, impl StorageMut<Shape>, Value, Key, TIMED>>,
        id: Option<usize>,
    ) -> u32 {
        assert_eq!(record.as_ref().map(Entry::key), id.map(key));
        (record.zip(id)).map_or(ABSENT, |(record, id)| self.use_record(record, id))
    }

    fn use_record<K, const TIMED: bool>(
        &mut self,
        mut record: Entry<'_, impl StorageMut<Shape>, Value, K, TIMED>,
        id: usize,
    ) -> u32 {
        let is_new = !self.ledger.has(id);
        if is_new {
            self.ledger.make(id, 0);
        }
        assert_eq!(
            (record.is_new(), Some(record.get())),
            (is_new, self.ledger.get(id))
        );
        let value = self.any() as u16;
        record.update(|old| *old ^= value);
        *self.ledger.value(id) ^= value;
        match self.below(12) {
            0 => {
                assert_eq!(Some(record.remove()), self.ledger.remove(id));
                return REMOVED;
            }
            1..6 => {
                record.renew();
                self.ledger.renew(id);
            }
            _ => {}
        }
        if is_new { MADE } else { FOUND }
    }

    /// Takes rows from both ends, in an uneven pattern, until they meet.
    fn compare_rows(&self, mut rows: impl DoubleEndedIterator<Item = (Key, Value, u32)>) {
        let (mut between, ledger) = (0..u32::MAX, &self.ledger);
        for step in 0..ledger.len() {
            let is_from_front = self.random >> (step % 64) & 1 == 0;
            let row = if is_from_front {
                rows.next()
            } else {
                rows.next_back()
            };
            let (key, value, age) = row.expect("a record is missing");
            let id = id_of(key);
            assert_eq!((Some(value), age), (ledger.get(id), ledger.age(id)));
            assert!(between.contains(&ledger.rank(id)), "out of order");
            match is_from_front {
                true => between.end = ledger.rank(id),
                false => between.start = ledger.rank(id) + 1,
            }
        }
        assert_eq!((rows.next_back(), rows.next()), (None, None));
    }
}
