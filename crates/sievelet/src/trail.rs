//! Which of a sender's last 32 counters have come.

/// Bit `n` stands for the counter that is `n` below the highest. The highest has come whatever bit 0
/// says, so that no stored bits can let it pass twice.
#[derive(Clone, Copy)]
pub(crate) struct Trail(pub(crate) u32);

impl Trail {
    /// How many counters it covers, with the highest.
    pub(crate) const LENGTH: u32 = u32::BITS;
    pub(crate) const ONLY_THE_HIGHEST: Self = Self(1);

    /// The trail once a counter this far ahead has become the highest.
    #[inline(always)]
    pub(crate) fn moved_up(self, ahead: u32) -> Self {
        Self((self.0 | 1).unbounded_shl(ahead) | 1)
    }

    /// The trail with the counter that is this far behind, or `None` if that has come already.
    /// `behind` must be below `LENGTH`.
    #[inline(always)]
    pub(crate) fn filled_in(self, behind: u32) -> Option<Self> {
        let bit = 1_u32.wrapping_shl(behind);
        ((self.0 | 1) & bit == 0).then_some(Self(self.0 | bit))
    }
}
