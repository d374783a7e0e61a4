//! The host's models of `Sequences` and `ReplayGuard`, on the Cortex-M0, with counters of 16 to 32 bits.

#![no_std]
#![no_main]

mod modelled;

#[defmt_test::tests]
mod tests {
    use sievelet::{ReplayGuard, Sequences};

    use super::modelled::check;

    #[test]
    fn a_guard_of_32_bits() {
        type Guard = ReplayGuard![key: u32, counter: u32, senders: 5];
        check(&mut Guard::new(), &mut Guard::new());
    }

    #[test]
    fn long_counters() {
        check(
            &mut <Sequences![key: u32, counter: u16, bits: 16, senders: 2, within: 900]>::new(),
            &mut <Sequences![key: u32, counter: u16, bits: 16, senders: 2, within: 900]>::new(),
        );
        check(
            &mut <Sequences![key: u32, counter: u32, bits: 24, senders: 5, within: 900]>::new(),
            &mut <Sequences![key: u32, counter: u32, bits: 24, senders: 5, within: 900]>::new(),
        );
        check(
            &mut <Sequences![key: u32, counter: u32, bits: 32, senders: 2, within: 900]>::new(),
            &mut <Sequences![key: u32, counter: u32, bits: 32, senders: 5, within: 900]>::new(),
        );
    }
}
