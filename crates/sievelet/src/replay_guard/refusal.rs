use core::error::Error;
use core::fmt;

/// Why a [`ReplayGuard`](struct@crate::ReplayGuard) refuses a counter. Nothing has changed.
///
/// ```
/// let mut guard = <sievelet::ReplayGuard![key: u16, counter: u32, senders: 1]>::new();
/// guard.accept(&7, 100)?;
/// assert_eq!(guard.accept(&8, 1), Err(sievelet::Refusal::Full));
/// # Ok::<(), sievelet::Refusal>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Refusal {
    /// It has accepted this counter before.
    Seen,
    /// The counter is 32 or more behind the sender's highest, so it cannot tell.
    TooOld,
    /// The sender is new, and every place is taken. Or the guard is [shut](crate::ReplayGuard::shut).
    Full,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Seen => "the counter has been accepted before",
            Self::TooOld => "the counter is 32 or more behind the sender's highest",
            Self::Full => "the guard has no place for a new sender",
        })
    }
}

impl Error for Refusal {}
