//! Devices that come and go, in the two filters that can remove a key.

use sievelet::{CountingBloom, Cuckoo, Full};

#[cfg_attr(test, test)]
fn main() -> Result<(), Full> {
    let mut counting = <CountingBloom![keys: 200, rate: 0.001]>::new();
    let mut cuckoo = <Cuckoo![keys: 200, rate: 0.001]>::new();

    for device in 0..200_u32 {
        counting.insert(&device); // never fails
        cuckoo.insert(&device)?; // may fail, and then loses nothing
    }

    // Remove only what was inserted: removing a false positive would take another key with it.
    for device in 0..150_u32 {
        assert!(counting.remove(&device));
        assert!(cuckoo.remove(&device));
    }

    assert!((150..200_u32).all(|device| counting.contains(&device) && cuckoo.contains(&device)));
    println!(
        "CountingBloom: about {} left, in {} bytes",
        counting.estimated_len(),
        size_of_val(&counting)
    );
    println!(
        "Cuckoo: exactly {} left, in {} bytes",
        cuckoo.len(),
        size_of_val(&cuckoo)
    );
    assert_eq!(cuckoo.len(), 50);
    Ok(())
}
