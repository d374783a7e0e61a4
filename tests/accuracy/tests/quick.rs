//! The quick part of the grid. `cargo xtask accuracy` measures all of it.

use accuracy::{Case, Pattern, drops_in_a_stream, grid, kinds, large_and_strict, tiny_and_strict};
use sievelet::dedup;
use sievelet::raw::Kind;

fn assert_met(case: Case, queries: u32) {
    let measured = case.measure(queries);
    assert!(measured.stated <= case.rate, "{case:?} gave {measured:?}");
    assert!(
        measured.meets(measured.stated),
        "{case:?} gave {measured:?}"
    );
}

#[test]
fn small_filters_meet_their_rates_with_every_pattern() {
    for case in grid()
        .into_iter()
        .filter(|case| case.keys <= 1_000 && case.rate >= 1e-4)
    {
        assert_met(case, if case.rate < 0.01 { 600_000 } else { 100_000 });
    }
}

#[test]
fn a_million_keys_meet_one_percent() {
    for kind in kinds() {
        assert_met(
            Case {
                kind,
                keys: 1_000_000,
                rate: 0.01,
                pattern: Pattern::Order,
                bucket_size: None,
            },
            2_000_000,
        );
    }
}

#[test]
fn ten_keys_meet_one_in_ten_million() {
    for kind in kinds() {
        assert_met(tiny_and_strict(kind), 30_000_000);
    }
}

#[test]
fn a_million_keys_meet_one_in_a_million() {
    for kind in kinds() {
        assert_met(large_and_strict(kind), 5_000_000);
    }
}

/// A measurement that found nothing would meet any rate.
#[test]
fn the_measurement_tells_a_rate_from_one_a_fifth_lower() {
    let case = Case {
        kind: Kind::Bloom,
        keys: 1_000,
        rate: 0.01,
        pattern: Pattern::Random,
        bucket_size: None,
    };
    assert!(!case.measure(100_000).meets(0.008));
}

#[test]
fn a_window_meets_its_rate_on_a_stream() {
    for (window, rate) in [
        (4, 0.001),
        (64, 0.001),
        (1_000, 0.001),
        (1_000, 1e-5),
        (65_536, 1e-4),
    ] {
        for (pattern, size) in Pattern::ALL
            .into_iter()
            .flat_map(|it| [1, 2, 4].map(|size| (it, size)))
        {
            let shape = dedup::Shape::with_bucket_size(window, rate, size).unwrap();
            let measured = drops_in_a_stream(shape, pattern, 4_000_000);
            assert!(
                measured.meets(measured.stated),
                "{shape} of {pattern:?} gave {measured:?}"
            );
        }
    }
}
