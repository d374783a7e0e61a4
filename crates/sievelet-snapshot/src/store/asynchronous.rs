use core::fmt;
use core::ops::Range;

use embedded_storage_async::nor_flash::NorFlash;
use sievelet::raw::{Parts, PartsMut};

use super::job::Job;
use super::layout::{DEFAULT_BUFFER, Pages, Sizes};
use super::read::{Loading, Surveying};
use super::run::{Call, Runner, State};
use super::write::source::{self, Source};
use super::write::{Receiving, Repairing, Saving};
use super::{Error, Pieces, Stored};
use crate::KeyType;
use crate::encoder::{Encoder, Plain};

/// A [`Store`](super::Store) over an async
/// [`NorFlash`]. It writes the same bytes.
///
/// Dropping a save is as safe as a power cut, if the driver's own futures may be dropped. Dropping a
/// load leaves the filter untouched or empty.
///
/// ```
/// use embedded_storage_async::nor_flash::NorFlash;
/// use sievelet_snapshot::store::{AsyncStore, Error};
///
/// type Recent = sievelet::Dedup![last: 256, rate: 0.001];
///
/// async fn boot<F: NorFlash>(flash: F, recent: &mut Recent) -> Result<bool, Error<F::Error>> {
///     let mut store = AsyncStore::new(flash, 0..0x8000)?;
///     Ok(store.load(recent).await?.is_some())
/// }
/// ```
pub struct AsyncStore<F, const BUFFER: usize = DEFAULT_BUFFER> {
    flash: F,
    state: State<Self, BUFFER>,
    key_type: KeyType,
}

impl<F: NorFlash> AsyncStore<F> {
    /// As [`Store::new`](super::Store::new).
    ///
    /// # Errors
    ///
    /// The same.
    pub fn new(flash: F, region: Range<u32>) -> Result<Self, Error<F::Error>> {
        Self::with_buffer_size(flash, region)
    }
}

impl<F: NorFlash, const BUFFER: usize> AsyncStore<F, BUFFER> {
    /// As [`Store::with_buffer_size`](super::Store::with_buffer_size).
    ///
    /// # Errors
    ///
    /// The same.
    pub fn with_buffer_size(flash: F, region: Range<u32>) -> Result<Self, Error<F::Error>> {
        let pages = Pages::new(region, flash.capacity()).ok_or(Error::BadRegion)?;
        Ok(Self {
            state: State::new(pages),
            flash,
            key_type: KeyType::UNTAGGED,
        })
    }

    /// Tags the filters that it saves, and refuses a snapshot with another tag.
    #[must_use]
    pub fn key_type(self, key_type: KeyType) -> Self {
        Self { key_type, ..self }
    }

    /// The device, for use outside the region.
    pub fn flash_mut(&mut self) -> &mut F {
        &mut self.flash
    }

    /// Gives the device back.
    #[must_use]
    pub fn into_flash(self) -> F {
        self.flash
    }

    /// As [`Store::save`](super::Store::save).
    ///
    /// # Errors
    ///
    /// The same.
    pub async fn save(
        &mut self,
        filter: &(impl Parts + ?Sized),
    ) -> Result<Stored, Error<F::Error>> {
        let mut encoder = Encoder::new(filter, self.key_type, Plain);
        self.write(source::screened(&mut encoder)?).await
    }

    /// As [`Store::save_snapshot`](super::Store::save_snapshot).
    ///
    /// For a filter behind a mutex, prefer to clone it under the lock and [`save`](Self::save) the
    /// clone afterwards. Making a snapshot holds the lock far longer than a copy does.
    ///
    /// # Errors
    ///
    /// The same.
    pub async fn save_snapshot(&mut self, bytes: &[u8]) -> Result<Stored, Error<F::Error>> {
        let mut snapshot = source::loadable(bytes, self.key_type)?;
        self.write(source::screened(&mut snapshot)?).await
    }

    /// As [`Store::save_piece`](super::Store::save_piece). If its future is dropped, `pieces`
    /// expects the start of a snapshot again.
    ///
    /// # Errors
    ///
    /// The same.
    pub async fn save_piece(
        &mut self,
        pieces: &mut Pieces<BUFFER>,
        piece: &[u8],
    ) -> Result<Option<Stored>, Error<F::Error>> {
        let mut receiving = Receiving::new(pieces, piece);
        receiving.resume(&mut self.state.region, self.key_type)?;
        self.run(&mut receiving).await.map_err(Error::Flash)?;
        receiving.result(&self.state.region)
    }

    /// As [`Store::clear`](super::Store::clear).
    ///
    /// # Errors
    ///
    /// The same.
    pub async fn clear(&mut self) -> Result<(), Error<F::Error>> {
        self.write(&mut source::nothing()).await.map(drop)
    }

    /// As [`Store::newest`](super::Store::newest).
    ///
    /// # Errors
    ///
    /// The same.
    pub async fn newest(&mut self) -> Result<Option<Stored>, Error<F::Error>> {
        self.run(&mut Surveying::default())
            .await
            .map_err(Error::Flash)?;
        self.state.region.found()
    }

    /// As [`Store::repair`](super::Store::repair).
    ///
    /// # Errors
    ///
    /// The same.
    pub async fn repair(&mut self) -> Result<Option<Stored>, Error<F::Error>> {
        let mut repairing = Repairing::new();
        self.run(&mut repairing).await.map_err(Error::Flash)?;
        repairing.result(&self.state.region)
    }

    /// As [`Store::load`](super::Store::load).
    ///
    /// # Errors
    ///
    /// The same.
    pub async fn load(
        &mut self,
        filter: &mut impl PartsMut,
    ) -> Result<Option<Stored>, Error<F::Error>> {
        let mut loading = Loading::new(filter, self.key_type);
        self.run(&mut loading).await.map_err(Error::Flash)?;
        loading.result(&self.state.region)
    }

    async fn write(&mut self, source: &mut impl Source) -> Result<Stored, Error<F::Error>> {
        let mut saving = Saving::new(source, &self.state.region);
        self.run(&mut saving).await.map_err(Error::Flash)?;
        saving.result(&self.state.region)
    }

    async fn run(&mut self, job: &mut impl Job<Self>) -> Result<(), F::Error> {
        let mut runner = Runner::new(job, &mut self.state);
        while let Some(call) = runner.next_call() {
            let result = match call {
                Call::Read(address, bytes) => self.flash.read(address, bytes).await,
                Call::Write(address, bytes) => self.flash.write(address, bytes).await,
                Call::Erase(from, to) => self.flash.erase(from, to).await,
            };
            runner.take(result)?;
        }
        Ok(())
    }
}

impl<F: NorFlash, const BUFFER: usize> Sizes for AsyncStore<F, BUFFER> {
    const READ_SIZE: usize = F::READ_SIZE;
    const WRITE_SIZE: usize = F::WRITE_SIZE;
    const ERASE_SIZE: usize = F::ERASE_SIZE;
    const BUFFER_SIZE: usize = BUFFER;
}

impl<F, const BUFFER: usize> fmt::Debug for AsyncStore<F, BUFFER> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (start, len) = (self.state.region.pages.start, self.state.region.pages.len);
        write!(f, "AsyncStore({start:#x}..{:#x})", start + len)
    }
}
