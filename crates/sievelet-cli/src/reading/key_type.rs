//! The types that a key can have, and the bytes that a filter sees for each.
//!
//! A filter treats keys with equal bytes as one key, whatever their types. So the command turns
//! every key into bytes.

use std::fmt::{self, Display};

use serde::Serialize;
use sievelet_snapshot::KeyType as Tag;

use crate::reading::trace::{KeyFormat, node_id_digits, without_hex_prefix};
use crate::reports::words::quoted;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum KeyType {
    /// Text, letter for letter
    Str,
    /// A 32-bit number, in decimal or after 0x, or a node ID such as !0a0b0c01
    U32,
    /// A 64-bit number, written as for u32
    U64,
    /// Bytes in the order written: a MAC address or an EUI
    Hex,
}

/// The base of digits that have no `0x`.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Digits {
    Decimal,
    Hex,
}

impl Digits {
    /// Text has no base, so a user who names one expects another type.
    pub fn check(self, key_type: KeyType) -> crate::Result<()> {
        match (self, key_type) {
            (Self::Hex, KeyType::Str) => Err(crate::Error::usage(
                "--key-format hex is for keys whose --key-type is u32, u64 or hex, and these are str",
            )),
            _ => Ok(()),
        }
    }
}

impl KeyType {
    pub fn tag(self) -> Tag {
        match self {
            Self::Str => Tag::STR,
            Self::U32 => Tag::U32,
            Self::U64 => Tag::U64,
            Self::Hex => Tag::BYTES,
        }
    }

    pub fn from_tag(tag: Tag) -> Option<Self> {
        [Self::Str, Self::U32, Self::U64, Self::Hex]
            .into_iter()
            .find(|known| known.tag() == tag)
    }

    /// What the command calls a tag.
    pub fn name_of(tag: Tag) -> String {
        Self::from_tag(tag).map_or_else(|| tag.to_string(), |known| known.to_string())
    }

    /// The bytes of the key that `text` spells. Numbers from Java may be negative.
    pub fn bytes(self, text: &str, digits: Digits, is_for_java: bool) -> Result<Vec<u8>, String> {
        let number = |width| integer(text.trim(), width, digits, is_for_java);
        let (bytes, expected) = match (self, digits) {
            (Self::Str, _) => return Ok(text.into()),
            (Self::U32, Digits::Decimal) => (
                number(4),
                "a 32-bit number in decimal or after 0x, or else --key-format hex",
            ),
            (Self::U64, Digits::Decimal) => (
                number(8),
                "a 64-bit number in decimal or after 0x, or else --key-format hex",
            ),
            (Self::U32, Digits::Hex) => (number(4), "a 32-bit number in hexadecimal"),
            (Self::U64, Digits::Hex) => (number(8), "a 64-bit number in hexadecimal"),
            (Self::Hex, Digits::Decimal) if may_be_decimal(text) => (
                None,
                "0x before each byte, colons between them or --key-format hex, because these may be decimal",
            ),
            (Self::Hex, _) => (
                hex_bytes(text),
                "whole bytes in hexadecimal, such as 00:1B:63:84:45:E6",
            ),
        };
        bytes.ok_or_else(|| format!("{} is no {self} key: expected {expected}", quoted(text)))
    }

    /// The number or the string that a `History` stores as `key`, if it is one of this type.
    pub fn text(self, key: &[u8]) -> Option<String> {
        match self {
            // A string that is shorter than the key is followed by zeros.
            Self::Str => Some(str::from_utf8(key).ok()?.trim_end_matches('\0').into()),
            Self::U32 => Some(u32::from_le_bytes(key.try_into().ok()?).to_string()),
            Self::U64 => Some(u64::from_le_bytes(key.try_into().ok()?).to_string()),
            Self::Hex => None,
        }
    }
}

impl Display for KeyType {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Str => "str",
            Self::U32 => "u32",
            Self::U64 => "u64",
            Self::Hex => "hex",
        })
    }
}

fn integer(text: &str, width: usize, digits: Digits, may_be_negative: bool) -> Option<Vec<u8>> {
    let value = match (
        without_hex_prefix(text).or_else(|| node_id_digits(text)),
        digits,
    ) {
        (Some(digits), _) => u64::from_str_radix(digits, 16).ok()?.into(),
        (None, Digits::Hex) => KeyFormat::Hex.value(text)?.try_into().ok()?,
        (None, Digits::Decimal) => text.parse::<i128>().ok()?,
    };
    let end = 1 << (8 * width);
    let start = if may_be_negative { -end / 2 } else { 0 };
    (start..end)
        .contains(&value)
        .then(|| value.to_le_bytes()[..width].to_vec())
}

/// Lists of bytes and IPv4 addresses are usually written in decimal.
fn may_be_decimal(text: &str) -> bool {
    let text = text.trim();
    let is_list = text.contains(',') || (text.starts_with('[') && !text.contains([':', '-']));
    let is_number = |part: &str| part.len() <= 3 && part.parse::<u8>().is_ok();
    let is_quad = text.split('.').count() == 4 && text.split('.').all(is_number);
    is_quad || (is_list && !text.contains("0x") && !text.contains("0X"))
}

fn hex_bytes(text: &str) -> Option<Vec<u8>> {
    let text = text
        .trim()
        .trim_start_matches(['{', '[', '!'])
        .trim_end_matches(['}', ']']);
    let text = text.strip_prefix("eui-").unwrap_or(text).replace(", ", ",");
    let groups = text.trim().split([':', '-', '.', ',', ' ']);
    let groups: Vec<_> = groups
        .map(|group| without_hex_prefix(group).unwrap_or(group))
        .collect();
    // Some tools leave out a byte's leading zero, which is clear only if each group is a byte.
    let are_bytes = groups.len() > 1 && groups.iter().all(|group| group.len() <= 2);
    let mut bytes = Vec::new();
    for group in groups {
        if group.is_empty() || (group.len() % 2 == 1 && !are_bytes) {
            return None;
        }
        for pair in group.as_bytes().chunks(2) {
            let add_digit = |byte, &digit| Some(byte << 4 | char::from(digit).to_digit(16)? as u8);
            bytes.push(pair.iter().try_fold(0, add_digit)?);
        }
    }
    Some(bytes)
}
