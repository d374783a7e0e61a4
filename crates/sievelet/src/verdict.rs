/// Whether a key is new, or a copy of one that came before.
///
/// ```
/// use sievelet::{Dedup, Verdict};
///
/// let mut recent = <Dedup![last: 8, exact: u32]>::new();
/// let verdicts = [1_u32, 1].map(|key| recent.observe(&key));
/// assert_eq!(verdicts, [Verdict::New, Verdict::Duplicate]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use = "the key is remembered either way: act on the verdict"]
pub enum Verdict {
    /// Certainly not in the window, and now remembered.
    New,
    /// In the window, or a false positive. Nothing was remembered or refreshed.
    Duplicate,
}
