use super::Stored;
use super::record::Record;
use crate::format::{INTACT, checksum_of};
use crate::{Error, Snapshot};

/// Finds what a store would load, in a dump of its region or of the whole device. It needs neither
/// the region's place nor the device's sizes. A dump with several stores must be cut to one.
///
/// `None` if the store is cleared, or the dump holds none.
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
    let mut latest: Option<Record> = None;
    let mut intact: Option<Record> = None;
    for record in records(dump) {
        if latest.is_none_or(|latest| record.rank() > latest.rank()) {
            latest = Some(record);
        }
        if intact.is_none_or(|intact| record.rank() > intact.rank()) && is_intact(dump, &record) {
            intact = Some(record);
        }
    }
    let Some(latest) = latest.filter(|latest| !latest.is_cleared()) else {
        return Ok(None);
    };
    let record = intact
        .filter(|intact| !intact.is_cleared())
        .unwrap_or(latest);
    let fell_back = record.sequence < latest.sequence;
    let snapshot = Snapshot::parse(content(dump, &record))?;
    Ok(Some((record.report(fell_back), snapshot)))
}

fn records(dump: &[u8]) -> impl Iterator<Item = Record> {
    let addresses = 0..u32::try_from(dump.len()).unwrap_or(u32::MAX);
    addresses.filter_map(|address| Record::decode(dump.get(address as usize..)?, address))
}

fn is_intact(dump: &[u8], record: &Record) -> bool {
    record.is_cleared() || checksum_of(content(dump, record)) == INTACT
}

/// As much of the record's snapshot as the dump has.
fn content<'a>(dump: &'a [u8], record: &Record) -> &'a [u8] {
    let rest = dump.get(record.address as usize..).unwrap_or_default();
    rest.get(..record.byte_len as usize).unwrap_or(rest)
}
