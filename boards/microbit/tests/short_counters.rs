//! The host's model of `Sequences`, on the Cortex-M0, with counters of 7 to 12 bits.

#![no_std]
#![no_main]

mod modelled;

#[defmt_test::tests]
mod tests {
    use sievelet::Sequences;

    use super::modelled::check;

    #[test]
    fn short_counters() {
        check(
            &mut <Sequences![key: u32, counter: u8, bits: 7, senders: 1, within: 900]>::new(),
            &mut <Sequences![key: u32, counter: u8, bits: 7, senders: 1, within: 900]>::new(),
        );
        check(
            &mut <Sequences![key: u32, counter: u8, bits: 8, senders: 5, within: 900]>::new(),
            &mut <Sequences![key: u32, counter: u8, bits: 8, senders: 2, within: 900]>::new(),
        );
        check(
            &mut <Sequences![key: u32, counter: u16, bits: 12, senders: 5, within: 900]>::new(),
            &mut <Sequences![key: u32, counter: u16, bits: 12, senders: 5, within: 900]>::new(),
        );
    }
}
