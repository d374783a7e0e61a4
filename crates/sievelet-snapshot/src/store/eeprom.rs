use core::fmt::{self, Debug};

use embedded_storage::nor_flash::{
    ErrorType, NorFlash, NorFlashError, NorFlashErrorKind, ReadNorFlash,
};
use embedded_storage::{ReadStorage, Storage};

/// Lets a store use an EEPROM or FRAM, which overwrites bytes without an erase.
///
/// `PAGE` is the device's write page: 32 bytes for a 24C32, 64 for a 24C256. A power cut can spoil
/// a whole page, so the store writes each one whole, and once per save.
///
/// Its `erase` does nothing, which saves half the wear. A store does not mind; other users of
/// `NorFlash` would.
///
/// ```
/// use sievelet_snapshot::store::{Eeprom, Store};
///
/// fn open<S>(at24c32: S) -> Option<Store<Eeprom<S, 32>>>
/// where
///     S: embedded_storage::Storage<Error: core::fmt::Debug>,
/// {
///     Store::new(Eeprom::new(at24c32), 0..4_096).ok()
/// }
/// ```
#[derive(Clone, Debug)]
pub struct Eeprom<S, const PAGE: usize>(S);

impl<S, const PAGE: usize> Eeprom<S, PAGE> {
    /// Wraps a driver that has embedded-storage's `Storage`.
    #[must_use]
    pub const fn new(device: S) -> Self {
        Self(device)
    }

    /// The driver, for use outside the store's region.
    pub fn driver_mut(&mut self) -> &mut S {
        &mut self.0
    }

    /// Gives the driver back.
    #[must_use]
    pub fn into_driver(self) -> S {
        self.0
    }
}

/// The error of an [`Eeprom`]'s driver, as a flash error.
///
/// ```
/// use embedded_storage::nor_flash::{NorFlashError, NorFlashErrorKind};
/// use sievelet_snapshot::store::EepromError;
///
/// assert_eq!(EepromError("no acknowledge").kind(), NorFlashErrorKind::Other);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct EepromError<E>(pub E);

impl<E: Debug> fmt::Display for EepromError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the EEPROM failed: {:?}", self.0)
    }
}

impl<E: Debug> core::error::Error for EepromError<E> {}

impl<E: Debug> NorFlashError for EepromError<E> {
    fn kind(&self) -> NorFlashErrorKind {
        NorFlashErrorKind::Other
    }
}

impl<S: ReadStorage<Error: Debug>, const PAGE: usize> ErrorType for Eeprom<S, PAGE> {
    type Error = EepromError<S::Error>;
}

impl<S: ReadStorage<Error: Debug>, const PAGE: usize> ReadNorFlash for Eeprom<S, PAGE> {
    const READ_SIZE: usize = 1;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        self.0.read(offset, bytes).map_err(EepromError)
    }

    fn capacity(&self) -> usize {
        self.0.capacity()
    }
}

impl<S: Storage<Error: Debug>, const PAGE: usize> NorFlash for Eeprom<S, PAGE> {
    const WRITE_SIZE: usize = PAGE;
    const ERASE_SIZE: usize = PAGE;

    fn erase(&mut self, _from: u32, _to: u32) -> Result<(), Self::Error> {
        Ok(())
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        self.0.write(offset, bytes).map_err(EepromError)
    }
}

#[cfg(feature = "async")]
pub use asynchronous::AsyncEeprom;

#[cfg(feature = "async")]
mod asynchronous {
    use embedded_storage_async::nor_flash::{NorFlash, ReadNorFlash};
    use embedded_storage_async::{ReadStorage, Storage};

    use super::{Debug, EepromError, ErrorType};

    /// An [`Eeprom`](super::Eeprom) for an async driver.
    ///
    /// ```
    /// use sievelet_snapshot::store::{AsyncEeprom, AsyncStore};
    ///
    /// fn open<S>(at24c32: S) -> Option<AsyncStore<AsyncEeprom<S, 32>>>
    /// where
    ///     S: embedded_storage_async::Storage<Error: core::fmt::Debug>,
    /// {
    ///     AsyncStore::new(AsyncEeprom::new(at24c32), 0..4_096).ok()
    /// }
    /// ```
    #[derive(Clone, Debug)]
    pub struct AsyncEeprom<S, const PAGE: usize>(S);

    impl<S, const PAGE: usize> AsyncEeprom<S, PAGE> {
        /// Wraps a driver that has embedded-storage-async's `Storage`.
        #[must_use]
        pub const fn new(device: S) -> Self {
            Self(device)
        }

        /// The driver, for use outside the store's region.
        pub fn driver_mut(&mut self) -> &mut S {
            &mut self.0
        }

        /// Gives the driver back.
        #[must_use]
        pub fn into_driver(self) -> S {
            self.0
        }
    }

    impl<S: ReadStorage<Error: Debug>, const PAGE: usize> ErrorType for AsyncEeprom<S, PAGE> {
        type Error = EepromError<S::Error>;
    }

    impl<S: ReadStorage<Error: Debug>, const PAGE: usize> ReadNorFlash for AsyncEeprom<S, PAGE> {
        const READ_SIZE: usize = 1;

        async fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
            self.0.read(offset, bytes).await.map_err(EepromError)
        }

        fn capacity(&self) -> usize {
            self.0.capacity()
        }
    }

    impl<S: Storage<Error: Debug>, const PAGE: usize> NorFlash for AsyncEeprom<S, PAGE> {
        const WRITE_SIZE: usize = PAGE;
        const ERASE_SIZE: usize = PAGE;

        async fn erase(&mut self, _from: u32, _to: u32) -> Result<(), Self::Error> {
            Ok(())
        }

        async fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
            self.0.write(offset, bytes).await.map_err(EepromError)
        }
    }
}
