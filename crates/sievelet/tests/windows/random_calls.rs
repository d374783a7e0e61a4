//! Random calls, held against the model.

use fastrand::Rng;
use sievelet::dedup::Shape;
use sievelet::{Buffer, Dedup, Key, TimedDedup, Verdict, timed_dedup};

use crate::model::{Expect, Model};

enum Subject {
    Plain(Dedup<Buffer<Shape, Vec<u8>>>),
    Timed(TimedDedup<Buffer<timed_dedup::Shape, Vec<u8>>>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Call {
    Observe,
    Contains,
    Forget,
}

impl Subject {
    fn new(shape: Shape, horizon: Option<u32>, seed: u32) -> Self {
        // Dirty, to show that nothing depends on a zeroed buffer.
        let buffer = vec![0xA5; shape.table_bytes()];
        if let Some(ticks) = horizon {
            let mut filter = TimedDedup::with_buffer(shape.within(ticks).unwrap(), buffer).unwrap();
            filter.reset(seed);
            return Self::Timed(filter);
        }
        let mut filter = Dedup::with_buffer(shape, buffer).unwrap();
        filter.reset(seed);
        Self::Plain(filter)
    }

    /// Whether the filter knew the key.
    fn knows(&mut self, call: Call, key: &impl Key, now: u32) -> bool {
        match (self, call) {
            (Self::Plain(filter), Call::Observe) => filter.observe(key) == Verdict::Duplicate,
            (Self::Plain(filter), Call::Contains) => filter.contains(key),
            (Self::Plain(filter), Call::Forget) => filter.forget(key),
            (Self::Timed(filter), Call::Observe) => filter.observe(key, now) == Verdict::Duplicate,
            (Self::Timed(filter), Call::Contains) => filter.contains(key, now),
            (Self::Timed(filter), Call::Forget) => filter.forget(key, now),
        }
    }
}

/// How far the clock moves: mostly by the pace, and now and then to an edge of the contract.
fn step(rng: &mut Rng, pace: u32, horizon: u32, window: u32) -> u32 {
    let gone = horizon + horizon.div_ceil(4);
    match rng.u32(..200 + 20 * window) {
        0 => horizon,
        1 => gone - 1,
        2 => gone,
        3 => rng.u32(1 << 31..=u32::MAX - horizon),
        4 => (horizon + 1).wrapping_neg(),
        5 => horizon.wrapping_neg(),
        _ if rng.u8(..) < 20 => rng.u32(..=horizon).wrapping_neg(),
        _ => rng.u32(..=pace),
    }
}

/// With `lossy`, false positives are likely and allowed; otherwise every answer is checked.
fn run(shape: Shape, horizon: Option<u32>, seed: u32, calls: u32, lossy: bool) {
    let window = shape.capacity() as u32;
    let mut rng = Rng::with_seed(seed.into());
    let (mut subject, mut model) = (
        Subject::new(shape, horizon, seed),
        Model::new(window, horizon),
    );
    let (mut newest, mut pace, mut known_calls) = (rng.u32(..), 0, 0);

    for number in 0..calls {
        let ticks = horizon.unwrap_or(1);
        if number % (3 * window + 50) == 0 {
            // A burst far above the window, a window that just fills, or a trickle.
            pace = [0, 1, ticks / window, 2 * ticks / window + 1, ticks / 8][rng.usize(..5)];
        }
        if let Subject::Timed(filter) = &mut subject
            && rng.u32(..1_000 + 20 * window) == 0
        {
            let ticks_off = [0, rng.u32(..=ticks), u32::MAX][rng.usize(..3)];
            filter.resume(ticks_off);
            model.restart(ticks_off);
        }
        // A clock that starts just short of its wrap.
        let clock = model.clock().unwrap_or(rng.u32(..=ticks).wrapping_neg());
        let now = clock.wrapping_add(step(&mut rng, pace, ticks, window));
        model.tell_time(now);

        newest = newest.wrapping_add(rng.u32(..2));
        let back = [0, rng.u32(..4), rng.u32(..2 * window + 2)][rng.usize(..3)];
        let short = newest.wrapping_sub(back);
        let key = u64::from(short % 3) << 32 | u64::from(short / 3);
        let expected = model.expect(key);
        let call = match rng.u8(..10) {
            0 if !lossy || expected == Expect::Present => Call::Forget,
            1 | 2 => Call::Contains,
            _ => Call::Observe,
        };
        let known = match shape.exact_width() {
            Some(4) => subject.knows(call, &short, now),
            _ => subject.knows(call, &key, now),
        };

        let right = match expected {
            Expect::Present => known,
            Expect::Absent => !known || lossy,
            Expect::Either => true,
        };
        assert!(
            right,
            "{shape:?} within {horizon:?}, seed {seed}, call {number}: {call:?}, {expected:?}"
        );
        match call {
            Call::Observe if !known => model.accept(key),
            Call::Forget => model.forget(key),
            _ => {}
        }
        known_calls += u32::from(known);
    }
    assert!(
        (calls / 50..calls - calls / 50).contains(&known_calls),
        "the calls were one-sided"
    );
}

fn strict_shapes(window: u32) -> [Shape; 5] {
    [
        Shape::exact::<u32>(window as usize),
        Shape::exact::<u64>(window as usize),
        Shape::with_rate(window as usize, 1e-9),
        Shape::with_bucket_size(window as usize, 1e-9, 2),
        Shape::with_bucket_size(window as usize, 1e-9, 1),
    ]
    .map(Result::unwrap)
}

const HORIZONS: [Option<u32>; 9] = [
    None,
    Some(1),
    Some(2),
    Some(3),
    Some(4),
    Some(5),
    Some(17),
    Some(9_000),
    Some(1 << 30),
];

#[test]
fn small_windows_keep_the_contract() {
    for window in (1..=18).chain([31, 32, 33, 127, 128, 129, 191, 192, 256, 257]) {
        for (seed, horizon) in (100 * window..).zip(HORIZONS) {
            for shape in strict_shapes(window) {
                run(shape, horizon, seed, 10_000, false);
            }
        }
    }
}

/// These sit at the edges of each width of head and slot, and run until the heads have wrapped.
#[test]
fn large_windows_keep_the_contract() {
    for window in [
        1_000, 16_384, 16_385, 32_767, 32_768, 49_151, 49_152, 65_536, 100_000,
    ] {
        for shape in strict_shapes(window) {
            run(shape, None, window, 500_000, false);
            run(shape, Some(600_000), window, 500_000, false);
        }
    }
}

#[test]
fn false_positives_never_cause_a_missed_duplicate() {
    for (window, rate) in [
        (3, 0.5),
        (100, 0.01),
        (1_000, 0.5),
        (1_000, 0.001),
        (16_384, 0.99),
    ] {
        for (seed, horizon) in (0..).zip(HORIZONS) {
            for size in [1, 2, 4] {
                let shape = Shape::with_bucket_size(window as usize, rate, size).unwrap();
                run(shape, horizon, seed, 100_000, true);
            }
        }
    }
}

#[test]
#[ignore = "takes a minute: run with --ignored"]
fn a_hundred_million_calls_keep_the_contract() {
    for horizon in [None, Some(9_000)] {
        for shape in strict_shapes(1_000) {
            run(shape, horizon, 1, 100_000_000, false);
        }
    }
}
