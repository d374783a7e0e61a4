//! `Sequences` and `ReplayGuard`, beside their rules as the manual words them.

use sievelet::history::Shape;
use sievelet::{Refusal, ReplayGuard, Sequences, StorageMut, Verdict, replay_guard, sequences};

use super::{Run, Subject};

#[derive(Clone, Copy, Default)]
pub struct Sender {
    highest: u64,
    /// Whether the counter that is so far below the highest has come.
    has_come: [bool; 32],
}

impl Sender {
    fn starting_at(highest: u64) -> Self {
        let has_come = core::array::from_fn(|behind| behind == 0);
        Self { highest, has_come }
    }

    fn move_up(&mut self, counter: u64, ahead: u64) {
        let before = core::mem::replace(self, Self::starting_at(counter));
        for behind in ahead..32 {
            self.has_come[behind as usize] = before.has_come[(behind - ahead) as usize];
        }
    }

    /// False if it had come before.
    fn fill_in(&mut self, behind: u64) -> bool {
        !core::mem::replace(&mut self.has_come[behind as usize], true)
    }
}

impl Run<'_, Sender> {
    /// In order, reordered, repeated, after a leap, or at either end of the range.
    fn next_counter(&mut self, id: usize, bits: u32) -> u64 {
        let (largest, highest) = (u64::MAX >> (64 - bits), self.ledger.value(id).highest);
        let nearby = self.below(3) as u64;
        let counter = match self.below(20) {
            0 => largest - self.below(4) as u64,
            1 => nearby,
            2 => self.any(),
            3 => highest.wrapping_add(largest / 2 + nearby),
            // A leap that is short in its low 32 bits.
            4 => highest.wrapping_add((1 << 32) + nearby),
            5 => highest.wrapping_add(30 + nearby),
            6 => highest.wrapping_sub(30 + nearby),
            7..9 => highest.wrapping_sub(self.below(40) as u64),
            9..13 => highest.wrapping_sub(nearby),
            _ => highest.wrapping_add(1 + nearby),
        };
        counter & largest
    }

    /// Its verdict, and which rule gave it.
    fn observe(&mut self, id: usize, counter: u64, bits: u32) -> (Verdict, u32) {
        if !self.ledger.has(id) {
            self.ledger.make(id, Sender::starting_at(counter));
            return (Verdict::New, 0);
        }
        let (sender, range) = (self.ledger.value(id), 1 << bits);
        let ahead = (range + counter - sender.highest) % range;
        let behind = (range - ahead) % range;
        let rule = if ahead > 0 && ahead < range / 2 {
            let has_wrapped = counter < sender.highest;
            sender.move_up(counter, ahead);
            1 + u32::from(has_wrapped)
        } else if behind >= 32 {
            *sender = Sender::starting_at(counter);
            3
        } else if sender.fill_in(behind) {
            4
        } else {
            return (Verdict::Duplicate, 5);
        };
        self.ledger.renew(id);
        (Verdict::New, rule)
    }

    fn accept(&mut self, id: usize, counter: u64) -> (Result<(), Refusal>, u32) {
        if !self.ledger.has(id) {
            if self.ledger.is_full() {
                return (Err(Refusal::Full), 0);
            }
            self.ledger.make(id, Sender::starting_at(counter));
            return (Ok(()), 1);
        }
        let sender = self.ledger.value(id);
        if counter > sender.highest {
            sender.move_up(counter, counter - sender.highest);
            (Ok(()), 2)
        } else if sender.highest - counter >= 32 {
            (Err(Refusal::TooOld), 3)
        } else if sender.fill_in(sender.highest - counter) {
            (Ok(()), 4)
        } else {
            (Err(Refusal::Seen), 5)
        }
    }
}

const FORGOTTEN: u32 = 6;

impl<S: StorageMut<Shape>, C: sequences::Counter<Number: TryFrom<u64>>> Subject
    for Sequences<S, u32, C>
{
    type Value = Sender;
    const OUTCOMES: u32 = 7;

    fn call(&mut self, run: &mut Run<'_, Sender>, id: usize) -> u32 {
        if run.ledger.has(id) && run.below(15) == 0 {
            run.ledger.remove(id);
            assert_eq!(
                [(); 2].map(|()| self.forget(&(id as u32), run.now())),
                [true, false]
            );
            return FORGOTTEN;
        }
        let counter = run.next_counter(id, C::BITS);
        let (expected, rule) = run.observe(id, counter, C::BITS);
        // The bits above the counter's hold anything, as those of a frame's flags would.
        let width = 8 * size_of::<C::Number>();
        let sent = (counter | run.any() << C::BITS) % (1 << width);
        let verdict = self.observe(&(id as u32), sent.try_into().ok().unwrap(), run.now());
        assert_eq!(verdict, expected);
        rule
    }

    fn compare(&mut self, run: &Run<'_, Sender>) {
        self.advance(run.now());
        assert_eq!(self.stats(), run.ledger.stats());
    }
}

impl<S: StorageMut<Shape>, C: replay_guard::Counter + TryFrom<u64>> Subject
    for ReplayGuard<S, u32, C>
{
    type Value = Sender;
    const OUTCOMES: u32 = 7;
    const MAY_FORGET: bool = false;

    fn call(&mut self, run: &mut Run<'_, Sender>, id: usize) -> u32 {
        if run.ledger.has(id) && run.below(8) == 0 {
            run.ledger.remove(id);
            assert_eq!([(); 2].map(|()| self.forget(&(id as u32))), [true, false]);
            return FORGOTTEN;
        }
        let counter = run.next_counter(id, 8 * C::BYTES as u32);
        let (expected, rule) = run.accept(id, counter);
        let (sender, counter) = (&(id as u32), counter.try_into().ok().unwrap());
        assert_eq!(self.check(sender, counter), expected);
        assert_eq!(self.accept(sender, counter), expected);
        rule
    }

    fn compare(&mut self, run: &Run<'_, Sender>) {
        assert_eq!(self.stats(), run.ledger.stats());
        assert_eq!(self.iter().count(), run.ledger.len());
        for (sender, highest) in self.iter() {
            let expected = run.ledger.get(sender as usize).unwrap().highest;
            assert!(expected.try_into().ok() == Some(highest));
        }
    }
}
