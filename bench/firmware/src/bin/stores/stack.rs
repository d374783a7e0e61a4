//! Measures a call's stack by painting the free stack, and seeing how much of the paint is gone.

use core::arch::asm;

const PAINTED_WORDS: usize = 2_048;
const PAINT: u32 = 0xC5A3_9D71;

/// The bytes of stack that `call` takes, and its result.
#[inline(never)]
pub fn painted<T>(call: &mut dyn FnMut() -> T) -> (usize, T) {
    let top: *mut u32;
    // SAFETY: it only reads the stack pointer.
    unsafe {
        #[cfg(target_arch = "arm")]
        asm!("mov {}, sp", out(reg) top);
        #[cfg(target_arch = "riscv32")]
        asm!("mv {}, sp", out(reg) top);
    }
    let bottom = top.wrapping_sub(PAINTED_WORDS);
    for index in 0..PAINTED_WORDS {
        // SAFETY: nothing lives below the stack pointer, since no interrupt is enabled and an
        // optimised build makes no call in this loop. Megabytes are free there.
        unsafe { bottom.add(index).write_volatile(PAINT) };
    }
    let result = core::hint::black_box(call)();
    let mut untouched = 0;
    // SAFETY: these are the words that were painted.
    while untouched < PAINTED_WORDS && unsafe { bottom.add(untouched).read_volatile() } == PAINT {
        untouched += 1;
    }
    assert!(untouched > 0, "the call went deeper than the paint");
    ((PAINTED_WORDS - untouched) * size_of::<u32>(), result)
}
