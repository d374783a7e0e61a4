//! `sievelet inspect`.

use std::convert::Infallible;

use embedded_storage::{ReadStorage, Storage};
use sievelet::TimedDedup;
use sievelet_snapshot::store::{Eeprom, Store};

use crate::support::{Folder, numbered};

#[test]
fn a_snapshot_is_described() {
    let folder = Folder::new();
    folder.write("keys", numbered("order-", 0..500));
    for (flag, name) in [
        ("bloom", "Bloom"),
        ("blocked", "BlockedBloom"),
        ("counting", "CountingBloom"),
        ("cuckoo", "Cuckoo"),
    ] {
        folder
            .run(&format!(
                "build keys -o f --filter {flag} --capacity 1000 --seed 5"
            ))
            .success();
        let report = folder.json("inspect f");
        assert_eq!(
            (report["kind"].as_str(), report["key_type"].as_str()),
            (Some(name), Some("str"))
        );
        assert_eq!(
            (report["capacity"].as_u64(), report["seed"].as_u64()),
            (Some(1_000), Some(5))
        );
        assert_eq!(report["snapshot_bytes"], folder.read("f").len());
        assert!(
            report["keys"].as_u64().unwrap().abs_diff(500) < 30,
            "{report}"
        );
        assert!(report["rate_now"].as_f64() < report["rate"].as_f64());
        assert!(
            folder
                .run_with_input("inspect -", folder.read("f"))
                .success()
                .contains(name)
        );
    }
    folder.run("build keys -o f --filter guava").success();
    assert!(
        folder
            .run("inspect f")
            .success()
            .contains("Guava: 4800 bits, 7 probes")
    );
}

/// An EEPROM in which a store has saved once.
pub fn dump() -> Vec<u8> {
    let mut dump = vec![0xFF; 256];
    let mut store = Store::new(Eeprom::<_, 32>::new(Memory(&mut dump)), 0..256).unwrap();
    store
        .save(&<sievelet::Bloom![keys: 9, rate: 0.1]>::new())
        .unwrap();
    dump
}

struct Memory<'a>(&'a mut [u8]);

impl ReadStorage for Memory<'_> {
    type Error = Infallible;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes.copy_from_slice(&self.0[offset as usize..][..bytes.len()]);
        Ok(())
    }

    fn capacity(&self) -> usize {
        self.0.len()
    }
}

impl Storage for Memory<'_> {
    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Infallible> {
        self.0[offset as usize..][..bytes.len()].copy_from_slice(bytes);
        Ok(())
    }
}

#[test]
fn the_newest_snapshot_in_a_dump_is_found() {
    let folder = Folder::new();
    for (blank, region) in [(0xFF, 0..2_048), (0x00, 1_024..3_072)] {
        let mut dump = vec![blank; 4_096];
        folder
            .write("dump", &dump)
            .run("inspect dump")
            .is_bad_data(&["nothing is stored"]);

        // Enough saves to go round the region, so that the newest is not the last in the dump.
        let mut store = Store::new(Eeprom::<_, 32>::new(Memory(&mut dump)), region).unwrap();
        let mut heard = <TimedDedup![last: 64, rate: 1e-6, within: 9_000]>::new();
        let save = |key: u32| {
            let _ = heard.observe(&key, key);
            store.save(&heard).unwrap()
        };
        let newest = (1..=10)
            .map(save)
            .fold(None, |_, stored| Some(stored))
            .unwrap();
        let report = folder.write("dump", &dump).json("inspect dump");
        assert_eq!(
            (report["keys"].as_u64(), report["horizon_ticks"].as_u64()),
            (Some(10), Some(9_000))
        );
        assert_eq!(report["found_in_dump"]["offset"], newest.address);
        assert_eq!(
            folder.run("query dump --key-type u32 10 11").answers(),
            "ma"
        );

        dump[newest.address as usize + 100] ^= 1;
        let earlier = folder.write("dump", &dump).run("inspect dump --json");
        assert_eq!(earlier.says(&["latest save is damaged"]).json()["keys"], 9);
    }
}

#[test]
fn a_damaged_file_is_refused_with_the_cause() {
    let folder = Folder::new();
    folder.run("build clean.csv -o own").success();
    folder
        .run("build clean.csv -o guava --filter guava")
        .success();
    let (own, guava) = (folder.read("own"), folder.read("guava"));
    let mut flipped = own.clone();
    flipped[50] ^= 1;
    let cases: [(&[u8], &str); 6] = [
        (b"", "empty"),
        (b"hello, world", "not a snapshot"),
        (&own[..own.len() - 1], "cut short"),
        (&flipped, "checksum"),
        (&guava[..guava.len() - 1], "cut short"),
        (b"\x01\x07\x7f\xff\xff\xff", "cut short"),
    ];
    for (bytes, cause) in cases {
        for line in ["inspect f", "query f a", "merge own f -o out"] {
            folder
                .write("f", bytes)
                .run(line)
                .is_bad_data(&["f: ", cause]);
        }
    }
    folder
        .write("f", [own, vec![0xFF; 3]].concat())
        .run("inspect f")
        .says(&["ignored 3 bytes"])
        .success();
    std::fs::File::create(folder.path("f"))
        .unwrap()
        .set_len(257 << 20)
        .unwrap();
    folder.run("inspect f").is_bad_data(&["256 MiB"]);
}
