//! Runs a model at a size that fits the stack. The flash cannot hold all the models in one image.

#[allow(unused_imports, reason = "each image uses a part")]
#[path = "../../../../crates/sievelet-snapshot/tests/models/mod.rs"]
pub mod models;

use microbit as _;

use models::{Slot, Subject};

#[inline(never)]
pub fn check<A: Subject, B: Subject<Value = A::Value>>(first: &mut A, second: &mut B) {
    let slots = &mut [Slot::default(); 8];
    models::check((first, second), slots, &mut [0; 200], 3_000);
}
