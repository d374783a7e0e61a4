//! Checks the tasks' events against the recordings, an exact model and the Rust filter.

use anyhow::{Result, ensure};
use protocol::Packet;
use sievelet::{TimedDedup, Verdict};
use sievelet_cli::analysis::audit::{self, Tally, Window};
use sievelet_cli::analysis::sightings::Sightings;
use sievelet_cli::reading::trace::Record;

use super::events::{Action, Event, TASKS};
use super::recordings::{Arrival, Recordings};

/// The window that relay.c must behave as.
pub(super) const LAST: u32 = 1_024;
pub(super) const WITHIN_MS: u32 = 9_000;
type Heard = TimedDedup![key: Packet, last: LAST as usize, rate: 1e-5, within: WITHIN_MS];

/// What the events show.
#[derive(Debug)]
pub struct Findings {
    /// The verdicts against exact bookkeeping, by the kernel's clock.
    pub tally: Tally,
    /// Verdicts that the Rust filter does not give, for the same seed, order and times.
    pub unlike_rust: usize,
    /// Each task's share.
    pub tasks: [Work; TASKS.len()],
}

/// What one task did.
#[derive(Debug)]
pub struct Work {
    /// Packets that it asked the window about.
    pub packets: u64,
    /// Packets that it sent on.
    pub forwarded: u64,
    /// Times that it pre-empted the other task, and found the mutex taken.
    pub waits: u64,
    /// It took just its radio's packets, in order, and none before its time.
    pub followed_its_radio: bool,
    /// It forwarded just the packets that the window called new.
    pub followed_the_window: bool,
}

/// Judges a run.
pub fn judge(seed: u32, recordings: &Recordings, events: &[Event]) -> Findings {
    let mut rust = Heard::new();
    rust.reset(seed);
    let (mut records, mut is_new, mut unlike_rust) = (Vec::new(), Vec::new(), 0);
    for event in events {
        if let Action::Verdict { packet, at_ms, new } = event.action {
            records.push(Record {
                time_ms: at_ms.into(),
                source: packet.source,
                sequence: packet.sequence,
            });
            is_new.push(new);
            unlike_rust += usize::from(new != (rust.observe(&packet, at_ms) == Verdict::New));
        }
    }
    let window = Window {
        last: LAST,
        within_ms: Some(WITHIN_MS),
    };
    Findings {
        tally: audit::check(&Sightings::of(&records), window, &is_new),
        unlike_rust,
        tasks: std::array::from_fn(|task| work(task, &recordings[task], events)),
    }
}

fn work(task: usize, recording: &[Arrival], events: &[Event]) -> Work {
    let (mut taken, mut called_new, mut forwarded) = (Vec::new(), Vec::new(), Vec::new());
    let mut waits = 0;
    for event in events.iter().filter(|event| event.task == task) {
        match event.action {
            Action::Verdict { packet, at_ms, new } => {
                taken.push(Arrival { at_ms, packet });
                called_new.extend(new.then_some(packet));
            }
            Action::Forward(packet) => forwarded.push(packet),
            Action::Wait => waits += 1,
        }
    }
    let matches = |(taken, heard): (&Arrival, &Arrival)| {
        taken.packet == heard.packet && taken.at_ms >= heard.at_ms
    };
    Work {
        packets: taken.len() as u64,
        forwarded: forwarded.len() as u64,
        waits,
        followed_its_radio: taken.len() == recording.len()
            && taken.iter().zip(recording).all(matches),
        followed_the_window: forwarded == called_new,
    }
}

impl Findings {
    /// Fails on the first broken promise. A false positive passes only if the Rust filter has it too.
    pub fn verify(&self) -> Result<()> {
        ensure!(self.tally.missed == 0, "the relay missed duplicates");
        ensure!(
            self.unlike_rust == 0,
            "the relay's verdicts differ from the Rust filter's"
        );
        for (name, work) in TASKS.iter().zip(&self.tasks) {
            ensure!(
                work.followed_its_radio,
                "task {name} did not take the packets as its radio heard them"
            );
            ensure!(
                work.followed_the_window,
                "task {name} did not forward just its new packets"
            );
            ensure!(
                work.waits > 0,
                "task {name} never found the mutex taken, so the sharing went untested"
            );
        }
        Ok(())
    }
}
