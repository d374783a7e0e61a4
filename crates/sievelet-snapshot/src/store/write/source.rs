//! Where the bytes of a save come from: a filter, or a snapshot that was made beforehand.

use sievelet::raw::Parts;

use crate::encoder::{Encoder, Plain};
use crate::format::copy;
use crate::header::RawHeader;
use crate::intact::Intact;
use crate::store::error::Error as StoreError;
use crate::store::layout::{LABEL_BYTES, Label, fill_erased};
use crate::{Error, KeyType, Snapshot};

/// A source is screened in steps as long as this many labels. More would deepen the stack.
const SCREENED_LABELS: usize = 3;

pub(crate) trait Source {
    fn byte_len(&self) -> usize;

    /// Fills `piece` from this position, which is zero or where the last piece ended. Tells how many
    /// bytes it had for that.
    fn fill_from(&mut self, position: usize, piece: &mut [u8]) -> usize;
}

impl<F: Parts + ?Sized> Source for Encoder<'_, F, Plain> {
    fn byte_len(&self) -> usize {
        self.byte_len()
    }

    fn fill_from(&mut self, position: usize, piece: &mut [u8]) -> usize {
        if position == 0 {
            self.rewind();
        }
        self.fill(piece)
    }
}

impl Source for &[u8] {
    fn byte_len(&self) -> usize {
        self.len()
    }

    fn fill_from(&mut self, position: usize, piece: &mut [u8]) -> usize {
        copy(self.get(position..).unwrap_or_default(), piece)
    }
}

/// The source, unless it would mislead a later search.
#[inline(always)]
pub(crate) fn screened<S: Source, E>(source: &mut S) -> Result<&mut S, StoreError<E>> {
    match yields_label(source) {
        false => Ok(source),
        true => Err(StoreError::HoldsLabel),
    }
}

/// Whether some of the bytes spell a label, which a search could take for a record of its own.
#[inline(always)]
pub(crate) fn holds_label(mut bytes: &[u8]) -> bool {
    const START: u8 = Label::FIRST_BYTE;
    while let Some(place) = bytes.first_chunk::<LABEL_BYTES>() {
        // Few bytes can start a label, so most are passed four at a time.
        let passed = match place {
            [START, ..] if Label::decode(place).is_some() => return true,
            [_, START, ..] | [_, _, START, ..] | [_, _, _, START, ..] => 1,
            _ => 4,
        };
        bytes = bytes.get(passed..).unwrap_or_default();
    }
    false
}

#[inline(never)]
fn yields_label(source: &mut impl Source) -> bool {
    let mut window = [[0; LABEL_BYTES]; 1 + SCREENED_LABELS];
    // Erased flash follows a snapshot, and may complete a label that starts in its last bytes.
    let end = source.byte_len() + LABEL_BYTES;
    for position in (0..end).step_by(SCREENED_LABELS * LABEL_BYTES) {
        // A label may straddle two steps.
        let [earlier, .., last] = &mut window;
        copy(last, earlier);
        let [_, later @ ..] = &mut window;
        let later = later.as_flattened_mut();
        let count = source.fill_from(position, later);
        fill_erased(later.get_mut(count..).unwrap_or_default());
        if holds_label(window.as_flattened()) {
            return true;
        }
    }
    false
}

/// What a clear saves.
pub(crate) fn nothing() -> &'static [u8] {
    &[]
}

/// The snapshot at the start of `bytes`, if a store with this tag could load it again.
#[inline(never)]
pub(crate) fn loadable(bytes: &[u8], key_type: KeyType) -> Result<&[u8], Error> {
    let bytes = Snapshot::parse(bytes)?.as_bytes();
    check_storable(Intact { bytes }.header(), key_type).map(|()| bytes)
}

/// A store with this tag cannot load a snapshot that is compressed, or has another tag.
#[inline(always)]
pub(crate) fn check_storable<E: From<Error>>(
    header: RawHeader<'_>,
    key_type: KeyType,
) -> Result<(), E> {
    if header.is_compressed() {
        return Err(Error::Compressed.into());
    }
    Ok(header.key_type().expect(key_type)?)
}
