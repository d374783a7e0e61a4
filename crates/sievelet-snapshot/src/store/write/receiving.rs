//! A save whose snapshot arrives in pieces. It is an ordinary save that pauses for more bytes.

use core::fmt;

use super::incoming::{Flaw, Incoming, take};
use super::repairing::Repairing;
use super::saving::Progress;
use crate::format::copy;
use crate::store::error::Error;
use crate::store::job::{Job, Request};
use crate::store::layout::{DEFAULT_BUFFER, Sizes, Stored};
use crate::store::region::{Mark, Region};
use crate::{Header, KeyType};

/// Keeps the place of [`Store::save_piece`](crate::store::Store::save_piece) between its calls.
///
/// It borrows nothing, so the store stays usable meanwhile. Drop it to give the save up. `BUFFER`
/// is the store's.
pub struct Pieces<const BUFFER: usize = DEFAULT_BUFFER> {
    incoming: Incoming,
    /// Bytes that do not yet make up one write.
    waiting: [u8; BUFFER],
    waiting_len: usize,
    /// `None` until the header is complete.
    progress: Option<Progress>,
    /// How the last call left the store.
    mark: Mark,
    is_wanted: fn(&Header) -> bool,
}

impl<const BUFFER: usize> Pieces<BUFFER> {
    /// Ready for the first piece of a snapshot.
    #[must_use]
    pub const fn new() -> Self {
        Self::only_if(|_| true)
    }

    /// As [`new`](Self::new), but a snapshot whose header fails this test gives
    /// [`Error::Unwanted`], before anything is erased. Without a test, any intact snapshot replaces
    /// the old one, even if your firmware cannot open it.
    ///
    /// ```
    /// use sievelet::xor::Shape;
    /// use sievelet_snapshot::{KeyType, store::Pieces};
    ///
    /// let pieces: Pieces = Pieces::only_if(|header| {
    ///     let is_xor_of_bytes = Shape::try_from(header.layout()).is_ok_and(|it| it.bits() == 8);
    ///     is_xor_of_bytes && header.key_type() == KeyType::U64
    /// });
    /// ```
    #[must_use]
    pub const fn only_if(is_wanted: fn(&Header) -> bool) -> Self {
        Self {
            incoming: Incoming::new(),
            waiting: [0; BUFFER],
            waiting_len: 0,
            progress: None,
            mark: Mark::NONE,
            is_wanted,
        }
    }

    #[inline(never)]
    fn restart(&mut self) {
        self.incoming.restart();
        (self.waiting_len, self.progress) = (0, None);
    }
}

impl<const BUFFER: usize> Default for Pieces<BUFFER> {
    fn default() -> Self {
        Self::new()
    }
}

impl<const BUFFER: usize> fmt::Debug for Pieces<BUFFER> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pieces").finish_non_exhaustive()
    }
}

/// One call's share of the save.
pub(crate) struct Receiving<'a, const BUFFER: usize> {
    pieces: &'a mut Pieces<BUFFER>,
    input: &'a [u8],
    state: State,
}

enum State {
    Saving,
    /// All the input is taken, and more is needed.
    Paused,
    Refused(Flaw),
    /// The record is complete, but split.
    Joining(Repairing),
}

impl<'a, const BUFFER: usize> Receiving<'a, BUFFER> {
    #[inline(always)]
    pub(crate) fn new(pieces: &'a mut Pieces<BUFFER>, input: &'a [u8]) -> Self {
        Self {
            pieces,
            input,
            state: State::Saving,
        }
    }

    /// Takes the save up again, or starts it once its header is complete.
    #[inline(never)]
    pub(crate) fn resume<D: Sizes, E>(
        &mut self,
        region: &mut Region<D>,
        key_type: KeyType,
    ) -> Result<(), Error<E>> {
        let Pieces {
            incoming,
            progress,
            mark,
            is_wanted,
            ..
        } = self.pieces;
        if progress.is_some() {
            return region.resume_attempt(mark).ok_or(Error::Interrupted);
        }
        if !incoming.gather_header(&mut self.input) {
            self.state = State::Paused;
            return Ok(());
        }
        *progress = Some(Progress::new(incoming.byte_len(), &region.pages));
        incoming.check_header::<Error<E>>(key_type)?;
        match incoming.has_header_that(*is_wanted) {
            true => Ok(()),
            false => Err(Error::Unwanted),
        }
    }

    #[inline(always)]
    pub(crate) fn result<D: Sizes, E>(
        &self,
        region: &Region<D>,
    ) -> Result<Option<Stored>, Error<E>> {
        match (&self.state, &self.pieces.progress) {
            (State::Paused, _) | (_, None) => Ok(None),
            (State::Saving, Some(progress)) => progress.result(&region.pages).map(Some),
            (State::Joining(_), Some(progress)) => {
                let joined = region.pages.joined(&progress.attempt.record);
                match region.newest_if_intact() {
                    Some(newest) if newest.rank() == joined.rank() => region.found(),
                    _ => Err(Error::NotWritten),
                }
            }
            (State::Refused(Flaw::BadChecksum), _) => Err(crate::Error::BadChecksum.into()),
            (State::Refused(Flaw::Inconsistent), _) => Err(crate::Error::Inconsistent.into()),
            (State::Refused(Flaw::HoldsLabel), _) => Err(Error::HoldsLabel),
        }
    }

    #[inline(always)]
    fn request_to_save<D: Sizes>(&mut self, region: &mut Region<D>) -> Option<Request> {
        let progress = self.pieces.progress.as_mut()?;
        progress.keep_from_rewinding(region);
        let request = progress.request(region);
        match request {
            Some(Request::Write(piece)) if !progress.attempt.is_at_label() => {
                let position = progress.attempt.position() as usize;
                self.state = self.gather(position, piece.len as usize);
                self.pieces.mark = region.mark();
                request.filter(|_| matches!(self.state, State::Saving))
            }
            None if progress.has_saved_in_two_parts() => {
                self.state = State::Joining(Repairing::new());
                None
            }
            _ => request,
        }
    }

    /// Collects and checks the snapshot's bytes from this position, for one write.
    #[inline(never)]
    fn gather(&mut self, position: usize, len: usize) -> State {
        let Pieces {
            incoming,
            waiting,
            waiting_len,
            ..
        } = self.pieces;
        let piece = waiting.get_mut(..len).unwrap_or_default();
        let header = incoming.header().get(position + *waiting_len..);
        let mut header = header.unwrap_or_default();
        *waiting_len += take(
            &mut header,
            piece.get_mut(*waiting_len..).unwrap_or_default(),
        );
        *waiting_len += take(
            &mut self.input,
            piece.get_mut(*waiting_len..).unwrap_or_default(),
        );
        if *waiting_len < len {
            return State::Paused;
        }
        *waiting_len = 0;
        incoming
            .pass(piece)
            .map_or_else(State::Refused, |()| State::Saving)
    }
}

impl<D: Sizes, const BUFFER: usize> Job<D> for Receiving<'_, BUFFER> {
    fn request(&mut self, region: &mut Region<D>) -> Option<Request> {
        if let State::Saving = self.state
            && let Some(request) = self.request_to_save(region)
        {
            return Some(request);
        }
        match &mut self.state {
            State::Joining(repairing) => repairing.request(region),
            _ => None,
        }
    }

    fn fill(&mut self, bytes: &mut [u8]) {
        let Pieces {
            waiting, progress, ..
        } = self.pieces;
        match (&mut self.state, progress) {
            (State::Joining(repairing), _) => Job::<D>::fill(repairing, bytes),
            (_, Some(progress)) => progress.attempt.fill::<D>(bytes, |_, bytes| {
                copy(waiting, bytes);
            }),
            _ => {}
        }
    }

    fn advance(&mut self, region: &mut Region<D>, read: Option<&[u8]>) {
        match (&mut self.state, &mut self.pieces.progress) {
            (State::Joining(repairing), _) => repairing.advance(region, read),
            (_, Some(progress)) => progress.advance(region, read),
            _ => {}
        }
    }
}

/// After the last piece, an error or a dropped future, the next piece is a snapshot's first.
impl<const BUFFER: usize> Drop for Receiving<'_, BUFFER> {
    fn drop(&mut self) {
        if !matches!(self.state, State::Paused) {
            self.pieces.restart();
        }
    }
}
