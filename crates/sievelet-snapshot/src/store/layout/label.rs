//! The label in front of each stored snapshot. Writing it is what completes a save.

use crate::format::{Checksum, WORD, copy, word};

pub(crate) const LABEL_BYTES: usize = 4 * WORD;
const WHOLE: u16 = u16::from_le_bytes(*b"SR");
const SPLIT: u16 = u16::from_le_bytes(*b"SP");
/// With more, a first word would too often be taken for a damaged label's by chance.
const MOST_WRONG_BITS: u32 = 3;

#[derive(Clone, Copy)]
pub(crate) struct Label {
    pub(crate) form: Form,
    pub(crate) sequence: u32,
    /// Of the snapshot. Zero if the store was cleared.
    pub(crate) byte_len: u32,
}

#[derive(Clone, Copy)]
pub(crate) enum Form {
    /// The snapshot starts this many bytes after the start of the label.
    Whole { gap: u16 },
    /// This many of the record's pages start the region, and the others end it.
    Split { front_pages: u16 },
}

impl Label {
    pub(crate) const FIRST_BYTE: u8 = WHOLE.to_le_bytes()[0];

    /// The label that starts `bytes`, if one does.
    #[inline(always)]
    pub(crate) fn decode(bytes: &[u8]) -> Option<Self> {
        let label = bytes.get(..LABEL_BYTES)?;
        let form = form_of(label)?;
        Checksum::of(label).is_right().then(|| Self {
            form,
            sequence: word(label, 1),
            byte_len: word(label, 2),
        })
    }

    #[inline(always)]
    pub(crate) fn has_magic(bytes: &[u8]) -> bool {
        bytes.first_chunk() == Some(&WHOLE.to_le_bytes())
    }

    /// The sequence number in bytes that begin nearly as a label with this gap does.
    #[inline(always)]
    pub(crate) fn number_if_damaged(bytes: &[u8], gap: u32) -> Option<u32> {
        let mut wrong_bits = word(bytes, 0) ^ (u32::from(WHOLE) | gap << 16);
        // An EEPROM programs byte by byte, so a cut can leave all the bits of one byte weak.
        let is_one_byte = (0..4).any(|byte| wrong_bits & !(0xFF << (8 * byte)) == 0);
        for _ in 0..MOST_WRONG_BITS {
            wrong_bits &= wrong_bits.wrapping_sub(1);
        }
        (wrong_bits == 0 || is_one_byte).then(|| word(bytes, 1))
    }

    /// The same for a split record's label, which always starts the region. Only its magic is known.
    #[inline(always)]
    pub(crate) fn number_if_damaged_split(bytes: &[u8]) -> Option<u32> {
        let (&[first, second], [s, p]) = (bytes.first_chunk()?, SPLIT.to_le_bytes());
        (first == s || second == p).then(|| word(bytes, 1))
    }

    #[inline(never)]
    pub(crate) fn encode(&self, bytes: &mut [u8]) {
        let (magic, number) = match self.form {
            Form::Whole { gap } => (WHOLE, gap),
            Form::Split { front_pages } => (SPLIT, front_pages),
        };
        let first = u32::from(magic) | u32::from(number) << 16;
        let mut words = [first, self.sequence, self.byte_len, 0].map(u32::to_le_bytes);
        let [fields @ .., checksum] = &mut words;
        *checksum = Checksum::of(fields.as_flattened()).0.to_le_bytes();
        copy(words.as_flattened(), bytes);
    }
}

#[inline(always)]
fn form_of(bytes: &[u8]) -> Option<Form> {
    let &[first, second, low, high] = bytes.first_chunk()?;
    match (
        u16::from_le_bytes([first, second]),
        u16::from_le_bytes([low, high]),
    ) {
        (WHOLE, gap) if usize::from(gap) >= LABEL_BYTES => Some(Form::Whole { gap }),
        (SPLIT, front_pages) => Some(Form::Split { front_pages }),
        _ => None,
    }
}
