//! What befalls the device, between the store's calls and during them.

use super::life::Life;
use crate::support::flash::{Busy, DRIFTS, Events, Lie, TEARS, Tear};
use crate::support::labels::Record;
use crate::support::stores::AnyStore;

const LIES: [Lie; 4] = [
    Lie::Stuck(0),
    Lie::Stuck(0xFF),
    Lie::WrongBit { one_in: 30 },
    Lie::WrongBit { one_in: 300 },
];

impl<S: AnyStore> Life<S> {
    pub fn reboot(&mut self) {
        let mut cells = self.store.cells().clone();
        let whole_survey = 8 * self.geometry.region.len() / S::PAGE;
        cells.busy = (self.troubles.busy_boots && self.rng.bool()).then(|| Busy {
            reads: [usize::MAX, self.rng.usize(..whole_survey)][self.rng.usize(..2)],
            driver_waits: self.rng.u8(..4) > 0,
        });
        cells.drift(self.rng.choice(DRIFTS).unwrap());
        self.store = S::boot(cells, self.geometry.region.clone());
        (self.decayed, self.is_known, self.is_misled) = (None, false, false);
        self.faded = None;
        self.floor = self.newest_number();
        if self.troubles.weak_cells {
            self.fall_back();
        }
    }

    /// Makes a call, during which the bus may fail or lie for a while.
    pub fn with_the_bus<T>(&mut self, call: impl FnOnce(&mut S) -> T) -> (T, Events) {
        let cells = self.store.cells();
        let first = cells.reads + (self.rng.usize(..120) >> self.rng.u8(..8));
        let reads = first..first + [1, 3, 12, 40, 1 << 30, 1 << 30][self.rng.usize(..6)];
        match self.rng.u8(..4) {
            0 if self.troubles.failing_bus => cells.outage = reads,
            // A store that is blind twice in one save cannot know of it.
            1 if self.troubles.lying_bus && cells.busy.is_none() => {
                cells.lie = self.rng.choice(LIES).map(|it| (reads, it))
            }
            _ => {}
        }
        cells.events = Events::default();
        let result = call(&mut self.store);
        let cells = self.store.cells();
        (cells.outage, cells.lie) = (0..0, None);
        self.is_misled |= cells.events.was_busy || cells.events.lie.is_some();
        (result, cells.events)
    }

    /// Makes a call during which the power may fail too. True if it did.
    pub fn with_the_supply<T>(
        &mut self,
        snapshot_bytes: usize,
        call: impl FnOnce(&mut S) -> T,
    ) -> (T, Events, bool) {
        let cells = self.store.cells();
        match self.rng.u8(..8) {
            0 | 1 => {
                let bytes = 4 * self.geometry.pages_for(snapshot_bytes) * S::PAGE;
                let at = self.rng.usize(..bytes) >> self.rng.u8(..3);
                cells.cut = Some((at, self.rng.choice(TEARS).unwrap()));
            }
            2 if self.troubles.weak_cells => {
                cells.cut = Some((self.rng.usize(..16), Tear::Finished));
                cells.cut_waits_for_label = true;
            }
            _ => {}
        }
        let (result, events) = self.with_the_bus(call);
        let was_cut = !self.store.cells().powered;
        self.store.cells().power_on();
        (result, events, was_cut)
    }

    pub fn spoil_a_word(&mut self) {
        let latest_label = self.latest_legible();
        let (geometry, cells) = (&self.geometry, self.store.cells());
        let newest = geometry.newest_intact(cells);
        let address = match newest.clone().filter(|_| self.rng.bool()) {
            Some(record) => self.rng.choice(record.addresses).unwrap(),
            None => self.rng.usize(geometry.region.clone()),
        };
        let start = address - address % S::WORD;
        let end = (start + S::WORD * self.rng.usize(1..4)).min(geometry.region.end);
        cells.unreadable[start..end].fill(true);
        let is_hit = |record: &Record| record.addresses.iter().any(|&at| cells.unreadable[at]);
        let is_faded = |record: &Record| {
            record.addresses[..16]
                .iter()
                .any(|&at| cells.unreadable[at])
        };
        if newest.is_none() {
            self.faded = self.faded.take().or(latest_label.filter(is_faded));
        }
        self.decayed = self.decayed.take().or(newest.filter(is_hit));
        self.after_damage();
    }

    /// Overwrites bytes that lie outside the newest record, most often at the start of its page.
    pub fn damage_old_records(&mut self) {
        let (region, cells) = (&self.geometry.region, self.store.cells());
        let Some(newest) = self.geometry.newest_intact(cells) else {
            return;
        };
        let start = match self.rng.bool() {
            true => region.start + self.geometry.page_number(newest.addresses[0]) * S::PAGE,
            false => self.rng.usize(region.clone()),
        };
        let (fill, len) = (self.rng.usize(..3), [1, 4, 32, 100][self.rng.usize(..4)]);
        let spared = [Some(&newest), self.decayed.as_ref()];
        let is_spared = |at: &usize| spared.iter().flatten().any(|it| it.addresses.contains(at));
        for address in (start..region.end).take(len).filter(|at| !is_spared(at)) {
            cells.overwrite(address, &[[0, 0xFF, self.rng.u8(..)][fill]]);
        }
        self.is_misled = true;
        self.after_damage();
    }

    /// Damage may hit the last good save, even where a failed save has left a newer record.
    fn after_damage(&mut self) {
        self.fall_back();
        let records = self.geometry.records(self.store.cells());
        let left = records.iter().filter(|it| it.is_intact);
        let numbers = left.map(|it| it.sequence).filter(|&it| it <= self.floor);
        self.floor = numbers.max().unwrap_or(0);
    }

    pub fn wear_out(&mut self) {
        let (region, cells) = (&self.geometry.region, self.store.cells());
        let start = self.rng.usize(region.clone());
        let bytes = [1, S::WORD, S::PAGE, 2 * S::PAGE][self.rng.usize(..4)];
        cells.worn_out = start..region.end.min(start + bytes);
        cells.reports_wear = self.rng.u8(..4) == 0;
    }
}
