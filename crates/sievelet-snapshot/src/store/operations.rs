//! What a store does with its device, written once for the blocking and the async traits.

/// Defines `$Store` over `$NorFlash`. The async store passes `async` and `.await`.
macro_rules! store {
    ($(#[$doc:meta])* $Store:ident, $NorFlash:path, [$($async:tt)*], [$($await:tt)*]) => {
        use core::fmt;
        use core::ops::Range;

        use sievelet::raw::{Kind, Parts, PartsMut};

        use super::error::Failure;
        use super::loading::{Loading, expect};
        use super::record::Record;
        use super::region::{Geometry, Region};
        use super::search::Search;
        use super::{Aligned, DEFAULT_BUFFER, Error, Stored};
        use crate::encoder::Encoder;
        use crate::format::{add, checksum_of, CRC, Checksum, HEADER_BYTES, INTACT, Registers, WORD, copy, word};
        use crate::{KeyType, Save};

        $(#[$doc])*
        pub struct $Store<F, const BUFFER: usize = DEFAULT_BUFFER> {
            flash: F,
            region: Region,
            key_type: KeyType,
            // These two are here to keep them off the stack, and out of futures.
            buffer: Aligned<BUFFER>,
            registers: Registers,
        }

        impl<F: $NorFlash> $Store<F> {
            /// A store in these addresses of `flash`, which must be whole erase pages and have room
            /// for two snapshots. Nothing is read or written yet.
            ///
            /// # Errors
            ///
            /// [`Error::BadRegion`].
            pub fn new(flash: F, region: Range<u32>) -> Result<Self, Error<F::Error>> {
                Self::with_buffer_size(flash, region)
            }
        }

        impl<F: $NorFlash, const BUFFER: usize> $Store<F, BUFFER> {
            const GEOMETRY: Geometry =
                Geometry::new(F::READ_SIZE, F::WRITE_SIZE, F::ERASE_SIZE, BUFFER);

            /// As [`new`](Self::new), moving `BUFFER` bytes at a time instead of 64: for a device
            /// whose writes are larger than that, or faster when they are.
            ///
            /// # Errors
            ///
            /// [`Error::BadRegion`].
            pub fn with_buffer_size(flash: F, region: Range<u32>) -> Result<Self, Error<F::Error>> {
                let Some(region) = Region::new(Self::GEOMETRY, region, flash.capacity()) else {
                    return Err(Error::BadRegion);
                };
                let (buffer, registers) = (Aligned([0; BUFFER]), Registers::EMPTY);
                Ok(Self { flash, region, key_type: KeyType::UNTAGGED, buffer, registers })
            }

            /// Tags the snapshots that it saves, and refuses to load one with another tag.
            #[must_use]
            pub fn key_type(self, key_type: KeyType) -> Self {
                Self { key_type, ..self }
            }

            /// The device, for use outside the region.
            pub fn flash_mut(&mut self) -> &mut F {
                &mut self.flash
            }

            /// Gives the device back.
            #[must_use]
            pub fn into_flash(self) -> F {
                self.flash
            }

            /// Stores the filter, and reads it back. Whatever happens, a load gives this snapshot
            /// or the one before. Where the device does not keep what is written, it tries further
            /// on, for up to one lap of the region.
            ///
            /// # Errors
            ///
            /// The device's, [`Error::RegionTooSmall`], [`Error::NoRoom`], [`Error::NotWritten`]
            /// or [`Error::Exhausted`].
            pub $($async)* fn save(
                &mut self,
                filter: &(impl Parts + ?Sized),
            ) -> Result<Stored, Error<F::Error>> {
                let byte_len = Save::new(filter).byte_len() as u32;
                self.start_lap(byte_len)?;
                loop {
                    let record = self.begin(byte_len)$($await)*?;
                    if self.write_snapshot(record.address, filter)$($await)*?
                        && self.commit(&record)$($await)*?
                    {
                        return Ok(record.report(false));
                    }
                }
            }

            /// Makes later loads find nothing, as safely as a save. It does not wipe the region.
            ///
            /// # Errors
            ///
            /// As [`save`](Self::save).
            pub $($async)* fn clear(&mut self) -> Result<(), Error<F::Error>> {
                self.start_lap(0)?;
                loop {
                    let record = self.begin(0)$($await)*?;
                    if self.commit(&record)$($await)*? {
                        return Ok(());
                    }
                }
            }

            /// Finds the latest intact snapshot. `None` if the region is blank or cleared, or no
            /// save to it was ever completed.
            ///
            /// # Errors
            ///
            /// The device's, or `BadChecksum` if every completed snapshot has been damaged.
            pub $($async)* fn newest(&mut self) -> Result<Option<Stored>, Error<F::Error>> {
                self.survey()$($await)*?;
                Ok(self.region.stored()?)
            }

            /// Restores the [`newest`](Self::newest) snapshot into `filter`. After a reboot, call a
            /// `TimedDedup`'s [`resume`](sievelet::TimedDedup::resume) next.
            ///
            /// # Errors
            ///
            /// As `newest`, or another kind or shape of filter or type of key. `filter` is then
            /// untouched, as it is with `None`. Only if the device fails while the table is being
            /// copied, having just read it well, is `filter` left empty.
            pub $($async)* fn load(
                &mut self,
                filter: &mut impl PartsMut,
            ) -> Result<Option<Stored>, Error<F::Error>> {
                self.survey()$($await)*?;
                let Some(stored) = self.region.stored()? else {
                    return Ok(None);
                };
                let (length, key_type) = (stored.byte_len.min(HEADER_BYTES as u32), self.key_type);
                let bytes = self.read_piece(stored.address, length)$($await)*?;
                let header = match expect(bytes, stored.byte_len, filter) {
                    Ok(header) => header,
                    Err(fault) => return fault.refuse_for(bytes, bytes.len(), filter),
                };
                header.key_type().expect(key_type)?;
                let (seed, mut checksum) = (header.seed(), CRC.digest());
                add(&mut checksum, bytes);
                let table = stored.address + HEADER_BYTES as u32;
                self.read_filter(table, seed, checksum, filter)$($await)*?;
                Ok(Some(stored))
            }

            #[inline(always)]
            fn start_lap(&mut self, byte_len: u32) -> Result<(), Error<F::Error>> {
                let (needed, found) = (Self::GEOMETRY.min_region(byte_len), self.region.len());
                if needed > found {
                    return Err(Error::RegionTooSmall { needed, found });
                }
                self.region.lap_left = found;
                Ok(())
            }

            /// Finds a place for the next record, and erases it.
            #[inline(always)]
            $($async)* fn begin(&mut self, byte_len: u32) -> Result<Record, Failure<F::Error>> {
                if self.region.lap_left == 0 {
                    return Err(Failure::NotWritten);
                }
                if !self.region.surveyed {
                    self.survey()$($await)*?;
                }
                let sequence = self.region.sequence.checked_add(1).ok_or(Failure::Exhausted)?;
                let (label, end) = self.claim(byte_len).ok_or(Failure::NoRoom)?;
                if label < end {
                    self.flash.erase(label, end)$($await)*.map_err(Failure::Flash)?;
                }
                Ok(Record { sequence, address: label + Self::GEOMETRY.label, byte_len })
            }

            #[inline(never)]
            fn claim(&mut self, byte_len: u32) -> Option<(u32, u32)> {
                self.region.claim(Self::GEOMETRY, byte_len)
            }

            /// False if the device did not keep it.
            #[inline(never)]
            $($async)* fn write_snapshot(
                &mut self,
                mut address: u32,
                filter: &(impl Parts + ?Sized),
            ) -> Result<bool, Failure<F::Error>> {
                let save = Save::new(filter).key_type(self.key_type);
                let mut encoder = Encoder::new(&save);
                while let count @ 1.. = encoder.fill(self.blank_piece()) {
                    let bytes = (count as u32).next_multiple_of(Self::GEOMETRY.word);
                    if !self.write_and_check(address, bytes)$($await)*? {
                        return Ok(false);
                    }
                    address += bytes;
                }
                Ok(true)
            }

            /// Writes the label. False if the device did not keep it.
            #[inline(never)]
            $($async)* fn commit(&mut self, record: &Record) -> Result<bool, Failure<F::Error>> {
                let label = Self::GEOMETRY.label;
                record.encode(label, self.blank_piece());
                let is_kept = self.write_and_check(record.address - label, label)$($await)*?;
                if is_kept {
                    self.region.commit(Self::GEOMETRY, *record);
                }
                Ok(is_kept)
            }

            /// Writes the first `count` bytes of the buffer, and tells whether they read back.
            #[inline(never)]
            $($async)* fn write_and_check(
                &mut self,
                address: u32,
                count: u32,
            ) -> Result<bool, Failure<F::Error>> {
                let bytes = self.buffer.0.get_mut(..count as usize).unwrap_or_default();
                let written = checksum_of(bytes);
                self.flash.write(address, bytes)$($await)*.map_err(Failure::Flash)?;
                self.flash.read(address, bytes)$($await)*.map_err(Failure::Flash)?;
                Ok(checksum_of(bytes) == written)
            }

            /// Finds the latest record that is intact.
            #[inline(always)]
            $($async)* fn survey(&mut self) -> Result<(), Failure<F::Error>> {
                self.region.forget();
                loop {
                    self.find_older()$($await)*?;
                    if self.newest_is_intact()$($await)*? {
                        self.region.surveyed = true;
                        return Ok(());
                    }
                }
            }

            /// Replaces the region's `newest` with the latest record before it, if it has one.
            #[inline(never)]
            $($async)* fn find_older(&mut self) -> Result<(), Failure<F::Error>> {
                let mut search = Search::new(&mut self.region);
                while let Some(address) = search.next_read(Self::GEOMETRY, &self.region) {
                    let label = self.buffer.0.get_mut(..Self::GEOMETRY.label as usize);
                    let label = label.unwrap_or_default();
                    self.flash.read(address, label)$($await)*.map_err(Failure::Flash)?;
                    self.examine(&mut search);
                }
                Ok(())
            }

            #[inline(never)]
            fn examine(&mut self, search: &mut Search) {
                search.examine(Self::GEOMETRY, &mut self.region, &self.buffer.0);
            }

            /// True also if there is nothing to check.
            #[inline(never)]
            $($async)* fn newest_is_intact(&mut self) -> Result<bool, Failure<F::Error>> {
                let Some(Record { mut address, byte_len: mut left @ 1.., .. }) = self.region.newest
                else {
                    return Ok(true);
                };
                let mut checksum = CRC.digest();
                while left > 0 {
                    let piece = self.read_piece(address, left)$($await)*?;
                    add(&mut checksum, piece);
                    (address, left) = (address + piece.len() as u32, left - piece.len() as u32);
                }
                Ok(checksum.finalize() == INTACT)
            }

            /// Reads what follows a header that describes `filter`.
            #[inline(always)]
            $($async)* fn read_filter(
                &mut self,
                table: u32,
                seed: u32,
                mut checksum: Checksum,
                filter: &mut impl PartsMut,
            ) -> Result<(), Failure<F::Error>> {
                let (kind, trailer) = (filter.layout().kind(), table + filter.table().len() as u32);
                let stored_checksum = self.read_trailer(trailer, kind)$($await)*?;
                filter.check(self.registers.of(kind)).map_err(|_| Failure::Inconsistent)?;

                let loading = Loading(filter);
                self.read(table, loading.0.table_mut())$($await)*?;
                // The survey read these bytes well, but a bus can garble a second reading.
                add(&mut checksum, loading.0.table());
                for register in self.registers.of(kind) {
                    add(&mut checksum, &register.to_le_bytes());
                }
                if checksum.finalize() != stored_checksum {
                    return Err(Failure::BadChecksum);
                }
                loading.finish(seed, self.registers.of(kind)).map_err(|_| Failure::Inconsistent)
            }

            /// Reads the registers, and returns the checksum that follows them.
            #[inline(never)]
            $($async)* fn read_trailer(
                &mut self,
                address: u32,
                kind: Kind,
            ) -> Result<u32, Failure<F::Error>> {
                let mut index = 0;
                loop {
                    let bytes = self.read_piece(address + (index * WORD) as u32, WORD as u32);
                    let value = word(bytes$($await)*?, 0);
                    match self.registers.of(kind).get_mut(index) {
                        Some(register) => *register = value,
                        None => return Ok(value),
                    }
                    index += 1;
                }
            }

            /// Reads any bytes, whatever the device's read size.
            #[inline(never)]
            $($async)* fn read(
                &mut self,
                mut address: u32,
                mut output: &mut [u8],
            ) -> Result<(), Failure<F::Error>> {
                while !output.is_empty() {
                    let piece = self.read_piece(address, output.len() as u32)$($await)*?;
                    let count = copy(piece, output);
                    output = output.get_mut(count..).unwrap_or_default();
                    address += count as u32;
                }
                Ok(())
            }

            /// From one to `wanted` bytes at `address`. A header and a register come whole.
            #[inline(always)]
            $($async)* fn read_piece(
                &mut self,
                address: u32,
                wanted: u32,
            ) -> Result<&[u8], Failure<F::Error>> {
                let skipped = address % Self::GEOMETRY.word;
                let end = Self::GEOMETRY.piece.min(skipped + wanted);
                let words = ..end.next_multiple_of(Self::GEOMETRY.word) as usize;
                let words = self.buffer.0.get_mut(words).unwrap_or_default();
                self.flash.read(address - skipped, words)$($await)*.map_err(Failure::Flash)?;
                Ok(words.get(skipped as usize..end as usize).unwrap_or_default())
            }

            /// The buffer, holding what erased flash does, so that padding programs no bit.
            fn blank_piece(&mut self) -> &mut [u8] {
                self.buffer.0.fill(0xFF);
                self.buffer.0.get_mut(..Self::GEOMETRY.piece as usize).unwrap_or_default()
            }
        }

        impl<F, const BUFFER: usize> fmt::Debug for $Store<F, BUFFER> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let Region { start, end, .. } = self.region;
                write!(f, "{}({start:#x}..{end:#x})", stringify!($Store))
            }
        }
    };
}
pub(super) use store;
