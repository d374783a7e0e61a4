//! Saving, restoring and parsing, and sets that are queried where their snapshots lie.

use core::hint::black_box;
use core::ops::Range;

use bench_firmware::ours::TimedWindow;
use bench_firmware::{Subject, insert};
use sievelet::Filter;
use sievelet::raw::Parts;
use sievelet_snapshot::{FixedSize, Snapshot, restore, save};

use crate::counter::count;
use crate::keys::Numbered;
use crate::trace;
use crate::workload::{Row, STRANGERS, Tally};

const FLASH_BYTES: usize = 4_096;

/// Counts a set opened as its macro's type, and opened with whatever shape it has.
macro_rules! both_ways {
    ($name:literal, $Set:ty, $any_shape:ident) => {
        row(concat!($name, ", in a snapshot"), 200_000)
            .saved::<$Set>(|snapshot, ask| ask.of(snapshot.open::<$Set>().unwrap()));
        row(concat!($name, ", in a snapshot of any shape"), 200_000)
            .saved::<$Set>(|snapshot, ask| ask.of(snapshot.$any_shape().unwrap()));
    };
}
pub(crate) use both_ways;

#[inline(never)]
extern "C" fn contains<F: Filter>(filter: &mut F, key: &u32, _now: u32) -> bool {
    filter.contains(key)
}

/// The lookups in one filling of a set.
pub struct Lookups<'a> {
    keys: Range<u32>,
    hits: &'a mut Tally,
    misses: &'a mut Tally,
}

impl Lookups<'_> {
    pub fn of<F: Filter>(self, mut view: F) {
        for key in self.keys {
            assert!(self.hits.call(contains, black_box(&mut view), key, 0));
            self.misses.call(contains, &mut view, STRANGERS + key, 0);
        }
    }
}

impl Row {
    #[inline(never)]
    pub fn saved<S: Subject<u32> + Parts>(self, open: fn(Snapshot, Lookups)) {
        let (mut hits, mut misses) = <(Tally, Tally)>::default();
        let mut flash = [0; FLASH_BYTES];
        self.in_rounds::<u32, S>(|set, first| {
            let keys = first..first + self.keys;
            for key in keys.clone() {
                set.insert(&u32::nth(key), 0);
            }
            // At an odd address, as `include_bytes!` may place it.
            let bytes = black_box(save(set, &mut flash[1..]).unwrap());
            let (hits, misses) = (&mut hits, &mut misses);
            open(
                Snapshot::parse(bytes).unwrap(),
                Lookups { keys, hits, misses },
            );
            0
        });
        self.report::<u32>(&[("hit", hits), ("miss", misses)]);
    }
}

/// A filter, and room for its snapshot at an odd address, which no call may rely on to be even.
#[repr(C)]
struct Kept {
    filter: TimedWindow,
    padding: u8,
    bytes: [u8; TimedWindow::SNAPSHOT_BYTES],
}

#[inline(never)]
extern "C" fn saves(kept: &mut Kept, _: &(), _: u32) -> bool {
    black_box(&save(&kept.filter, black_box(&mut kept.bytes))).is_ok()
}

#[inline(never)]
extern "C" fn restores(kept: &mut Kept, _: &(), _: u32) -> bool {
    black_box(&restore(&mut kept.filter, black_box(&kept.bytes))).is_ok()
}

#[inline(never)]
extern "C" fn parses(kept: &mut Kept, _: &(), _: u32) -> bool {
    black_box(&Snapshot::parse(black_box(&kept.bytes))).is_ok()
}

impl Row {
    /// Saves, restores and parses a full `TimedDedup`. The keys do not change these counts.
    #[inline(never)]
    pub fn whole_snapshot(self) {
        if trace::is_on() {
            return;
        }
        let mut original = TimedWindow::new();
        for key in 0..self.keys {
            // Through the counted function: a second copy of its code would change its count.
            insert(&mut original, &u32::nth(key), key);
        }
        let kept = &mut Kept {
            filter: original.clone(),
            padding: 0,
            bytes: [0; _],
        };
        let measure = |name, call, kept: &mut Kept| {
            let (instructions, worked) = count(call, kept, &(), 0);
            assert!(worked, "{name} failed");
            self.print::<u32>(name, instructions);
        };
        self.print::<u32>("bytes", kept.bytes.len());
        measure("save", saves, kept);
        kept.filter.clear();
        measure("restore", restores, kept);
        measure("parse", parses, kept);
        assert!(kept.filter == original);
    }
}
