//! A managed-flood router in a simulated mesh, with each of its answers judged by a model.

pub mod judge;
mod model;
mod report;
pub mod traffic;
mod yes_or_no;

use anyhow::Result;
use protocol::mesh::{Reply, Request};

use crate::link::unexpected;
use crate::stage::Stage;
pub use model::Counts;
pub use report::Report;
use traffic::{Event, Step};
pub use yes_or_no::YesOrNo;

/// The first boot's clock starts here, so that it wraps after ten seconds. Later ones start at 0.
const FIRST_CLOCK_MS: u32 = u32::MAX - 10_000;

/// Plays the mesh to the router. The seed decides both the traffic and the router's delays.
pub fn run(stage: &Stage) -> Result<Report> {
    let seed = stage.seed_or_random();
    let steps = traffic::simulate(seed);
    stage.expect_steps(steps.len());
    let mut link = stage.connect(&[])?;
    let mut replies = Vec::new();
    for boot in steps.chunk_by(|_, next| next.event != Event::Boot) {
        let mut clock_ms = FIRST_CLOCK_MS;
        if !replies.is_empty() {
            // A port has no reset line. There, the boot's `Reseed` alone empties the router.
            if stage.port.is_none() {
                link.reset()?;
            }
            clock_ms = 0;
        }
        let requests = boot.iter().map(|step| {
            let now_ms = clock_ms.wrapping_add(step.at_ms - boot[0].at_ms);
            request(step, seed, now_ms)
        });
        replies.extend(link.ask_all(stage.counting(requests), Ok)?);
    }
    let log = link.close()?;

    let Some(&Reply::Rules(rules)) = replies.first() else {
        return unexpected(replies.first());
    };
    Ok(Report {
        findings: judge::judge(rules, &steps, &replies),
        yes_or_no: yes_or_no::play(rules, &steps)?,
        seed,
        rules,
        steps,
        replies,
        log,
    })
}

fn request(step: &Step, seed: u32, now_ms: u32) -> Request {
    match step.event {
        Event::Boot => Request::Reseed(seed),
        Event::Heard { copy, .. } => Request::Heard { copy, now_ms },
        Event::ChannelClear => Request::ChannelClear { now_ms },
        Event::Status => Request::Status { now_ms },
    }
}
