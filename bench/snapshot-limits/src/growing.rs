//! A snapshot that outgrows its place, so that the store must split its record and join it.

use core::hint::black_box;

use sievelet::Bloom;
use sievelet_snapshot::save;
use sievelet_snapshot::store::{Pieces, Store};

use crate::flash::{self, Flash};
use crate::stack::{measure, report};

const NAME: &str = "growing Bloom";
/// Where the label of the joined record lies.
const JOINED: usize = 3 * 1_024;

type TwoPages = Bloom![keys: 1_000, rate: 0.01];
type ThreePages = Bloom![keys: 2_000, rate: 0.01];

static TWO_PAGES: TwoPages = TwoPages::new();
static THREE_PAGES: ThreePages = ThreePages::new();

#[inline(never)]
pub fn in_flash() {
    let (mut flash, mut buffer) = (Flash([0; _]), [0; 2_500]);
    let Ok(mut store) = Store::new(&mut flash, black_box(0..flash::BYTES)) else {
        return report("Store::new", NAME, 0, false);
    };
    for _ in 0..black_box(2) {
        measure("Store::save", NAME, &mut || store.save(&TWO_PAGES));
    }
    let snapshot = save(&THREE_PAGES, &mut buffer).unwrap_or_default();
    let pieces = &mut Pieces::new();
    for piece in black_box(snapshot).chunks(1_000) {
        measure("Store::save_piece", NAME, &mut || {
            store.save_piece(pieces, piece)
        });
    }
    // As if the power had failed before that label was written.
    store.flash_mut().0[JOINED..][..16].fill(0xFF);
    let is_split = matches!(store.newest(), Ok(Some(stored)) if !stored.is_whole);
    report("Store::repair", NAME, 0, is_split);
    measure("Store::repair", NAME, &mut || store.repair());
}
