//! Devices that panic at any breach of their rules, and lose power when told to.

use std::ops::Range;

use embassy_futures::yield_now;
use embedded_storage::nor_flash::{
    ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash, check_erase, check_read, check_write,
};
use embedded_storage::{ReadStorage, Storage};
use embedded_storage_async::nor_flash as asynchronous;
use fastrand::Rng;
use sievelet_snapshot::store::Eeprom;

pub const POWER_CUT: NorFlashErrorKind = NorFlashErrorKind::Other;

/// What a cut leaves of the operation that it interrupts.
#[derive(Clone, Copy, Debug)]
pub enum Tear {
    /// The bytes before the cut are done, and the rest look untouched.
    Clean,
    /// As `Clean`, with some of the bits of the word at the cut.
    Word,
    /// Any byte of the operation may have only some of its bits.
    Scattered,
    /// All is done but a bit of the byte at the cut.
    OneBit,
    /// The whole operation's bytes are noise.
    Noise,
    /// All is done, and the caller never learns of it.
    Finished,
}

pub const TEARS: [Tear; 6] = [
    Tear::Clean,
    Tear::Word,
    Tear::Scattered,
    Tear::OneBit,
    Tear::Noise,
    Tear::Finished,
];

/// The cells of a device, and its supply.
#[derive(Clone)]
pub struct Cells {
    pub bytes: Vec<u8>,
    /// Whether each byte has been fully erased, and not written since.
    erased: Vec<bool>,
    /// How often each byte has been erased, or for an EEPROM written.
    pub wear: Vec<u32>,
    /// Bytes that take no writes.
    pub worn_out: Range<usize>,
    /// The reads that will succeed.
    pub reads_left: usize,
    /// One read gets a wrong bit in every byte: the one after which this many are left.
    pub garbled_at: Option<usize>,
    /// After how many more bytes the power fails, and how.
    pub cut: Option<(usize, Tear)>,
    pub powered: bool,
    pub rng: Rng,
}

impl Cells {
    fn new(len: usize, blank: u8) -> Self {
        Self {
            bytes: vec![blank; len],
            erased: vec![false; len],
            wear: vec![0; len],
            worn_out: 0..0,
            reads_left: usize::MAX,
            garbled_at: None,
            cut: None,
            powered: true,
            rng: Rng::with_seed(1),
        }
    }

    pub fn power_on(&mut self) {
        (self.cut, self.powered) = (None, true);
    }

    fn read(&mut self, start: usize, bytes: &mut [u8]) -> Result<(), NorFlashErrorKind> {
        self.reads_left = self.reads_left.checked_sub(1).ok_or(POWER_CUT)?;
        bytes.copy_from_slice(&self.bytes[start..][..bytes.len()]);
        if self.garbled_at == Some(self.reads_left) {
            bytes.iter_mut().for_each(|byte| *byte ^= 4);
        }
        self.powered.then_some(()).ok_or(POWER_CUT)
    }

    fn change(&mut self, start: usize, new: &[u8], word: usize) -> Result<(), NorFlashErrorKind> {
        assert!(self.powered, "the store went on after an error");
        let cut = self.cut.filter(|&(left, _)| left < new.len());
        for (index, &new) in new.iter().enumerate() {
            let (old, noise) = (self.bytes[start + index], self.rng.u8(..));
            let partly = old & noise | new & !noise;
            let value = match cut {
                None | Some((_, Tear::Finished)) => new,
                Some((at, Tear::Word)) if index / word == at / word => partly,
                Some((at, Tear::Clean | Tear::Word)) => [old, new][usize::from(index < at)],
                Some((_, Tear::Scattered)) => [partly, new][usize::from(self.rng.u8(..16) > 0)],
                Some((at, Tear::OneBit)) => new ^ u8::from(index == at) << (noise % 8),
                Some((_, Tear::Noise)) => noise,
            };
            if !self.worn_out.contains(&(start + index)) {
                self.bytes[start + index] = value;
            }
        }
        self.powered = cut.is_none();
        self.cut = self
            .cut
            .map(|(left, tear)| (left.saturating_sub(new.len()), tear));
        self.powered.then_some(()).ok_or(POWER_CUT)
    }

    fn wear_out(&mut self, range: Range<usize>) {
        self.wear[range].iter_mut().for_each(|count| *count += 1);
    }
}

/// A device whose cells a test can get at.
pub trait Device: NorFlash<Error: PartialEq> + Clone {
    fn blank(len: usize, blank: u8) -> Self;
    fn cells(&mut self) -> &mut Cells;
}

#[derive(Clone)]
pub struct Nor<const READ: usize, const WRITE: usize, const ERASE: usize>(pub Cells);

impl<const R: usize, const W: usize, const E: usize> Device for Nor<R, W, E> {
    fn blank(len: usize, blank: u8) -> Self {
        Self(Cells::new(len, blank))
    }

    fn cells(&mut self) -> &mut Cells {
        &mut self.0
    }
}

impl<const R: usize, const W: usize, const E: usize> ErrorType for Nor<R, W, E> {
    type Error = NorFlashErrorKind;
}

impl<const R: usize, const W: usize, const E: usize> ReadNorFlash for Nor<R, W, E> {
    const READ_SIZE: usize = R;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        check_read(self, offset, bytes.len()).unwrap();
        assert!(bytes.as_ptr().addr().is_multiple_of(4), "unfit for DMA");
        self.0.read(offset as usize, bytes)
    }

    fn capacity(&self) -> usize {
        self.0.bytes.len()
    }
}

impl<const R: usize, const W: usize, const E: usize> NorFlash for Nor<R, W, E> {
    const WRITE_SIZE: usize = W;
    const ERASE_SIZE: usize = E;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        check_erase(self, from, to).unwrap();
        for start in (from as usize..to as usize).step_by(E) {
            self.0.wear_out(start..start + E);
            let result = self.0.change(start, &[0xFF; E], W);
            self.0.erased[start..][..E].fill(result.is_ok());
            result?;
        }
        Ok(())
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        check_write(self, offset, bytes.len()).unwrap();
        assert!(bytes.as_ptr().addr().is_multiple_of(4), "unfit for DMA");
        let erased = &mut self.0.erased[offset as usize..][..bytes.len()];
        assert!(
            erased.iter().all(|&erased| erased),
            "{offset:#x} is not freshly erased"
        );
        erased.fill(false);
        self.0.change(offset as usize, bytes, W)
    }
}

/// Each operation yields before it starts and after it ends.
impl<const R: usize, const W: usize, const E: usize> asynchronous::ReadNorFlash for Nor<R, W, E> {
    const READ_SIZE: usize = R;

    async fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        slowly(|| ReadNorFlash::read(self, offset, bytes)).await
    }

    fn capacity(&self) -> usize {
        self.0.bytes.len()
    }
}

impl<const R: usize, const W: usize, const E: usize> asynchronous::NorFlash for Nor<R, W, E> {
    const WRITE_SIZE: usize = W;
    const ERASE_SIZE: usize = E;

    async fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        slowly(|| NorFlash::erase(self, from, to)).await
    }

    async fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        slowly(|| NorFlash::write(self, offset, bytes)).await
    }
}

async fn slowly<T>(operation: impl FnOnce() -> T) -> T {
    yield_now().await;
    let result = operation();
    yield_now().await;
    result
}

pub const EEPROM_PAGE: usize = 32;

/// An EEPROM with pages of 32 bytes, which has no erase.
#[derive(Clone)]
pub struct At24(pub Cells);

impl At24 {
    pub fn blank(len: usize, blank: u8) -> Self {
        Self(Cells::new(len, blank))
    }
}

impl ReadStorage for At24 {
    type Error = NorFlashErrorKind;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        self.0.read(offset as usize, bytes)
    }

    fn capacity(&self) -> usize {
        self.0.bytes.len()
    }
}

impl Storage for At24 {
    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        let (pages, []) = bytes.as_chunks::<EEPROM_PAGE>() else {
            panic!("a cut would spoil the rest of the page");
        };
        assert!((offset as usize).is_multiple_of(EEPROM_PAGE));
        for (page, start) in pages.iter().zip((offset as usize..).step_by(EEPROM_PAGE)) {
            self.0.wear_out(start..start + EEPROM_PAGE);
            self.0.change(start, page, EEPROM_PAGE)?;
        }
        Ok(())
    }
}

impl embedded_storage_async::ReadStorage for At24 {
    type Error = NorFlashErrorKind;

    async fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        slowly(|| ReadStorage::read(self, offset, bytes)).await
    }

    fn capacity(&self) -> usize {
        self.0.bytes.len()
    }
}

impl embedded_storage_async::Storage for At24 {
    async fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        slowly(|| Storage::write(self, offset, bytes)).await
    }
}

impl Device for Eeprom<At24, EEPROM_PAGE> {
    fn blank(len: usize, blank: u8) -> Self {
        Self::new(At24::blank(len, blank))
    }

    fn cells(&mut self) -> &mut Cells {
        &mut self.driver_mut().0
    }
}
