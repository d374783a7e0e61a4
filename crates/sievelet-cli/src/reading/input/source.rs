//! A file or standard input, unpacked and decoded.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::gzip::Members;
use crate::reports::words::printable;
use crate::{Error, Result};

type Reader = Box<dyn Read>;

/// Whether `path` is `-`, the name of standard input or output.
pub fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

/// What messages call the input at `path`.
pub fn name_of(path: &Path) -> String {
    match is_standard_stream(path) {
        true => "standard input".into(),
        false => printable(&path.to_string_lossy()),
    }
}

/// Reads the name of an encoding, such as `windows-1251`.
pub fn parse_encoding(name: &str) -> Result<&'static Encoding> {
    Encoding::for_label_no_replacement(name.as_bytes()).ok_or_else(|| {
        Error::usage("expected a name such as utf-8, utf-16le, windows-1251, shift_jis or gbk")
    })
}

/// An opened input.
pub struct Source {
    /// What messages call it.
    pub name: String,
    /// Its size in bytes, unless it is a stream.
    pub size: Option<u64>,
    pub reader: Reader,
    /// The encoding that the user named.
    pub encoding: Option<&'static Encoding>,
}

impl Source {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: &Path) -> Result<Self> {
        let name = name_of(path);
        if is_standard_stream(path) {
            let reader = Box::new(io::stdin());
            return Ok(Self {
                name,
                size: None,
                reader,
                encoding: None,
            });
        }
        let file = File::open(path).map_err(|error| Error::in_file(&name, error))?;
        let size = file
            .metadata()
            .ok()
            .filter(|found| found.is_file())
            .map(|found| found.len());
        Ok(Self {
            name,
            size,
            reader: Box::new(file),
            encoding: None,
        })
    }

    /// The same input, to be read in `encoding` if the user named one.
    pub fn encoded_in(self, encoding: Option<&'static Encoding>) -> Self {
        Self { encoding, ..self }
    }
}

/// Unpacks gzip and turns UTF-16, or the `named` encoding, into UTF-8. Other bytes pass as they are.
pub(super) fn as_text(reader: Reader, named: Option<&'static Encoding>) -> io::Result<Reader> {
    let (mut magic, mut reader) = peek(reader)?;
    if let [0x1f, 0x8b, ..] = magic[..] {
        (magic, reader) = peek(Box::new(Members::new(BufReader::new(reader))))?;
    }
    let encoding_without_mark = match magic[..] {
        [0xd4, 0xc3, 0xb2, 0xa1]
        | [0xa1, 0xb2, 0xc3, 0xd4]
        | [0x4d, 0x3c, 0xb2, 0xa1]
        | [0xa1, 0xb2, 0x3c, 0x4d]
        | [0x0a, 0x0d, 0x0d, 0x0a] => {
            return Err(io::Error::other(
                "this is a packet capture, which `plan --trace` and `replay` read with --protocol zigbee, 802.15.4, wifi or ble",
            ));
        }
        [b'P', b'K', 3, 4] => {
            return Err(io::Error::other(
                "this is a workbook or a zip archive: save it as CSV",
            ));
        }
        _ if named.is_some() => named,
        [1..0x80, 0, _, 0] => Some(UTF_16LE),
        [0, 1..0x80, 0, _] => Some(UTF_16BE),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0xef, 0xbb, 0xbf, ..] => None,
        _ => return Ok(reader),
    };
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder
        .encoding(encoding_without_mark)
        .bom_override(true)
        .utf8_passthru(named.is_none())
        .strip_bom(true);
    Ok(Box::new(decoder.build(reader)))
}

/// The first bytes, and a reader that still yields them.
fn peek(mut reader: Reader) -> io::Result<(Vec<u8>, Reader)> {
    const MAGIC_BYTES: usize = 4;
    let mut magic = Vec::new();
    // Stop at the end of a short line: whoever typed it is waiting for an answer.
    while magic.len() < MAGIC_BYTES && !matches!(magic[..], [_, .., b'\n']) {
        if reader.by_ref().take(1).read_to_end(&mut magic)? == 0 {
            break;
        }
    }
    Ok((magic.clone(), Box::new(Cursor::new(magic).chain(reader))))
}
