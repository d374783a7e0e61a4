//! Seeded, made-up radio traces, which stand in for the real ones that a clone does not have.
//!
//! Each is untidy in the ways of one real trace, and knows which of its arrivals are new. Published
//! crates reach this file by a symbolic link, as they do `skip.rs`, so it uses only `std`.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

const SECOND: u64 = 1_000;
const MINUTE: u64 = 60 * SECOND;
const HOUR: u64 = 60 * MINUTE;

/// A source and a sequence.
pub type Key = (u32, u32);

pub struct Arrival {
    pub time_ms: u64,
    pub key: Key,
    /// Whether this is the first arrival of its packet.
    pub is_new: bool,
}

/// A trace, and a window that tells all its copies from its new packets.
pub struct StandIn {
    pub name: &'static str,
    pub last: u32,
    pub within_ms: u32,
    pub arrivals: Vec<Arrival>,
}

impl StandIn {
    pub fn csv(&self) -> String {
        let row = |it: &Arrival| format!("{},{},{}\n", it.time_ms, it.key.0, it.key.1);
        let rows: String = self.arrivals.iter().map(row).collect();
        format!("time_ms,source,sequence\n{rows}")
    }

    pub fn new_packets(&self) -> u64 {
        self.arrivals.iter().filter(|it| it.is_new).count() as u64
    }

    /// How many new packets have the key of an earlier one.
    pub fn reused_keys(&self) -> u64 {
        let keys: HashSet<_> = self.arrivals.iter().map(|it| it.key).collect();
        self.new_packets() - keys.len() as u64
    }

    /// The fewest of the latest new keys that hold the key of every copy.
    pub fn smallest_window(&self) -> u64 {
        let (mut new_before, mut new, mut window) = (HashMap::new(), 0, 0);
        for arrival in &self.arrivals {
            if arrival.is_new {
                new_before.insert(arrival.key, new);
                new += 1;
            } else {
                window = window.max(new - new_before[&arrival.key]);
            }
        }
        window
    }
}

pub fn all() -> [StandIn; 4] {
    [mesh(), lorawan(), ships(), zigbee()]
}

/// A flood with hashes for keys. Most arrivals are copies, and some come minutes late.
pub fn mesh() -> StandIn {
    let mut air = Air::with_seed(1);
    let mut now = 0;
    for _ in 0..600 {
        now += air.pick(SECOND..40 * SECOND);
        // A third of the frames name no sender, and share one source.
        let source = air.pick(0..150).saturating_sub(50) as u32;
        let key = (source, air.hash());
        // A few of those are sent again hours later, each time with copies of their own. From a
        // quiet sender, no trace could tell that from a late copy.
        let sendings = if source == 0 && air.one_in(50) { 2 } else { 1 };
        for sent in (0..sendings).map(|again| now + again * 3 * HOUR) {
            let copies = air.pick(2..12);
            let mut delays = air.delays(copies, 100..8 * SECOND);
            if air.one_in(8) {
                delays.push(air.pick(8 * SECOND..4 * MINUTE));
            }
            air.send(sent, key, &delays);
        }
    }
    air.heard("mesh", 128, 600_000)
}

/// One device that is silent for days, and then joins again with a new address and counter.
pub fn lorawan() -> StandIn {
    const SESSIONS_IN_32_BITS: u64 = 8;
    let mut air = Air::with_seed(2);
    for session in 0..=SESSIONS_IN_32_BITS {
        // A 32-bit clock wraps between the last session's first packet and its copy.
        let mut now = ((session << 32) / SESSIONS_IN_32_BITS).saturating_sub(1);
        let mut counter = 0;
        for packet in 0..air.pick(100..300) {
            let copies = air.pick(0..2) + u64::from(packet == 0);
            let latest = if air.one_in(10) {
                9 * MINUTE
            } else {
                15 * SECOND
            };
            let delays = air.delays(copies, SECOND..latest);
            air.send(now, (session as u32 + 1, counter), &delays);
            // Most frames reach no gateway.
            let frames = air.pick(1..12);
            counter += frames as u32;
            now += frames * air.pick(MINUTE..2 * MINUTE);
        }
    }
    air.heard("lorawan", 128, 600_000)
}

/// Many ships, whose copies come over a thousand keys later, by a clock with steps of 1 to 5 s.
pub fn ships() -> StandIn {
    const DURATION: u64 = 2 * MINUTE;
    let mut air = Air::with_seed(3);
    for _ in 0..7_000 {
        let (sent, key) = (
            air.pick(0..DURATION),
            (air.pick(1..1_500) as u32, air.hash()),
        );
        let copies = air.pick(0..5).saturating_sub(2);
        let latest = if air.one_in(4) {
            25 * SECOND
        } else {
            3 * SECOND
        };
        let delays = air.delays(copies, 1..latest);
        air.send(sent, key, &delays);
    }
    let mut trace = air.heard("ships", 2_048, 30_000);
    let (mut shown, mut next_step) = (0, 0);
    for arrival in &mut trace.arrivals {
        while next_step <= arrival.time_ms {
            shown = next_step;
            next_step += air.pick(1..6) * SECOND;
        }
        arrival.time_ms = shown;
    }
    trace
}

/// A home network whose 8-bit counters wrap. Some packets are lost, and some are overtaken.
pub fn zigbee() -> StandIn {
    const DURATION: u64 = 3 * MINUTE;
    let mut air = Air::with_seed(4);
    for source in 1..=12 {
        let period = if source <= 3 {
            200
        } else {
            air.pick(2 * SECOND..20 * SECOND)
        };
        let (mut now, mut counter) = (air.pick(0..period), air.hash() as u8);
        while now < DURATION {
            let queued = if air.one_in(20) { air.pick(0..600) } else { 0 };
            let copies = air.pick(0..4).saturating_sub(1);
            let latest = if air.one_in(10) { 2 * SECOND } else { 100 };
            let delays = air.delays(copies, 5..latest);
            if !air.one_in(20) {
                air.send(now + queued, (source, counter.into()), &delays);
            }
            counter = counter.wrapping_add(1);
            now += air.pick(period / 2..period * 3 / 2);
        }
    }
    air.heard("zigbee", 1_024, 9_000)
}

/// What has been sent, and the dice. They are our own, so that no update changes a trace.
struct Air {
    state: u64,
    arrivals: Vec<Arrival>,
}

impl Air {
    fn with_seed(state: u64) -> Self {
        let arrivals = Vec::new();
        Self { state, arrivals }
    }

    /// The high half of a linear congruential generator, with Knuth's multiplier.
    fn hash(&mut self) -> u32 {
        const MULTIPLIER: u64 = 6_364_136_223_846_793_005;
        self.state = self.state.wrapping_mul(MULTIPLIER).wrapping_add(1);
        (self.state >> 32) as u32
    }

    fn pick(&mut self, range: Range<u64>) -> u64 {
        range.start + u64::from(self.hash()) % (range.end - range.start)
    }

    fn one_in(&mut self, cases: u64) -> bool {
        self.pick(0..cases) == 0
    }

    fn delays(&mut self, copies: u64, range: Range<u64>) -> Vec<u64> {
        (0..copies).map(|_| self.pick(range.clone())).collect()
    }

    /// A packet, and a copy after each of the `delays`.
    fn send(&mut self, time_ms: u64, key: Key, delays: &[u64]) {
        let arrival = |time_ms, is_new| Arrival {
            time_ms,
            key,
            is_new,
        };
        self.arrivals.push(arrival(time_ms, true));
        let copies = delays.iter().map(|delay| arrival(time_ms + delay, false));
        self.arrivals.extend(copies);
    }

    fn heard(&mut self, name: &'static str, last: u32, within_ms: u32) -> StandIn {
        let mut arrivals = std::mem::take(&mut self.arrivals);
        arrivals.sort_by_key(|arrival| arrival.time_ms);
        StandIn {
            name,
            last,
            within_ms,
            arrivals,
        }
    }
}
