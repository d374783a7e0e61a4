//! A store whose flash loses power, boots busy, and is rewritten between saves with checksums to
//! match. Each save must be what the next load gives, and each error must have a cause.

use sievelet_fuzz::{Decoded, reseal};
use sievelet_snapshot::store::{Error, Pieces, Store, newest_in_dump};

use crate::MAX_STEPS;
use crate::support::flash::{Busy, Device, Nor, TEARS};
use crate::support::labels::is_label;
use crate::support::plain;

type Small = sievelet::Cuckoo![keys: 4, rate: 0.1];
type Large = sievelet::TimedDedup![last: 8, rate: 0.01, within: 400];
/// It takes half the region, so it often has to go round the others.
type Largest = sievelet::Bloom![keys: 200, rate: 0.01];
type Flash = Nor<4, 8, 128>;

const BYTES: usize = 768;
const LABEL_BYTES: usize = 16;

pub fn run(input: &[u8]) {
    let mut store = boot(Flash::blank(BYTES, 0xFF));
    let mut is_meddled_with = false;
    for &[action, place, value @ ..] in input.as_chunks::<6>().0.iter().take(MAX_STEPS) {
        let (key, choice) = (u32::from_le_bytes(value), usize::from(action / 16));
        let (address, cells) = (usize::from(place) * 4 % BYTES, store.flash_mut().cells());
        is_meddled_with |= (8..15).contains(&(action % 16));
        match action % 16 {
            0 => save::<Small>(&mut store, key),
            1 => save::<Large>(&mut store, key),
            2 => save::<Largest>(&mut store, key),
            3 => load::<Small>(&mut store),
            4 => load::<Large>(&mut store),
            5 => load::<Largest>(&mut store),
            6 => clear(&mut store),
            7 => cells.cut = Some((address, TEARS[choice % TEARS.len()])),
            8 => cells.unreadable[address] = true,
            9 => {
                let (reads, driver_waits) = (place.into(), true);
                cells.busy = Some(Busy {
                    reads,
                    driver_waits,
                });
                store = boot(store.into_flash());
            }
            15 if choice % 2 == 0 => repair(&mut store),
            15 => send_forged(&mut store, place, value, is_meddled_with),
            _ => store = tamper(store, action, address, value),
        }
    }
    if let Ok(Some((_, snapshot))) = newest_in_dump(&store.into_flash().0.bytes) {
        let mut filter = Large::new();
        if snapshot.restore(&mut filter).is_ok() {
            filter.exercise();
        }
    }
    let _ = newest_in_dump(input);
}

fn boot(flash: Flash) -> Store<Flash> {
    Store::new(flash, 0..BYTES as u32).unwrap()
}

/// Overwrites a word, and may mend the checksum of a label around it or of the newest snapshot.
fn tamper(mut store: Store<Flash>, action: u8, address: usize, word: [u8; 4]) -> Store<Flash> {
    let newest = store.newest();
    let mut flash = store.into_flash();
    flash.0.bytes[address..][..4].copy_from_slice(&word);
    let sealed = match (action % 16, newest) {
        (10..13, _) => {
            let label = address.saturating_sub(usize::from(action / 16 % 3) * 4);
            label..label + LABEL_BYTES
        }
        (13 | 14, Ok(Some(stored))) => {
            stored.address as usize..(stored.address + stored.byte_len) as usize
        }
        _ => 0..0,
    };
    reseal(flash.0.bytes.get_mut(sealed).unwrap_or_default());
    boot(flash)
}

fn save<F: Decoded + Default>(store: &mut Store<Flash>, key: u32) {
    let (mut filter, mut loaded) = (F::default(), F::default());
    filter.offer(key);
    filter.offer(!key);
    match store.save(&filter) {
        Ok(stored) => {
            let found = boot(store.flash_mut().clone()).load(&mut loaded);
            assert_eq!((found, loaded), (Ok(Some(stored)), filter));
        }
        Err(error) => justify(store, error),
    }
}

/// Sends a snapshot with one forged word. The store must take it if `save_snapshot` would.
fn send_forged(store: &mut Store<Flash>, place: u8, word: [u8; 4], is_meddled_with: bool) {
    let mut bytes = plain(&Large::new());
    let offset = usize::from(place) % (bytes.len() - 4);
    bytes[offset..][..4].copy_from_slice(&word);
    reseal(&mut bytes);
    let whole = boot(Flash::blank(BYTES, 0xFF)).save_snapshot(&bytes);
    let (mut pieces, mut saved) = (Pieces::new(), Ok(None));
    for piece in bytes.chunks(1 + usize::from(word[0])) {
        if let Ok(None) = saved {
            saved = store.save_piece(&mut pieces, piece);
        }
    }
    match saved {
        Ok(Some(stored)) => {
            assert!(whole.is_ok());
            assert_eq!(boot(store.flash_mut().clone()).newest(), Ok(Some(stored)));
        }
        Ok(None) | Err(Error::Snapshot(_) | Error::RegionTooSmall { .. }) => {
            assert!(whole.is_err())
        }
        // It has one attempt, which a forged or hidden label can spoil.
        Err(Error::NotWritten) if is_meddled_with => {}
        Err(error) => justify(store, error),
    }
}

fn repair(store: &mut Store<Flash>) {
    match store.repair() {
        Ok(Some(stored)) => {
            let bytes = &store.flash_mut().0.bytes[stored.address as usize..];
            let mut sealed = bytes[..stored.byte_len as usize].to_vec();
            reseal(&mut sealed);
            assert!(stored.is_whole && bytes.starts_with(&sealed));
        }
        Ok(None) | Err(Error::Snapshot(_)) => {}
        Err(error) => justify(store, error),
    }
}

fn clear(store: &mut Store<Flash>) {
    match store.clear() {
        Ok(()) => assert_eq!(boot(store.flash_mut().clone()).newest(), Ok(None)),
        Err(error) => justify(store, error),
    }
}

fn justify<E: std::fmt::Debug>(store: &mut Store<Flash>, error: Error<E>) {
    let cells = store.flash_mut().cells();
    let words = |index: usize| {
        let labels = cells
            .bytes
            .windows(LABEL_BYTES)
            .filter(|bytes| is_label(bytes));
        labels.map(move |label| u32::from_le_bytes(label.as_chunks().0[index]) as usize)
    };
    let is_justified = match error {
        Error::Flash(_) => {
            let unreadable = cells.unreadable.iter().filter(|&&is| is).count();
            !cells.powered || unreadable >= 16
        }
        // A forged label claims more than half the region, or one of the last numbers.
        Error::NoRoom => words(2).any(|length| LABEL_BYTES + length > BYTES / 2),
        Error::Exhausted => words(1).any(|sequence| sequence > u32::MAX as usize - 256),
        _ => false,
    };
    assert!(is_justified, "nothing justifies {error:?}");
    cells.power_on();
}

fn load<F: Decoded + Default>(store: &mut Store<Flash>) {
    let mut before = F::default();
    before.offer(7);
    let mut filter = before.clone();
    match store.load(&mut filter) {
        Ok(Some(_)) => filter.exercise(),
        Ok(None) | Err(Error::Snapshot(_)) => assert_eq!(filter, before),
        Err(error) => justify(store, error),
    }
}
