//! Expiry without a time stamp on each record.
//!
//! Records are counted in epochs that each span a quarter of the horizon. When the oldest epoch
//! ends, the ring's live length shrinks to what the others hold.

use super::Shape;
use crate::Verdict;
use crate::clock::Clock;
use crate::dedup::{self, Lookup, Outcome, Ring};
use crate::generic::State;
use crate::raw::Inconsistent;

/// Epochs start at least a span apart, and last at most five spans.
const MAX_EPOCHS: usize = 5;

#[derive(Clone, Copy)]
struct Epoch {
    /// The time of its first record, in the filter's own time.
    start: u32,
    /// Its records, up to a whole window. An epoch with none is unused, and has no start.
    records: u32,
}

const UNUSED: Epoch = Epoch {
    start: 0,
    records: 0,
};

#[derive(Clone)]
#[repr(C)]
pub(crate) struct TimedRing {
    pub(super) ring: Ring,
    pub(super) pushed_out: u32,
    clock: Clock,
    /// The filter's own time at which an epoch next closes or ends. That time stays undisturbed when
    /// the caller's clock restarts.
    next_change: u32,
    /// The ticks until then, so that most calls need not look at the epochs. 0 makes the next look.
    quiet_ticks: u32,
    /// Newest first. Only the first takes records, and it is unused between a span and the next.
    epochs: [Epoch; MAX_EPOCHS],
}

impl TimedRing {
    const CLOCK_REGISTERS: usize = 3;

    #[inline(always)]
    pub(super) fn set_time(&mut self, shape: &Shape, now: u32) {
        let step = now.wrapping_sub(self.clock.time);
        if step < self.quiet_ticks {
            self.clock.time = now;
            self.quiet_ticks -= step;
        } else {
            let step = self.clock.step_to(now, shape.horizon());
            self.age_by(
                step.unwrap_or(0),
                shape.epoch_span(),
                shape.epoch_lifetime(),
            );
        }
    }

    pub(super) fn resume(&mut self, shape: &Shape, ticks_off: u32) {
        self.age_by(ticks_off, shape.epoch_span(), shape.epoch_lifetime());
        self.clock = Clock::UNSET;
        self.look_again();
    }

    /// Closes the first epoch if its span is over, ends those that have lived their time, and works
    /// out when either is next due.
    #[inline(never)]
    fn age_by(&mut self, ticks: u32, span: u32, lifetime: u32) {
        // No epoch outlives a lifetime, so a longer step changes nothing more, and no age wraps.
        let now = self.now().wrapping_add(ticks.min(lifetime));
        let [first, ..] = self.epochs;
        let mut quiet_ticks = span;
        if first.records != 0 {
            quiet_ticks = span.saturating_sub(now.wrapping_sub(first.start));
        }
        if quiet_ticks == 0 {
            // The last epoch started four spans earlier still, so it has ended.
            let mut newer = UNUSED;
            for epoch in &mut self.epochs {
                newer = core::mem::replace(epoch, newer);
            }
            quiet_ticks = span;
        }
        let mut records = 0;
        for epoch in &mut self.epochs {
            let age = now.wrapping_sub(epoch.start);
            if epoch.records != 0 && age < lifetime {
                records += epoch.records;
                quiet_ticks = quiet_ticks.min(lifetime - age);
            } else {
                epoch.records = 0;
            }
        }
        self.ring.live = self.ring.live.min(records);
        (self.next_change, self.quiet_ticks) = (now.wrapping_add(quiet_ticks), quiet_ticks);
    }

    #[inline(always)]
    fn look_again(&mut self) {
        (self.next_change, self.quiet_ticks) = (self.now(), 0);
    }

    #[inline(always)]
    pub(super) fn observe(
        &mut self,
        shape: &dedup::Shape,
        table: &mut [u8],
        lookup: &Lookup,
    ) -> Verdict {
        let window = shape.capacity() as u32;
        if lookup.outcome == Outcome::Absent {
            if self.ring.live >= window {
                self.pushed_out = self.pushed_out.saturating_add(1);
            }
            // `quiet_ticks` is at most a span, so a call will look before a new epoch must close.
            match self.epochs[0].records {
                0 => {
                    self.epochs[0] = Epoch {
                        start: self.now(),
                        records: 1,
                    }
                }
                records if records < window => self.epochs[0].records += 1,
                _ => {}
            }
        }
        self.ring.observe(shape, table, lookup, false)
    }

    /// Out of line, or its caller would first copy every register onto the stack.
    #[inline(never)]
    fn load_epochs(&mut self, registers: &[u32]) {
        for (epoch, &[age, records]) in self.epochs.iter_mut().zip(registers.as_chunks().0) {
            *epoch = Epoch {
                start: age.wrapping_neg(),
                records,
            };
        }
    }

    #[inline(always)]
    fn now(&self) -> u32 {
        self.next_change.wrapping_sub(self.quiet_ticks)
    }

    /// The age and the records of the newest epoch but `skipped`, or zeros.
    #[inline(always)]
    fn stored_epoch(&self, skipped: usize) -> [u32; 2] {
        let unused = usize::from(self.epochs[0].records == 0);
        match self.epochs.get(unused + skipped) {
            Some(&Epoch {
                start,
                records: records @ 1..,
            }) => [self.now().wrapping_sub(start), records],
            _ => [0, 0],
        }
    }
}

impl PartialEq for TimedRing {
    fn eq(&self, other: &Self) -> bool {
        (0..Self::REGISTERS).all(|index| self.register(index) == other.register(index))
    }
}

/// The filter's time has no meaning of its own, so epochs are stored by their ages.
impl State<Shape> for TimedRing {
    const EMPTY: Self = Self {
        ring: Ring::EMPTY,
        pushed_out: 0,
        clock: Clock::UNSET,
        next_change: 0,
        quiet_ticks: 0,
        epochs: [UNUSED; MAX_EPOCHS],
    };
    const REGISTERS: usize = Ring::REGISTERS + Self::CLOCK_REGISTERS + 2 * MAX_EPOCHS;

    fn register(&self, index: usize) -> Option<u32> {
        match index.checked_sub(Ring::REGISTERS) {
            None => self.ring.register(index),
            Some(0) => Some(self.pushed_out),
            Some(1) => Some(self.clock.time),
            Some(2) => Some(self.clock.is_set),
            Some(index) => {
                let index = index - Self::CLOCK_REGISTERS;
                let [age, records] = self.stored_epoch(index / 2);
                (index < 2 * MAX_EPOCHS).then_some(if index.is_multiple_of(2) {
                    age
                } else {
                    records
                })
            }
        }
    }

    #[inline(never)]
    fn check(shape: &Shape, registers: &[u32]) -> Result<(), Inconsistent> {
        let (ring, own) = registers
            .split_at_checked(Ring::REGISTERS)
            .ok_or(Inconsistent)?;
        Ring::check(&shape.window, ring)?;
        let ([_, _, live, _], &[_, time, is_set, ref epochs @ ..]) = (ring, own) else {
            return Err(Inconsistent);
        };
        Inconsistent::unless(Clock { time, is_set }.is_possible())?;
        let (mut youngest, mut total) = (0, 0);
        for &[age, records] in epochs.as_chunks().0 {
            if [age, records] == [0, 0] {
                youngest = u32::MAX;
                continue;
            }
            let possible_age = (youngest..shape.epoch_lifetime()).contains(&age);
            Inconsistent::unless(
                possible_age && (1..=shape.capacity()).contains(&(records as usize)),
            )?;
            (youngest, total) = (age + shape.epoch_span(), total + records);
        }
        Inconsistent::unless(
            registers.len() == Self::REGISTERS && *live == total.min(shape.capacity() as u32),
        )
    }

    #[inline(always)]
    fn load(&mut self, shape: &Shape, registers: &[u32], table: &[u8]) {
        self.ring.load(&shape.window, registers, table);
        if let Some(&[pushed_out, time, is_set, ref epochs @ ..]) = registers.get(Ring::REGISTERS..)
        {
            (self.pushed_out, self.clock) = (pushed_out, Clock { time, is_set });
            (self.next_change, self.quiet_ticks) = (0, 0);
            self.load_epochs(epochs);
        }
    }
}
