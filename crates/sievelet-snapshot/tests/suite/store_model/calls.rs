//! The store's calls, each with what it promises.

use fastrand::Rng;
use sievelet_snapshot::store::{Pieces, Stored};
use sievelet_snapshot::{Error, Snapshot};

use super::life::{Filter, Held, Life, load};
use crate::support::flash::{DRIFTS, Events, Lie};
use crate::support::labels::{Record, is_label};
use crate::support::plain;
use crate::support::stores::{AnyStore, Refusal};

#[derive(Clone, Copy)]
enum Call<'a> {
    Clear,
    Save(&'a Filter),
    SaveSnapshot,
    SaveInPieces,
    /// The sender stops before the last byte.
    Abandon,
}

impl<S: AnyStore> Life<S> {
    pub fn load(&mut self, keys: usize) {
        match self.with_the_bus(|store| load(store, keys)) {
            (Ok(found), events) if found != self.held && self.may_miss_the_newest(events) => {}
            (Ok(found @ Held::Snapshot(_)), _) => {
                assert_eq!(found, self.held);
                self.note_known();
            }
            // A load cannot tell a busy chip or a stuck line from blank flash.
            (Ok(Held::Nothing), events) if is_stuck(events) && !self.is_known => self.floor = 0,
            (Ok(Held::Nothing), events) if events.was_busy || is_stuck(events) => {}
            (Ok(Held::Damaged) | Err(Refusal::Snapshot(_)), events) if events.lie.is_some() => {}
            (Ok(found), _) => assert_eq!(found, self.held),
            (Err(error), events) => assert!(error == Refusal::Device && events.outage),
        }
    }

    pub fn repair(&mut self) {
        let newest = self.geometry.newest_intact(self.store.cells());
        let is_split = newest.as_ref().is_some_and(|it| it.is_split);
        let bytes = newest.map_or(0, |it| it.snapshot.len());
        let (result, events, was_cut) = self.with_the_supply(bytes, S::repair);
        let Some(found) = self.after_reboot() else {
            return;
        };
        assert_eq!(found, self.held, "a repair changed the snapshot");
        assert!(is_split || !events.changed, "a repair wrote for no reason");
        match result {
            Ok(Some(stored)) => {
                let in_place =
                    Snapshot::parse(&self.store.cells().bytes[stored.address as usize..]);
                if Held::from_record(in_place.unwrap().as_bytes()) == found {
                    self.note_known();
                } else {
                    assert!(self.may_miss_the_newest(events), "an older snapshot");
                }
            }
            Ok(None) if self.may_miss_the_newest(events) => {}
            Ok(None) => assert!(found == Held::Nothing || events.was_busy || is_stuck(events)),
            Err(Refusal::Device) => assert!(was_cut || events.outage || events.reported_wear),
            Err(Refusal::NotWritten) => assert!(events.met_wear || events.lie.is_some()),
            Err(Refusal::Snapshot(Error::BadChecksum)) => {
                assert!(found == Held::Damaged || events.lie.is_some());
            }
            Err(other) => panic!("nothing justifies {other:?}"),
        }
        if was_cut {
            self.reboot();
        }
    }

    /// Saves the filter, or clears. It tries again where the driver reports wear, as a user should.
    pub fn put(&mut self, filter: Option<&Filter>) {
        let snapshot = filter.map_or(Vec::new(), plain);
        let call = match (filter, self.rng.u8(..10)) {
            (None, _) => Call::Clear,
            (Some(filter), 0..3) => Call::Save(filter),
            (_, 3..6) => Call::SaveSnapshot,
            (_, 6..9) => Call::SaveInPieces,
            _ => Call::Abandon,
        };
        let pages = self.geometry.region.len() / S::PAGE;
        for _ in 0..=pages {
            if !self.put_once(call, &snapshot) {
                return;
            }
        }
        assert!(self.lacks_sound_room(snapshot.len()));
    }

    /// True if it failed for wear alone.
    fn put_once(&mut self, call: Call, snapshot: &[u8]) -> bool {
        let rng = &mut self.rng.fork();
        let was_hidden = self.is_newest_behind_damage();
        let had_weak_label = !self.store.cells().weak.is_empty();
        // An attempt on a worn page may leave an intact record, which frees pages that the call has passed.
        let lacked_room = self.troubles.worn_pages && self.lacks_sound_room(snapshot.len());
        let (result, events, was_cut) = self.with_the_supply(snapshot.len(), |store| match call {
            Call::Clear => store.clear().map(|()| None),
            Call::Save(filter) => store.save(filter).map(Some),
            Call::SaveSnapshot => store.save_snapshot(snapshot).map(Some),
            Call::SaveInPieces => in_pieces(store, snapshot, rng).map(|it| Some(it.unwrap())),
            Call::Abandon => in_pieces(store, &snapshot[..snapshot.len() - 1], rng),
        });
        let (new, Some(found)) = (Held::from_record(snapshot), self.after_reboot()) else {
            return false;
        };
        let is_in_pieces = matches!(call, Call::SaveInPieces | Call::Abandon);
        let is_saved = result.is_ok() && !matches!(call, Call::Abandon);
        let may_renumber = self.is_misled || !self.store.cells().weak.is_empty();
        match result {
            Ok(stored) if is_saved => self.check_saved(stored, snapshot),
            Ok(stored) => assert!(stored.is_none() && found != new),
            Err(Refusal::Device) => assert!(
                was_cut || events.outage || events.reported_wear,
                "nothing justifies the device's error"
            ),
            Err(Refusal::NotWritten) if events.lie.is_some() => {}
            // Such a save has one attempt, and cannot choose another place or number.
            Err(Refusal::NotWritten) if is_in_pieces && (events.met_wear || may_renumber) => {}
            // It took a sound page for worn, as the chip was busy or away. The next call must do better.
            Err(Refusal::NotWritten) if events.met_wear && (events.was_busy || events.outage) => {}
            Err(Refusal::NotWritten) => {
                assert!(lacked_room || self.lacks_sound_room(snapshot.len()))
            }
            Err(other) => panic!("nothing justifies {other:?}"),
        }
        if is_saved {
            (self.held, self.is_misled) = (found, false);
            self.note_known();
        } else {
            self.check_kept(found, &new, events, was_hidden, had_weak_label);
        }
        if was_cut && self.rng.u8(..4) > 0 {
            self.reboot();
        }
        let may_do_better =
            events.reported_wear || events.met_wear && (is_in_pieces || events.was_busy);
        result.is_err() && may_do_better && !was_cut && events.lie.is_none() && !events.outage
    }

    /// A label behind damage may be read only once, so one wrong read can hide it.
    fn may_miss_the_newest(&mut self, events: Events) -> bool {
        self.is_newest_behind_damage() && !self.is_known && misread(events)
    }

    fn is_newest_behind_damage(&mut self) -> bool {
        let records = self.geometry.records(self.store.cells());
        let follows_another = |start: usize| {
            let end = |it: &Record| it.addresses[0] + it.addresses.len();
            (records.iter()).any(|it| end(it) == start)
        };
        let Some(newest) = records.iter().rfind(|it| it.is_intact) else {
            return false;
        };
        let page = newest.addresses[0] / S::PAGE * S::PAGE;
        let mut starts = records.iter().map(|it| it.addresses[0]);
        starts.any(|start| {
            (page + 1..=newest.addresses[0]).contains(&start) && !follows_another(start)
        })
    }

    /// After a save that did not succeed, the last one that did must still be there.
    fn check_kept(
        &mut self,
        found: Held,
        new: &Held,
        events: Events,
        was_hidden: bool,
        had_weak_label: bool,
    ) {
        let may_have_missed = was_hidden && misread(events)
            || self.is_misled
                && self.troubles.damage_to_old_records
                && (self.troubles.busy_boots || self.troubles.lying_bus);
        let was_blind = events.changed_blindly || is_stuck(events) || may_have_missed;
        if was_blind && !self.is_known || self.decayed.is_some() {
            // The store could not know which record was the newest.
            self.fall_back();
            self.floor = self.floor.min(self.newest_number());
        } else if self.is_misled || had_weak_label && found != self.held {
            // It may have overwritten a save that it took for failed, or completed its weak label.
            self.fall_back();
            assert!(self.newest_number() >= self.floor, "the last save is lost");
        } else {
            let is_kept = found.or_nothing() == self.held.or_nothing();
            assert!(found == *new || is_kept, "the last snapshot is lost");
            self.held = found;
        }
    }

    /// Every later boot must find the snapshot, however the weak cells read.
    fn check_saved(&mut self, stored: Option<Stored>, snapshot: &[u8]) {
        let cells = self.store.cells().clone();
        let address = stored.map_or(0, |stored| stored.address as usize);
        assert!(cells.bytes[address..].starts_with(snapshot));
        let new = Ok(Held::from_record(snapshot));
        assert_eq!(
            self.found_on(cells.clone()),
            new,
            "an acknowledged save is lost"
        );
        if cells.weak.is_empty() || self.is_misled {
            return self.store.cells().weak.clear();
        }
        // A weak label's number can be told only from those of the labels that are left.
        let older = self.geometry.records(&cells).into_iter().nth_back(1);
        let reach = older.map_or(0, |it| it.sequence) + 255;
        for drift in DRIFTS {
            let mut drifted = cells.clone();
            drifted.drift(drift);
            let is_beyond = self
                .geometry
                .records(&drifted)
                .iter()
                .any(|it| it.sequence > reach && !is_label(&cells.bytes[it.addresses[0]..]));
            if is_beyond {
                return self.store.cells().weak.clear();
            }
            assert_eq!(self.found_on(drifted), new, "a weak label overrules a save");
        }
    }

    /// Whether worn cells lie in every place that spares the newest record and leaves room for the
    /// next. With no intact record, the store spares that of the latest legible label.
    fn lacks_sound_room(&mut self, snapshot_bytes: usize) -> bool {
        let latest_label = self.faded.clone().or_else(|| self.latest_legible());
        let (geometry, cells) = (&self.geometry, self.store.cells());
        let newest = geometry.newest_intact(cells).or(latest_label);
        let spared = newest.into_iter().chain(self.decayed.clone());
        let avoided = (spared.flat_map(|record| record.addresses)).chain(cells.worn_out.clone());
        let avoided: Vec<_> = avoided.map(|at| geometry.page_number(at)).collect();
        let pages = geometry.pages_for(snapshot_bytes);
        let last = geometry.region.len() / S::PAGE - pages;
        let mut starts = (0..=last).filter(|start| *start >= pages || start + pages <= last);
        !cells.worn_out.is_empty()
            && starts.all(|start| (start..start + pages).any(|page| avoided.contains(&page)))
    }
}

fn misread(events: Events) -> bool {
    events.was_busy || events.lie.is_some()
}

fn is_stuck(events: Events) -> bool {
    matches!(events.lie, Some(Lie::Stuck(_)))
}

/// The pieces have any length, and some are empty.
fn in_pieces(
    store: &mut impl AnyStore,
    mut rest: &[u8],
    rng: &mut Rng,
) -> Result<Option<Stored>, Refusal> {
    let (mut pieces, longest) = (Pieces::new(), 2 << rng.u8(..9));
    loop {
        let piece = rest.split_off(..rng.usize(..=longest).min(rest.len()));
        let stored = store.save_piece(&mut pieces, piece.unwrap())?;
        if rest.is_empty() {
            return Ok(stored);
        }
        assert_eq!(stored, None, "saved before the last piece");
    }
}
