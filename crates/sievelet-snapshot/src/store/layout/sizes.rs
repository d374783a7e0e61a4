//! A device's sizes, as the store uses them.

use core::hint::black_box;

use super::label::LABEL_BYTES;

/// What erased flash reads as. Writing it programs no bit.
pub(crate) const ERASED: u8 = 0xFF;

/// For a few bytes, or none. `memset` is slower at that, and takes 350 bytes of flash.
#[inline(never)]
pub(crate) fn fill_erased(bytes: &mut [u8]) {
    for byte in bytes {
        *byte = ERASED;
        black_box(());
    }
}

/// The bytes that a store moves at a time, unless it is told otherwise.
pub(crate) const DEFAULT_BUFFER: usize = 64;

/// Pages are made up to this size, so that a byte-erasable device is not searched byte by byte.
const MIN_PAGE: usize = 32;

/// Each store gives the first four. All are constants, so that the store never has to divide.
pub(crate) trait Sizes {
    const READ_SIZE: usize;
    const WRITE_SIZE: usize;
    const ERASE_SIZE: usize;
    const BUFFER_SIZE: usize;

    /// The least that can be both read and written.
    const WORD: u32 = common_multiple(Self::READ_SIZE, Self::WRITE_SIZE) as u32;
    /// The least that can be read, written and erased.
    const BOUNDARY: u32 = common_multiple(Self::WORD as usize, Self::ERASE_SIZE) as u32;
    /// What the store erases at a time.
    const PAGE: u32 = (MIN_PAGE as u32).next_multiple_of(Self::BOUNDARY);
    /// A label, in whole words.
    const LABEL: u32 = (LABEL_BYTES as u32).next_multiple_of(Self::WORD);
    /// As much of the store's buffer as is whole words.
    const PIECE: u32 = {
        let piece = Self::BUFFER_SIZE as u32 / Self::WORD * Self::WORD;
        assert!(
            piece >= Self::LABEL && Self::LABEL <= u16::MAX as u32,
            "the store's buffer must hold at least 16 bytes in whole writes: see `with_buffer_size`"
        );
        piece
    };

    #[inline(always)]
    fn whole_words(bytes: u32) -> u32 {
        bytes.next_multiple_of(Self::WORD)
    }

    #[inline(always)]
    fn whole_pages(bytes: u32) -> u32 {
        bytes.next_multiple_of(Self::PAGE)
    }

    /// The start of the page that holds this byte.
    #[inline(always)]
    fn page_of(offset: u32) -> u32 {
        offset - offset % Self::PAGE
    }

    /// The bytes from a label to the end of its snapshot's last word.
    #[inline(always)]
    fn record_bytes(byte_len: u32) -> u32 {
        Self::LABEL + Self::whole_words(byte_len)
    }

    /// The bytes of the pages that a record takes if it starts one.
    #[inline(always)]
    fn slot_bytes(byte_len: u32) -> u32 {
        Self::whole_pages(Self::record_bytes(byte_len))
    }
}

const fn common_multiple(first: usize, second: usize) -> usize {
    let mut multiple = first;
    while !multiple.is_multiple_of(second) {
        multiple += first;
    }
    multiple
}
