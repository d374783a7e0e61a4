//! A save or a clear. The diagram in the store's own documentation shows its stages.
//!
//! It succeeds only if a last search meets its label, and no higher number. The survey may have
//! missed a number, because a busy chip reads as blank.

use super::attempt::{Attempt, Outcome};
use super::placement::Lap;
use super::source::Source;
use crate::store::error::{Error, Failure};
use crate::store::job::{Job, Purpose, Request};
use crate::store::layout::{Pages, Sizes, Stored};
use crate::store::region::Region;

pub(crate) struct Saving<'a, S> {
    source: &'a mut S,
    /// Apart from the source, so that firmware has one copy of its code.
    progress: Progress,
}

impl<'a, S: Source> Saving<'a, S> {
    #[inline(always)]
    pub(crate) fn new<D: Sizes>(source: &'a mut S, region: &Region<D>) -> Self {
        let progress = Progress::new(source.byte_len() as u32, &region.pages);
        Self { source, progress }
    }

    #[inline(always)]
    pub(crate) fn result<D: Sizes, E>(&self, region: &Region<D>) -> Result<Stored, Error<E>> {
        self.progress.result(&region.pages)
    }
}

impl<D: Sizes, S: Source> Job<D> for Saving<'_, S> {
    fn request(&mut self, region: &mut Region<D>) -> Option<Request> {
        self.progress.request(region)
    }

    fn fill(&mut self, bytes: &mut [u8]) {
        let source = |position, piece: &mut [u8]| _ = self.source.fill_from(position, piece);
        self.progress.attempt.fill::<D>(bytes, source);
    }

    fn advance(&mut self, region: &mut Region<D>, read: Option<&[u8]>) {
        self.progress.advance(region, read);
    }
}

pub(crate) struct Progress {
    stage: Stage,
    byte_len: u32,
    lap: Lap,
    pub(crate) attempt: Attempt,
}

#[derive(Clone, Copy)]
enum Stage {
    Survey,
    Place,
    Write,
    Join,
    Confirm,
    Judge,
    Saved,
    Failed(Failure),
}

impl Progress {
    #[inline(always)]
    pub(crate) fn new<D: Sizes>(byte_len: u32, pages: &Pages<D>) -> Self {
        Self {
            stage: match pages.has_room_for_two(byte_len) {
                true => Stage::Survey,
                false => Stage::Failed(Failure::RegionTooSmall),
            },
            byte_len,
            lap: Lap::new(pages),
            attempt: Attempt::none(),
        }
    }

    #[inline(always)]
    pub(crate) fn request<D: Sizes>(&mut self, region: &mut Region<D>) -> Option<Request> {
        loop {
            self.stage = match self.stage {
                Stage::Survey if region.is_surveyed() => Stage::Place,
                Stage::Survey => return Some(Request::Survey(Purpose::Save)),
                Stage::Place => self.place(region),
                Stage::Write => return Some(self.attempt.request(&region.pages)),
                Stage::Join => self.join(region),
                Stage::Confirm => return Some(Request::Survey(Purpose::Confirm)),
                Stage::Judge => self.judge(region),
                Stage::Saved | Stage::Failed(_) => return None,
            };
        }
    }

    #[inline(always)]
    pub(crate) fn advance<D: Sizes>(&mut self, region: &mut Region<D>, read: Option<&[u8]>) {
        self.stage = match self.stage {
            Stage::Survey => Stage::Place,
            Stage::Write => self.write_on(region, read),
            Stage::Confirm => Stage::Judge,
            other => other,
        };
    }

    /// For a source that is gone once it is written: the save neither joins nor tries again.
    pub(crate) fn keep_from_rewinding<D: Sizes>(&mut self, region: &mut Region<D>) {
        let has_started = self.attempt.record.sequence != 0;
        if let Stage::Judge = self.stage {
            self.stage = self.judge(region);
        }
        self.stage = match self.stage {
            Stage::Join => Stage::Confirm,
            Stage::Survey if has_started => Stage::Failed(Failure::NotWritten),
            other => other,
        };
    }

    pub(crate) fn has_saved_in_two_parts(&self) -> bool {
        matches!(self.stage, Stage::Saved) && self.attempt.record.is_split()
    }

    #[inline(always)]
    pub(crate) fn result<D: Sizes, E>(&self, pages: &Pages<D>) -> Result<Stored, Error<E>> {
        match self.stage {
            Stage::Saved => Ok(pages.report(&self.attempt.record, false)),
            Stage::Failed(Failure::RegionTooSmall) => Err(Error::RegionTooSmall {
                needed: D::slot_bytes(self.byte_len).saturating_mul(2),
                found: pages.len,
            }),
            Stage::Failed(Failure::NoRoom) => Err(Error::NoRoom),
            Stage::Failed(Failure::Exhausted) => Err(Error::Exhausted),
            _ => Err(Error::NotWritten),
        }
    }
}

// Each of these returns the next stage.
impl Progress {
    #[inline(never)]
    fn place<D: Sizes>(&mut self, region: &mut Region<D>) -> Stage {
        match region.place(self.byte_len, &mut self.lap) {
            Ok(record) => {
                self.attempt.start(region, record);
                Stage::Write
            }
            Err(failure) => {
                let is_clear = self.byte_len == 0;
                if failure == Failure::Exhausted || failure == Failure::NoRoom && is_clear {
                    region.forget();
                }
                Stage::Failed(failure)
            }
        }
    }

    #[inline(never)]
    fn write_on<D: Sizes>(&mut self, region: &mut Region<D>, read: Option<&[u8]>) -> Stage {
        match self.attempt.advance(region, read) {
            None => Stage::Write,
            Some(Outcome::Lost(passed)) => self.try_again(region, passed),
            Some(Outcome::Kept) => {
                region.commit(&self.attempt.record);
                match self.attempt.record.is_split() {
                    true => Stage::Join,
                    false => Stage::Confirm,
                }
            }
        }
    }

    #[inline(never)]
    fn join<D: Sizes>(&mut self, region: &mut Region<D>) -> Stage {
        self.attempt.start_join(region, self.attempt.record);
        Stage::Write
    }

    #[inline(never)]
    fn judge<D: Sizes>(&mut self, region: &mut Region<D>) -> Stage {
        if !region.is_led_by(&self.attempt.record) {
            return self.try_again(region, 0);
        }
        region.note_success();
        Stage::Saved
    }

    fn try_again<D: Sizes>(&mut self, region: &mut Region<D>, passed: u32) -> Stage {
        region.note_failure();
        self.lap.lose(&region.pages, passed);
        Stage::Survey
    }
}
