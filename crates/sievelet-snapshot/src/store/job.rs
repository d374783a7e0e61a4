//! A job is a load, a save or a repair. It asks for reads, writes and erases, and never touches the
//! device, so the blocking and the async store run the same code.

use super::layout::Piece;
use super::region::Region;

#[derive(Clone, Copy)]
pub(crate) enum Request {
    Read(Piece),
    Write(Piece),
    /// Erase the page at this offset.
    Erase(u32),
    /// Bring what is known of the region up to date.
    Survey(Purpose),
}

/// Why a survey is wanted.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    /// The newest record is checked again, and gives way to an older one if it is damaged.
    Load,
    /// A record that the store has proven gives way only to a later one.
    Save,
    /// As `Save`, in a single round.
    Confirm,
}

pub(crate) trait Job<D> {
    /// What to do next, or `None` if the job is over.
    fn request(&mut self, region: &mut Region<D>) -> Option<Request>;

    /// Supplies the bytes of the write that it has asked for. They hold what was last read.
    fn fill(&mut self, _bytes: &mut [u8]) {}

    /// Moves on, once the request has been carried out. `read` has the bytes of a read, unless that
    /// place is unreadable.
    fn advance(&mut self, region: &mut Region<D>, read: Option<&[u8]>);
}
