use super::Stored;
use super::layout::{Form, Label};
use crate::format::Checksum;
use crate::{Error, Snapshot};

/// Snapshots that run over a label are checked until they add up to this many times the dump.
///
/// In a store, only a partly overwritten save does that, or one whose own data imitates a label.
const OVERLAP_ALLOWANCE: usize = 8;

/// Finds what a store would load, in a dump of its region or of the whole device. It needs neither
/// the region's place nor the device's sizes. A dump with several stores must be cut to one.
///
/// `None` if the store is cleared, or the dump holds none. A snapshot that a power cut left
/// [in two parts](Stored::is_whole) counts as damaged here.
///
/// The time is proportional to the length of the dump, whatever its labels claim.
///
/// ```
/// let blank = [0xFF; 4_096];
/// assert_eq!(sievelet_snapshot::store::newest_in_dump(&blank), Ok(None));
/// ```
///
/// # Errors
///
/// What is wrong with the latest snapshot, if none is intact or a later release wrote it.
pub fn newest_in_dump(dump: &[u8]) -> Result<Option<(Stored, Snapshot<'_>)>, Error> {
    let latest = labels(dump).max_by_key(|found| found.label.sequence);
    let Some(latest) = latest.filter(|latest| !latest.is_cleared()) else {
        return Ok(None);
    };
    let intact = latest_intact(dump, latest, |bytes| Checksum::of(bytes).is_right());
    let found = intact.filter(|intact| !intact.is_cleared());
    let found = found.unwrap_or(latest);
    let (address, content) = found.content(dump).ok_or(Error::BadChecksum)?;
    let stored = Stored {
        sequence: found.label.sequence,
        address,
        byte_len: found.label.byte_len,
        fell_back: found.label.sequence < latest.label.sequence,
        is_whole: true,
    };
    Ok(Some((stored, Snapshot::parse(content)?)))
}

/// The latest save that is a clear, or whose snapshot passes `has_right_checksum`.
fn latest_intact(
    dump: &[u8],
    latest: Found,
    mut has_right_checksum: impl FnMut(&[u8]) -> bool,
) -> Option<Found> {
    if (latest.content(dump)).is_some_and(|(_, bytes)| has_right_checksum(bytes)) {
        return Some(latest);
    }
    let mut allowance = dump.len().saturating_mul(OVERLAP_ALLOWANCE);
    let mut intact = None;
    let mut labels = labels(dump).peekable();
    while let Some(found) = labels.next() {
        if !found.is_later_than(intact) {
            continue;
        }
        if found.is_cleared() {
            intact = Some(found);
            continue;
        }
        let Some((address, bytes)) = found.content(dump) else {
            continue;
        };
        // Snapshots that end before the next label share no byte, so all of them cost one pass.
        let end = (address as usize).saturating_add(bytes.len());
        if labels
            .peek()
            .is_some_and(|next| end > next.address as usize)
        {
            let Some(left) = allowance.checked_sub(bytes.len()) else {
                continue;
            };
            allowance = left;
        }
        if has_right_checksum(bytes) {
            intact = Some(found);
        }
    }
    intact
}

#[derive(Clone, Copy)]
struct Found {
    label: Label,
    address: u32,
}

/// In the order of their addresses.
fn labels(dump: &[u8]) -> impl Iterator<Item = Found> {
    let addresses = 0..u32::try_from(dump.len()).unwrap_or(u32::MAX);
    addresses.filter_map(|address| {
        let label = Label::decode(dump.get(address as usize..)?)?;
        Some(Found { label, address })
    })
}

impl Found {
    /// `other` lies before it in the dump, and so loses a tie.
    fn is_later_than(&self, other: Option<Self>) -> bool {
        other.is_none_or(|other| self.label.sequence >= other.label.sequence)
    }

    fn is_cleared(&self) -> bool {
        self.label.byte_len == 0
    }

    /// The address of its snapshot, and as much of that as the dump has.
    fn content<'a>(&self, dump: &'a [u8]) -> Option<(u32, &'a [u8])> {
        let Form::Whole { gap } = self.label.form else {
            return None;
        };
        let address = self.address.checked_add(gap.into())?;
        let rest = dump.get(address as usize..).unwrap_or_default();
        let bytes = rest.get(..self.label.byte_len as usize).unwrap_or(rest);
        Some((address, bytes))
    }
}

#[cfg(test)]
mod tests {
    extern crate std;

    use std::vec::Vec;

    use super::super::layout::LABEL_BYTES;
    use super::*;

    fn label(sequence: u32, byte_len: usize) -> Vec<u8> {
        let gap = LABEL_BYTES as u16;
        let label = Label {
            form: Form::Whole { gap },
            sequence,
            byte_len: byte_len as u32,
        };
        let mut bytes = [0; LABEL_BYTES];
        label.encode(&mut bytes);
        bytes.into()
    }

    fn record(sequence: u32, data: &[u8]) -> Vec<u8> {
        let content = [data, &Checksum::of(data).0.to_le_bytes()].concat();
        [label(sequence, content.len()), content].concat()
    }

    /// The sequence number of the latest intact record, and how many bytes were checked.
    fn search(dump: &[u8]) -> (Option<u32>, usize) {
        let latest = labels(dump).max_by_key(|found| found.label.sequence);
        let mut checked = 0;
        let intact = latest_intact(dump, latest.unwrap(), |bytes| {
            checked += bytes.len();
            Checksum::of(bytes).is_right()
        });
        (intact.map(|found| found.label.sequence), checked)
    }

    #[test]
    fn long_claims_cost_a_few_passes_and_hide_no_record() {
        let orders: [fn(u32) -> u32; 4] = [|n| 2 + n, |n| 5_000 - n, |_| 2, |n| 2 + n * 37 % 101];
        for order in orders {
            for claim in [100, 10_000, u32::MAX as usize] {
                for place in [0, 1_000, 2_000] {
                    let mut parts: Vec<_> = (0..2_000).map(|n| label(order(n), claim)).collect();
                    parts.insert(place, record(1, b"intact"));
                    // Or the last label, with its own checksum, would pass for a snapshot.
                    parts.push([7; 5].into());
                    let dump = parts.concat();
                    let (sequence, checked) = search(&dump);
                    assert_eq!(sequence, Some(1));
                    assert!(checked <= 10 * dump.len(), "{checked} bytes");
                }
            }
        }
    }

    #[test]
    fn a_snapshot_may_hold_data_that_imitates_a_label() {
        let imitating = record(2, &label(1, 99));
        assert_eq!(search(&imitating).0, Some(2));
        let before_a_damaged_save = [imitating, label(3, 8), [7; 8].into()].concat();
        assert_eq!(search(&before_a_damaged_save).0, Some(2));
    }
}
