//! Which keys have a record: a slot for each key, and a time that never wraps.

use sievelet::Stats;
use sievelet::history::Shape;

#[derive(Clone, Copy, Default)]
pub struct Slot<V> {
    /// Higher for a record that was made or renewed later, and 0 for none.
    rank: u32,
    since: u64,
    value: V,
}

pub struct Ledger<'a, V> {
    slots: &'a mut [Slot<V>],
    capacity: usize,
    pub horizon: Option<u64>,
    pub time: u64,
    last_rank: u32,
    pushed_out: u32,
}

impl<'a, V: Copy + Default> Ledger<'a, V> {
    pub fn new(slots: &'a mut [Slot<V>], shape: Shape) -> Self {
        let mut ledger = Self {
            slots,
            capacity: 0,
            horizon: None,
            time: 0,
            last_rank: 0,
            pushed_out: 0,
        };
        ledger.reshape(shape);
        ledger
    }

    pub fn keys(&self) -> usize {
        self.slots.len()
    }

    pub fn has(&self, id: usize) -> bool {
        let Slot { rank, since, .. } = self.slots[id];
        rank > 0 && self.horizon.is_none_or(|it| self.time - since <= it)
    }

    fn live(&self) -> impl Iterator<Item = usize> {
        (0..self.keys()).filter(|&id| self.has(id))
    }

    pub fn len(&self) -> usize {
        self.live().count()
    }

    pub fn is_full(&self) -> bool {
        // The first test only saves time while a large table fills.
        self.last_rank as usize >= self.capacity && self.len() == self.capacity
    }

    pub fn oldest(&self) -> Option<usize> {
        self.live().min_by_key(|&id| self.rank(id))
    }

    pub fn rank(&self, id: usize) -> u32 {
        self.slots[id].rank
    }

    pub fn age(&self, id: usize) -> u32 {
        self.horizon
            .map_or(0, |_| (self.time - self.slots[id].since) as u32)
    }

    pub fn get(&self, id: usize) -> Option<V> {
        self.has(id).then_some(self.slots[id].value)
    }

    /// It stays when the record goes, so that a sender can go on from its last counter.
    pub fn value(&mut self, id: usize) -> &mut V {
        &mut self.slots[id].value
    }

    pub fn make(&mut self, id: usize, value: V) {
        if self.is_full() {
            self.remove(self.oldest().unwrap());
            self.pushed_out += 1;
        }
        self.slots[id].value = value;
        self.renew(id);
    }

    pub fn renew(&mut self, id: usize) {
        self.last_rank += 1;
        (self.slots[id].rank, self.slots[id].since) = (self.last_rank, self.time);
    }

    pub fn remove(&mut self, id: usize) -> Option<V> {
        let value = self.get(id);
        self.slots[id].rank = 0;
        value
    }

    pub fn stats(&self) -> Stats {
        Stats {
            len: self.len() as u32,
            capacity: self.capacity as u32,
            pushed_out: self.pushed_out,
            refused: 0,
        }
    }

    /// What a migration does.
    pub fn reshape(&mut self, shape: Shape) {
        for id in 0..self.keys() {
            if self.has(id) {
                self.slots[id].since = self.time - u64::from(self.age(id));
            } else {
                self.remove(id);
            }
        }
        self.capacity = shape.capacity();
        self.horizon = Some(shape.horizon().into()).filter(|&ticks| ticks > 0);

        // The highest rank that must go for the rest to fit, bit by bit.
        let from_rank = |rank| self.live().filter(|&id| self.rank(id) >= rank).count();
        let highest_gone = (0..20).rev().fold(0, |rank, bit| {
            rank | u32::from(from_rank(rank | 1 << bit) > self.capacity) << bit
        });
        for id in 0..self.keys() {
            if self.rank(id) <= highest_gone {
                self.pushed_out += u32::from(self.remove(id).is_some());
            }
        }
    }
}
