//! Turns a job's requests into calls of the device, and the device's answers into progress.

use super::inquiry::{Finding, Inquiry};
use crate::store::job::{Job, Request};
use crate::store::layout::{Pages, Piece, Sizes, fill_erased};
use crate::store::read::Survey;
use crate::store::region::Region;

/// What a store has besides its device. The last two are here to keep them off the stack.
pub(crate) struct State<D, const BUFFER: usize> {
    pub(crate) region: Region<D>,
    survey: Survey,
    buffer: Aligned<BUFFER>,
}

/// Drivers that use DMA want their bytes aligned.
#[repr(align(4))]
struct Aligned<const BYTES: usize>([u8; BYTES]);

impl<D: Sizes, const BUFFER: usize> State<D, BUFFER> {
    #[inline(always)]
    pub(crate) fn new(pages: Pages<D>) -> Self {
        Self {
            region: Region::new(pages),
            survey: Survey::idle(),
            buffer: Aligned([0; BUFFER]),
        }
    }
}

/// A call of the device, with the arguments of `NorFlash`.
pub(crate) enum Call<'a> {
    Read(u32, &'a mut [u8]),
    Write(u32, &'a [u8]),
    Erase(u32, u32),
}

pub(crate) struct Runner<'a, D, J, const BUFFER: usize> {
    job: &'a mut J,
    state: &'a mut State<D, BUFFER>,
    /// The piece that the job or the survey is waiting to read.
    wanted: Option<Piece>,
    /// Open while that read has failed, and the cause is not known.
    inquiry: Option<Inquiry>,
}

impl<'a, D: Sizes, J: Job<D>, const BUFFER: usize> Runner<'a, D, J, BUFFER> {
    #[inline(always)]
    pub(crate) fn new(job: &'a mut J, state: &'a mut State<D, BUFFER>) -> Self {
        // The job before may have been dropped in the middle of one.
        state.survey.stop();
        Self {
            job,
            state,
            wanted: None,
            inquiry: None,
        }
    }

    /// `None` when the job is over.
    #[inline(always)]
    pub(crate) fn next_call(&mut self) -> Option<Call<'_>> {
        loop {
            let request = match self.own_read() {
                Some(piece) => Request::Read(piece),
                None => self.job.request(&mut self.state.region)?,
            };
            let region = &mut self.state.region;
            match request {
                Request::Read(piece) => return Some(self.read(piece)),
                Request::Write(piece) => {
                    let words = self.state.buffer.start(D::whole_words(piece.len));
                    let (bytes, padding) = words.split_at_mut_checked(piece.len as usize)?;
                    fill_erased(padding);
                    self.job.fill(bytes);
                    return Some(Call::Write(region.pages.start + piece.offset, words));
                }
                Request::Erase(page) => {
                    let address = region.pages.start + page;
                    return Some(Call::Erase(address, address + D::PAGE));
                }
                Request::Survey(purpose) => self.state.survey.start(region, purpose),
            }
            // The job is asked again when the survey has no more to read.
            self.job.advance(region, None);
        }
    }

    /// Takes the result of the call, and gives back an error that ends the job.
    #[inline(always)]
    pub(crate) fn take<E>(&mut self, result: Result<(), E>) -> Result<(), E> {
        let read = match self.judge(result.is_ok()) {
            Finding::Open(_) => return Ok(()),
            Finding::DeviceFailed => return result,
            Finding::Readable => self.wanted,
            Finding::Unreadable => None,
        };
        self.wanted = None;
        let State {
            region,
            survey,
            buffer,
        } = &mut *self.state;
        let read = read.map(|piece| &*buffer.start(piece.len));
        match survey.is_running() {
            true => survey.advance(region, read),
            false => self.job.advance(region, read),
        }
        Ok(())
    }

    /// What an inquiry or a survey wants to read, while the job waits.
    #[inline(never)]
    fn own_read(&self) -> Option<Piece> {
        match (self.inquiry, self.wanted) {
            (Some(inquiry), Some(suspect)) => {
                Some(inquiry.next_read(&self.state.region.pages, suspect))
            }
            _ => self.state.survey.next_read(&self.state.region),
        }
    }

    #[inline(always)]
    fn read(&mut self, piece: Piece) -> Call<'_> {
        self.wanted.get_or_insert(piece);
        let words = self.state.buffer.start(D::whole_words(piece.len));
        Call::Read(self.state.region.pages.start + piece.offset, words)
    }

    #[inline(never)]
    fn judge(&mut self, succeeded: bool) -> Finding {
        let finding = match (self.inquiry.take(), succeeded) {
            (Some(inquiry), _) => inquiry.after_read(succeeded),
            (None, true) => Finding::Readable,
            (None, false) if self.wanted.is_some() => Finding::Open(Inquiry::default()),
            (None, false) => Finding::DeviceFailed,
        };
        if let Finding::Open(inquiry) = finding {
            self.inquiry = Some(inquiry);
        }
        finding
    }
}

impl<const BYTES: usize> Aligned<BYTES> {
    #[inline(always)]
    fn start(&mut self, len: u32) -> &mut [u8] {
        self.0.get_mut(..len as usize).unwrap_or_default()
    }
}
