//! A list of device IDs that is larger than RAM. It is queried where it lies in flash, and
//! replaced piece by piece.
//!
//! The filter lets some strangers through: it spares the real check, and does not replace it.

mod list;
mod place;
#[cfg(test)]
mod tests;

use embedded_io::Write;
use protocol::allowlist::{Reply, Request};

use crate::Board;
use crate::link::Link;
use crate::mapped::MappedFlash;
use list::List;

/// The store takes all of `flash`, which needs room for two lists.
pub fn run(board: Board<impl Write>, flash: impl MappedFlash) -> ! {
    let mut list = List::boot(flash);
    Link::open(board).serve(|request| answer(&mut list, request))
}

fn answer(list: &mut List<impl MappedFlash>, request: Request) -> Reply {
    match request {
        Request::Check(id) => match list.lookup() {
            Some(contains) => Reply::Allowed(contains(&id)),
            None => Reply::NoList,
        },
        Request::Count(ids) => match list.lookup() {
            Some(contains) => Reply::Count(ids.count_where(contains)),
            None => Reply::NoList,
        },
        Request::Begin => {
            list.begin();
            Reply::More
        }
        Request::Piece(piece) => match list.receive(&piece) {
            Ok(false) => Reply::More,
            Ok(true) => Reply::Replaced,
            Err(refusal) => Reply::Refused(refusal),
        },
    }
}
