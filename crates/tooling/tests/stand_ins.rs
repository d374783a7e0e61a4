//! The made-up traces are as untidy as they claim, and the window's model agrees with their truth.

use tooling::stand_ins::{self, Arrival, StandIn};
use tooling::window_model::Findings;

fn truth(trace: &StandIn) -> String {
    let verdict = |it: &Arrival| if it.is_new { "new\n" } else { "duplicate\n" };
    trace.arrivals.iter().map(verdict).collect()
}

fn gaps_ms(trace: &StandIn) -> impl Iterator<Item = u64> {
    let pairs = trace.arrivals.windows(2);
    pairs.map(|pair| pair[1].time_ms - pair[0].time_ms)
}

#[test]
fn the_truth_of_each_trace_is_a_faultless_run_of_its_window() {
    for trace in stand_ins::all() {
        let found = Findings::of(&trace.csv(), &truth(&trace), trace.last, trace.within_ms);
        let faultless = Findings {
            new: trace.new_packets(),
            ..Findings::default()
        };
        assert_eq!(found, faultless, "{}", trace.name);
    }
}

#[test]
fn each_trace_has_the_habits_of_its_real_one() {
    let [mesh, lorawan, ships, zigbee] = stand_ins::all();
    assert!(mesh.arrivals.len() as u64 > 5 * mesh.new_packets());
    assert!(mesh.reused_keys() > 0);

    assert!(gaps_ms(&lorawan).any(|gap| gap > 86_400_000));
    let after_the_wrap = lorawan.arrivals.iter().find(|it| it.time_ms >> 32 > 0);
    assert!(!after_the_wrap.unwrap().is_new);

    assert!(ships.smallest_window() > 1_000);
    assert!(gaps_ms(&ships).all(|gap| gap.is_multiple_of(1_000)));

    assert!(zigbee.arrivals.iter().all(|it| it.key.1 < 256));
    assert!(3 * zigbee.reused_keys() > zigbee.new_packets());
}

#[test]
fn the_model_finds_each_breach_of_the_contract() {
    // The horizon is 8 ms, so a key must be gone at 10 ms. One other key comes in between.
    for (last, age, verdict, errors) in [
        (2, 8, "new", (1, 0)),
        (2, 9, "new", (0, 0)),
        (2, 9, "duplicate", (0, 0)),
        (2, 10, "duplicate", (0, 1)),
        (1, 0, "new", (0, 0)),
        (1, 0, "duplicate", (0, 1)),
    ] {
        let csv = format!("time_ms,source,sequence\n0,1,1\n0,1,2\n{age},1,1\n");
        let found = Findings::of(&csv, &format!("new\nnew\n{verdict}\n"), last, 8);
        assert_eq!((found.missed, found.wrongly_dropped_keys), errors);
        assert_eq!(found.keep_the_contract(0.0), errors == (0, 0));
    }
}
