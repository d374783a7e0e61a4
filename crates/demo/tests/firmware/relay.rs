//! The relay on every board: its timer, its seed, and a bad line.

use std::time::Instant;

use demo::link::{self, Link};
use demo::{Scenario, relay};
use emulator::Board;
use protocol::relay::{Reply, Request};
use protocol::{Losses, Packet, ToBoard, ToHost};
use sievelet_cli::analysis::audit;
use sievelet_cli::analysis::sightings::Sightings;

use crate::{SEED, first_revisions, stage};

/// The board's clock jumps over its idle time, so a horizon passes in a moment.
const HURRIED_CLOCK: [&str; 2] = ["-icount", "shift=4,sleep=off"];
/// Gives up on a loop that waits for the firmware.
const MOST_ROUNDS: usize = 100_000;

fn connect(board: Board, qemu_args: &[&str]) -> Link<Request> {
    stage(board, Scenario::Relay).connect(qemu_args).unwrap()
}

fn packet(sequence: u32) -> Packet {
    let source = 1;
    Packet { source, sequence }
}

fn is_new(link: &mut Link<Request>, sequence: u32) -> bool {
    relay::hear(link, &[packet(sequence)]).unwrap()[0].1
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn a_packet_is_dropped_until_the_boards_own_timer_passes_the_horizon() {
    for board in first_revisions() {
        let mut link = connect(board, &HURRIED_CLOCK);
        let window = relay::window(relay::status(&mut link).unwrap());
        assert_eq!((window.last, window.within_ms), (1_024, Some(9_000)));
        let (mut records, mut verdicts) = (Vec::new(), Vec::new());
        let tally = (0..MOST_ROUNDS).find_map(|_| {
            let heard = relay::hear(&mut link, &[packet(1); 20]).unwrap();
            records.extend(heard.iter().map(|(record, _)| *record));
            verdicts.extend(heard.iter().map(|(_, new)| *new));
            let tally = audit::check(&Sightings::of(&records), window, &verdicts);
            assert_eq!((tally.missed, tally.wrongly_dropped), (0, 0), "{board}");
            (tally.new > 3 && tally.duplicates > 3).then_some(tally)
        });
        assert!(tally.is_some(), "the clock of {board} stands still");
    }
}

/// A busy host can make an emulated clock slow, but never fast.
#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn no_clock_runs_ahead_of_real_time() {
    for board in first_revisions() {
        let stage = stage(board, Scenario::Relay);
        let before_boot = Instant::now();
        let mut link = stage.connect(&[]).unwrap();
        let now_ms = |_| relay::hear(&mut link, &[packet(1)]).unwrap()[0].0.time_ms;
        let uptime_ms = (0..MOST_ROUNDS).map(now_ms).find(|&ms| ms >= 500).unwrap();
        let real_ms = before_boot.elapsed().as_millis();
        assert!(u128::from(uptime_ms) <= real_ms, "{board}: {real_ms}");
    }
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn the_microbit_draws_a_seed_at_each_boot_unless_given_one() {
    let mut link = connect(Board::Microbit, &[]);
    let first = relay::status(&mut link).unwrap().seed;
    link.reset().unwrap();
    assert_ne!(relay::status(&mut link).unwrap().seed, first);

    let reply = link.ask(Request::Reseed(SEED)).unwrap();
    assert!(matches!(reply, Reply::Status(status) if status.seed == SEED));
}

/// Here the jitter is the host's. This shows that it reaches the seed, not how much a chip has.
#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn the_hifive1_draws_a_seed_at_each_boot() {
    let seed = || {
        relay::status(&mut connect(Board::Hifive1, &[]))
            .unwrap()
            .seed
    };
    assert_ne!(seed(), seed());
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn a_bad_frame_is_counted_and_the_next_is_read() {
    for board in first_revisions() {
        let mut link = connect(board, &[]);
        let frame = |n| link::encode(&ToBoard::Request(Request::Packet(packet(n)))).unwrap();
        let mut flipped = frame(1);
        flipped[5] ^= 0x40;
        let mut cut_short = frame(2);
        cut_short.drain(4..6);
        let overlong = [&[0x55; 100], &frame(3)[1..]].concat();
        for (sequence, bad) in (1..).zip([flipped, cut_short, overlong]) {
            link.emulator().unwrap().send(&bad).unwrap();
            assert_eq!(link.receive().unwrap(), ToHost::Skipped, "{board}");
            assert!(is_new(&mut link, sequence), "{board}");
            assert!(!is_new(&mut link, sequence), "{board}");
        }
        let expected = Losses {
            damaged: 2,
            overlong: 1,
            overruns: 0,
        };
        assert_eq!(link.losses().unwrap(), expected, "{board}");
    }
}

#[test]
#[ignore = "needs QEMU: run `cargo xtask test firmware`"]
fn a_host_that_ignores_its_credits_causes_overruns_and_no_harm() {
    use protocol::replay::{Filter, Reply, Request};
    let (kind, keys, rate) = (sievelet::raw::Kind::Bloom as u8, 10, 0.01);
    let (filter, seed) = (Filter::Set { kind, keys, rate }, None);
    let (packet, now_ms) = (packet(1), 0);
    let heard = ToBoard::Request(Request::Packet { packet, now_ms });
    for board in first_revisions() {
        let stage = stage(board, Scenario::Flood);
        // Longer and longer work keeps the main loop from its queue, until a burst overflows it.
        let overrun = (18..28).find_map(|doublings| {
            let mut link = stage.connect(&[]).unwrap();
            link.ask(Request::Start { filter, seed }).unwrap();
            let probes = 1 << doublings;
            let work = ToBoard::Request(Request::Measure { probes, now_ms });
            link.send(&work).unwrap();
            (0..100).for_each(|_| link.send(&heard).unwrap());
            let losses = insist(&mut link, &ToBoard::Losses, |frame| match frame {
                ToHost::Losses(losses) => Some(losses),
                _ => None,
            });
            (losses.overruns > 0).then_some(link)
        });
        let mut link = overrun.unwrap_or_else(|| panic!("{board} counted no overrun"));
        // The burst has left the link in working order.
        let start_again = ToBoard::Request(Request::Start { filter, seed });
        insist(&mut link, &start_again, |frame| {
            matches!(frame, ToHost::Reply(Reply::Started { .. })).then_some(())
        });
    }
}

/// Sends a message that may be lost, again after every frame that is not the answer to it.
fn insist<R: protocol::Request, T>(
    link: &mut Link<R>,
    message: &ToBoard<R>,
    answer: impl Fn(ToHost<R::Reply>) -> Option<T>,
) -> T {
    let mut tries = (0..MOST_ROUNDS).filter_map(|_| {
        link.send(message).unwrap();
        answer(link.receive().unwrap())
    });
    tries.next().expect("no answer")
}
