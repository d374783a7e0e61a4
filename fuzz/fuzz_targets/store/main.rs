//! The store. The input's first byte chooses between accidents and forgeries.

#![no_main]

mod forgeries;

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../../crates/sievelet-snapshot/tests/suite/support"]
mod support {
    pub mod flash;
    pub mod labels;
    pub mod stores;

    pub fn plain(filter: &impl sievelet::raw::Parts) -> Vec<u8> {
        let save = sievelet_snapshot::Save::new(filter);
        save.to_slice(&mut vec![0; save.byte_len()]).unwrap().into()
    }
}

#[path = "../../../crates/sievelet-snapshot/tests/suite/store_model"]
mod model {
    mod calls;
    pub mod life;
    mod mishaps;
}

use model::life::{KEYS, Life, Troubles};
use sievelet_snapshot::store::{AsyncStore, Eeprom, Store};
use support::flash::{At24, Nor};
use support::stores::AnyStore;

const MAX_STEPS: usize = 24;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [device, rest @ ..] = input else {
        return;
    };
    match device % 4 {
        0 => forgeries::run(rest),
        1 => live::<Store<Nor<1, 4, 256>>>(rest),
        2 => live::<AsyncStore<Nor<1, 16, 128>>>(rest),
        _ => live::<Store<Eeprom<At24, 32>>>(rest),
    }
});

/// A life of the model test, with the sizes, troubles and steps that the input gives.
fn live<S: AnyStore>(input: &[u8]) {
    let &[size, region, troubles, ref steps @ ..] = input else {
        return;
    };
    let has = |bit: u8| troubles >> bit & 1 == 1;
    let troubles = Troubles {
        other_sizes: has(0),
        busy_boots: has(1),
        unreadable_words: has(2),
        worn_pages: has(3),
        failing_bus: has(4),
        lying_bus: has(5),
        weak_cells: has(6),
        damage_to_old_records: has(7),
    };
    let keys = KEYS[usize::from(size) % KEYS.len()];
    let choices = Life::<S>::region_pages(keys);
    let pages = choices.start() + usize::from(region) % choices.clone().count();
    let steps = steps.as_chunks().0.iter().take(MAX_STEPS);
    let seeds = steps.map(|&bytes| u32::from_le_bytes(bytes).into());
    Life::<S>::new(keys, pages, troubles, size.into()).live(seeds);
}
