//! Every operation, on inputs that the optimiser cannot see.

use core::hint::black_box;

use sievelet::raw::{FixedSet, PartsMut};
use sievelet::{Filter, FilterMut, StorageMut, TimedDedup, timed_dedup};
use sievelet_snapshot::store::{Pieces, Store, newest_in_dump};
use sievelet_snapshot::{Field, KeyType, Save, Snapshot, View, guava, restore, restore_from, save};

use crate::flash::{self, Flash};
use crate::stack::{Outcome, measure, painted, report};
use crate::wire::Wire;

pub const SEED: u32 = 1;
const KEYS: u32 = 10;
/// Of another kind or shape than any filter here. Naming the cause takes stack too.
pub const OTHER: &[u8] =
    include_bytes!("../../../crates/sievelet-snapshot/tests/golden/v1/timed_dedup.sieve");

/// Gives a filter a few keys.
pub fn filled<F: FilterMut>(mut filter: F) -> F {
    filter.reset(black_box(SEED));
    let _ = filter.try_extend(0..black_box(KEYS));
    filter
}

pub fn filled_now<S: StorageMut<timed_dedup::Shape>>(mut filter: TimedDedup<S>) -> TimedDedup<S> {
    filled(filter.at(0));
    filter
}

/// Whether an emptied filter has been loaded again. The host's tests check with what.
pub fn is_refilled(filter: &impl PartsMut) -> bool {
    filter.seed() == SEED && filter.table().iter().any(|&byte| byte != 0)
}

#[inline(never)]
pub fn any_filter<F: PartsMut + Clone>(name: &str, new: impl FnOnce() -> F) {
    let filter = &mut new();
    in_memory(name, filter);
    never_sent(name, filter);
    in_flash(name, filter);
    #[cfg(feature = "foreign-panics")]
    crate::asynchronous::in_flash(name, filter);
}

/// Measures a call that must fill an emptied filter again.
#[inline(always)]
fn refill<F: PartsMut, T: Outcome>(
    operation: &str,
    name: &str,
    filter: &mut F,
    mut call: impl FnMut(&mut F) -> T,
) {
    filter.discard();
    measure(operation, name, &mut || call(filter));
    report(operation, name, 0, is_refilled(filter));
}

/// Measures a call that must fail.
#[inline(always)]
fn refused<T, E>(operation: &str, name: &str, call: &mut dyn FnMut() -> Result<T, E>) {
    let (bytes, result) = painted(call);
    report(operation, name, bytes, black_box(&result).is_err());
}

#[inline(never)]
fn in_memory<F: PartsMut>(name: &str, filter: &mut F) {
    let mut buffer = [0; 2_048];
    let buffer = black_box(&mut buffer[..]);

    let mut output = Some(&mut *buffer);
    measure("save", name, &mut || {
        save(filter, output.take().unwrap_or_default())
    });
    read_back(name, filter, buffer);

    let options = Save::new(filter).key_type(KeyType::U32);
    measure("Save::compressed", name, &mut || {
        options.compressed().byte_len() < options.byte_len()
    });
    let (options, mut output) = (options.compressed(), Some(&mut *buffer));
    measure("Save::to_slice", name, &mut || {
        options.to_slice(output.take().unwrap_or_default())
    });
    let mut wire = Wire(buffer.iter_mut());
    measure("Save::to_writer", name, &mut || {
        options.to_writer(&mut wire)
    });
    read_back(name, filter, buffer);

    // What postcard makes of a field: two bytes of length, and the snapshot.
    if let [low, high, rest @ ..] = buffer {
        let length = save(filter, rest).map_or(0, <[u8]>::len);
        (*low, *high) = (length as u8 | 0x80, (length >> 7) as u8);
    }
    #[cfg(feature = "foreign-panics")]
    {
        let mut output = Some(&mut *buffer);
        measure("postcard of a Field", name, &mut || {
            postcard::to_slice(&Field::new(filter), output.take().unwrap_or_default())
        });
    }
    match postcard::from_bytes::<Field<'_, F>>(buffer) {
        Ok(field) => refill("Field::restore", name, filter, |filter| {
            field.restore(filter)
        }),
        Err(_) => report("Field::restore", name, 0, false),
    }
}

#[inline(never)]
fn never_sent<F: PartsMut + Clone>(name: &str, filter: &mut F) {
    let original = filter.clone();
    let field = black_box(Field::new(&original));
    refill("a Field that was never sent", name, filter, |filter| {
        field.restore(filter)
    });
}

#[inline(never)]
fn read_back<F: PartsMut>(name: &str, filter: &mut F, bytes: &[u8]) {
    let (other, mut other_wire) = (black_box(OTHER), Wire(black_box(OTHER).iter()));
    refused("restore", name, &mut || restore(filter, other));
    refused("restore_from", name, &mut || {
        restore_from(filter, &mut other_wire)
    });

    let mut wire = Wire(bytes.iter());
    refill("restore", name, filter, |filter| restore(filter, bytes));
    refill("restore_from", name, filter, |filter| {
        restore_from(filter, &mut wire)
    });
    measure("Snapshot::parse", name, &mut || Snapshot::parse(bytes));
    if let Ok(snapshot) = Snapshot::parse(bytes) {
        refill("Snapshot::restore", name, filter, |filter| {
            snapshot.restore(filter)
        });
    }
}

#[inline(never)]
fn in_flash<F: PartsMut>(name: &str, filter: &mut F) {
    let mut flash = Flash([0; _]);
    // Each round is a reboot, after which a save must first search the region.
    for _ in 0..black_box(2) {
        let Ok(mut store) = Store::new(&mut flash, black_box(0..flash::BYTES)) else {
            return report("Store::new", name, 0, false);
        };
        measure("Store::save", name, &mut || store.save(filter));
        measure("Store::clear", name, &mut || store.clear());
        measure("Store::save", name, &mut || store.save(filter));
        measure("Store::newest", name, &mut || store.newest());
        refill("Store::load", name, filter, |filter| store.load(filter));
        measure("Store::save_snapshot", name, &mut || {
            store.save_snapshot(black_box(OTHER))
        });
        let pieces = &mut Pieces::new();
        for piece in black_box(OTHER).chunks(100) {
            measure("Store::save_piece", name, &mut || {
                store.save_piece(pieces, piece)
            });
        }
        measure("Store::repair", name, &mut || store.repair());
    }
    // This is for hosts, so it only has to link.
    black_box(&newest_in_dump(black_box(&flash.0)));
}

macro_rules! golden {
    ($name:ident) => {
        include_bytes!(concat!(
            "../../../crates/sievelet-snapshot/tests/golden/v1/",
            stringify!($name),
            ".sieve"
        ))
    };
}
pub(crate) use golden;

/// Opens a golden snapshot where it lies in flash.
macro_rules! view {
    ($Filter:ident, $view:ident) => {{
        let bytes = operations::golden!($view);
        let snapshot = sievelet_snapshot::Snapshot::parse(black_box(bytes));
        if let Ok(snapshot) = &snapshot {
            measure("a view", stringify!($Filter), &mut || snapshot.$view());
        }
        let view = snapshot.and_then(|snapshot| snapshot.$view());
        measure("a view's contains", stringify!($Filter), &mut || {
            view.as_ref()
                .is_ok_and(|view| view.contains(&black_box(recipe::key(0))))
        });
    }};
}
pub(crate) use view;

/// Opens a golden snapshot as the type `F`.
#[inline(never)]
pub fn typed_view<F: FixedSet>(name: &str, bytes: &'static [u8])
where
    View<'static, F>: Filter,
{
    let Ok(snapshot) = &Snapshot::parse(black_box(bytes)) else {
        return report("a view", name, 0, false);
    };
    measure("a view", name, &mut || snapshot.open::<F>());
    let view = snapshot.open::<F>();
    measure("a view's contains", name, &mut || {
        view.as_ref()
            .is_ok_and(|view| view.contains(&black_box(crate::recipe::key(0))))
    });
}

macro_rules! both_views {
    ($Filter:ident, $view:ident) => {{
        view!($Filter, $view);
        operations::typed_view::<recipe::$Filter>(stringify!($Filter), operations::golden!($view));
    }};
}
pub(crate) use both_views;

#[inline(never)]
pub fn guava() {
    let bytes = black_box(
        &include_bytes!("../../../crates/sievelet-snapshot/tests/golden/guava/longs.bin")[..],
    );
    measure("guava::Bloom::parse", "Guava", &mut || {
        guava::Bloom::parse(bytes)
    });
    let shape = guava::Shape::with_rate(black_box(100), black_box(0.01));
    let ours = shape.and_then(|shape| guava::Bloom::with_buffer(shape, [0; 126]));
    let (Ok(mut ours), Ok(theirs)) = (ours, guava::Bloom::parse(bytes)) else {
        return report("guava::Bloom::with_buffer", "Guava", 0, false);
    };
    let (long, text) = black_box((crate::recipe::key(0), "a key of more than sixteen bytes"));
    measure("guava::Bloom::contains", "Guava", &mut || {
        theirs.contains(&long)
    });
    measure("guava::Bloom::insert", "Guava", &mut || ours.insert(text));
    measure("guava::Bloom::contains", "Guava", &mut || {
        ours.contains(text)
    });
    measure("guava::Bloom::union", "Guava", &mut || ours.union(&theirs));
    black_box(ours.bits_set());
}
