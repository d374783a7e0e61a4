//! What happens to the nodes, and when.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use emulator::renode::Session;

use super::life::{HEADER, Id, Life, frame_of};

/// They stand in a line, and each hears only its neighbours. A node's address is its place, from 1.
pub const NODES: u32 = 5;
/// The node that is reset.
pub const RESET_NODE: u32 = 3;
/// The virtual time of the whole scenario. It is within the nodes' horizon, and their windows do not fill.
pub const WHOLE_RUN_MS: u32 = 9_000;

/// The nodes first save their windows after five seconds.
const RESET_AT_MS: u32 = 6_500;
const STEP_MS: u32 = 100;
const PRESS_PERIOD_MS: u32 = 400;
/// Time for the nodes to boot, and for the last packet to cross.
const QUIET_MS: u32 = 400;
/// The buttons of the two boards.
const BUTTON_PINS: [u32; 2] = [11, 14];
const METRES_APART: u32 = 10;
const TIME_LIMIT: Duration = Duration::from_secs(900);

/// A node out of sight sends this to the node that is reset: before its save, and after the reset.
pub const SAVED_PACKET: Id = (NODES + 1, 1);
/// It sends this between the save and the reset, and after the reset.
pub const UNSAVED_PACKET: Id = (NODES + 1, 2);

/// Runs the image on every node for this much virtual time, and returns the lives of each node.
pub fn play(elf: &Path, seed: u32, until_ms: u32) -> Result<Vec<Vec<Life>>> {
    let mut session = Session::new(elf, seed)?;
    session.add("emulation CreateIEEE802_15_4Medium \"air\"");
    session.add(format!("air SetRangeWirelessFunction {}", METRES_APART + 1));
    for node in 1..=NODES {
        session.add_machine(&format!("node{node}"), "nrf52840");
        session.add(format!("sysbus Tag <0x10000060 4> \"DEVICEID0\" {node}"));
        session.add("connector Connect sysbus.radio air");
        session.add(format!(
            "air SetPosition sysbus.radio {} 0 0",
            node * METRES_APART
        ));
        start_life(&mut session, node, 0);
    }
    let life_at = |node, ms| u32::from(node == RESET_NODE && ms >= RESET_AT_MS);
    for ms in (0..until_ms).step_by(STEP_MS as usize) {
        for node in 1..=NODES {
            session.add(format!("mach set \"node{node}\""));
            if node == RESET_NODE && ms == RESET_AT_MS {
                session.add("machine Reset");
                start_life(&mut session, node, 1);
            }
            let is_busy = (QUIET_MS..WHOLE_RUN_MS - QUIET_MS).contains(&ms);
            let is_pressed =
                is_busy && ms % PRESS_PERIOD_MS == 0 && ms / PRESS_PERIOD_MS % NODES + 1 == node;
            for pin in BUTTON_PINS {
                session.add(format!("gpio0 OnGPIO {pin} {}", !is_pressed));
            }
            if let Some((frame, length, is_intact)) = stranger(ms).filter(|_| node == RESET_NODE) {
                session.add(format!("radio Inject \"{frame}\" {length} {is_intact}"));
            }
        }
        session.add(format!("emulation RunFor \"{}\"", f64::from(STEP_MS) / 1e3));
        for node in 1..=NODES {
            let log = session.path(&format!("{node}-{}.log", life_at(node, ms)));
            session.add(format!("mach set \"node{node}\"\nprobe Drain {log}"));
        }
    }
    session.run(TIME_LIMIT)?;

    let life = |node, life| {
        let trace = String::from_utf8(session.read(&format!("{node}-{life}.air")))?;
        Life::read(&session.log(&format!("{node}-{life}.log"))?, &trace)
            .with_context(|| format!("node {node}"))
    };
    let lives = |node| {
        (0..=life_at(node, until_ms - 1))
            .map(|it| life(node, it))
            .collect()
    };
    (1..=NODES).map(lives).collect()
}

fn start_life(session: &mut Session, node: u32, life: u32) {
    let trace = session.path(&format!("{node}-{life}.air"));
    session.add(format!("radio Trace {trace}"));
}

/// A frame from outside the line: its bytes, its length byte, and whether its checksum is right.
fn stranger(ms: u32) -> Option<(String, usize, bool)> {
    let whole = |frame: String| (frame.clone(), frame.len() / 2 + 2, true);
    let (saved, unsaved) = (frame_of(SAVED_PACKET), frame_of(UNSAVED_PACKET));
    Some(match ms {
        1_100 | 7_500 => whole(saved),
        5_900 | 7_900 => whole(unsaved),
        1_500 => whole(unsaved.replacen("E751", "3412", 1)),
        1_900 => whole(HEADER.into()),
        2_300 => (unsaved.clone(), whole(unsaved).1, false),
        2_700 => (unsaved, 0, true),
        3_100 => (unsaved, 255, true),
        _ => return None,
    })
}
