//! The four real radio traces and their stand-ins in one form, so that a test can take either.

use std::fs;

use crate::stand_ins;
use crate::support::{Folder, outside};

pub struct RadioTrace {
    pub name: &'static str,
    pub csv: String,
    /// A window that suits the trace, and how many packets are new in it.
    pub last: u32,
    pub within_ms: u32,
    pub new: u64,
}

impl RadioTrace {
    /// A folder that holds it as `trace`.
    pub fn folder(&self) -> Folder {
        let folder = Folder::new();
        folder.write("trace", &self.csv);
        folder
    }
}

/// A mesh, a LoRaWAN device, ships and a Zigbee network.
pub type RadioTraces = [RadioTrace; 4];

pub fn real() -> Option<RadioTraces> {
    let folder = outside("../../../shared/traces")?;
    let read = |name, last, within_ms, new| RadioTrace {
        name,
        csv: fs::read_to_string(folder.join(name)).unwrap(),
        last,
        within_ms,
        new,
    };
    Some([
        read("meshcore_paris.csv", 128, 600_000, 2_294),
        read("lorawan_helium.csv", 128, 600_000, 8_528),
        read("ais_amsa.csv", 2_048, 30_000, 21_293),
        read("zigbee_home.csv", 1_024, 9_000, 2_103),
    ])
}

pub fn made_up() -> RadioTraces {
    stand_ins::all().map(|trace| RadioTrace {
        name: trace.name,
        csv: trace.csv(),
        last: trace.last,
        within_ms: trace.within_ms,
        new: trace.new_packets(),
    })
}
