//! Three emulated TMP105s, whose temperatures the host changes and which it unplugs.

use std::fmt;

use anyhow::Result;
use emulator::Emulator;
use protocol::sensor::{Event, Poll, Round};
use serde_json::{Value, json};

use crate::outcome::Outcome;
use crate::stage::Stage;

const SENSORS: [u8; 3] = [0x48, 0x49, 0x4A];
/// QEMU cannot unplug an I2C device, so it is moved to an address where nobody looks.
const NOWHERE: u8 = 0x7F;

enum Change {
    Millicelsius(u8, i32),
    Unplug(u8),
    PlugIn(u8),
}

use Change::{Millicelsius, PlugIn, Unplug};

/// The second of each poll, and what the host does before it.
const SCRIPT: [(u32, &[Change]); 9] = [
    (
        0,
        &[
            Millicelsius(0x48, 21_000),
            Millicelsius(0x49, 21_000),
            Millicelsius(0x4A, -4_500),
        ],
    ),
    (10, &[]),
    (20, &[Millicelsius(0x48, 22_500)]),
    (30, &[Millicelsius(0x48, 21_000)]),
    (40, &[Unplug(0x49), Millicelsius(0x4A, -5_000)]),
    (45, &[]),
    (50, &[PlugIn(0x49), Millicelsius(0x49, 21_000)]),
    (80, &[]),
    (95, &[]),
];

/// What the firmware sent.
pub struct Report {
    /// Its answer to each poll.
    pub rounds: Vec<Round>,
    /// Its log.
    pub log: Vec<String>,
}

/// Plays the script.
pub fn run(stage: &Stage) -> Result<Report> {
    let devices = SENSORS.map(|at| format!("tmp105,id=sensor{at},bus=i2c,address={at}"));
    let args: Vec<_> = devices.iter().flat_map(|spec| ["-device", spec]).collect();
    let mut link = stage.connect(&args)?;
    let mut rounds = Vec::new();
    for (second, changes) in SCRIPT {
        for change in changes {
            change.apply(link.emulator()?)?;
        }
        let now_ms = second * 1_000;
        rounds.push(link.ask(Poll { now_ms })?);
    }
    let log = link.close()?;
    Ok(Report { rounds, log })
}

impl Change {
    fn apply(&self, emulator: &mut Emulator) -> Result<()> {
        let mut set = |sensor: u8, property: &str, value: Value| {
            let path = format!("/machine/peripheral/sensor{sensor}");
            let arguments = json!({ "path": path, "property": property, "value": value });
            emulator.monitor("qom-set", arguments).map(drop)
        };
        let (sensor, address) = match *self {
            Millicelsius(sensor, value) => return set(sensor, "temperature", value.into()),
            Unplug(sensor) => (sensor, NOWHERE),
            PlugIn(sensor) => (sensor, sensor),
        };
        set(sensor, "realized", false.into())?;
        set(sensor, "address", address.into())?;
        set(sensor, "realized", true.into())
    }
}

impl Outcome for Report {}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for ((second, changes), round) in SCRIPT.iter().zip(&self.rounds) {
            let (present, suppressed) = (round.present, round.suppressed);
            writeln!(
                f,
                "{second:>2} s: {present} present, {suppressed} suppressed"
            )?;
            for change in *changes {
                match *change {
                    Millicelsius(sensor, value) => {
                        let celsius = f64::from(value) / 1_000.0;
                        writeln!(f, "      host sets {sensor:#x} to {celsius:.1} C")
                    }
                    Unplug(sensor) => writeln!(f, "      host unplugs {sensor:#x}"),
                    PlugIn(sensor) => writeln!(f, "      host plugs {sensor:#x} in"),
                }?;
            }
            for event in &round.events {
                match *event {
                    Event::Joined { sensor } => writeln!(f, "      > {sensor:#x} joined"),
                    Event::Left { sensor } => writeln!(f, "      > {sensor:#x} left"),
                    Event::Reading {
                        sensor,
                        decicelsius,
                    } => {
                        let celsius = f64::from(decicelsius) / 10.0;
                        writeln!(f, "      > {sensor:#x} reads {celsius:.1} C")
                    }
                }?;
            }
        }
        Ok(())
    }
}
