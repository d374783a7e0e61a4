//! Each scenario, by what the firmware sent.

use demo::{Scenario, fill, guard, membership, million, reboot, sensor, simulation};
use emulator::Board::{Microbit, Mps2};
use protocol::sensor::Event::{self, Joined, Left};
use sievelet::__any::SetKind;
use sievelet::Bloom;
use sievelet::raw::Kind::Cuckoo;

use crate::{SEED, stage};

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn each_set_filter_keeps_its_rate_until_it_is_full_and_then_says_so() {
    let (stage, flood) = (stage(Microbit, Scenario::Flood), simulation::mesh_flood());
    for &SetKind { kind, .. } in SetKind::ALL {
        let report = fill::run(&stage, &flood, kind as u8, 1_000, 0.01).unwrap();
        assert_eq!(report.false_negatives, 0, "{report}");
        let stop = |keys| report.stops.iter().find(|stop| stop.distinct == keys);
        let (full, over) = (stop(1_000).unwrap(), stop(1_500).unwrap());
        // The rate of one small filter varies with its seed, by some 5% of itself.
        let most = fill::PROBES * 12 / 1_000;
        assert!(full.load.false_positives <= most, "{report}");
        assert!(full.load.keys.abs_diff(1_000) < 50, "{report}");
        assert!(!full.load.overfull && full.refused == 0, "{report}");
        assert!(over.load.overfull, "{report}");
        // A Bloom filter lets its rate go, and a Cuckoo filter refuses keys.
        assert_eq!(over.load.false_positives > most, kind != Cuckoo, "{report}");
        assert_eq!(over.refused > 0, kind == Cuckoo, "{report}");
    }
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn sensors_report_each_change_and_may_come_and_go() {
    let report = sensor::run(&stage(Mps2, Scenario::Sensor)).unwrap();
    let reads = |sensor, decicelsius| Event::Reading {
        sensor,
        decicelsius,
    };
    let (a, b, c) = (0x48, 0x49, 0x4A);
    let first = [
        Joined { sensor: a },
        reads(a, 210),
        Joined { sensor: b },
        reads(b, 210),
        Joined { sensor: c },
        reads(c, -45),
    ];
    let expected: [(&[Event], u8); 9] = [
        (&first, 3),
        (&[], 3),
        (&[reads(a, 225)], 3),
        // Back to a reading that was reported 30 s ago, within the horizon.
        (&[reads(a, 210)], 3),
        (&[Left { sensor: b }, reads(c, -50)], 2),
        (&[], 2),
        // It rejoins with the reading that it reported 50 s ago.
        (&[Joined { sensor: b }, reads(b, 210)], 3),
        (&[], 3),
        // Only the first sensor's report is past the horizon.
        (&[reads(a, 210)], 3),
    ];
    let rounds = report.rounds.iter().map(|r| (&r.events[..], r.present));
    assert_eq!(rounds.collect::<Vec<_>>(), expected);
    let complaint = "WARN sensor 0x49 does not answer";
    assert!(matches!(&report.log[..], [only] if only.ends_with(complaint)));
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn the_guard_saves_most_bus_transactions_and_is_never_wrong() {
    let report = guard::run(&stage(Mps2, Scenario::Guard)).unwrap();
    assert_eq!((report.records, report.indexing), (500, 501));
    let [bare, cached, guarded] = &report.passes[..] else {
        panic!("{report}");
    };
    assert_eq!([bare.wrong, cached.wrong, guarded.wrong], [0; 3]);
    assert_eq!(bare.without_bus, 0);
    assert!(cached.transactions < bare.transactions, "{report}");
    assert!(guarded.transactions * 5 < cached.transactions, "{report}");
}

/// The firmware must find every member, and make the very mistakes that the host makes.
#[track_caller]
fn assert_like_the_host(
    report: &membership::Report,
    rate: f64,
    contains: impl FnMut(&u64) -> bool,
) {
    assert_eq!(report.found, report.members.count);
    let on_host = membership::strangers(report.members).count_where(contains);
    assert_eq!(report.false_positives, on_host);
    let expected = f64::from(report.members.count) * rate;
    let excess = f64::from(report.false_positives) - expected;
    assert!(excess < 4.0 * expected.sqrt(), "{report}");
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn a_million_keys_fit_on_the_mps2() {
    let report = million::run(&stage(Mps2, Scenario::Million)).unwrap();
    assert_eq!(report.members.count, 1_000_000);
    let shape = <Bloom![keys: 1_000_000, rate: 0.01]>::SHAPE;
    let mut filter = Bloom::with_buffer(shape, vec![0; shape.table_bytes()]).unwrap();
    filter.reset(SEED);
    filter.extend(report.members.iter());
    assert_like_the_host(&report, 0.01, |id| filter.contains(id));
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn a_reset_loses_nothing_from_before_the_last_completed_save() {
    let stage = stage(Microbit, Scenario::Reboot);
    let report = reboot::run(&stage, &simulation::mesh_flood()).unwrap();
    let (with, without) = (&report.with_snapshot, &report.without);
    assert_eq!((with.restores, without.restores), (reboot::RESETS, 0));
    assert_eq!((with.saved.missed, with.whole.wrongly_dropped), (0, 0));
    assert!(without.saved.missed > 50, "{report}");
    assert!(with.whole.missed < without.whole.missed, "{report}");
}
