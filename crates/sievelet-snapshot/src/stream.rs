//! Saving and restoring in one pass, over embedded-io.

use core::fmt;

use embedded_io::{Read, Write};
use sievelet::raw::{Parts, PartsMut};

use crate::compression::Decompressor;
use crate::fault::Fault;
use crate::format::{Checksum, HEADER_BYTES, Registers, WORD, overhead};
use crate::header::RawHeader;
use crate::intact::clear_unless_sound;
use crate::{Error, Header, Save};

/// The most that one write takes from the stack.
const WRITE_BYTES: usize = 32;

/// Why a snapshot cannot be read from a stream.
///
/// ```
/// use sievelet_snapshot::{Error, StreamError, restore_from};
///
/// let mut seen = <sievelet::Bloom![keys: 100, rate: 0.01]>::new();
/// let result = restore_from(&mut seen, &b"hello"[..]);
/// assert_eq!(result, Err(StreamError::Snapshot(Error::NotASnapshot)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum StreamError<E> {
    /// The stream failed.
    Io(E),
    /// What came from it is at fault. A stream that ends early gives [`Error::TooShort`].
    Snapshot(Error),
}

impl<E> From<Error> for StreamError<E> {
    fn from(error: Error) -> Self {
        Self::Snapshot(error)
    }
}

impl<E: fmt::Debug> fmt::Display for StreamError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Io(error) => write!(f, "cannot read the snapshot: {error:?}"),
            Self::Snapshot(error) => error.fmt(f),
        }
    }
}

impl<E: fmt::Debug> core::error::Error for StreamError<E> {}

impl<F: Parts + ?Sized> Save<'_, F> {
    /// Writes the snapshot in pieces of 32 bytes, and does not flush.
    ///
    /// ```
    /// use sievelet_snapshot::{Save, restore_from};
    ///
    /// type Recent = sievelet::Dedup![last: 16, exact: u32];
    /// let (mut sent, mut received) = (Recent::new(), Recent::new());
    /// sent.extend([3_u32, 5, 8]);
    ///
    /// let mut wire = [0; 256];
    /// Save::new(&sent).to_writer(&mut wire[..])?;
    /// restore_from(&mut received, &wire[..])?;
    /// assert_eq!(received, sent);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The writer's.
    pub fn to_writer<W: Write>(&self, mut writer: W) -> Result<(), W::Error> {
        let (mut encoder, mut piece) = (self.encoder(), [0; WRITE_BYTES]);
        while let count @ 1.. = encoder.fill(&mut piece) {
            writer.write_all(piece.get(..count).unwrap_or_default())?;
        }
        Ok(())
    }
}

/// As [`restore`](crate::restore), from a stream. It reads no byte beyond the snapshot, and none
/// beyond the header if that is for another filter.
///
/// # Errors
///
/// The reader's, or any fault in the snapshot. `filter` is then empty, and keeps its seed.
/// A `ReplayGuard` is then shut.
#[inline(always)]
pub fn restore_from<R: Read>(
    filter: &mut impl PartsMut,
    reader: R,
) -> Result<Header, StreamError<R::Error>> {
    let input = Input {
        reader,
        error: None,
        checksum: Checksum::EMPTY,
        taken: 0,
    };
    let mut load = Load {
        input,
        filter,
        header: [0; HEADER_BYTES],
    };
    if let Err(fault) = load.run() {
        return load.refuse(fault);
    }
    RawHeader(&load.header).accept(load.filter)
}

/// Each step is a call of its own, so that the frames of two are never on the stack together.
struct Load<'a, R: Read, F> {
    input: Input<R>,
    filter: &'a mut F,
    header: [u8; HEADER_BYTES],
}

impl<R: Read, F: PartsMut> Load<'_, R, F> {
    #[inline(always)]
    fn run(&mut self) -> Result<(), Fault> {
        self.header()?;
        match self.table() {
            Err(Fault::Ended) => return Err(Fault::Ended),
            // Where codes make no sense, damage is the likelier cause, so the checksum speaks first.
            decoded => self.trailer(decoded)?,
        }
        Ok(clear_unless_sound(self.filter)?)
    }

    #[inline(never)]
    fn header(&mut self) -> Result<(), Fault> {
        self.input.read(&mut self.header)?;
        RawHeader::new(&self.header)
            .ok_or(Fault::Header)?
            .expect(self.filter)
    }

    #[inline(never)]
    fn table(&mut self) -> Result<(), Fault> {
        let (header, kind) = (RawHeader(&self.header), self.filter.layout().kind());
        let table = self.filter.table_mut();
        if !header.is_compressed() {
            return self.input.read(table);
        }
        table.fill(0);
        let (mut decompressor, mut byte) = (Decompressor::new(table.len()), [0]);
        for _ in overhead(kind)..header.byte_len() {
            self.input.read(&mut byte)?;
            decompressor.feed(u8::from_le_bytes(byte), table);
        }
        decompressor.finish()
    }

    /// Reads the registers and the checksum.
    #[inline(never)]
    fn trailer(&mut self, decoded: Result<(), Fault>) -> Result<(), Fault> {
        let mut registers = Registers::EMPTY;
        let registers = registers.of(self.filter.layout().kind());
        // An inclusive range would take more stack.
        for index in 0..registers.len() + 1 {
            let mut word = [0; WORD];
            self.input.read(&mut word)?;
            if let Some(register) = registers.get_mut(index) {
                *register = u32::from_le_bytes(word);
            }
        }
        if !self.input.checksum.is_right() {
            return Err(Fault::BadChecksum);
        }
        decoded?;
        let seed = RawHeader(&self.header).seed();
        Ok(self.filter.__take_registers(seed, registers)?)
    }

    #[inline(never)]
    fn refuse(&mut self, fault: Fault) -> Result<Header, StreamError<R::Error>> {
        self.filter.discard();
        if let Some(error) = self.input.error.take() {
            return Err(StreamError::Io(error));
        }
        let start = self.header.get(..self.input.taken).unwrap_or(&self.header);
        fault.into_error_for(start, self.input.taken, self.filter)
    }
}

struct Input<R: Read> {
    reader: R,
    /// Why the input ended, if the reader failed.
    error: Option<R::Error>,
    checksum: Checksum,
    taken: usize,
}

impl<R: Read> Input<R> {
    #[inline(always)]
    fn read(&mut self, output: &mut [u8]) -> Result<(), Fault> {
        self.fill(output)?;
        self.checksum = self.checksum.followed_by(output);
        Ok(())
    }

    /// As `read_exact`, which would not tell how far a short stream got.
    #[inline(never)]
    fn fill(&mut self, mut output: &mut [u8]) -> Result<(), Fault> {
        while !output.is_empty() {
            let count = self.reader.read(output).unwrap_or_else(|error| {
                self.error = Some(error);
                0
            });
            if count == 0 {
                return Err(Fault::Ended);
            }
            self.taken += count;
            output = output.get_mut(count..).unwrap_or_default();
        }
        Ok(())
    }
}
