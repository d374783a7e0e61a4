//! Each way to keep a filter's snapshot in NOR flash, behind one interface.

use core::ops::Range;
use core::pin::{Pin, pin};
use core::task::{Context, Poll, Waker};

use embedded_storage::nor_flash::{ErrorType, NorFlash};
use embedded_storage_async::nor_flash as asynchronous;
use sequential_storage::cache::key_pointers::ArrayKeyPointers;
use sequential_storage::cache::page_pointers::ArrayPagePointers;
use sequential_storage::cache::page_states::ArrayPageStates;
use sequential_storage::cache::{Cache, CacheImpl, Uncached};
use sequential_storage::map::{MapConfig, MapStorage, SerializationError, Value};
use sievelet::raw::{Parts, PartsMut};
use sievelet_snapshot::store::{AsyncStore, Store};
use sievelet_snapshot::{restore, save};

/// As on an nRF52 or an SPI chip. The peer's items cannot be longer than a page.
pub const PAGE: usize = 4_096;
pub const PAGES: usize = 16;
const REGION: Range<u32> = 0..(PAGES * PAGE) as u32;
/// The one key of the peer's map.
const KEY: u8 = 0;

/// `load` and `save` tell whether they worked. Only the peer uses their buffer.
pub trait Keeper<F>: Sized {
    #[allow(dead_code, reason = "an image that is never run lends no buffer")]
    fn buffer_bytes(_snapshot_bytes: usize) -> usize {
        0
    }
    fn open(flash: F) -> Option<Self>;
    fn load(&mut self, filter: &mut impl PartsMut, buffer: &mut [u8]) -> bool;
    fn save(&mut self, filter: &impl Parts, buffer: &mut [u8]) -> bool;
}

/// What a program does with a keeper.
pub trait Visitor {
    type Flash: NorFlash;

    fn visit<K: Keeper<Self::Flash>>(self);
}

/// Visits the keeper that `cfg(with = "..")` names. An image has one, so that they share no code.
pub fn visit_chosen<V: Visitor>(visitor: V) {
    if cfg!(with = "blocking") {
        visitor.visit::<Store<_>>();
    } else if cfg!(with = "async") {
        visitor.visit::<AsyncStore<_>>();
    } else if cfg!(with = "peer") {
        visitor.visit::<MapStorage<_, _, NoCache>>();
    } else if cfg!(with = "cached-peer") {
        visitor.visit::<MapStorage<_, _, EveryCache>>();
    }
}

impl<F: NorFlash> Keeper<F> for Store<F> {
    fn open(flash: F) -> Option<Self> {
        Self::new(flash, REGION).ok()
    }

    fn load(&mut self, filter: &mut impl PartsMut, _: &mut [u8]) -> bool {
        matches!(self.load(filter), Ok(Some(_)))
    }

    fn save(&mut self, filter: &impl Parts, _: &mut [u8]) -> bool {
        self.save(filter).is_ok()
    }
}

impl<F: NorFlash> Keeper<F> for AsyncStore<Prompt<F>> {
    fn open(flash: F) -> Option<Self> {
        Self::new(Prompt(flash), REGION).ok()
    }

    fn load(&mut self, filter: &mut impl PartsMut, _: &mut [u8]) -> bool {
        matches!(finish(pin!(self.load(filter))), Ok(Some(_)))
    }

    fn save(&mut self, filter: &impl Parts, _: &mut [u8]) -> bool {
        finish(pin!(self.save(filter))).is_ok()
    }
}

type NoCache = Cache<Uncached, Uncached, Uncached, u8>;
type EveryCache =
    Cache<ArrayPageStates<PAGES>, ArrayPagePointers<PAGES>, ArrayKeyPointers<u8, 1>, u8>;

trait EmptyCache: CacheImpl<u8> {
    fn empty() -> Self;
}

impl EmptyCache for NoCache {
    fn empty() -> Self {
        Self::new_uncached()
    }
}

impl EmptyCache for EveryCache {
    fn empty() -> Self {
        let (states, pointers) = (ArrayPageStates::new(), ArrayPagePointers::new());
        Self::new(states, pointers, ArrayKeyPointers::new())
    }
}

impl<F: NorFlash, C: EmptyCache> Keeper<F> for MapStorage<u8, Prompt<F>, C> {
    fn buffer_bytes(snapshot_bytes: usize) -> usize {
        (size_of_val(&KEY) + snapshot_bytes).next_multiple_of(F::WRITE_SIZE)
    }

    fn open(flash: F) -> Option<Self> {
        let config = const { MapConfig::new(REGION) };
        Some(Self::new(Prompt(flash), config, C::empty()))
    }

    fn load(&mut self, filter: &mut impl PartsMut, buffer: &mut [u8]) -> bool {
        let fetched = finish(pin!(self.fetch_item::<&[u8]>(buffer, &KEY)));
        matches!(fetched, Ok(Some(bytes)) if restore(filter, bytes).is_ok())
    }

    fn save(&mut self, filter: &impl Parts, buffer: &mut [u8]) -> bool {
        finish(pin!(self.store_item(buffer, &KEY, &Saved(filter)))).is_ok()
    }
}

/// Saves straight into the peer's buffer, which spares it a second buffer and a copy.
struct Saved<'a, F>(&'a F);

impl<F: Parts> Value<'_> for Saved<'_, F> {
    fn serialize_into(&self, buffer: &mut [u8]) -> Result<usize, SerializationError> {
        let saved = save(self.0, buffer).map(<[u8]>::len);
        saved.map_err(|_| SerializationError::BufferTooSmall)
    }

    /// It is fetched as bytes, so that the filter is restored in place.
    fn deserialize_from(_: &[u8]) -> Result<(Self, usize), SerializationError> {
        Err(SerializationError::InvalidFormat)
    }
}

#[inline(always)]
fn finish<T>(mut future: Pin<&mut impl Future<Output = T>>) -> T {
    let context = &mut Context::from_waker(Waker::noop());
    loop {
        if let Poll::Ready(output) = future.as_mut().poll(context) {
            return output;
        }
    }
}

/// A blocking driver as an async one that never has to wait.
struct Prompt<F>(F);

impl<F: ErrorType> ErrorType for Prompt<F> {
    type Error = F::Error;
}

impl<F: NorFlash> asynchronous::ReadNorFlash for Prompt<F> {
    const READ_SIZE: usize = F::READ_SIZE;

    async fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), F::Error> {
        self.0.read(offset, bytes)
    }

    fn capacity(&self) -> usize {
        self.0.capacity()
    }
}

impl<F: NorFlash> asynchronous::NorFlash for Prompt<F> {
    const WRITE_SIZE: usize = F::WRITE_SIZE;
    const ERASE_SIZE: usize = F::ERASE_SIZE;

    async fn erase(&mut self, from: u32, to: u32) -> Result<(), F::Error> {
        self.0.erase(from, to)
    }

    async fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), F::Error> {
        self.0.write(offset, bytes)
    }
}
