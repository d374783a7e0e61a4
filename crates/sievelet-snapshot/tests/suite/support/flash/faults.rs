//! The ways in which a device can go wrong.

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

/// A chip that is still erasing when the program starts.
#[derive(Clone, Copy, Debug)]
pub struct Busy {
    /// How many more reads give 0xFF.
    pub reads: usize,
    /// Whether the driver waits before a write or erase. If not, the chip ignores the first.
    pub driver_waits: bool,
}

/// How reads go wrong while they return `Ok`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lie {
    /// Every byte reads as this, as with a stuck data line.
    Stuck(u8),
    /// One read in so many has a wrong bit.
    WrongBit { one_in: u32 },
}

/// A byte that a cut left between two values.
#[derive(Clone, Copy, Debug)]
pub struct WeakByte {
    pub address: usize,
    pub old: u8,
    pub new: u8,
}

/// How the bits of every weak byte read, until the next boot.
#[derive(Clone, Copy, Debug)]
pub enum Drift {
    Old,
    New,
    OneBitOld,
    Mixed,
}

pub const DRIFTS: [Drift; 4] = [Drift::Old, Drift::New, Drift::OneBitOld, Drift::Mixed];

impl WeakByte {
    pub fn reading(self, drift: Drift, noise: u8) -> u8 {
        let weak = self.old ^ self.new;
        let old_bits = match drift {
            Drift::Old => weak,
            Drift::New => 0,
            Drift::OneBitOld => weak & weak.wrapping_neg(),
            Drift::Mixed => weak & noise,
        };
        self.new ^ old_bits
    }
}
