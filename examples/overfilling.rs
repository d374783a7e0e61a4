//! A Bloom filter takes any number of keys, and pays with its rate. It can tell you when it does.

use sievelet::Bloom;

#[cfg_attr(test, test)]
fn main() {
    let mut seen = <Bloom![keys: 1_000, rate: 0.01]>::new();
    println!(" keys  expected  measured  overfull");
    for keys in [500, 1_000, 1_250, 2_000, 4_000, 8_000_u32] {
        seen.extend(0..keys);

        let strangers = 1_000_000..1_100_000_u32;
        let measured = strangers.filter(|key| seen.contains(key)).count() as f64 / 1_000.0;
        let expected = 100.0 * seen.expected_rate();
        println!(
            "{keys:5}  {expected:7.2}%  {measured:7.2}%  {}",
            seen.is_overfull()
        );
        assert_eq!(seen.is_overfull(), keys > 1_000);
    }
}
