//! Random calls, held against the plain list.

use fastrand::Rng;
use sievelet::history::Shape;
use sievelet::raw::{Parts, PartsMut};
use sievelet::{Buffer, History, StorageMut};

use crate::model::{Key, List, Value};

type InBuffer = History<Buffer<Shape, Vec<u8>>, Key, Value>;

fn in_buffer(last: usize, horizon: u32) -> InBuffer {
    let shape = Shape::new::<Key, Value>(last, horizon).unwrap();
    // Dirty and too long, to show that nothing depends on the buffer.
    History::with_buffer(shape, vec![0xA5; shape.table_bytes() + 5]).unwrap()
}

fn registers(history: &impl Parts) -> Vec<u32> {
    (0..).map_while(|index| history.register(index)).collect()
}

struct Run<S> {
    history: History<S, Key, Value>,
    list: List,
    rng: Rng,
    keys_so_far: u32,
    /// The greatest usual step of the clock.
    pace: u32,
    expiries: u32,
}

impl<S: StorageMut<Shape> + Clone> Run<S> {
    fn new(mut history: History<S, Key, Value>, seed: u32) -> Self {
        history.reset(seed);
        Self {
            list: List::new(history.capacity(), history.shape().horizon()),
            history,
            rng: Rng::with_seed(seed.into()),
            keys_so_far: 0,
            pace: 0,
            expiries: 0,
        }
    }

    /// Mostly by the pace, and now and then to an edge of the contract.
    fn next_time(&mut self) -> u32 {
        let (horizon, rng) = (self.history.shape().horizon(), &mut self.rng);
        let step = match rng.u32(..60 + 20 * self.history.capacity() as u32) {
            0 => horizon,
            1 => horizon + 1,
            2 => rng.u32(1 << 31..=u32::MAX - horizon),
            3 => (horizon + 1).wrapping_neg(),
            4 => horizon.wrapping_neg(),
            // The oldest record reaches the horizon, or just passes it.
            5..8 if self.list.len() > 0 => {
                horizon - self.list.row(self.list.len() - 1).2 + rng.u32(..2)
            }
            _ if rng.u8(..) < 20 => rng.u32(..=horizon).wrapping_neg(),
            _ => rng.u32(..=self.pace),
        };
        // The clock starts just short of its wrap.
        let clock = self
            .list
            .clock
            .unwrap_or(rng.u32(..=horizon).wrapping_neg());
        let (now, before) = (clock.wrapping_add(step), self.list.len());
        self.list.tell_time(now);
        self.expiries += u32::from(self.list.len() < before);
        now
    }

    fn next_key(&mut self) -> Key {
        self.keys_so_far += self.rng.u32(..2);
        let back = [
            0,
            0,
            self.rng.u32(..4),
            self.rng.u32(..2 * self.history.capacity() as u32 + 2),
        ];
        let number = self.keys_so_far.wrapping_sub(back[self.rng.usize(..4)]);
        (number / 3, (number % 3) as u16)
    }

    fn entry(&mut self, key: Key, now: u32) {
        let found = self.list.position(key);
        if found.is_none() {
            self.list.make(key, [0; 3]);
        }
        let position = found.unwrap_or(0);
        let mut record = self.history.entry(&key, now);
        assert_eq!(record.is_new(), found.is_none());
        assert_eq!((key, record.get(), record.age()), self.list.row(position));
        if self.rng.bool() {
            let value = [(); 3].map(|()| self.rng.u8(..));
            record.set(value);
            self.list.set(position, value);
        }
        if self.rng.bool() {
            record.renew();
            let renewed = self.list.remove_at(position);
            self.list.make(key, renewed.value);
            assert_eq!((key, record.get(), record.age()), self.list.row(0));
        }
    }

    fn call(&mut self) {
        let (key, now) = (self.next_key(), self.next_time());
        let value = self.list.position(key).map(|at| self.list.row(at).1);
        assert_eq!(self.history.peek(&key, now), value);
        let rarely = 40 + self.history.capacity() as u32;
        match self.rng.u32(..rarely) {
            0 => self.compare_all(now),
            1 if self.rng.u8(..4) == 0 => {
                let keep = |key: &Key, value: &mut Value| {
                    value[1] = value[1].wrapping_add(1);
                    !(key.0 ^ now).is_multiple_of(5)
                };
                self.history.retain(now, keep);
                self.list.retain(keep);
            }
            2 if self.rng.u8(..8) == 0 => {
                let ticks_off = [0, self.rng.u32(..=self.pace), u32::MAX][self.rng.usize(..3)];
                self.history.advance(now);
                self.history.resume(ticks_off);
                self.list.restart(ticks_off);
            }
            3 => {
                self.history.advance(now);
                self.carry_on_from_a_copy();
            }
            roll if roll % 10 == 4 => {
                let removed = self
                    .list
                    .position(key)
                    .map(|at| self.list.remove_at(at).value);
                assert_eq!(self.history.remove(&key, now), removed);
            }
            roll if roll % 10 == 5 => assert_eq!(self.history.get(&key, now), value),
            roll if roll % 20 == 7 => {
                let oldest = self
                    .history
                    .oldest(now)
                    .map(|it| (it.key(), it.get(), it.age()));
                assert_eq!(
                    oldest,
                    self.list.len().checked_sub(1).map(|at| self.list.row(at))
                );
            }
            roll if roll % 20 == 6 => {
                assert_eq!(
                    self.history.contains(&key, now),
                    self.list.position(key).is_some()
                );
            }
            _ => self.entry(key, now),
        }
        let history = &self.history;
        assert_eq!(
            (history.len(), history.is_empty(), history.pushed_out()),
            (self.list.len(), self.list.len() == 0, self.list.pushed_out)
        );
    }

    fn compare_all(&mut self, now: u32) {
        let rows = (0..self.list.len()).map(|position| self.list.row(position));
        assert!(self.history.iter(now).eq(rows));
    }

    /// What a snapshot does, at whatever moment this is.
    fn carry_on_from_a_copy(&mut self) {
        let mut copy = self.history.clone();
        copy.reset(99);
        copy.table_mut().copy_from_slice(self.history.table());
        copy.adopt(self.history.seed(), &registers(&self.history))
            .unwrap();
        assert_eq!(copy, self.history);
        self.history = copy;
    }

    fn go(mut self, calls: u32) {
        let (last, horizon) = (
            self.history.capacity() as u32,
            self.history.shape().horizon(),
        );
        for number in 0..calls {
            if number % (6 * last + 50) == 0 && number > 0 {
                // A burst far above the capacity, a table that just fills, or a trickle.
                self.pace = [0, 1, horizon / last, horizon / 8, horizon][self.rng.usize(..5)];
            }
            self.call();
        }
        assert!(
            self.list.pushed_out > 0 && self.expiries > 0,
            "{:?}",
            self.history
        );
    }
}

#[test]
fn every_size_and_horizon_keeps_the_contract() {
    for last in [1, 2, 3, 9, 17, 255, 256] {
        for (seed, horizon) in [1, 1_000, (1 << 27) - 1, 1 << 30].into_iter().enumerate() {
            Run::new(in_buffer(last, horizon), seed as u32).go(if last < 255 {
                20_000
            } else {
                60_000
            });
        }
    }
}

#[test]
fn the_macros_types_keep_it_too() {
    Run::new(
        <History![key: Key, value: Value, last: 1, within: 50]>::new(),
        1,
    )
    .go(20_000);
    Run::new(
        <History![key: Key, value: Value, last: 255, within: 9_000]>::new(),
        2,
    )
    .go(60_000);
    Run::new(
        <History![key: Key, value: Value, last: 256, within: 1 << 30]>::new(),
        3,
    )
    .go(60_000);
}

#[test]
fn the_largest_history_keeps_it() {
    for horizon in [200_000, 1 << 30] {
        let mut run = Run::new(in_buffer(65_535, horizon), 4);
        for number in 0..70_000 {
            run.list.tell_time(number);
            run.entry((number / 3, (number % 3) as u16), number);
        }
        (run.keys_so_far, run.pace) = (70_000, horizon / 2_000);
        run.compare_all(69_999);
        run.carry_on_from_a_copy();
        run.go(6_000);
    }
}

/// Whatever is loaded, the history goes on as a plain list of the records that it then shows.
#[test]
fn a_forged_table_gives_a_history_that_keeps_the_contract() {
    let (mut rng, mut kept, mut emptied) = (Rng::with_seed(5), 0, 0);
    for round in 0..6_000 {
        let horizon = [1_000, (1 << 29) - 1, 1 << 30][round as usize % 3];
        let mut run = Run::new(in_buffer(rng.usize(1..24), horizon), round);
        (0..rng.u32(..80)).for_each(|_| run.call());
        let (mut registers, history) = (registers(&run.history), &mut run.history);
        for _ in 0..rng.u32(1..4) {
            let table = history.table_mut();
            match rng.u8(..5) {
                0 => registers[rng.usize(..4)] = rng.u32(..24),
                1 => table[rng.usize(..table.len())] = rng.u8(..),
                _ => table[rng.usize(..table.len())] = rng.u8(..24),
            }
        }
        if history.adopt(round, &registers).is_err() {
            continue;
        }
        history.resume(0);
        let rows: Vec<_> = history.iter(0).collect();
        *(if rows.is_empty() {
            &mut emptied
        } else {
            &mut kept
        }) += 1;

        run.list = List::new(history.capacity(), horizon);
        let mut previous_age = horizon;
        for &(key, value, age) in rows.iter().rev() {
            run.list.restart(previous_age - age);
            run.list.make(key, value);
            previous_age = age;
        }
        run.list.restart(previous_age);
        run.list.tell_time(0);
        (run.list.pushed_out, run.pace) = (history.pushed_out(), [3, horizon][rng.usize(..2)]);
        (0..200).for_each(|_| run.call());
    }
    assert!(kept > 1_000 && emptied > 1_000, "{kept} and {emptied}");
}

/// Even with no `adopt` to check the table. The answers then mean nothing.
#[test]
fn noise_in_the_table_makes_no_call_panic_or_loop() {
    let mut rng = Rng::with_seed(6);
    for last in [1, 2, 7, 255, 300].repeat(40) {
        let (mut history, limit) = (in_buffer(last, 100), rng.u8(1..));
        for now in 0..300 {
            if now % 50 == 20 {
                history.table_mut().fill_with(|| rng.u8(..=limit));
            }
            let key = (rng.u32(..400), 0);
            match rng.u8(..8) {
                0 => _ = history.remove(&key, now),
                1 => history.retain(now, |key, _| key.0 % 7 != 0),
                2 => _ = history.oldest(now).map(|it| it.remove()),
                3 => _ = history.try_entry(&key, now),
                _ => history.entry(&key, now).renew(),
            }
            assert!(history.iter(now).count().max(history.len()) <= last);
            assert!(history.iter(now).rev().count() <= last);
        }
    }
}
