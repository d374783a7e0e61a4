//! Advice to the compiler.

use core::sync::atomic::{Ordering, compiler_fence};

/// Marks a branch that is seldom taken, so that the other gets the processor's few registers.
#[cold]
#[inline]
pub(crate) fn rarely() {}

/// Has the compiler read memory again after this point, which can be quicker than keeping what it
/// read before on the stack. It emits no instruction.
#[inline(always)]
pub(crate) fn read_again_if(condition: bool) {
    if condition {
        compiler_fence(Ordering::SeqCst);
    }
}
