//! Reading a filter from a snapshot, a Guava file or a flash dump.

use std::io::Read;
use std::path::Path;

use sievelet_snapshot::{KeyType as Tag, Snapshot, guava, store};

use crate::filters::filter::Filter;
use crate::filters::limit::LARGEST_FILTER_BYTES;
use crate::reading::input::Source;
use crate::reports::words::counted;
use crate::{Error, Result};

/// The largest filter, with room for its header.
const LARGEST_FILE_BYTES: u64 = LARGEST_FILTER_BYTES + 4_096;

/// A filter and what its file says about it.
pub struct Stored {
    /// What messages call the file.
    pub name: String,
    pub filter: Filter,
    pub tag: Tag,
    pub is_compressed: bool,
    pub byte_len: usize,
    /// Where it was found, if the file is a dump.
    pub place: Option<store::Stored>,
    pub notes: Vec<String>,
}

impl Stored {
    pub fn load(path: &Path) -> Result<Self> {
        let Source {
            name, size, reader, ..
        } = Source::open(path)?;
        let too_large = || Error::in_file(&name, "it is larger than the limit of 256 MiB");
        if size > Some(LARGEST_FILE_BYTES) {
            return Err(too_large());
        }
        let mut bytes = Vec::new();
        let length = reader.take(LARGEST_FILE_BYTES + 1).read_to_end(&mut bytes);
        if length.map_err(|error| Error::in_file(&name, error))? as u64 > LARGEST_FILE_BYTES {
            return Err(too_large());
        }
        // Reading may have reserved twice the file, and `merge` needs that room for two filters.
        bytes.shrink_to_fit();
        Self::recognise(&name, bytes).map_err(|cause| Error::in_file(&name, cause))
    }

    fn recognise(name: &str, bytes: Vec<u8>) -> Result<Self, String> {
        // Guava's format has no magic number. Only its length vouches for it.
        let guava_len = guava::Bloom::parse(&bytes).map(|filter| filter.as_bytes().len());
        let byte_len = bytes.len();
        if guava_len == Ok(byte_len) {
            let filter = guava::Bloom::parse(bytes)
                .map(Filter::Guava)
                .map_err(|e| e.to_string())?;
            return Ok(Self {
                name: name.into(),
                filter,
                tag: Tag::UNTAGGED,
                is_compressed: false,
                byte_len,
                place: None,
                notes: Vec::new(),
            });
        }
        let alone = Snapshot::parse(&bytes);
        let in_dump = match alone {
            Ok(snapshot) if snapshot.as_bytes().len() == byte_len => None,
            _ => store::newest_in_dump(&bytes)
                .map_err(|error| format!("in this flash dump, {error}"))?,
        };
        let (snapshot, place) = match (in_dump, alone) {
            (Some((place, snapshot)), _) => (snapshot, Some(place)),
            (None, Ok(snapshot)) => (snapshot, None),
            (None, Err(_)) if bytes.is_empty() => return Err("it is empty".into()),
            (None, Err(sievelet_snapshot::Error::NotASnapshot)) => {
                return Err(what_else(&bytes, guava_len));
            }
            (None, Err(error)) => return Err(error.to_string()),
        };
        let header = snapshot.header();
        let mut notes = Vec::new();
        if place.is_some_and(|place| place.fell_back) {
            notes.push(format!(
                "{name}: the latest save is damaged, so this is an earlier one"
            ));
        } else if place.is_none() && header.byte_len() < byte_len {
            let rest = counted((byte_len - header.byte_len()) as u64, "byte");
            notes.push(format!("{name}: ignored {rest} after the snapshot"));
        }
        let (filter, was_emptied) =
            Filter::restored(&snapshot).map_err(|error| error.to_string())?;
        if was_emptied {
            notes.push(format!(
                "{name}: the checksum is right, but no History could have this table, so it loads as empty, here and on a device"
            ));
        }
        Ok(Self {
            name: name.into(),
            filter,
            tag: header.key_type(),
            is_compressed: header.is_compressed(),
            byte_len: header.byte_len(),
            place,
            notes,
        })
    }
}

/// The best that can be said of bytes that hold no filter.
fn what_else(bytes: &[u8], as_guava: Result<usize, guava::Error>) -> String {
    if [0x00, 0xFF]
        .iter()
        .any(|blank| bytes.iter().all(|byte| byte == blank))
    {
        return "it is blank flash: nothing is stored".into();
    }
    match as_guava {
        Err(error @ guava::Error::TooShort { .. })
            if bytes[0] == guava::Strategy::Murmur128Mitz64 as u8 =>
        {
            format!("not a snapshot, and if it is Guava's, {error}")
        }
        _ => "not a snapshot, a Guava filter, or a raw flash dump with a saved snapshot".into(),
    }
}
