//! The parts of a load that do not touch the device.

use sievelet::raw::{Inconsistent, Parts, PartsMut};

use crate::fault::Fault;
use crate::header::RawHeader;

/// Checks that a stored header describes `filter`, and the `byte_len` bytes that its label does.
#[inline(always)]
pub(super) fn expect<'a>(
    header: &'a [u8],
    byte_len: u32,
    filter: &impl Parts,
) -> Result<RawHeader<'a>, Fault> {
    let header = RawHeader::new(header)?;
    header.expect(filter)?;
    // A store never compresses.
    if header.is_compressed() || header.byte_len() != byte_len as usize {
        return Err(Fault::Inconsistent);
    }
    Ok(header)
}

/// A filter whose table is being overwritten. An error or a dropped future leaves it empty.
pub(super) struct Loading<'a, F: PartsMut>(pub(super) &'a mut F);

impl<F: PartsMut> Loading<'_, F> {
    #[inline(never)]
    pub(super) fn finish(self, seed: u32, registers: &[u32]) -> Result<(), Inconsistent> {
        core::mem::ManuallyDrop::new(self).0.adopt(seed, registers)
    }
}

impl<F: PartsMut> Drop for Loading<'_, F> {
    fn drop(&mut self) {
        self.0.discard();
    }
}
