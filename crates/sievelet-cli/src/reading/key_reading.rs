//! The distinct keys of a list, and an account of what was left out.

use crate::reading::input::spreadsheet::{is_placeholder, is_rounded};
use crate::reading::key_list::KeyList;
use crate::reading::key_set::{KeySet, Keys};
use crate::reading::key_type::{Digits, KeyType};
use crate::reports::words::{counted, figure};
use crate::{Error, Result};

/// How to read a list.
pub struct Rules {
    pub key_type: KeyType,
    pub digits: Digits,
    pub is_for_java: bool,
    pub skip_bad_rows: bool,
    pub may_be_empty: bool,
    pub most_keys: u32,
    /// What to do with a list that is too long.
    pub advice_past_limit: &'static str,
}

pub struct Reading {
    pub keys: Keys,
    pub bad_rows: u64,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

pub fn read(mut list: KeyList, rules: &Rules) -> Result<Reading> {
    let mut set = KeySet::default();
    let (mut good_rows, mut bad_rows) = (0, 0);
    let (mut first_width, mut first_fault) = (None, None);
    while list.advance()? {
        let (line, is_table) = (list.line(), list.is_table());
        let key = (list.key())
            .and_then(|text| rules.key_type.bytes(text, rules.digits, rules.is_for_java));
        let key = match key {
            Ok(key) => key,
            Err(cause) if rules.skip_bad_rows => {
                bad_rows += 1;
                list.lines().remarks.skip("bad row", "as asked", line);
                first_fault.get_or_insert_with(|| format!("line {line}: {cause}"));
                continue;
            }
            Err(cause) => {
                let hint = match good_rows == 0 && !is_table {
                    true => "; for a table with a header, pass --column",
                    false => "",
                };
                let cause = format!("{cause}{hint}; --skip-bad-rows leaves such rows out");
                return Err(list.fault(&cause));
            }
        };
        good_rows += 1;
        let has_other_width = *first_width.get_or_insert(key.len()) != key.len();
        let oddity = match rules.key_type {
            KeyType::Str => oddity_of_text(list.text(), is_table),
            KeyType::Hex if has_other_width => Some("of another length than the first"),
            _ => None,
        };
        if let Some(oddity) = oddity {
            list.lines().remarks.note("key", oddity, line);
        }
        set.insert(&key, rules.most_keys).map_err(|excess| {
            let advice = rules.advice_past_limit;
            list.fault(&format!("{excess}, which is past the limit: {advice}"))
        })?;
    }

    let refusal = match &first_fault {
        _ if good_rows > 0 => None,
        Some(fault) => Some(format!("no row has a valid key; {fault}")),
        None if rules.may_be_empty => None,
        None => Some("it has no keys; for an empty filter, pass --capacity".into()),
    };
    if let Some(cause) = refusal {
        return Err(Error::in_file(list.lines().name(), cause));
    }
    let keys = set.into_keys();
    let mut notes = list.lines().remarks.notes();
    notes.extend(first_fault.map(|fault| format!("the first bad row is on {fault}")));
    let repeats = good_rows - u64::from(keys.count());
    if repeats > 0 {
        let repeats = counted(repeats, "repeat");
        notes.push(format!("skipped {repeats} of earlier keys"));
    }
    let mut warnings = list.lines().remarks.warnings();
    warnings.extend(loss_warning(good_rows, bad_rows + list.rows_without_key()));
    Ok(Reading {
        keys,
        bad_rows,
        notes,
        warnings,
    })
}

/// Why a string may not be the key that was meant.
fn oddity_of_text(text: &str, is_cell: bool) -> Option<&'static str> {
    if text.trim() != text {
        Some("kept with spaces at an end")
    } else if is_rounded(text) {
        Some("that a spreadsheet seems to have rounded, so that the real key will be absent")
    } else if is_placeholder(text) {
        Some("kept despite looking like a missing value")
    } else if !is_cell && text.contains([',', ';', '\t']) {
        Some("kept whole despite a delimiter; --column would take one field")
    } else {
        None
    }
}

fn loss_warning(kept: u64, skipped: u64) -> Option<String> {
    (skipped >= kept.max(1)).then(|| {
        format!(
            "skipped {} of {}, so the filter may lack many keys: check --column and --key-type",
            figure(skipped),
            counted(kept + skipped, "row")
        )
    })
}
