//! A snapshot of any kind and shape: parsed, viewed, and restored from a slice, a stream and a
//! postcard field. All must agree.

#![no_main]

use sievelet::__any::AnyFilter;
use sievelet::raw::Layout;
use sievelet::{Bloom, TimedDedup, history};
use sievelet_fuzz::{Decoded, reseal};
use sievelet_snapshot::{Field, Snapshot, restore, restore_from};

/// Larger tables only slow the search down.
const MAX_TABLE_BYTES: usize = 2_048;
/// The low three bytes of the header's length.
const LENGTH: std::ops::Range<usize> = 8..11;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    decode(input);
    let mut mended = input.to_vec();
    if let Some(length) = mended.get_mut(LENGTH) {
        length.copy_from_slice(&input.len().to_le_bytes()[..LENGTH.len()]);
        reseal(&mut mended);
        decode(&mended);
    }
});

fn decode(bytes: &[u8]) {
    let Ok(snapshot) = Snapshot::parse(bytes) else {
        refuse(<Bloom![keys: 100, rate: 0.01]>::new(), bytes);
        return refuse(
            <TimedDedup![last: 60, rate: 0.0001, within: 4_000]>::new(),
            bytes,
        );
    };
    let layout = snapshot.header().layout();
    assert!(layout.table_bytes() <= 1_024 * bytes.len());
    macro_rules! query_in_place {
        ($Filter:ident, $module:ident) => {
            let _ = snapshot.$module().map(|view| view.contains("key"));
        };
    }
    sievelet::__for_each_set!(query_in_place);
    query_in_place!(Xor, xor);
    if let (Ok(list), Ok(fixed)) = (snapshot.xor(), snapshot.xor_with_bits::<8>()) {
        assert!((0..32_u32).all(|key| list.contains(&key) == fixed.contains(&key)));
    }
    if layout.table_bytes() > MAX_TABLE_BYTES {
        return;
    }
    if let Ok(shape) = history::Shape::try_from(layout) {
        migrate(shape, snapshot);
    }
    let table = vec![0; layout.table_bytes()];
    accept(AnyFilter::with_buffer(layout, table).unwrap(), snapshot);
}

/// Whatever it holds, the history that takes its records must be sound.
fn migrate(from: history::Shape, snapshot: Snapshot<'_>) {
    for (last, within) in [(3, None), (300, Some(50))] {
        let shape =
            history::Shape::__with_widths(from.key_bytes(), from.value_bytes(), last, within);
        let layout = Layout::from(shape.unwrap());
        let mut filter = AnyFilter::with_buffer(layout, vec![0; layout.table_bytes()]).unwrap();
        let mut copy = filter.clone();
        if let AnyFilter::History(history) = &mut filter
            && snapshot.migrate(history).is_ok()
        {
            let mut bytes = vec![0; sievelet_snapshot::byte_len(layout)];
            restore(
                &mut copy,
                sievelet_snapshot::save(&filter, &mut bytes).unwrap(),
            )
            .unwrap();
            assert!(copy == filter);
        }
    }
}

fn accept<F: Decoded>(mut filter: F, snapshot: Snapshot<'_>) {
    let (mut streamed, mut sent) = (filter.clone(), filter.clone());
    snapshot.restore(&mut filter).unwrap();
    restore_from(&mut streamed, snapshot.as_bytes()).unwrap();
    let message = postcard::to_allocvec(snapshot.as_bytes()).unwrap();
    postcard::from_bytes::<Field<'_, F>>(&message)
        .unwrap()
        .restore(&mut sent)
        .unwrap();
    assert!(streamed == filter && sent == filter);
    filter.exercise();
}

fn refuse(empty: impl Decoded, bytes: &[u8]) {
    let mut before = empty.clone();
    before.offer(7);
    let mut filter = before.clone();
    restore(&mut filter, bytes).unwrap_err().to_string();
    assert_eq!(filter, before);
    restore_from(&mut filter, bytes).unwrap_err();
    assert_eq!(filter, empty);
}
