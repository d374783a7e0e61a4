super::operations::store! {
    /// A [`Store`](super::Store) over an async
    /// [`NorFlash`](embedded_storage_async::nor_flash::NorFlash). It writes the same bytes.
    ///
    /// Dropping a save is as safe as a power cut. Dropping a load leaves the filter untouched or
    /// empty.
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
    AsyncStore, embedded_storage_async::nor_flash::NorFlash, [async], [.await]
}
