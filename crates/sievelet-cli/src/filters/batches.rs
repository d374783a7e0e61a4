//! Many keys at once, through the batch calls of the filters that have them.

use sievelet::__any::{SetKind, Uniform};
use sievelet::raw::Parts;

use crate::filters::filter::Filter;
use crate::progress;
use crate::reading::key_set::Keys;

/// The keys that go in between two moves of the progress bar.
const KEYS_PER_CALL: usize = 1024;

/// Inserts every key, or none if the filter has no batch calls. The bytes of a filter that has them
/// do not depend on the order of its keys.
pub fn try_insert(filter: &mut Filter, keys: &Keys) -> bool {
    let Filter::Own(filter) = filter else {
        return false;
    };
    let bar = progress::bar("inserting", keys.count() as usize);
    let mut rest = keys.iter().peekable();
    while rest.peek().is_some() {
        let part: Vec<_> = rest.by_ref().take(KEYS_PER_CALL).collect();
        if !filter.insert_batch(&part) {
            return false;
        }
        bar.inc(part.len() as u64);
    }
    true
}

/// Whether a filter of any kind may hold each key.
pub fn contains(filter: &mut Filter, keys: &Keys) -> Vec<bool> {
    let keys: Vec<_> = keys.iter().collect();
    match filter {
        // A set takes any bytes as they are, and has no clock.
        Filter::Own(set) if SetKind::from_number(set.layout().kind() as u8).is_some() => {
            let mut answers = Vec::with_capacity(keys.len());
            set.contains_batch(&keys, 0, |answer| answers.push(answer));
            answers
        }
        _ => keys.iter().map(|key| filter.contains(key)).collect(),
    }
}
