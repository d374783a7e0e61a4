//! The header's integer sizing against Rust's, which uses floating point. The compiler checks it.

use fastrand::Rng;

use crate::support::compiler::{C99, Compiler};
use crate::support::tools;
use crate::support::window::Accuracy::{ExactU32, ExactU64, OneIn};
use crate::support::window::{timed, untimed};

const MAX_WINDOW: u32 = 1 << 24;
const MAX_ONE_IN: u32 = 1_000_000_000;

/// The compiler names the type if the value is wrong.
fn assertion(subject: &str, value: &str, expected: usize) -> String {
    format!("typedef char {subject}_is_{expected}[{value} == {expected} ? 1 : -1];\n")
}

fn compile(gcc: &Compiler, text: &str) {
    tools::output(gcc.command(C99).arg("-fsyntax-only").arg(gcc.source(text)));
}

/// For each width of remainder, the strictest rate that it meets and the first that it does not.
fn rates_at_boundaries(last: u32, bucket_size: u32) -> Vec<u32> {
    let untimed = |last, rate| untimed(last, rate).with_bucket_size(bucket_size);
    let mut rates = vec![2];
    loop {
        let shape = untimed(last, OneIn(*rates.last().unwrap())).untimed_shape();
        let strictest = (1.0 / shape.rate()) as u32;
        if strictest >= MAX_ONE_IN {
            rates.push(MAX_ONE_IN);
            return rates;
        }
        assert_eq!(untimed(last, OneIn(strictest)).untimed_shape(), shape);
        assert_ne!(untimed(last, OneIn(strictest + 1)).untimed_shape(), shape);
        rates.extend([strictest, strictest + 1]);
    }
}

/// It uses an inner macro, because thousands of whole declarations would take a minute.
#[test]
fn remainders_have_rust_s_width_on_both_sides_of_every_boundary() {
    let Some(gcc) = Compiler::find("gcc") else {
        return;
    };
    let mut rng = Rng::with_seed(4);
    let mut up_to_bits = |bits| {
        let most = 1 << rng.u32(1..=bits);
        rng.u32(most / 2..=most)
    };
    let mut windows = vec![
        1,
        2,
        3,
        4,
        5,
        255,
        1_000,
        16_384,
        16_385,
        65_536,
        MAX_WINDOW - 1,
        MAX_WINDOW,
    ];
    windows.extend((0..40).map(|_| up_to_bits(24)));
    let mut pairs = Vec::new();
    for (last, size) in windows
        .into_iter()
        .flat_map(|last| [1, 2, 4].map(|size| (last, size)))
    {
        let rates = rates_at_boundaries(last, size);
        pairs.extend(rates.into_iter().map(|one_in| (last, one_in, size)));
    }
    pairs.extend((0..500).map(|_| (up_to_bits(24), up_to_bits(30).clamp(2, MAX_ONE_IN), 4)));
    pairs.sort_unstable();
    pairs.dedup();
    assert!(pairs.len() > 2_000, "{}", pairs.len());

    let mut text = String::new();
    for (last, one_in, size) in pairs {
        let name = format!("last_{last}_one_in_{one_in}_size_{size}");
        let window = untimed(last, OneIn(one_in)).with_bucket_size(size);
        let bits = window.layout().parameters()[1] as u8;
        text += &format!("SIEVELET_SIZE_FOR_RATE_({name}, {last}, {one_in}, {size})\n");
        text += &assertion(&name, &format!("{name}_details_"), bits as usize);
    }
    compile(&gcc, &text);
}

#[test]
fn types_and_snapshots_have_rust_s_size_around_every_power_of_two() {
    const FRAME_BYTES: usize = 32;
    let Some(gcc) = Compiler::find("gcc") else {
        return;
    };
    let around_powers = (0..=24).flat_map(|bits| [1 << bits, (1 << bits) + 1]);
    let where_heads_widen = [127, 191, 192, 32_767, 49_151, 49_152];
    let mut text = String::new();
    for (index, last) in around_powers.chain(where_heads_widen).enumerate() {
        let last = last.min(MAX_WINDOW);
        let one_in = 10_u32.pow(index as u32 % 9 + 1);
        for (turn, accuracy) in (index..).zip([OneIn(one_in), ExactU32, ExactU64]) {
            let window = [untimed(last, accuracy), timed(last, accuracy, 9)][turn % 2];
            let window = match (accuracy, 1 << (index % 3)) {
                (OneIn(_), size @ (1 | 2)) => window.with_bucket_size(size),
                _ => window,
            };
            let (name, layout) = (format!("last_{last}_{index}_{turn}"), window.layout());
            let snapshot_bytes = FRAME_BYTES + layout.table_bytes() + 4 * layout.kind().registers();
            text += &window.declaration(&name);
            text += &assertion(&name, &format!("sizeof({name}_t)"), window.ram_bytes());
            text += &assertion(&name, &format!("{name}_snapshot_bytes"), snapshot_bytes);
        }
    }
    compile(&gcc, &text);
}
