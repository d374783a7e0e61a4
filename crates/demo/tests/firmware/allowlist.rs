//! The allow-list in the micro:bit's flash, and lists that must not replace it.

use std::fs;

use demo::allowlist::{self, GROUPS, NEW, OLD, RATE, sender::send};
use demo::link::Link;
use demo::{Scenario, qemu_path};
use emulator::Board::Microbit;
use protocol::DeviceIds;
use protocol::allowlist::{Refusal, Reply, Request};
use serde_json::json;

use crate::{SEED, stage};

/// Lists that are still larger than the chip's RAM, but quicker to send.
const FIRST: DeviceIds = DeviceIds {
    first: 0,
    count: 20_000,
};
const SECOND: DeviceIds = DeviceIds {
    first: FIRST.count,
    ..FIRST
};

#[track_caller]
fn assert_admits(link: &mut Link<Request>, members: DeviceIds, others: DeviceIds) {
    let [found, strangers] = [members, others].map(|ids| link.ask(Request::Count(ids)).unwrap());
    assert_eq!(found, Reply::Count(members.count));
    assert!(matches!(strangers, Reply::Count(count) if is_within_rate(count, others)));
}

fn is_within_rate(accepted: u32, asked: DeviceIds) -> bool {
    let expected = f64::from(asked.count) * RATE;
    f64::from(accepted) - expected < 4.0 * expected.sqrt()
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn a_list_larger_than_ram_is_replaced_with_a_reset_half_way() {
    let report = allowlist::run(&stage(Microbit, Scenario::Allowlist)).unwrap();
    assert_eq!((OLD.count, NEW.count), (100_000, 100_000));
    assert_eq!((report.bytes, report.bloom_bytes), (103_944, 144_316));
    let [dropped_ids, _, added_ids, stranger_ids] = GROUPS.map(|(_, ids)| ids);
    assert_eq!(report.moments.len(), 5);
    for (step, moment) in report.moments.iter().enumerate() {
        let [dropped, kept, added, strangers] = moment.accepted;
        let (members, others_are_rare) = match step {
            0..3 => (dropped + kept, is_within_rate(added, added_ids)),
            _ => (kept + added, is_within_rate(dropped, dropped_ids)),
        };
        assert_eq!(members, 100_000, "{report}");
        assert!(others_are_rare, "{report}");
        assert!(is_within_rate(strangers, stranger_ids), "{report}");
        assert_eq!(moment.accepted, moment.accepted_on_host, "{report}");
    }
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn a_list_with_a_damaged_piece_is_refused_and_the_old_one_stays() {
    let stage = &stage(Microbit, Scenario::Allowlist);
    let link = &mut stage.connect(&[]).unwrap();
    let [old, new] = [FIRST, SECOND].map(|ids| allowlist::snapshot(ids, SEED).unwrap());
    assert_eq!(send(stage, link, &old).unwrap(), Reply::Replaced);

    let mut damaged = new.clone();
    damaged[new.len() / 2] ^= 1;
    let refused = Reply::Refused(Refusal::Damaged);
    assert_eq!(send(stage, link, &damaged).unwrap(), refused);
    assert_admits(link, FIRST, SECOND);
    link.reset().unwrap();
    assert_admits(link, FIRST, SECOND);

    assert_eq!(send(stage, link, &new).unwrap(), Reply::Replaced);
    assert_admits(link, SECOND, FIRST);
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn blank_or_damaged_flash_admits_nobody() {
    const REGION_START: usize = 48 * 1024;
    const REGION_BYTES: usize = 208 * 1024;
    let stage = &stage(Microbit, Scenario::Allowlist);
    let member = FIRST.iter().next().unwrap();
    let check = |link: &mut Link<Request>| link.ask(Request::Check(member)).unwrap();

    let link = &mut stage.connect(&[]).unwrap();
    assert_eq!(check(link), Reply::NoList);
    let list = allowlist::snapshot(FIRST, SEED).unwrap();
    assert_eq!(send(stage, link, &list).unwrap(), Reply::Replaced);
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("flash.bin");
    let dump = json!({ "val": REGION_START, "size": REGION_BYTES, "filename": file });
    link.emulator().unwrap().monitor("memsave", dump).unwrap();

    let mut flash = fs::read(&file).unwrap();
    let check_with = |flash: &[u8]| {
        fs::write(&file, flash).unwrap();
        let file = qemu_path(&file);
        let loader = format!("loader,file={file},addr={REGION_START},force-raw=on");
        check(&mut stage.connect(&["-device", &loader]).unwrap())
    };
    assert_eq!(check_with(&flash), Reply::Allowed(true));
    flash[list.len() / 2] ^= 1;
    assert_eq!(check_with(&flash), Reply::NoList);
    assert_eq!(check_with(&[0xFF; REGION_BYTES]), Reply::NoList);
}
