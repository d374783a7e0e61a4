//! The tests that run on every chip. Each board's `tests/on_target.rs` includes them.

#[path = "../../crates/sievelet/tests/golden/mod.rs"]
mod golden;
mod history;
mod model;
#[path = "../../crates/sievelet-snapshot/tests/golden/recipe.rs"]
mod recipe;
mod snapshots;

#[defmt_test::tests]
mod tests {
    use core::hash::Hasher as _;

    use sievelet::{
        BlockedBloom, Bloom, CountingBloom, Cuckoo, Dedup, Hasher, History, TimedDedup,
    };
    use static_cell::ConstStaticCell;

    use super::model::{self, HORIZON, KEYS, WINDOW};
    use super::snapshots::{self, check_golden};
    use super::{golden, history};

    #[test]
    fn golden_hashes() {
        for &(seed, bytes, expected) in golden::HASHES {
            for split in 0..=bytes.len() {
                let mut hasher = Hasher::new(seed);
                hasher.write(&bytes[..split]);
                hasher.write(&bytes[split..]);
                defmt::assert_eq!(hasher.finish(), expected);
            }
        }
    }

    #[test]
    fn bloom() {
        model::set(&mut <Bloom![keys: KEYS, rate: 0.01]>::new(), None);
    }

    #[test]
    fn blocked_bloom() {
        model::set(&mut <BlockedBloom![keys: KEYS, rate: 0.01]>::new(), None);
    }

    #[test]
    fn counting_bloom() {
        let filter = &mut <CountingBloom![keys: KEYS, rate: 0.01]>::new();
        model::set(filter, Some(|filter, key| filter.remove(key)));
    }

    #[test]
    fn cuckoo() {
        let filter = &mut <Cuckoo![keys: KEYS, rate: 0.01]>::new();
        model::set(filter, Some(|filter, key| filter.remove(key)));
    }

    #[test]
    fn dedup() {
        let mut filter = <Dedup![last: WINDOW, rate: 1e-7]>::new();
        model::window(None, |key, _| filter.observe(&key));
    }

    #[test]
    fn exact_dedup() {
        let mut filter = <Dedup![last: WINDOW, exact: u64]>::new();
        model::window(None, |key, _| filter.observe(&key));
    }

    #[test]
    fn timed_dedup() {
        let mut filter = <TimedDedup![last: WINDOW, rate: 1e-7, within: HORIZON]>::new();
        model::window(Some(HORIZON), |key, now| filter.observe(&key, now));
    }

    #[test]
    fn history_with_one_byte_links() {
        type Small = History![key: history::Key, value: u16, last: 24, within: 4_000];
        history::check(&mut Small::new(), &mut [history::Record::BLANK; 24]);
    }

    #[test]
    fn history_with_a_horizon_of_a_billion_ticks() {
        type Patient = History![key: history::Key, value: u16, last: 24, within: 1_000_000_000];
        history::check(&mut Patient::new(), &mut [history::Record::BLANK; 24]);
    }

    #[test]
    fn history_with_two_byte_links() {
        type Large = History![key: history::Key, value: u16, last: 300, within: 4_000];
        // These are too large for the stack.
        static LARGE: ConstStaticCell<Large> = ConstStaticCell::new(Large::new());
        static LIST: ConstStaticCell<[history::Record; 300]> =
            ConstStaticCell::new([history::Record::BLANK; 300]);
        history::check(LARGE.take(), LIST.take());
    }

    #[test]
    fn golden_snapshots() {
        // Each in a function of its own, so that only one filter is on the stack at a time.
        let checks: [fn(); 7] = [
            || check_golden!(Bloom, fill_bloom, "bloom.sieve"),
            || check_golden!(BlockedBloom, fill_blocked_bloom, "blocked_bloom.sieve"),
            || check_golden!(CountingBloom, fill_counting_bloom, "counting_bloom.sieve"),
            || check_golden!(Cuckoo, fill_cuckoo, "cuckoo.sieve"),
            || check_golden!(Dedup, fill_dedup, "dedup.sieve"),
            || check_golden!(TimedDedup, fill_timed_dedup, "timed_dedup.sieve"),
            || check_golden!(History, fill_history, "history.sieve"),
        ];
        core::hint::black_box(checks)
            .iter()
            .for_each(|check| check());
    }

    #[test]
    fn guava_file_in_flash() {
        snapshots::check_guava();
    }
}
