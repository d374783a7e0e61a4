super::operations::store! {
    /// Keeps one filter in a region of a blocking [`NorFlash`](embedded_storage::nor_flash::NorFlash).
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
    Store, embedded_storage::nor_flash::NorFlash, [], []
}
