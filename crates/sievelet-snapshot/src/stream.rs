//! Saving and restoring in one pass, over embedded-io.

use core::fmt;

use embedded_io::{Read, Write};
use sievelet::raw::{Parts, PartsMut};

use crate::compression::Decompressor;
use crate::encoder::Encoder;
use crate::format::{CRC, Checksum, HEADER_BYTES, INTACT, Registers, WORD, overhead};
use crate::header::RawHeader;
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
        let (mut encoder, mut piece) = (Encoder::new(self), [0; WRITE_BYTES]);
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
pub fn restore_from<R: Read>(
    filter: &mut impl PartsMut,
    reader: R,
) -> Result<Header, StreamError<R::Error>> {
    let mut input = Input {
        reader,
        checksum: CRC.digest(),
        taken: 0,
    };
    let result = input.restore(filter);
    if result.is_err() {
        filter.clear();
    }
    result
}

struct Input<R> {
    reader: R,
    checksum: Checksum,
    taken: usize,
}

/// A [`StreamError`] in few bytes, for calls deep in the stack.
enum Fault<E> {
    Io(E),
    Ended,
    BadChecksum,
    Inconsistent,
}

impl<R: Read> Input<R> {
    #[inline(always)]
    fn restore(&mut self, filter: &mut impl PartsMut) -> Result<Header, StreamError<R::Error>> {
        let mut bytes = [0; HEADER_BYTES];
        if let Err(Fault::Io(error)) = self.read(&mut bytes) {
            return Err(StreamError::Io(error));
        }
        let header = RawHeader::new(bytes.get(..self.taken).unwrap_or_default())?;
        header.expect(filter)?;
        Err(StreamError::Snapshot(match self.load(filter, header) {
            Ok(()) => return Ok(header.with_layout(filter.layout())),
            Err(Fault::Io(error)) => return Err(StreamError::Io(error)),
            Err(Fault::Ended) => Error::TooShort {
                needed: header.byte_len(),
                found: self.taken,
            },
            Err(Fault::BadChecksum) => Error::BadChecksum,
            Err(Fault::Inconsistent) => Error::Inconsistent,
        }))
    }

    #[inline(never)]
    fn load(
        &mut self,
        filter: &mut impl PartsMut,
        header: RawHeader<'_>,
    ) -> Result<(), Fault<R::Error>> {
        let kind = filter.layout().kind();
        let mut registers = Registers::EMPTY;
        let registers = registers.of(kind);
        let mut word = [0; WORD];
        for register in &mut *registers {
            self.read(&mut word)?;
            *register = u32::from_le_bytes(word);
        }
        let well_formed = if header.is_compressed() {
            self.decompress(header.byte_len() - overhead(kind), filter.table_mut())?
        } else {
            self.read(filter.table_mut()).map(|()| true)?
        };
        self.read(&mut word)?;
        // Damage is the likelier cause, so it is named first.
        if self.checksum.clone().finalize() != INTACT {
            return Err(Fault::BadChecksum);
        }
        if !well_formed || filter.adopt(header.seed(), registers).is_err() {
            return Err(Fault::Inconsistent);
        }
        Ok(())
    }

    /// Tells whether the `stored` bytes made a table.
    #[inline(always)]
    fn decompress(&mut self, stored: usize, table: &mut [u8]) -> Result<bool, Fault<R::Error>> {
        table.fill(0);
        let (mut decompressor, mut byte) = (Decompressor::new(table.len()), [0]);
        for _ in 0..stored {
            self.read(&mut byte)?;
            decompressor.feed(&byte, table);
        }
        Ok(decompressor.finish().is_ok())
    }

    /// As `read_exact`, which would not tell how far a short stream got.
    #[inline(never)]
    fn read(&mut self, mut output: &mut [u8]) -> Result<(), Fault<R::Error>> {
        while !output.is_empty() {
            let count = self.reader.read(output).map_err(Fault::Io)?;
            let Some((read @ [_, ..], rest)) = output.split_at_mut_checked(count) else {
                return Err(Fault::Ended);
            };
            self.checksum.update(read);
            self.taken += count;
            output = rest;
        }
        Ok(())
    }
}
