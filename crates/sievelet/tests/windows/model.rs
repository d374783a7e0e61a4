//! The window contract, kept in the plainest way: whole keys, and times that never wrap.

use std::collections::HashMap;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Expect {
    Present,
    Absent,
    /// Between the horizon and a quarter more.
    Either,
}

pub struct Model {
    window: u64,
    horizon: Option<u32>,
    /// For each key, how many were accepted before it, and when.
    records: HashMap<u64, (u64, u64)>,
    accepted: u64,
    clock: Option<u32>,
    time: u64,
}

impl Model {
    pub fn new(window: u32, horizon: Option<u32>) -> Self {
        Self {
            window: window.into(),
            horizon,
            records: HashMap::new(),
            accepted: 0,
            clock: None,
            time: 0,
        }
    }

    pub fn clock(&self) -> Option<u32> {
        self.clock
    }

    pub fn tell_time(&mut self, now: u32) {
        let step = u64::from(now.wrapping_sub(self.clock.unwrap_or(now)));
        if step < (1 << 32) - u64::from(self.horizon.unwrap_or(0)) {
            self.time += step;
            self.clock = Some(now);
        }
    }

    pub fn restart(&mut self, ticks_off: u32) {
        self.time += u64::from(ticks_off);
        self.clock = None;
    }

    pub fn expect(&self, key: u64) -> Expect {
        match (self.records.get(&key), self.horizon.map(u64::from)) {
            (Some(&(index, _)), _) if self.accepted - index > self.window => Expect::Absent,
            (Some(&(_, then)), Some(horizon)) if self.time - then > horizon => {
                if self.time - then >= horizon + horizon.div_ceil(4) {
                    Expect::Absent
                } else {
                    Expect::Either
                }
            }
            (Some(_), _) => Expect::Present,
            (None, _) => Expect::Absent,
        }
    }

    pub fn accept(&mut self, key: u64) {
        self.records.insert(key, (self.accepted, self.time));
        self.accepted += 1;
        if self.accepted.is_multiple_of(4 * self.window + 4_096) {
            self.records
                .retain(|_, &mut (index, _)| self.accepted - index <= self.window);
        }
    }

    pub fn forget(&mut self, key: u64) {
        self.records.remove(&key);
    }
}
