//! Joins a split record, by copying its front from the start of the region to its place.
//!
//! The copy goes piece by piece through the store's buffer. It gets its label only if what was read
//! has the right checksum, so the rest of the snapshot is read too. Until then the split record
//! stays the newest, and a power cut changes nothing.

use super::attempt::{Attempt, Outcome};
use crate::store::error::Error;
use crate::store::job::{Job, Purpose, Request};
use crate::store::layout::{Record, Sizes, Stored};
use crate::store::read::Reader;
use crate::store::region::Region;

/// The first loss may be a glitch. There is no other place to try.
const TRIES: u8 = 2;

pub(crate) struct Repairing {
    task: Task,
    tries_left: u8,
    /// Of the split record.
    reader: Reader,
    attempt: Attempt,
}

#[derive(Clone, Copy)]
enum Task {
    Survey,
    Decide,
    Copy,
}

impl Repairing {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self {
            task: Task::Survey,
            tries_left: TRIES,
            reader: Reader::new(),
            attempt: Attempt::none(),
        }
    }

    #[inline(always)]
    pub(crate) fn result<D: Sizes, E>(
        &self,
        region: &Region<D>,
    ) -> Result<Option<Stored>, Error<E>> {
        let has_tried = self.tries_left < TRIES;
        match region.found()? {
            Some(stored) if stored.is_whole => Ok(Some(stored)),
            None if !has_tried => Ok(None),
            _ if has_tried => Err(Error::NotWritten),
            _ => Err(Error::NoRoom),
        }
    }

    /// Starts a copy, if one is needed and can be made.
    #[inline(never)]
    fn decide<D: Sizes>(&mut self, region: &mut Region<D>) -> Option<()> {
        let split = *region.newest_if_intact().filter(|it| it.is_split())?;
        if region.pages.joined(&split).offset < split.front {
            return None;
        }
        self.tries_left = self.tries_left.checked_sub(1)?;
        self.attempt.start_join(region, split);
        (self.task, self.reader) = (Task::Copy, Reader::new());
        Some(())
    }

    /// Whether the next write waits for a piece of the split record.
    fn must_read(&self, split: &Record) -> bool {
        let is_behind = match self.attempt.is_at_label() {
            false => self.reader.position == self.attempt.position(),
            true => !self.reader.has_finished(split),
        };
        self.attempt.is_about_to_write() && is_behind
    }

    #[inline(always)]
    fn take(&mut self, split: &Record, read: Option<&[u8]>) -> Task {
        let Some(piece) = read else {
            return Task::Survey;
        };
        self.reader.take(piece);
        match self.reader.has_finished(split) && !self.reader.is_intact() {
            true => Task::Survey,
            false => Task::Copy,
        }
    }
}

impl<D: Sizes> Job<D> for Repairing {
    fn request(&mut self, region: &mut Region<D>) -> Option<Request> {
        match self.task {
            Task::Survey => return Some(Request::Survey(Purpose::Load)),
            Task::Decide => self.decide(region)?,
            Task::Copy => {}
        }
        let split = region.newest()?;
        Some(match self.must_read(split) {
            true => Request::Read(region.pages.piece(split, self.reader.position)),
            false => self.attempt.request(&region.pages),
        })
    }

    fn fill(&mut self, bytes: &mut [u8]) {
        // A piece of the snapshot is in the buffer already, having just been read.
        self.attempt.fill::<D>(bytes, |_, _| {});
    }

    #[inline(never)]
    fn advance(&mut self, region: &mut Region<D>, read: Option<&[u8]>) {
        self.task = match (self.task, region.newest()) {
            (Task::Copy, Some(split)) if self.must_read(split) => self.take(split, read),
            (Task::Copy, _) => match self.attempt.advance(region, read) {
                None => Task::Copy,
                Some(Outcome::Lost(_)) => Task::Survey,
                Some(Outcome::Kept) => {
                    region.commit(&self.attempt.record);
                    Task::Survey
                }
            },
            (Task::Survey | Task::Decide, _) => Task::Decide,
        };
    }
}
