//! The same lookups in an emulated EEPROM, with and without a filter in front.

use std::collections::BTreeMap;
use std::{fmt, fs};

use anyhow::{Result, ensure};
use fastrand::Rng;
use protocol::guard::{EEPROM_BYTES, ERASED, Guards, Reply, Request};
use sievelet_cli::reports::words::figure;

use crate::link::unexpected;
use crate::outcome::Outcome;
use crate::stage::{Stage, qemu_path};
use crate::table;

const WORKLOAD_SEED: u64 = 1;
const RECORDS: usize = 500;
const LOOKUPS: usize = 1_000;
/// One lookup in so many is for a stored key, and half of those are for a few favourites.
const STORED_ONE_IN: u32 = 5;
const FAVOURITES: usize = 5;

/// What the lookups cost.
pub struct Report {
    /// With no guard, with the cache, and with both.
    pub passes: Vec<Pass>,
    /// Records that the firmware found in the store.
    pub records: u32,
    /// Bus transactions to fill the filter, once.
    pub indexing: u32,
    filter_bytes: u32,
    absent: usize,
}

/// One pass over the lookups.
pub struct Pass {
    /// What stood in front of the store.
    pub guards: Guards,
    /// On the I2C bus, as the firmware counted them.
    pub transactions: u32,
    /// Lookups that never touched the bus.
    pub without_bus: u32,
    /// Answers that differ from the host's copy of the store.
    pub wrong: u32,
}

/// Fills the EEPROM, and looks keys up in it three times over.
pub fn run(stage: &Stage) -> Result<Report> {
    let (store, lookups) = workload();
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("eeprom.bin");
    fs::write(&file, image(&store))?;
    let drive = format!("if=none,id=store,format=raw,file={}", qemu_path(&file));
    let device = format!("at24c-eeprom,bus=i2c,address=0x50,rom-size={EEPROM_BYTES},drive=store");
    let mut link = stage.connect(&["-drive", &drive, "-device", &device])?;

    let all_guards = [Guards::None, Guards::Cache, Guards::FilterAndCache];
    stage.expect_steps(all_guards.len() * LOOKUPS);
    let mut report = Report {
        passes: Vec::new(),
        records: 0,
        indexing: 0,
        filter_bytes: 0,
        absent: lookups.iter().filter(|k| !store.contains_key(k)).count(),
    };
    for guards in all_guards {
        // This also empties the cache, so that no pass gains from the one before.
        let seed = stage.seed_or_random();
        (report.records, report.filter_bytes, report.indexing) =
            match link.ask(Request::Index { seed })? {
                Reply::Indexed {
                    records,
                    filter_bytes,
                    transactions,
                } => (records, filter_bytes, transactions),
                other => return unexpected(other),
            };
        let mut pass = Pass {
            guards,
            transactions: 0,
            without_bus: 0,
            wrong: 0,
        };
        for &key in stage.counting(lookups.iter()) {
            let reply = link.ask(Request::Get { key, guards })?;
            let Reply::Value {
                value,
                transactions,
            } = reply
            else {
                return unexpected(reply);
            };
            pass.transactions += transactions;
            pass.without_bus += u32::from(transactions == 0);
            pass.wrong += u32::from(value != store.get(&key).copied());
        }
        report.passes.push(pass);
    }
    link.close()?;
    Ok(report)
}

fn workload() -> (BTreeMap<u32, u32>, Vec<u32>) {
    let mut rng = Rng::with_seed(WORKLOAD_SEED);
    let keys: Vec<_> = (0..RECORDS).map(|_| rng.u32(..ERASED)).collect();
    let store = keys.iter().map(|&key| (key, rng.u32(..))).collect();
    let lookups = (0..LOOKUPS).map(|_| match (rng.u32(..STORED_ONE_IN), rng.bool()) {
        (0, true) => keys[rng.usize(..FAVOURITES)],
        (0, false) => keys[rng.usize(..RECORDS)],
        _ => rng.u32(..),
    });
    (store, lookups.collect())
}

fn image(store: &BTreeMap<u32, u32>) -> Vec<u8> {
    let words = store.iter().flat_map(|(&key, &value)| [key, value]);
    let mut bytes: Vec<_> = words.flat_map(u32::to_le_bytes).collect();
    bytes.resize(EEPROM_BYTES as usize, 0xFF);
    bytes
}

impl Outcome for Report {
    fn verify(&self) -> Result<()> {
        let all_right = self.passes.iter().all(|pass| pass.wrong == 0);
        ensure!(all_right, "the firmware gave wrong answers");
        Ok(())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (lookups, absent, records) = (figure(LOOKUPS as u64), self.absent, self.records);
        writeln!(
            f,
            "{lookups} lookups, {absent} of them for absent keys, in {records} entries"
        )?;
        let (bytes, indexing) = (self.filter_bytes, self.indexing);
        writeln!(
            f,
            "The filter takes {bytes} bytes, and {indexing} transactions to fill, once"
        )?;
        let rows = self.passes.iter().map(|pass| {
            let name = match pass.guards {
                Guards::None => "store alone",
                Guards::Cache => "cache",
                Guards::FilterAndCache => "filter and cache",
            };
            [
                name.to_owned(),
                figure(pass.transactions),
                figure(pass.without_bus),
                figure(pass.wrong),
            ]
        });
        let heading = [
            "",
            "bus transactions",
            "lookups without the bus",
            "wrong answers",
        ];
        table::write(f, heading, rows)
    }
}
