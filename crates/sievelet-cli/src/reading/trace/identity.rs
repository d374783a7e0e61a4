//! A column of keys. Whether it is decimal, hexadecimal or text is decided once, for all of it.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

use super::fault::Fault;
use super::senders::Names;
use super::spellings::{Spellings, Strings};
use crate::reading::input::spreadsheet::{expand_scientific, is_placeholder, is_rounded};
use crate::reports::words::quoted;

/// If at most one spelling in this many is not decimal, a note warns that those may be broken.
const STRAY_ONE_IN: u32 = 20;

/// How the cells of a key column are compared.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum KeyFormat {
    /// As numbers, in which digits without `0x` are decimal.
    Decimal,
    /// As hexadecimal numbers.
    Hex,
    /// Letter for letter.
    Text,
}

impl KeyFormat {
    pub(crate) fn value(self, cell: &str) -> Option<u128> {
        let (radix, digits) = match (self, without_hex_prefix(cell).or(node_id_digits(cell))) {
            (Self::Text, _) => return None,
            (_, Some(digits)) => (16, digits),
            (Self::Hex, None) => (16, cell),
            (Self::Decimal, None) if cell.contains('+') => return expand_scientific(cell),
            // Data frames write 12 as 12.0 in a column that has missing values.
            (Self::Decimal, None) => (10, cell.strip_suffix(".0").unwrap_or(cell)),
        };
        // Separators are ignored only between whole bytes, because 1:23 and 12:3 are different
        // keys.
        let is_bytes = radix == 16 && digits.split([':', '-']).all(|byte| byte.len() == 2);
        let mut digits = digits
            .bytes()
            .filter(|byte| !is_bytes || !b":-".contains(byte))
            .peekable();
        digits.peek()?;
        digits.try_fold(0u128, |sum, digit| {
            sum.checked_mul(radix.into())?
                .checked_add(char::from(digit).to_digit(radix)?.into())
        })
    }

    /// The bytes that firmware needs for the key in `cell`.
    fn bytes(self, cell: &str) -> usize {
        let digits = without_hex_prefix(cell).unwrap_or(cell).bytes();
        match self {
            Self::Text => cell.len(),
            Self::Hex => digits.filter(u8::is_ascii_hexdigit).count().div_ceil(2),
            Self::Decimal => integer_bytes(self.value(cell).unwrap_or(0)),
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Decimal => "decimal",
            Self::Hex => "hexadecimal",
            Self::Text => "text",
        }
    }
}

/// The narrowest integer that holds `value`, but for `u8`: a trace seldom shows every sender.
fn integer_bytes(value: u128) -> usize {
    let used = (u128::BITS - value.leading_zeros()).div_ceil(8) as usize;
    used.next_power_of_two().max(2)
}

/// The digits after `0x`, if `cell` starts with that.
pub fn without_hex_prefix(cell: &str) -> Option<&str> {
    cell.strip_prefix("0x").or_else(|| cell.strip_prefix("0X"))
}

/// The digits of a Meshtastic node ID, such as `!0a0b0c01`.
pub fn node_id_digits(cell: &str) -> Option<&str> {
    let is_id = |digits: &&str| digits.len() == 8 && digits.bytes().all(|b| b.is_ascii_hexdigit());
    cell.strip_prefix('!').filter(is_id)
}

/// A key column after its last row, with a number in place of each cell.
pub(super) struct Identities {
    /// One for each record. Two are equal exactly when their cells are the same key.
    pub numbers: Vec<u32>,
    pub names: Names,
    /// The width of the widest key.
    pub bytes: usize,
    /// A sentence that says how the column was read.
    pub assumption: String,
}

/// The first line with each kind of cell that decides a column's format.
#[derive(Default)]
struct Evidence {
    prefixed: Option<u64>,
    unprefixed: Option<u64>,
    not_decimal: Option<u64>,
    not_hex: Option<u64>,
    node_id: Option<u64>,
    not_node_id: Option<u64>,
    /// How many spellings are not decimal.
    not_decimal_count: u32,
}

pub(super) struct KeyColumn {
    format: Option<KeyFormat>,
    /// One for each record. While every cell is a plain number, these are the cells' values. After
    /// that, they are indices into `spellings`.
    numbers: Vec<u32>,
    spellings: Option<Spellings>,
    evidence: Evidence,
}

impl KeyColumn {
    pub(super) fn new(format: Option<KeyFormat>) -> Self {
        let needs_spellings = matches!(format, Some(KeyFormat::Hex | KeyFormat::Text));
        let spellings = needs_spellings.then(Spellings::default);
        Self {
            format,
            numbers: Vec::new(),
            spellings,
            evidence: Evidence::default(),
        }
    }

    pub(super) fn is_absent(&self, cell: &str) -> bool {
        cell.is_empty() || (self.format != Some(KeyFormat::Text) && is_placeholder(cell))
    }

    /// The length of all the distinct spellings that are kept.
    pub(super) fn text_bytes(&self) -> usize {
        self.spellings.as_ref().map_or(0, |all| all.strings.bytes())
    }

    /// Checks that `cell` can be pushed. An empty one is the missing part of a partial key.
    pub(super) fn check(&self, cell: &str) -> Result<(), Fault> {
        match self.format {
            _ if cell.is_empty() => Ok(()),
            None if is_rounded(cell) => Err(Fault::File(format!(
                "the key {} was rounded by a spreadsheet and has lost digits: export its column as text, or pass --key-format text",
                quoted(cell)
            ))),
            None if cell.bytes().any(|byte| byte.is_ascii_control()) => Err(Fault::Row(format!(
                "the key {} holds a control character",
                quoted(cell)
            ))),
            Some(format @ (KeyFormat::Decimal | KeyFormat::Hex))
                if format.value(cell).is_none() =>
            {
                Err(Fault::Row(format!(
                    "the key {} is not {}",
                    quoted(cell),
                    format.name()
                )))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn push(&mut self, cell: &str, line: u64) {
        if self.spellings.is_none()
            && (cell == "0" || !cell.starts_with(['0', '+']))
            && let Ok(value) = cell.parse()
        {
            self.evidence.unprefixed.get_or_insert(line);
            self.evidence.not_node_id.get_or_insert(line);
            self.numbers.push(value);
            return;
        }
        let spellings = self.spellings.get_or_insert_with(|| {
            let mut spellings = Spellings::default();
            for number in &mut self.numbers {
                *number = spellings.number(&number.to_string());
            }
            spellings
        });
        let known = spellings.strings.count();
        let number = spellings.number(cell);
        self.numbers.push(number);
        if number == known && !cell.is_empty() {
            self.evidence.add(cell, line);
        }
    }

    /// The column's identities, or the line that is ambiguous and why. If `is_last`, the reader
    /// tells empty cells apart by other means, so they may share a number with a key.
    pub(super) fn finish(
        mut self,
        heading: &str,
        is_last: bool,
        notes: &mut Vec<String>,
    ) -> Result<Identities, (u64, String)> {
        let heading = quoted(heading);
        let Some(strings) = self.spellings.map(|spellings| spellings.strings) else {
            let assumption = format!("key {heading} is decimal");
            return Ok(Identities {
                bytes: integer_bytes(self.numbers.iter().max().map_or(0, |&max| max.into())),
                numbers: self.numbers,
                names: Names::Decimal,
                assumption,
            });
        };
        let (format, reason) = match self.format {
            Some(format) => (format, ", by --key-format".into()),
            None => self.evidence.decide(&strings)?,
        };
        if let (None, Some(line)) = (self.format, self.evidence.not_decimal)
            && self.evidence.not_decimal_count <= strings.count() / STRAY_ONE_IN
        {
            notes.push(format!(
                "column {heading} is read as {} for the sake of a few cells (first on line {line}); if they are broken, pass --key-format with decimal for it, and --skip-bad-rows",
                format.name()
            ));
        }
        let mut file_values: Option<Vec<u32>> = None;
        if format != KeyFormat::Text {
            let firsts = first_spellings(&strings, format);
            if let Some((one, other)) = equal_spellings(&strings, &firsts).next() {
                notes.push(format!(
                    "{} and {} in column {heading} are one key; --key-format text keeps such spellings apart",
                    quoted(one),
                    quoted(other)
                ));
            }
            let as_u32 = |cell| match cell {
                "" if is_last => Some(0),
                _ => u32::try_from(format.value(cell)?).ok(),
            };
            file_values = strings.iter().map(as_u32).collect();
            let identities = file_values.as_ref().unwrap_or(&firsts);
            self.numbers
                .iter_mut()
                .for_each(|number| *number = identities[*number as usize]);
        }
        let assumption = format!("key {heading} is {}{reason}", format.name());
        Ok(Identities {
            bytes: strings
                .iter()
                .map(|cell| format.bytes(cell))
                .max()
                .unwrap_or(0),
            numbers: self.numbers,
            names: match file_values {
                Some(values) => Names::ByValue(strings, values),
                None => Names::ByIndex(strings),
            },
            assumption,
        })
    }
}

impl Evidence {
    fn add(&mut self, cell: &str, line: u64) {
        let is_prefixed = without_hex_prefix(cell).is_some();
        let is_node_id = node_id_digits(cell).is_some();
        let is_decimal = !is_node_id && KeyFormat::Decimal.value(cell).is_some();
        self.not_decimal_count += u32::from(!is_decimal);
        for (first_line, is_found) in [
            (&mut self.prefixed, is_prefixed),
            (&mut self.unprefixed, !is_prefixed),
            (&mut self.node_id, is_node_id),
            (&mut self.not_node_id, !is_node_id),
            (&mut self.not_decimal, !is_decimal),
            (&mut self.not_hex, KeyFormat::Hex.value(cell).is_none()),
        ] {
            if is_found {
                first_line.get_or_insert(line);
            }
        }
    }

    fn decide(&self, strings: &Strings) -> Result<(KeyFormat, String), (u64, String)> {
        let because = |line| format!(", going by line {line}");
        // Beside node IDs, plain digits are more likely decimal, so the column has no one base.
        if let (Some(one), Some(other)) = (self.node_id, self.not_node_id) {
            return Ok((KeyFormat::Text, because(one.max(other))));
        }
        match (
            self.not_decimal,
            self.not_hex,
            self.prefixed,
            self.unprefixed,
        ) {
            (Some(one), Some(other), ..) => Ok((KeyFormat::Text, because(one.max(other)))),
            (Some(line), None, ..) | (None, _, Some(line), None) => {
                Ok((KeyFormat::Hex, because(line)))
            }
            (None, _, None, _) => Ok((KeyFormat::Decimal, String::new())),
            (None, _, Some(prefixed), Some(unprefixed)) => {
                let line = prefixed.max(unprefixed);
                // Digits without 0x could be decimal or hexadecimal. That matters only if one of
                // the two bases makes two spellings equal.
                for format in [KeyFormat::Decimal, KeyFormat::Hex] {
                    let firsts = first_spellings(strings, format);
                    if let Some((one, other)) = equal_spellings(strings, &firsts).next() {
                        let (one, other) = (quoted(one), quoted(other));
                        return Err((
                            line,
                            format!(
                                "keys with and without 0x are mixed from here on, so {one} and {other} may be one key or two: pass --key-format decimal, hex or text"
                            ),
                        ));
                    }
                }
                Ok((KeyFormat::Text, because(line)))
            }
        }
    }
}

/// Whether all spellings have one style, as when one program wrote the file. No two of them can
/// then have the same value, so a column of millions of IDs needs no second hash table.
fn have_one_style(strings: &Strings) -> bool {
    let first = strings.get(0);
    let matches_model = |letters: &[u8], (byte, model): (u8, u8)| {
        let is_digit = |byte: u8| byte.is_ascii_digit() || letters.contains(&byte);
        if is_digit(model) {
            is_digit(byte)
        } else {
            byte == model
        }
    };
    let are_padded_alike = [b"abcdef", b"ABCDEF"].into_iter().any(|letters| {
        strings.iter().all(|cell| {
            cell.len() == first.len()
                && cell
                    .bytes()
                    .zip(first.bytes())
                    .all(|pair| matches_model(letters, pair))
        })
    });
    let is_bare =
        |cell: &str| !cell.starts_with('0') && cell.bytes().all(|byte| byte.is_ascii_digit());
    (are_padded_alike && !first.contains('+')) || strings.iter().all(is_bare)
}

/// For each spelling, the first one with the same value.
fn first_spellings(strings: &Strings, format: KeyFormat) -> Vec<u32> {
    if have_one_style(strings) {
        return (0..strings.count()).collect();
    }
    let hasher = DefaultHashBuilder::default();
    let value = |number: u32| format.value(strings.get(number));
    let hash = |number: &u32| hasher.hash_one(value(*number));
    let mut firsts = HashTable::with_capacity(strings.count() as usize);
    let first_of = |number: u32| {
        let own = value(number);
        let is_same = |other: &u32| own.is_some() && value(*other) == own;
        match own {
            Some(_) => *firsts
                .entry(hasher.hash_one(own), is_same, hash)
                .or_insert(number)
                .get(),
            None => number,
        }
    };
    (0..strings.count()).map(first_of).collect()
}

/// The pairs of different spellings that have one value.
fn equal_spellings<'a>(
    strings: &'a Strings,
    firsts: &[u32],
) -> impl Iterator<Item = (&'a str, &'a str)> {
    let later = firsts
        .iter()
        .zip(0..)
        .filter(|&(&first, number)| first != number);
    later.map(|(&first, number)| (strings.get(first), strings.get(number)))
}
