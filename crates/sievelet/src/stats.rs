/// The health of a window filter or a [`History`](struct@crate::History), small enough to log or
/// send. With postcard it takes from 4 to 18 bytes, and its fields will not change.
///
/// ```
/// let mut heard = <sievelet::TimedDedup![last: 2, exact: u32, within: 9_000]>::new();
/// for id in 0..5_u32 {
///     let _ = heard.observe(&id, 0);
/// }
/// let stats = heard.stats();
/// assert_eq!((stats.len, stats.capacity, stats.pushed_out), (2, 2, 3));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Stats {
    /// How many places were taken at the last call.
    pub len: u32,
    /// How many places there are.
    pub capacity: u32,
    /// How many keys had to leave before they expired. If this grows, there are too few places.
    /// It is 0 for a `Dedup`, which has no clock to tell whether a key left too soon.
    pub pushed_out: u32,
    /// How many keys met a full chain: see [`Dedup::refused`](crate::Dedup::refused). It is 0 for
    /// an exact filter, a `History` and the types built on one, which have no such limit.
    pub refused: u32,
}
