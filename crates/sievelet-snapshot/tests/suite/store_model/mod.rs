//! Random lives of a store. After every step, a reboot must find what the store promised, and each
//! error must have a cause in what the device did.

mod calls;
mod life;
mod mishaps;

use fastrand::Rng;
use sievelet_snapshot::store::{AsyncEeprom, AsyncStore, Eeprom, Store};

use crate::support::flash::{At24, Nor};
use crate::support::stores::AnyStore;
use life::{KEYS, Life, Troubles};

const STEPS: usize = 150;

/// Records from a fraction of a page to many pages.
fn live_everywhere<S: AnyStore>(troubles: Troubles) {
    let lives = std::env::var("SIEVELET_LIVES").map_or(1, |lives| lives.parse().unwrap());
    for keys in KEYS {
        for pages in Life::<S>::region_pages(keys) {
            for life in 0..lives {
                let seed = (life << 32) + (keys * 1_000 + pages) as u64;
                println!(
                    "{keys} keys in {pages} pages of {} bytes, seed {seed}",
                    S::PAGE
                );
                let mut rng = Rng::with_seed(seed);
                let steps = (0..STEPS).map(|_| rng.u64(..));
                Life::<S>::new(keys, pages, troubles, seed).live(steps);
            }
        }
    }
}

fn on_every_device(troubles: Troubles) {
    live_everywhere::<Store<Nor<1, 1, 256>>>(troubles);
    live_everywhere::<Store<Nor<1, 8, 128>>>(troubles);
    live_everywhere::<Store<Nor<1, 32, 256>>>(troubles);
    live_everywhere::<Store<Eeprom<At24, 32>>>(troubles);
    live_everywhere::<AsyncStore<Nor<1, 4, 128>>>(troubles);
    live_everywhere::<AsyncStore<Nor<1, 16, 256>>>(troubles);
    live_everywhere::<AsyncStore<AsyncEeprom<At24, 32>>>(troubles);
}

#[test]
fn saves_of_one_size_never_fail_on_sound_flash() {
    on_every_device(Troubles::default());
}

#[test]
fn saves_of_any_size_never_fail_on_sound_flash() {
    on_every_device(Troubles {
        other_sizes: true,
        ..Troubles::default()
    });
}

#[test]
fn a_busy_chip_hides_no_save() {
    on_every_device(Troubles {
        busy_boots: true,
        ..Troubles::default()
    });
}

#[test]
fn unreadable_words_count_as_damage() {
    on_every_device(Troubles {
        unreadable_words: true,
        ..Troubles::default()
    });
}

#[test]
fn wrong_reads_erase_no_snapshot_that_the_store_knows() {
    on_every_device(Troubles {
        lying_bus: true,
        ..Troubles::default()
    });
}

#[test]
fn a_weak_label_overrules_no_later_save() {
    on_every_device(Troubles {
        weak_cells: true,
        ..Troubles::default()
    });
}

#[test]
fn damage_to_old_records_hides_no_save() {
    on_every_device(Troubles {
        other_sizes: true,
        damage_to_old_records: true,
        ..Troubles::default()
    });
}

#[test]
fn all_troubles_together_lose_no_acknowledged_save() {
    on_every_device(Troubles {
        other_sizes: true,
        busy_boots: true,
        unreadable_words: true,
        worn_pages: true,
        failing_bus: true,
        lying_bus: true,
        weak_cells: true,
        damage_to_old_records: true,
    });
}
