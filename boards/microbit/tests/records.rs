//! The host's models of `History` and `ReplayGuard`, on the Cortex-M0.

#![no_std]
#![no_main]

mod modelled;

#[defmt_test::tests]
mod tests {
    use sievelet::{History, ReplayGuard};

    use super::modelled::check;
    use super::modelled::models::{Key, Value};

    #[test]
    fn histories() {
        check(
            &mut <History![key: Key, value: Value, last: 5]>::new(),
            &mut <History![key: Key, value: Value, last: 1, within: 1 << 30]>::new(),
        );
    }

    #[test]
    fn a_guard_of_64_bits() {
        check(
            &mut <ReplayGuard![key: u32, counter: u64, senders: 2]>::new(),
            &mut <ReplayGuard![key: u32, counter: u64, senders: 1]>::new(),
        );
    }
}
