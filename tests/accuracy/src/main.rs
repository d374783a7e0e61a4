//! Measures the whole grid for `cargo xtask accuracy`. Prints the kind, keys, pattern, asked rate and
//! measured rate of each point, and fails if one misses its rate.

use std::process::ExitCode;
use std::sync::Mutex;
use std::thread;

use accuracy::{Case, grid, kinds, tiny_and_strict};

/// Enough queries for this many false positives, between the two limits.
const EXPECTED: f64 = 10_000.0;
const QUERIES: (f64, f64) = (2e6, 1e8);

fn measure(case: Case) -> bool {
    let Case {
        kind,
        keys,
        rate,
        pattern,
        bucket_size,
    } = case;
    let queries = (EXPECTED / rate)
        .clamp(QUERIES.0, QUERIES.1)
        .max(50.0 / rate);
    let measured = case.measure(queries as u32);
    println!(
        "{kind:?}\t{keys}\t{pattern:?} {bucket_size:?}\t{rate:e}\t{:e}",
        measured.rate
    );
    let met = measured.meets(measured.stated) && measured.stated <= rate;
    if !met {
        eprintln!("missed: {case:?} gave {measured:?}");
    }
    met
}

fn main() -> ExitCode {
    let cases = Mutex::new(grid().into_iter().chain(kinds().map(tiny_and_strict)));
    let next = || cases.lock().expect("no worker panics").next();
    let count_misses = || {
        std::iter::from_fn(next)
            .filter(|&case| !measure(case))
            .count()
    };
    let misses: usize = thread::scope(|scope| {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let workers: Vec<_> = (0..cores).map(|_| scope.spawn(count_misses)).collect();
        workers
            .into_iter()
            .map(|worker| worker.join().expect("no worker panics"))
            .sum()
    });
    ExitCode::from(u8::from(misses > 0))
}
