//! The cells behind a driver, and what becomes of them.

use std::ops::Range;

use embedded_storage::nor_flash::NorFlashErrorKind;
use fastrand::Rng;

use super::{Busy, Drift, Lie, Tear, WeakByte};
use crate::support::labels;

pub const FAILURE: NorFlashErrorKind = NorFlashErrorKind::Other;

/// The cells of a device, and its supply.
#[derive(Clone)]
pub struct Cells {
    pub bytes: Vec<u8>,
    /// Whether each byte has been erased, as far as the store can know, and not written since.
    pub(super) erased: Vec<bool>,
    /// Bytes that fail every read until they are erased, or for an EEPROM written.
    pub unreadable: Vec<bool>,
    /// Whether a cut leaves such bytes.
    pub has_ecc: bool,
    /// Whether a cut leaves the byte at which it strikes weak.
    pub has_weak_cells: bool,
    pub weak: Vec<WeakByte>,
    /// How often each byte has been erased, or for an EEPROM written.
    pub wear: Vec<u32>,
    /// Bytes that never change.
    pub worn_out: Range<usize>,
    /// Whether the driver gives an error for a write or erase of those.
    pub reports_wear: bool,
    /// How many reads there have been.
    pub reads: usize,
    /// Which of them fail, by their numbers.
    pub outage: Range<usize>,
    /// Which of them fail, as a pattern that repeats.
    pub beat: Vec<bool>,
    /// Which one gets a wrong bit in every byte.
    pub garbled_read: Option<usize>,
    /// Which of them lie, and how.
    pub lie: Option<(Range<usize>, Lie)>,
    pub busy: Option<Busy>,
    /// After how many more bytes the power fails, and how.
    pub cut: Option<(usize, Tear)>,
    /// Whether those bytes are counted in the next label alone.
    pub cut_waits_for_label: bool,
    pub powered: bool,
    pub events: Events,
    pub rng: Rng,
}

/// What a store has met, which may justify its errors.
#[derive(Clone, Copy, Debug, Default)]
pub struct Events {
    pub outage: bool,
    pub reported_wear: bool,
    pub was_busy: bool,
    /// Whether it met cells that cannot take what is written.
    pub met_wear: bool,
    pub lie: Option<Lie>,
    /// Whether anything was written or erased.
    pub changed: bool,
    read_a_label: bool,
    /// A busy chip showed no label before the store began to change it.
    pub changed_blindly: bool,
}

impl Cells {
    pub fn new(len: usize, blank: u8) -> Self {
        Self {
            bytes: vec![blank; len],
            erased: vec![false; len],
            unreadable: vec![false; len],
            has_ecc: false,
            has_weak_cells: false,
            weak: Vec::new(),
            wear: vec![0; len],
            worn_out: 0..0,
            reports_wear: false,
            reads: 0,
            outage: 0..0,
            beat: vec![false],
            garbled_read: None,
            lie: None,
            busy: None,
            cut: None,
            cut_waits_for_label: false,
            powered: true,
            events: Events::default(),
            rng: Rng::with_seed(1),
        }
    }

    pub fn holding(bytes: Vec<u8>) -> Self {
        let blank = Self::new(bytes.len(), 0);
        Self { bytes, ..blank }
    }

    pub fn power_on(&mut self) {
        (self.cut, self.cut_waits_for_label, self.powered) = (None, false, true);
    }

    pub fn drift(&mut self, drift: Drift) {
        for weak in &self.weak {
            self.bytes[weak.address] = weak.reading(drift, self.rng.u8(..));
        }
    }

    /// Damages bytes behind the store's back.
    pub fn overwrite(&mut self, start: usize, bytes: &[u8]) {
        self.bytes[start..][..bytes.len()].copy_from_slice(bytes);
        self.settle(start..start + bytes.len());
    }

    fn settle(&mut self, range: Range<usize>) {
        self.weak.retain(|weak| !range.contains(&weak.address));
    }

    pub(super) fn read(&mut self, start: usize, bytes: &mut [u8]) -> Result<(), NorFlashErrorKind> {
        let (number, range) = (self.reads, start..start + bytes.len());
        self.reads += 1;
        // What a failed read leaves in the buffer must not matter.
        bytes.fill(0xFF);
        self.events.outage |= self.outage.contains(&number);
        if !self.powered || self.outage.contains(&number) || self.beat[number % self.beat.len()] {
            return Err(FAILURE);
        }
        if let Some(busy) = self.busy.take() {
            let reads = busy.reads.checked_sub(1);
            (self.busy, self.events.was_busy) = (reads.map(|reads| Busy { reads, ..busy }), true);
            return Ok(());
        }
        if self.unreadable[range.clone()].contains(&true) {
            return Err(FAILURE);
        }
        bytes.copy_from_slice(&self.bytes[range]);
        self.events.read_a_label |= labels::is_label(bytes);
        if self.garbled_read == Some(number) {
            bytes.iter_mut().for_each(|byte| *byte ^= 4);
        }
        if let Some((_, lie)) = self
            .lie
            .clone()
            .filter(|(reads, _)| reads.contains(&number))
        {
            self.tell(lie, bytes);
        }
        Ok(())
    }

    fn tell(&mut self, lie: Lie, bytes: &mut [u8]) {
        match lie {
            Lie::Stuck(value) => bytes.fill(value),
            Lie::WrongBit { one_in } if self.rng.u32(..one_in) > 0 => return,
            Lie::WrongBit { .. } => bytes[self.rng.usize(..bytes.len())] ^= 1 << self.rng.u8(..8),
        }
        self.events.lie = Some(lie);
    }

    pub(super) fn change(
        &mut self,
        start: usize,
        new: &[u8],
        word: usize,
    ) -> Result<(), NorFlashErrorKind> {
        assert!(self.powered, "the store went on after an error");
        self.events.changed_blindly |= self.events.was_busy && !self.events.read_a_label;
        if self.busy.take().is_some_and(|busy| !busy.driver_waits) {
            return Ok(());
        }
        self.events.changed = true;
        let counts = !self.cut_waits_for_label || labels::is_label(new);
        let cut = self.cut.filter(|&(left, _)| counts && left < new.len());
        self.settle(start..start + new.len());
        if let Some((at, _)) = cut.filter(|_| self.has_weak_cells) {
            // An EEPROM erases a byte before it programs it.
            let (address, new) = (start + at, new[at]);
            let old = [0xFF, self.bytes[address]][usize::from(new == 0xFF)];
            self.weak.push(WeakByte { address, old, new });
        }
        for (index, address) in (start..).step_by(word).take(new.len() / word).enumerate() {
            self.change_word(address, &new[index * word..][..word], index * word, cut);
        }
        self.powered = cut.is_none();
        if let Some((left, _)) = self.cut.as_mut().filter(|_| counts) {
            *left = left.saturating_sub(new.len());
        }
        let is_worn = (start..start + new.len()).any(|address| self.worn_out.contains(&address));
        self.events.met_wear |= is_worn;
        self.events.reported_wear |= is_worn && self.reports_wear;
        match self.powered && !(is_worn && self.reports_wear) {
            true => Ok(()),
            false => Err(FAILURE),
        }
    }

    /// `first` counts the bytes of the operation before this word.
    fn change_word(&mut self, start: usize, new: &[u8], first: usize, cut: Option<(usize, Tear)>) {
        let (range, word) = (start..start + new.len(), new.len());
        let before = self.bytes[range.clone()].to_vec();
        for (offset, (&old, &new)) in before.iter().zip(new).enumerate() {
            let (index, noise) = (first + offset, self.rng.u8(..));
            let partly = old & noise | new & !noise;
            let value = match cut {
                None | Some((_, Tear::Finished)) => new,
                Some((at, Tear::Word)) if index / word == at / word => partly,
                Some((at, Tear::Clean | Tear::Word)) => [old, new][usize::from(index < at)],
                Some((_, Tear::Scattered)) => [partly, new][usize::from(self.rng.u8(..16) > 0)],
                Some((at, Tear::OneBit)) => new ^ u8::from(index == at) << (noise % 8),
                Some((_, Tear::Noise)) => noise,
            };
            if !self.worn_out.contains(&(start + offset)) {
                self.bytes[start + offset] = value;
            }
        }
        let after = &self.bytes[range.clone()];
        if after == new {
            self.unreadable[range].fill(false);
        } else if after != before {
            self.unreadable[range].fill(self.has_ecc);
        }
    }

    pub(super) fn wear_out(&mut self, range: Range<usize>) {
        self.wear[range].iter_mut().for_each(|count| *count += 1);
    }
}
