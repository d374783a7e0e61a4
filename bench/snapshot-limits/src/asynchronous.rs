//! The async store. A future lies in its task, so its size is told apart from a poll's stack.

use core::hint::black_box;
use core::pin::pin;
use core::task::{Context, Poll, Waker};

use embedded_storage::nor_flash as blocking;
use embedded_storage_async::nor_flash::{NorFlash, ReadNorFlash};
use sievelet::raw::PartsMut;
use sievelet_snapshot::store::{AsyncStore, Pieces};

use crate::flash::{self, Flash};
use crate::operations::{OTHER, is_refilled};
use crate::stack::{measure, report};

#[inline(never)]
pub fn in_flash(name: &str, filter: &mut impl PartsMut) {
    let mut flash = Flash([0; _]);
    let Ok(mut store) = AsyncStore::new(&mut flash, black_box(0..flash::BYTES)) else {
        return report("AsyncStore::new", name, 0, false);
    };
    run("AsyncStore::clear", name, store.clear());
    run(
        "AsyncStore::save_snapshot",
        name,
        store.save_snapshot(OTHER),
    );
    let pieces = &mut Pieces::new();
    run(
        "AsyncStore::save_piece",
        name,
        store.save_piece(pieces, OTHER),
    );
    run("AsyncStore::repair", name, store.repair());
    run("AsyncStore::save", name, store.save(filter));
    filter.discard();
    run("AsyncStore::load", name, store.load(filter));
    if !is_refilled(filter) {
        report("AsyncStore::load", name, 0, false);
    }
}

fn run<T, E>(operation: &str, name: &str, future: impl Future<Output = Result<T, E>>) {
    report("size of a future", name, size_of_val(&future), true);
    let (mut future, mut context) = (pin!(future), Context::from_waker(Waker::noop()));
    measure(
        operation,
        name,
        &mut || matches!(&future.as_mut().poll(&mut context), Poll::Ready(result) if black_box(result).is_ok()),
    );
}

impl ReadNorFlash for Flash {
    const READ_SIZE: usize = <Self as blocking::ReadNorFlash>::READ_SIZE;

    async fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        blocking::ReadNorFlash::read(self, offset, bytes)
    }

    fn capacity(&self) -> usize {
        self.0.len()
    }
}

impl NorFlash for Flash {
    const WRITE_SIZE: usize = <Self as blocking::NorFlash>::WRITE_SIZE;
    const ERASE_SIZE: usize = <Self as blocking::NorFlash>::ERASE_SIZE;

    async fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        blocking::NorFlash::erase(self, from, to)
    }

    async fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        blocking::NorFlash::write(self, offset, bytes)
    }
}
