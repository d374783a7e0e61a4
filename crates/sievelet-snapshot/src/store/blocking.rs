use core::fmt;
use core::ops::Range;

use embedded_storage::nor_flash::NorFlash;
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

/// Keeps one filter in a region of a blocking [`NorFlash`].
///
/// ```
/// use embedded_storage::nor_flash::NorFlash;
/// use sievelet_snapshot::store::{Error, Store};
///
/// type Peers = sievelet::Cuckoo![keys: 1_000, rate: 0.001];
///
/// fn forget_peer<F: NorFlash>(
///     store: &mut Store<F>,
///     peers: &mut Peers,
///     peer: u32,
/// ) -> Result<(), Error<F::Error>> {
///     if peers.remove(&peer) {
///         store.save(peers)?;
///     }
///     Ok(())
/// }
/// ```
pub struct Store<F, const BUFFER: usize = DEFAULT_BUFFER> {
    flash: F,
    state: State<Self, BUFFER>,
    key_type: KeyType,
}

impl<F: NorFlash> Store<F> {
    /// A store in these addresses of `flash`, which must be whole erase pages. Nothing is read or
    /// written yet. Saving gives [`Error::RegionTooSmall`] unless the region has room for two saves.
    ///
    /// # Errors
    ///
    /// [`Error::BadRegion`].
    pub fn new(flash: F, region: Range<u32>) -> Result<Self, Error<F::Error>> {
        Self::with_buffer_size(flash, region)
    }
}

impl<F: NorFlash, const BUFFER: usize> Store<F, BUFFER> {
    /// As [`new`](Self::new), moving `BUFFER` bytes at a time instead of 64: for a device whose
    /// writes are larger than that, or faster when they are.
    ///
    /// # Errors
    ///
    /// [`Error::BadRegion`].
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

    /// Stores the filter, and reads it back. After `Ok`, a load gives this snapshot. After an error
    /// or a power cut, it gives this one or the one before.
    ///
    /// Where the device does not keep what is written, the save tries further on, for up to one lap
    /// of the region.
    ///
    /// # Errors
    ///
    /// The device's, [`Error::RegionTooSmall`], [`Error::NoRoom`], [`Error::NotWritten`],
    /// [`Error::Exhausted`] or [`Error::HoldsLabel`].
    pub fn save(&mut self, filter: &(impl Parts + ?Sized)) -> Result<Stored, Error<F::Error>> {
        let mut encoder = Encoder::new(filter, self.key_type, Plain);
        self.write(source::screened(&mut encoder)?)
    }

    /// As [`save`](Self::save), for the snapshot at the start of `bytes`, such as one that
    /// [`sievelet_snapshot::save`](crate::save) made.
    ///
    /// For a filter behind a mutex, prefer to clone it under the lock and `save` the clone afterwards.
    /// Making a snapshot computes a checksum, and so holds the lock far longer than a copy does.
    ///
    /// The store does not add its tag to these bytes, and any store loads an untagged snapshot. To
    /// have the key type checked, make them with [`Save::key_type`](crate::Save::key_type).
    ///
    /// # Errors
    ///
    /// As `save`. Also [`Error::Snapshot`], with nothing written, if the bytes are no intact
    /// snapshot, are compressed, or have another tag than the store.
    pub fn save_snapshot(&mut self, bytes: &[u8]) -> Result<Stored, Error<F::Error>> {
        let mut snapshot = source::loadable(bytes, self.key_type)?;
        self.write(source::screened(&mut snapshot)?)
    }

    /// Takes the next piece of a snapshot that is too large for RAM. Pieces may have any length.
    ///
    /// It gives `None` while more is needed, and `Some` once the snapshot is complete, checked and
    /// saved. Bytes after its end in that last piece are ignored. Until that call the snapshot
    /// before it stays the newest, and can be loaded or queried in place.
    ///
    /// After `Some` or an error, `pieces` expects the start of a snapshot again.
    ///
    /// ```
    /// use embedded_storage::nor_flash::NorFlash;
    /// use sievelet_snapshot::store::{Error, Pieces, Store, Stored};
    ///
    /// /// `None` if the packets end before the snapshot does.
    /// fn download<F: NorFlash>(
    ///     store: &mut Store<F>,
    ///     packets: impl Iterator<Item = [u8; 50]>,
    /// ) -> Result<Option<Stored>, Error<F::Error>> {
    ///     let mut pieces = Pieces::new();
    ///     for packet in packets {
    ///         if let Some(stored) = store.save_piece(&mut pieces, &packet)? {
    ///             return Ok(Some(stored));
    ///         }
    ///     }
    ///     Ok(None)
    /// }
    /// ```
    ///
    /// # Errors
    ///
    /// As [`save_snapshot`](Self::save_snapshot). A wrong header is refused before anything is
    /// erased. [`Error::Interrupted`] if the store saved something else between two pieces.
    ///
    /// The earlier pieces are gone, so a page that does not keep its bytes gives
    /// [`Error::NotWritten`] at once. The store's next save starts beyond that page.
    pub fn save_piece(
        &mut self,
        pieces: &mut Pieces<BUFFER>,
        piece: &[u8],
    ) -> Result<Option<Stored>, Error<F::Error>> {
        let mut receiving = Receiving::new(pieces, piece);
        receiving.resume(&mut self.state.region, self.key_type)?;
        self.run(&mut receiving).map_err(Error::Flash)?;
        receiving.result(&self.state.region)
    }

    /// Makes later loads find nothing, as safely as a save. It does not wipe the region.
    ///
    /// # Errors
    ///
    /// As [`save`](Self::save).
    pub fn clear(&mut self) -> Result<(), Error<F::Error>> {
        self.write(&mut source::nothing()).map(drop)
    }

    /// Finds the latest intact snapshot. `None` if the region is blank or cleared, or no save to it
    /// was ever completed.
    ///
    /// # Errors
    ///
    /// The device's, or `BadChecksum` if every completed snapshot has been damaged, or reads are
    /// too unsteady to tell.
    pub fn newest(&mut self) -> Result<Option<Stored>, Error<F::Error>> {
        self.run(&mut Surveying::default()).map_err(Error::Flash)?;
        self.state.region.found()
    }

    /// As [`newest`](Self::newest), but the snapshot is always [whole](Stored::is_whole), so it can
    /// be queried where it lies. Call it at boot.
    ///
    /// If a power cut left the snapshot in two parts, this joins them. That needs no RAM for the
    /// snapshot, and is itself safe against power cuts. Otherwise it writes nothing.
    ///
    /// # Errors
    ///
    /// As `newest`. Also [`Error::NotWritten`], after which `load` still reads the two parts.
    pub fn repair(&mut self) -> Result<Option<Stored>, Error<F::Error>> {
        let mut repairing = Repairing::new();
        self.run(&mut repairing).map_err(Error::Flash)?;
        repairing.result(&self.state.region)
    }

    /// Restores the [`newest`](Self::newest) snapshot into `filter`. After a reboot, call a
    /// `TimedDedup`'s [`resume`](sievelet::TimedDedup::resume) next.
    ///
    /// # Errors
    ///
    /// As `newest`. Also `OtherKind`, `OtherShape` or `OtherKeyType`, if the snapshot is of another
    /// filter. After an error `filter` is untouched, as it is with `None`. Only if the device fails
    /// while the table is being copied, having just read it well, is `filter` left empty.
    pub fn load(&mut self, filter: &mut impl PartsMut) -> Result<Option<Stored>, Error<F::Error>> {
        let mut loading = Loading::new(filter, self.key_type);
        self.run(&mut loading).map_err(Error::Flash)?;
        loading.result(&self.state.region)
    }

    #[inline(never)]
    fn write(&mut self, source: &mut impl Source) -> Result<Stored, Error<F::Error>> {
        let mut saving = Saving::new(source, &self.state.region);
        self.run(&mut saving).map_err(Error::Flash)?;
        saving.result(&self.state.region)
    }

    #[inline(always)]
    fn run(&mut self, job: &mut impl Job<Self>) -> Result<(), F::Error> {
        let mut runner = Runner::new(job, &mut self.state);
        while let Some(call) = runner.next_call() {
            let result = match call {
                Call::Read(address, bytes) => self.flash.read(address, bytes),
                Call::Write(address, bytes) => self.flash.write(address, bytes),
                Call::Erase(from, to) => self.flash.erase(from, to),
            };
            runner.take(result)?;
        }
        Ok(())
    }
}

impl<F: NorFlash, const BUFFER: usize> Sizes for Store<F, BUFFER> {
    const READ_SIZE: usize = F::READ_SIZE;
    const WRITE_SIZE: usize = F::WRITE_SIZE;
    const ERASE_SIZE: usize = F::ERASE_SIZE;
    const BUFFER_SIZE: usize = BUFFER;
}

impl<F, const BUFFER: usize> fmt::Debug for Store<F, BUFFER> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (start, len) = (self.state.region.pages.start, self.state.region.pages.len);
        write!(f, "Store({start:#x}..{:#x})", start + len)
    }
}
