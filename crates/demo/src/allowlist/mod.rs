//! A list of device IDs in the board's flash, replaced over the UART with a reset half way.

mod report;
pub mod sender;

use anyhow::{Result, ensure};
use protocol::DeviceIds;
use protocol::allowlist::{BITS, Reply, Request};
use sievelet::{Xor, bloom, xor};
use sievelet_snapshot::{KeyType, Save, Snapshot, byte_len};

use crate::link::{Link, unexpected};
use crate::stage::Stage;
pub use report::{Moment, Report};

/// The devices on the first list.
pub const OLD: DeviceIds = ids(0, 100_000);
/// The devices on the list that replaces it.
pub const NEW: DeviceIds = ids(10_000, 110_000);
/// The IDs that are asked about, by which lists they are on.
pub const GROUPS: [(&str, DeviceIds); 4] = [
    ("dropped", ids(OLD.first, NEW.first)),
    ("kept", ids(NEW.first, end(OLD))),
    ("added", ids(end(OLD), end(NEW))),
    ("strangers", ids(end(NEW), end(NEW) + NEW.count)),
];
/// The share of strangers that a list lets through.
pub const RATE: f64 = 1.0 / (1 << BITS) as f64;

const fn ids(first: u32, end: u32) -> DeviceIds {
    let count = end - first;
    DeviceIds { first, count }
}

const fn end(ids: DeviceIds) -> u32 {
    ids.first + ids.count
}

/// Sends both lists to a blank board, and asks about every group after each step.
pub fn run(stage: &Stage) -> Result<Report> {
    let seed = stage.seed_or_random();
    let (old, new) = (snapshot(OLD, seed)?, snapshot(NEW, seed)?);
    let half = &new[..new.len() / 2];
    stage.expect_steps(old.len() + half.len() + new.len());
    let mut link = stage.connect(&[])?;
    let send = |link: &mut _, bytes, expected| {
        let reply = sender::send(stage, link, bytes)?;
        ensure!(reply == expected, "the firmware answered {reply:?}");
        Ok(())
    };

    let mut moments = Vec::new();
    send(&mut link, &old, Reply::Replaced)?;
    moments.push(ask(&mut link, "the old list", OLD, &old)?);
    send(&mut link, half, Reply::More)?;
    moments.push(ask(&mut link, "half of the new one", OLD, &old)?);
    link.reset()?;
    moments.push(ask(&mut link, "a reset", OLD, &old)?);
    send(&mut link, &new, Reply::Replaced)?;
    moments.push(ask(&mut link, "all of the new one", NEW, &new)?);
    link.reset()?;
    moments.push(ask(&mut link, "another reset", NEW, &new)?);
    link.close()?;

    Ok(Report {
        seed,
        bytes: new.len(),
        bloom_bytes: byte_len(bloom::Shape::with_rate(NEW.count as usize, RATE)?),
        moments,
    })
}

/// A list as it goes into flash.
pub fn snapshot(members: DeviceIds, seed: u32) -> Result<Vec<u8>> {
    let ids: Vec<_> = members.iter().collect();
    let table = vec![0; xor::Shape::with_bits(ids.len(), BITS)?.table_bytes()];
    let scratch = &mut vec![0; xor::scratch_words(ids.len())];
    let list = Xor::build_with_key::<u64>(&ids, BITS, seed, scratch, table)?;
    let save = Save::new(&list).key_type(KeyType::U64);
    Ok(save.to_slice(&mut vec![0; save.byte_len()])?.to_vec())
}

/// Asks the firmware about every group, and also the host's copy of the list that should answer.
fn ask(
    link: &mut Link<Request>,
    name: &'static str,
    members: DeviceIds,
    snapshot: &[u8],
) -> Result<Moment> {
    let list = Snapshot::parse(snapshot)?.xor_with_key::<u64, BITS>()?;
    let mut accepted = [0; GROUPS.len()];
    for (accepted, (_, ids)) in accepted.iter_mut().zip(GROUPS) {
        *accepted = match link.ask(Request::Count(ids))? {
            Reply::Count(count) => count,
            other => return unexpected(other),
        };
    }
    Ok(Moment {
        name,
        members,
        accepted,
        accepted_on_host: GROUPS.map(|(_, ids)| ids.count_where(|id| list.contains(id))),
    })
}
