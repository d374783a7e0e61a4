//! `History`, and the types that are built on it.

mod model;
mod random_calls;
#[allow(dead_code, reason = "each suite uses a part")]
mod skip;
#[allow(dead_code, reason = "each suite uses a part")]
mod stand_ins;
mod traces;

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddrV4};
use std::num::NonZero;

use sievelet::Verdict::{Duplicate, New};
use sievelet::history::{Entry, Shape};
use sievelet::raw::Parts;
use sievelet::sequences::{self, Bits};
use sievelet::{
    Changes, History, Plain, ReplayGuard, Sequences, ShapeError, Stats, UntimedHistory,
    replay_guard,
};

fn in_buffer(last: usize, horizon: u32) -> History<impl sievelet::StorageMut<Shape>, u32, u8> {
    let shape = Shape::new::<u32, u8>(last, horizon).unwrap();
    History::with_buffer(shape, vec![0; shape.table_bytes()]).unwrap()
}

#[test]
fn a_record_is_there_at_the_horizon_and_gone_a_tick_later() {
    let mut history = in_buffer(4, 100);
    history.entry(&1, 0).set(7);
    history.entry(&1, 60).set(8);
    assert_eq!(history.get(&1, 100), Some(8));
    assert_eq!(history.get(&1, 101), None);
    // A step backwards does not bring it back.
    assert_eq!(history.get(&1, 50), None);
    let record = history.entry(&1, 101);
    assert_eq!((record.is_new(), record.get(), record.age()), (true, 0, 0));
    assert_eq!(history.pushed_out(), 0);
}

#[test]
fn of_equal_ages_the_first_made_or_renewed_leaves() {
    let mut history = in_buffer(3, 100);
    for key in [1, 2, 3, 1, 4] {
        history.entry(&key, 0).renew();
    }
    let keys: Vec<_> = history.iter(0).map(|(key, ..)| key).collect();
    assert_eq!((keys, history.pushed_out()), (vec![4, 1, 3], 1));
}

#[test]
fn a_hot_key_evicts_nobody() {
    let mut history = in_buffer(8, 1_000_000);
    for key in 0..8 {
        history.entry(&key, 0).set(1);
    }
    (0..100_000).for_each(|now| history.entry(&3, now).renew());
    assert!((0..8).all(|key| history.get(&key, 100_000) == Some(1)));
    assert_eq!(history.pushed_out(), 0);
}

/// A hot key keeps the table from ever being empty, while the longest possible steps take the clock
/// round many times. The horizons lie on both sides of the need for long time stamps.
#[test]
fn untouched_records_never_come_back_as_the_clock_wraps() {
    for last in [2, 8, 9, 24, 25, 255, 256, 2_040, 65_535] {
        let bits = 32 - (last as u32).div_ceil(8).ilog2() - 1;
        for horizon in [(1 << bits) - 1, 1 << bits, u32::MAX].map(|ticks: u32| ticks.min(1 << 30)) {
            let (mut history, hot) = (in_buffer(last, horizon), last as u32 - 1);
            (0..=hot).for_each(|key| history.entry(&key, 0).set(1));
            let mut now = horizon;
            history.entry(&hot, now).renew();
            for _ in 0..last / 8 + 20 {
                now = now.wrapping_add(horizon);
                let mut record = history.entry(&hot, now);
                assert_eq!((record.is_new(), record.age()), (false, horizon));
                record.renew();
                assert_eq!(history.len(), 1, "{last} within {horizon}");
            }
            assert!((0..hot).all(|key| history.get(&key, now).is_none()));
        }
    }
}

#[test]
fn no_call_frees_more_than_eight_records() {
    const RECORDS: usize = 2;
    let mut history = in_buffer(1_000, 100);
    (0..1_000).for_each(|key| history.entry(&key, 0).set(1));
    history.advance(101);
    assert_eq!((history.len(), history.register(RECORDS)), (0, Some(992)));
}

#[test]
fn records_take_the_stated_bytes() {
    type Wide = History![key: (u32, u32), value: [u8; 8], last: 1_000, within: 600_000];
    assert_eq!(size_of::<Wide>(), 28_044);
    let per_record =
        |last, within| Shape::new::<u64, u64>(last, within).unwrap().table_bytes() / last;
    assert_eq!(
        [1, 255, 256, 65_535].map(|last| per_record(last, 200_000)),
        [24, 24, 28, 28]
    );
    assert_eq!(
        [per_record(240, (1 << 27) - 1), per_record(240, 1 << 27)],
        [24, 28]
    );

    let empty = Wide::new();
    assert!(empty.table().iter().all(|&byte| byte == 0));
    assert!(
        (0..)
            .map_while(|index| empty.register(index))
            .all(|word| word == 0)
    );
}

#[test]
fn a_bad_shape_or_buffer_is_an_error() {
    let shape = Shape::new::<u32, u8>;
    for last in [0, 65_536, usize::MAX] {
        assert_eq!(shape(last, 1), Err(ShapeError::RecordsOutOfRange));
    }
    for within in [0, (1 << 30) + 1] {
        assert_eq!(shape(1, within), Err(ShapeError::HorizonOutOfRange));
    }
    assert_eq!(
        Shape::new::<u8, [u8; 1_025]>(1, 1),
        Err(ShapeError::RecordTooWide)
    );
    let shape = shape(10, 1).unwrap();
    assert_eq!(
        History::<_, u32, u8>::with_buffer(shape, [0; 159]).err(),
        Some(ShapeError::BufferTooSmall)
    );
    assert_eq!(
        History::<_, u32, u16>::with_buffer(shape, [0; 160]).err(),
        Some(ShapeError::OtherWidths)
    );
    assert_eq!(
        Changes::<_, u8, u32>::with_buffer(shape, [0; 160]).err(),
        Some(ShapeError::OtherWidths)
    );
}

#[test]
fn a_shape_must_agree_with_its_type_about_the_clock() {
    let (timed, untimed) = (
        Shape::new::<u8, (u32, u32)>(2, 9),
        Shape::untimed::<u8, (u32, u32)>(2),
    );
    let (timed, untimed) = (timed.unwrap(), untimed.unwrap());
    let errors = [
        History::<_, u8, u64>::with_buffer(untimed, [0; 64]).err(),
        Changes::<_, u8, u64>::with_buffer(untimed, [0; 64]).err(),
        Sequences::<_, u8, u32>::with_buffer(untimed, [0; 64]).err(),
        UntimedHistory::<_, u8, u64>::with_buffer(timed, [0; 64]).err(),
        ReplayGuard::<_, u8, u32>::with_buffer(timed, [0; 64]).err(),
    ];
    assert_eq!(errors, [Some(ShapeError::OtherClock); 5]);
}

#[test]
fn bad_figures_for_counters_are_errors() {
    let bits = Err(ShapeError::CounterBitsOutOfRange);
    assert_eq!(sequences::shape::<u8, Bits<u8, 6>>(1, 1), bits);
    assert_eq!(sequences::shape::<u8, Bits<u16, 17>>(1, 1), bits);
    let shape = sequences::shape::<u8, u8>(1, 1).unwrap();
    assert_eq!(
        Sequences::<_, u8, Bits<u8, 9>>::with_buffer(shape, [0; 64]).err(),
        bits.err()
    );
    assert_eq!(
        Sequences::<_, u8, u16>::with_buffer(shape, [0; 64]).err(),
        Some(ShapeError::OtherWidths)
    );
    assert_eq!(
        sequences::shape::<u8, u8>(1, 0),
        Err(ShapeError::HorizonOutOfRange)
    );
    for senders in [0, 65_536] {
        assert_eq!(
            replay_guard::shape::<u8, u32>(senders),
            Err(ShapeError::RecordsOutOfRange)
        );
    }
}

/// Programs name the record's type like this.
#[test]
fn the_record_from_entry_keeps_its_type() {
    fn entry<S: sievelet::StorageMut<Shape>>(
        history: &mut History<S, u32, u8>,
    ) -> Entry<'_, S, u8> {
        history.entry(&7, 0)
    }
    assert!(entry(&mut in_buffer(1, 1)).is_new());
}

#[test]
fn a_sender_that_reuses_a_counter_is_dropped_for_one_horizon_at_most() {
    let mut heard = <Sequences![key: u8, counter: u8, senders: 1, within: 100]>::new();
    let passed: Vec<_> = (0..250)
        .filter(|&now| heard.observe(&7, 0, now) == New)
        .collect();
    assert_eq!(passed, [0, 101, 202]);
    heard.resume(53);
    assert_eq!(
        [0, 1].map(|now| heard.observe(&7, 0, now)),
        [Duplicate, New]
    );
}

#[test]
fn plain_types_have_the_stated_bytes() {
    fn check<T: Plain + Copy + PartialEq + std::fmt::Debug>(value: T, zero: T, bytes: &[u8]) {
        let shape = Shape::new::<T, T>(1, 1).unwrap();
        let mut history: History<_, T, T> = History::with_buffer(shape, [0; 64]).unwrap();
        assert_eq!(history.entry(&value, 0).get(), zero);
        history.entry(&value, 0).set(value);
        assert_eq!(history.iter(0).collect::<Vec<_>>(), [(value, value, 0)]);
        assert_eq!(history.table()[8..][..2 * T::BYTES], bytes.repeat(2));
    }
    check((), (), &[]);
    let socket = |ip: [u8; 4], port| SocketAddrV4::new(ip.into(), port);
    check(
        socket([10, 0, 0, 1], 80),
        socket([0; 4], 0),
        &[10, 0, 0, 1, 80, 0],
    );
    check(
        (true, -2_i16, 0x0403_0201_u32),
        (false, 0, 0),
        &[1, 0xFE, 0xFF, 1, 2, 3, 4],
    );
    check([1_u8, 2, 3, 4, 5, 6, 7], [0; 7], &[1, 2, 3, 4, 5, 6, 7]);
    check([(1_u8, 0x0302_u16); 2], [(0, 0); 2], &[1, 2, 3, 1, 2, 3]);
    check(i64::MIN + 1, 0, &(i64::MIN + 1).to_le_bytes());
    check(u128::MAX / 7, 0, &(u128::MAX / 7).to_le_bytes());
    check(
        (Some(0_u16), None::<u8>, 9_u8),
        (None, None, 0),
        &[1, 0, 0, 0, 0, 9],
    );
    check(NonZero::<u16>::MAX, NonZero::<u16>::MIN, &[0xFF, 0xFF]);
    check(
        Ipv4Addr::new(10, 0, 0, 1),
        Ipv4Addr::UNSPECIFIED,
        &[10, 0, 0, 1],
    );
    check(
        Ipv6Addr::LOCALHOST,
        Ipv6Addr::UNSPECIFIED,
        &Ipv6Addr::LOCALHOST.octets(),
    );
}

type Doors = Changes![key: u16, value: u8, senders: 2, within: 100];

#[test]
fn every_change_is_reported_even_a_first_reading_of_zero() {
    let mut doors = Doors::new();
    let verdicts = [0, 1, 0, 1, 1].map(|reading| doors.observe(&7, &reading, 0));
    assert_eq!(verdicts, [New, New, New, New, Duplicate]);
    assert!(doors.forget(&7, 0) && !doors.forget(&7, 0));
    assert_eq!(doors.observe(&7, &1, 0), New);
}

#[test]
fn the_last_reports_can_be_read() {
    let mut doors = Doors::new();
    assert!(doors.is_empty());
    for (sender, reading, now) in [(1, 5, 0), (2, 6, 10), (1, 5, 20)] {
        let _ = doors.observe(&sender, &reading, now);
    }
    assert_eq!(
        doors.iter(100).collect::<Vec<_>>(),
        [(2, 6, 90), (1, 5, 100)]
    );
    assert_eq!(
        [1, 2].map(|sender| doors.get(&sender, 101)),
        [None, Some(6)]
    );
    assert_eq!((doors.len(), doors.is_empty()), (1, false));
}

#[test]
fn a_steady_sensor_is_reported_once_in_each_horizon() {
    let mut doors = Doors::new();
    let reported: Vec<_> = (0..400)
        .filter(|&now| doors.observe(&7, &u8::from(now >= 250), now) == New)
        .collect();
    assert_eq!(reported, [0, 101, 202, 250, 351]);
}

#[test]
fn a_sender_that_was_pushed_out_is_new_again() {
    let mut doors = Doors::new();
    let verdicts = [1, 2, 3, 2, 1].map(|sender| doors.observe(&sender, &5, 0));
    assert_eq!(verdicts, [New, New, New, Duplicate, New]);
    assert_eq!(
        doors.stats(),
        Stats {
            len: 2,
            capacity: 2,
            pushed_out: 2,
            refused: 0
        }
    );
}
