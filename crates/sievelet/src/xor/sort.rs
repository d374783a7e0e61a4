//! Sorts digests in place, in a time linear in their number. The sort in `core` links a panic, and
//! its stack grows with the list.

/// A run of values that is no longer than this is left to the insertion sort.
const SHORT_RUN: usize = 80;
const DIGITS: usize = 1 << u8::BITS;

/// For one digit: the next place that may hold a value with another, and the end of its places.
type Pile = [u64; 2];

/// Sorts `values`, and returns the start of them, which then holds each value once. `scratch` needs
/// 512 words, unless the values are a short run.
pub(super) fn sort_distinct<'a>(values: &'a mut [u64], scratch: &mut [u64]) -> &'a [u64] {
    if let Some(piles) = scratch.as_chunks_mut().0.first_chunk_mut() {
        for byte in (0..u64::BITS / u8::BITS).rev() {
            if !split_long_runs(values, byte * u8::BITS, piles) {
                break;
            }
        }
    }
    insertion_sort(values);
    let (mut distinct, mut last) = (0, None);
    for index in 0..values.len() {
        let value = values.get(index).copied();
        if let Some((place, value)) = values.get_mut(distinct).zip(value)
            && last != Some(value)
        {
            (*place, last) = (value, Some(value));
            distinct += 1;
        }
    }
    values.get(..distinct).unwrap_or_default()
}

/// Takes each long run of values that agree above the byte at `shift`, and orders it by that byte.
/// False if there was none.
fn split_long_runs(mut values: &mut [u64], shift: u32, piles: &mut [Pile; DIGITS]) -> bool {
    let mut has_split = false;
    while let Some(&first) = values.first() {
        let agrees = |&&value: &&u64| (value ^ first) >> shift >> u8::BITS == 0;
        let length = values.iter().take_while(agrees).count();
        let (run, rest) = values.split_at_mut_checked(length).unwrap_or_default();
        if length > SHORT_RUN {
            order_by_byte(run, shift, piles);
            has_split = true;
        }
        values = rest;
    }
    has_split
}

/// Counts the values of each digit, and then swaps each value into the places of its digit.
fn order_by_byte(run: &mut [u64], shift: u32, piles: &mut [Pile; DIGITS]) -> Option<()> {
    let digit_of = |value: u64| usize::from((value >> shift) as u8);
    piles.fill([0; 2]);
    for &value in &*run {
        piles.get_mut(digit_of(value))?[1] += 1;
    }
    let mut start = 0;
    for pile in &mut *piles {
        *pile = [start, start + pile[1]];
        start = pile[1];
    }
    for digit in 0..DIGITS {
        while let [next, end] = *piles.get(digit)?
            && next < end
        {
            let mut value = *run.get(next as usize)?;
            loop {
                let [home, _] = piles.get_mut(digit_of(value))?;
                let place = core::mem::replace(home, *home + 1);
                value = core::mem::replace(run.get_mut(place as usize)?, value);
                if place == next {
                    break;
                }
            }
        }
    }
    Some(())
}

fn insertion_sort(values: &mut [u64]) {
    for index in 1..values.len() {
        let mut unsettled = values.get_mut(..=index).unwrap_or_default();
        while let [.., before, value] = unsettled
            && *before > *value
        {
            core::mem::swap(before, value);
            unsettled = unsettled.split_last_mut().map_or(&mut [], |(_, rest)| rest);
        }
    }
}

#[cfg(test)]
mod tests {
    extern crate std;

    use std::vec::Vec;

    use super::*;
    use crate::hash::mix;
    use crate::xor::scratch_words;

    #[test]
    fn it_agrees_with_the_standard_sort_however_many_bits_the_values_share() {
        for count in [0, 1, 2, 80, 81, 1_000, 30_000] {
            for mask in [
                u64::MAX,
                0,
                0xFF,
                0x0101_0101_0101_0101,
                0xF000_0000_00FF_FFFF,
            ] {
                let value = |n| (u64::from(mix(n)) << 32 | u64::from(mix(!n))) & mask;
                let mut values: Vec<_> = (0..count).map(value).collect();
                let mut expected = values.clone();
                expected.sort_unstable();
                expected.dedup();
                let mut scratch = std::vec![7; scratch_words(values.len()) - values.len()];
                assert!(values.len() <= SHORT_RUN || scratch.len() >= 2 * DIGITS);
                assert_eq!(sort_distinct(&mut values, &mut scratch), expected);
            }
        }
    }
}
