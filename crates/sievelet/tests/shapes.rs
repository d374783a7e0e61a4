//! Sizing: what the macros and the run-time constructors choose, and what they refuse.

use fastrand::Rng;
use sievelet::ShapeError::{self, *};
use sievelet::cuckoo::Tuning;
use sievelet::raw::{Kind, Layout};
use sievelet::{BlockedBloom, Bloom, CountingBloom, Cuckoo, Dedup, TimedDedup};
use sievelet::{blocked_bloom, bloom, counting_bloom, cuckoo, dedup};

macro_rules! for_each_set {
    (|$module:ident| $body:block) => {{
        {
            use bloom as $module;
            $body
        }
        {
            use blocked_bloom as $module;
            $body
        }
        {
            use counting_bloom as $module;
            $body
        }
        {
            use cuckoo as $module;
            $body
        }
    }};
}

/// A stored filter opens only in a type of its own shape, so a macro may never choose differently.
#[test]
fn the_macros_choose_these_shapes_for_ever() {
    macro_rules! described {
        ($($Type:ty),* $(,)?) => {
            [$({
                assert_eq!(size_of::<$Type>(), <$Type>::SHAPE.ram_bytes());
                format!("{} bytes: {}\n", size_of::<$Type>(), Layout::from(<$Type>::SHAPE))
            }),*].concat()
        };
    }
    let shapes = described![
        Bloom![keys: 10, rate: 1e-7],
        Bloom![keys: 1_000, rate: 0.01],
        Bloom![keys: 1_000_000, rate: 0.01],
        Bloom![bytes: 512, keys: 400],
        BlockedBloom![keys: 1_000, rate: 0.01],
        BlockedBloom![keys: 1_000_000, rate: 1e-6],
        BlockedBloom![bytes: 512, keys: 400],
        CountingBloom![keys: 1_000, rate: 0.01],
        CountingBloom![bytes: 512, keys: 100],
        Cuckoo![keys: 1, rate: 0.1],
        Cuckoo![keys: 1_000, rate: 0.03],
        Cuckoo![keys: 1_000, rate: 0.001],
        Cuckoo![keys: 1_000, rate: 0.00012],
        Cuckoo![keys: 1_000, rate: 1e-9],
        Cuckoo![keys: 1_000, rate: 0.001, bucket_size: 2],
        Cuckoo![keys: 1_000, fingerprint: 16, relocations: 16, bucket_size: 8],
        Cuckoo![bytes: 512, keys: 200],
        Dedup![last: 1, rate: 0.5],
        Dedup![last: 1_000, rate: 0.001],
        Dedup![last: 65_536, rate: 1e-9],
        Dedup![last: 1_000, exact: u32],
        TimedDedup![last: 1_000, rate: 0.001, within: 600_000],
        TimedDedup![last: 128, exact: u64, within: 9_000],
    ];
    assert!(
        shapes.lines().eq(include_str!("golden/shapes.txt").lines()),
        "\n{shapes}"
    );
}

/// The same promise for a wide sample, as one number.
#[test]
fn run_time_sizing_chooses_the_same_shapes_for_ever() {
    let mut sum = 0_u64;
    let mut add = |layout: Result<Layout, ShapeError>| {
        for number in layout.map_or([0; 3], |layout| layout.parameters()) {
            sum = (sum.rotate_left(5) ^ u64::from(number)).wrapping_mul(0x0000_0100_0000_01B3);
        }
    };
    for keys in (0..40).map(|step: usize| step.pow(4) + step + 1) {
        for (bytes, rate) in [(2, 0.3), (3, 0.01), (5, 1e-3), (9, 1e-5), (40, 1e-9)] {
            for_each_set!(|set| {
                add(set::Shape::with_rate(keys, rate).map(Layout::from));
                add(set::Shape::with_budget(bytes * keys, keys).map(Layout::from));
            });
            add(Tuning::new()
                .bucket_size(2 << (keys % 3))
                .relocations(bytes as u32 * 4)
                .with_rate(keys, rate)
                .map(Layout::from));
            add(dedup::Shape::with_rate(keys, rate).map(Layout::from));
        }
    }
    assert_eq!(sum, 7606731214332801823);
}

#[test]
fn every_shape_meets_its_rate_or_its_budget_and_survives_as_numbers() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..500 {
        let keys = 2_f64.powf(22.0 * rng.f64()) as usize;
        let rate = 10_f64.powf(-9.0 * rng.f64());
        for_each_set!(|set| {
            let shape = set::Shape::with_rate(keys, rate).unwrap();
            assert!(shape.rate() <= rate && shape.capacity() == keys);
            let layout = Layout::from(shape);
            assert_eq!(Layout::new(layout.kind(), layout.parameters()), Ok(layout));
            assert_eq!(
                (layout.try_into(), layout.table_bytes()),
                (Ok(shape), shape.table_bytes())
            );

            if rate < 0.4 {
                let budget = shape.ram_bytes() + rng.u32(..4) as usize;
                let bought = set::Shape::with_budget(budget, keys).unwrap();
                assert!(bought.ram_bytes() <= budget);
                assert!(
                    bought.rate() <= (1.05 * rate).max(2e-9),
                    "{bought:?} against {shape:?}"
                );
            }
        });
        let window = dedup::Shape::with_rate(keys, rate).unwrap();
        assert!(window.rate() <= rate);
        assert_eq!(Layout::from(window).try_into(), Ok(window));
    }
}

#[test]
fn bad_parameters_are_error_values() {
    for_each_set!(|set| {
        for rate in [0.0, 1.0, -0.1, 2.0, f64::NAN, f64::INFINITY] {
            assert_eq!(set::Shape::with_rate(10, rate), Err(RateOutOfRange));
            assert_eq!(dedup::Shape::with_rate(10, rate), Err(RateOutOfRange));
        }
        assert_eq!(set::Shape::with_rate(10, 1e-10), Err(RateTooLow));
        assert_eq!(set::Shape::with_rate(0, 0.1), Err(NoKeys));
        assert_eq!(set::Shape::with_rate(1 << 30, 1e-6), Err(TooLarge));
        // On a 64-bit host, the low half of the second is a fine number.
        for keys in [usize::MAX, usize::MAX << 31 << 1 | 1 << 10] {
            let shape = set::Shape::with_rate(keys, 0.9);
            assert_eq!(shape.err(), (keys > 1 << 30).then_some(TooLarge));
        }
        assert_eq!(set::Shape::with_budget(100, 0), Err(NoKeys));
        assert_eq!(set::Shape::with_budget(0, 1), Err(BudgetTooSmall));
        assert_eq!(set::Shape::with_budget(100, 10_000), Err(BudgetTooSmall));
        assert_eq!(set::Shape::with_budget(usize::MAX, 10), Err(TooLarge));
    });

    assert_eq!(dedup::Shape::with_rate(0, 0.1), Err(WindowOutOfRange));
    assert_eq!(
        dedup::Shape::exact::<u32>((1 << 24) + 1),
        Err(WindowOutOfRange)
    );
    assert_eq!(dedup::Shape::exact::<(u64, u8)>(10), Err(KeyTooWide));
    assert_eq!(dedup::Shape::exact::<str>(10), Err(KeyTooWide));
    let window = dedup::Shape::with_rate(1 << 24, 1e-9).unwrap();
    assert_eq!(
        [0, (1 << 30) + 1].map(|ticks| window.within(ticks)),
        [Err(HorizonOutOfRange); 2]
    );
    assert_eq!(
        Dedup::with_buffer(window, [0; 8]).err(),
        Some(BufferTooSmall)
    );

    let tuning = Tuning::new();
    assert_eq!(tuning.with_rate(80_000_000, 1e-9), Err(TooLarge));
    assert_eq!(
        [5, 33].map(|bits| tuning.with_fingerprint(10, bits)),
        [Err(FingerprintOutOfRange); 2]
    );
    assert_eq!(
        tuning.bucket_size(3).with_rate(10, 0.1),
        Err(BucketSizeUnsupported)
    );
    assert_eq!(
        tuning.relocations(0).with_rate(10, 0.1),
        Err(RelocationsOutOfRange)
    );
    assert_eq!(
        tuning.bucket_size(2).with_fingerprint(100_000, 6),
        Err(TuningTooWeak)
    );
    assert_eq!(
        tuning.relocations(1).with_rate(100_000, 0.01),
        Err(TuningTooWeak)
    );
}

/// Overflow checks are on, so this also shows that no arithmetic wraps.
#[test]
fn no_numbers_make_sizing_panic() {
    let mut rng = Rng::with_seed(2);
    let mut any = || match rng.u8(..4) {
        0 => rng.u32(..) >> rng.u32(..32),
        1 => (1_u32 << rng.u32(..32)).wrapping_add_signed(rng.i32(-1..=1)),
        2 => u32::from_le_bytes([rng.u8(..34), rng.u8(..9), rng.u8(..5), 0]),
        _ => rng.u32(..3),
    };
    let mut valid = 0;
    for round in 0..300_000 {
        let kind = Kind::from_number(round as u8 % 6 + 1).unwrap();
        let parameters = [any(), any(), any()];
        if let Ok(layout) = Layout::new(kind, parameters) {
            assert!(
                layout.table_bytes() > 0 && layout.to_string().starts_with(&format!("{kind:?}"))
            );
            assert!(layout.check(&[any(); 17][..kind.registers()]).is_ok() || kind.registers() > 0);
            valid += 1;
        }
        if round % 100 == 0 {
            let (keys, bytes, rate) = (any() as usize, any() as usize, 1.0 / f64::from(any()));
            for_each_set!(|set| {
                assert!(
                    set::Shape::with_rate(keys, rate)
                        .ok()
                        .is_none_or(|shape| shape.rate() <= rate)
                );
                assert!(
                    set::Shape::with_budget(bytes, keys)
                        .ok()
                        .is_none_or(|shape| shape.ram_bytes() <= bytes)
                );
            });
            let tuned = Tuning::new()
                .bucket_size(2 << (any() % 3))
                .relocations(any())
                .with_fingerprint(keys, any() % 34);
            assert!(
                tuned
                    .ok()
                    .is_none_or(|shape| shape.slots() as usize >= keys)
            );
        }
    }
    assert!(valid > 10_000);
}
