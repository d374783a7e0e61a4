//! Finds the latest intact record, on a device whose reads may be wrong.
//!
//! A *round* searches the region for the latest label, and checks that record. If the check fails,
//! the round goes on with the record before. Once the newest record is intact, later rounds look
//! only above it.
//!
//! A good checksum proves a record, but a bad one may come from a garbled read. So a survey ends
//! early only with a second round in which nothing is amiss. Otherwise many rounds in a row must
//! agree. A bus that spoils the newest record every time would spoil the older one too.

use super::Reader;
use super::search::{Search, Sighting};
use crate::store::job::{Job, Purpose, Request};
use crate::store::layout::{Piece, Rank, Record, Sizes};
use crate::store::region::Region;

/// Random errors give the same wrong answer so often at most once in 4^8 surveys.
const ROUNDS_TO_AGREE: u8 = 8;
const MAX_ROUNDS: u16 = 2 * ROUNDS_TO_AGREE as u16;
const NOWHERE: u32 = u32::MAX;
const ABOVE_ALL: Rank = (u32::MAX, NOWHERE);

pub(crate) struct Survey {
    activity: Activity,
    /// The latest record that this search has found, and then the one being checked.
    candidate: Option<Record>,
    /// The oldest record that failed its check in this round.
    rejected: Rank,
    /// Whether this round has met a doubtful label, or rejected a record.
    is_amiss: bool,
    /// The offset of the intact record with which the last round ended.
    last_answer: u32,
    agreeing_rounds: u8,
    rounds: u16,
}

enum Activity {
    Searching(Search),
    Checking(Reader),
    Idle,
}

impl Survey {
    /// Not a constant, which firmware would need `memcpy` to copy.
    #[inline(always)]
    pub(crate) fn idle() -> Self {
        Self {
            activity: Activity::Idle,
            candidate: None,
            rejected: (0, 0),
            is_amiss: false,
            last_answer: 0,
            agreeing_rounds: 0,
            rounds: 0,
        }
    }

    #[inline(never)]
    pub(crate) fn start<D: Sizes>(&mut self, region: &mut Region<D>, purpose: Purpose) {
        region.begin_survey(purpose != Purpose::Load);
        self.agreeing_rounds = 0;
        self.rounds = match purpose {
            Purpose::Load | Purpose::Save => 0,
            Purpose::Confirm => MAX_ROUNDS - 1,
        };
        self.start_round(region);
    }

    pub(crate) fn stop(&mut self) {
        self.activity = Activity::Idle;
    }

    pub(crate) fn is_running(&self) -> bool {
        !matches!(self.activity, Activity::Idle)
    }

    /// `None` once it is over.
    #[inline(always)]
    pub(crate) fn next_read<D: Sizes>(&self, region: &Region<D>) -> Option<Piece> {
        match &self.activity {
            Activity::Searching(search) => Some(search.next_read::<D>()),
            Activity::Checking(reader) => {
                Some((region.pages).piece(self.candidate.as_ref()?, reader.position))
            }
            Activity::Idle => None,
        }
    }

    #[inline(never)]
    pub(crate) fn advance<D: Sizes>(&mut self, region: &mut Region<D>, read: Option<&[u8]>) {
        match (&mut self.activity, read, &self.candidate) {
            (Activity::Searching(search), ..) => {
                let sighting = search.examine(&region.pages, read);
                let is_over = search.is_over(&region.pages);
                match sighting {
                    Sighting::Nothing => {}
                    Sighting::Record(record) => self.consider(region, &record),
                    Sighting::Doubt(doubt) => {
                        region.note_doubt(doubt);
                        self.is_amiss = true;
                    }
                }
                if is_over {
                    self.end_search(region);
                }
            }
            (Activity::Checking(reader), Some(piece), Some(record)) => {
                reader.take(piece);
                match reader.has_finished(record) {
                    true if reader.is_intact() => self.end_round(region),
                    true => self.reject(),
                    false => {}
                }
            }
            (Activity::Checking(_), ..) => self.reject(),
            (Activity::Idle, ..) => {}
        }
    }

    fn start_round<D: Sizes>(&mut self, region: &Region<D>) {
        (self.candidate, self.rejected, self.is_amiss) = (None, ABOVE_ALL, false);
        // Once is enough for a region that is blank.
        let is_in_question = self.rounds == 0 || region.has_labels();
        // A busy chip may have hidden a label from every search before the first save.
        let confirms_first_save = self.rounds == MAX_ROUNDS - 1 && !region.has_saved();
        let is_thorough =
            is_in_question && region.newest_if_intact().is_none() || confirms_first_save;
        self.activity = Activity::Searching(Search::new(is_thorough));
    }

    fn consider<D: Sizes>(&mut self, region: &mut Region<D>, record: &Record) {
        region.note_label(record);
        let best = self.candidate.as_ref().or(region.newest_if_intact());
        if best.is_none_or(|best| record.rank() > best.rank()) && record.rank() < self.rejected {
            self.candidate = Some(*record);
        }
    }

    fn end_search<D: Sizes>(&mut self, region: &mut Region<D>) {
        match self.candidate {
            Some(record) if !record.is_cleared() => {
                self.activity = Activity::Checking(Reader::new())
            }
            _ => self.end_round(region),
        }
    }

    fn reject(&mut self) {
        if let Some(record) = self.candidate.take() {
            self.rejected = record.rank();
        }
        (self.activity, self.is_amiss) = (Activity::Searching(Search::new(true)), true);
    }

    /// The candidate, if there is one, is intact.
    #[inline(never)]
    fn end_round<D: Sizes>(&mut self, region: &mut Region<D>) {
        let answer = self.candidate.map_or(NOWHERE, |record| record.offset);
        if answer != self.last_answer {
            (self.last_answer, self.agreeing_rounds) = (answer, 0);
        }
        self.agreeing_rounds += 1;
        self.rounds += 1;
        let is_agreed = self.agreeing_rounds == ROUNDS_TO_AGREE;
        let is_quiet = self.candidate.is_none() && !self.is_amiss && self.rounds > 1;
        region.note_round(self.candidate.as_ref(), is_agreed);
        if is_quiet || is_agreed || self.rounds == MAX_ROUNDS {
            region.end_survey();
            self.stop();
        } else {
            self.start_round(region);
        }
    }
}

/// A job that asks for a survey and nothing else.
#[derive(Default)]
pub(crate) struct Surveying {
    is_done: bool,
}

impl<D> Job<D> for Surveying {
    fn request(&mut self, _: &mut Region<D>) -> Option<Request> {
        (!self.is_done).then_some(Request::Survey(Purpose::Load))
    }

    fn advance(&mut self, _: &mut Region<D>, _: Option<&[u8]>) {
        self.is_done = true;
    }
}
