//! A store whose flash is rewritten between saves, with checksums to match: loaded, dumped, and
//! saved to again.

#![no_main]

use embedded_storage::nor_flash::{
    ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash, check_erase, check_read, check_write,
};
use sievelet_fuzz::{Decoded, reseal};
use sievelet_snapshot::store::{Error, Store, newest_in_dump};

type Small = sievelet::Cuckoo![keys: 4, rate: 0.1];
type Large = sievelet::TimedDedup![last: 8, rate: 0.01, within: 400];

const BYTES: usize = 1_024;
const LABEL_BYTES: usize = 16;
const MAX_STEPS: usize = 24;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut store = boot(Flash([0xFF; BYTES]));
    for &[action, place, value @ ..] in input.as_chunks::<6>().0.iter().take(MAX_STEPS) {
        let key = u32::from_le_bytes(value);
        match action % 8 {
            0 => save::<Small>(&mut store, key),
            1 => save::<Large>(&mut store, key),
            2 => load::<Small>(&mut store),
            3 => load::<Large>(&mut store),
            4 => {
                if store.clear().is_ok() {
                    assert_eq!(store.newest(), Ok(None));
                }
            }
            _ => store = tamper(store, action, usize::from(place) * 4, value),
        }
    }
    if let Ok(Some((_, snapshot))) = newest_in_dump(&store.into_flash().0) {
        let mut filter = Large::new();
        if snapshot.restore(&mut filter).is_ok() {
            filter.exercise();
        }
    }
    let _ = newest_in_dump(input);
});

fn boot(flash: Flash) -> Store<Flash> {
    Store::new(flash, 0..BYTES as u32).unwrap()
}

/// Overwrites a word, and may mend the checksum of a label around it or of the newest snapshot.
fn tamper(mut store: Store<Flash>, action: u8, address: usize, word: [u8; 4]) -> Store<Flash> {
    let newest = store.newest();
    let mut flash = store.into_flash();
    flash.0[address..][..4].copy_from_slice(&word);
    let sealed = match (action % 8, newest) {
        (5, _) => {
            let label = address.saturating_sub(usize::from(action / 8 % 3) * 4);
            label..label + LABEL_BYTES
        }
        (6, Ok(Some(stored))) => {
            stored.address as usize..(stored.address + stored.byte_len) as usize
        }
        _ => 0..0,
    };
    reseal(flash.0.get_mut(sealed).unwrap_or_default());
    boot(flash)
}

fn save<F: Decoded + Default>(store: &mut Store<Flash>, key: u32) {
    let (mut filter, mut loaded) = (F::default(), F::default());
    filter.add(key);
    filter.add(!key);
    match store.save(&filter) {
        Ok(stored) => {
            assert_eq!(
                boot(store.flash_mut().clone()).load(&mut loaded),
                Ok(Some(stored))
            );
            assert_eq!(loaded, filter);
        }
        Err(error) => assert!(matches!(error, Error::NoRoom | Error::Exhausted)),
    }
}

fn load<F: Decoded + Default>(store: &mut Store<Flash>) {
    let mut before = F::default();
    before.add(7);
    let mut filter = before.clone();
    match store.load(&mut filter) {
        Ok(Some(_)) => filter.exercise(),
        _ => assert_eq!(filter, before),
    }
}

/// Panics at an access that is out of bounds or not aligned, and at a write over data.
#[derive(Clone)]
struct Flash([u8; BYTES]);

impl ErrorType for Flash {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for Flash {
    const READ_SIZE: usize = 4;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        check_read(self, offset, bytes.len()).unwrap();
        bytes.copy_from_slice(&self.0[offset as usize..][..bytes.len()]);
        Ok(())
    }

    fn capacity(&self) -> usize {
        BYTES
    }
}

impl NorFlash for Flash {
    const WRITE_SIZE: usize = 8;
    const ERASE_SIZE: usize = 128;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        check_erase(self, from, to).unwrap();
        self.0[from as usize..to as usize].fill(0xFF);
        Ok(())
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        check_write(self, offset, bytes.len()).unwrap();
        let cells = &mut self.0[offset as usize..][..bytes.len()];
        assert!(cells.iter().all(|&cell| cell == 0xFF));
        cells.copy_from_slice(bytes);
        Ok(())
    }
}
