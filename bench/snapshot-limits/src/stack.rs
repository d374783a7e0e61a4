//! Measures a call's stack by painting the free stack, and seeing how much of the paint is gone.

use core::arch::asm;
use core::hint::black_box;

use cortex_m_semihosting::hio;

const PAINTED_BYTES: usize = 1_024;
const PAINT: u32 = 0xC5A3_9D71;

/// What a call returns.
pub trait Outcome {
    fn worked(&self) -> bool;
}

impl Outcome for bool {
    fn worked(&self) -> bool {
        *self
    }
}

impl<T, E> Outcome for Result<T, E> {
    fn worked(&self) -> bool {
        self.is_ok()
    }
}

/// Reports the stack from the entry of `call` to its return. The result is the caller's.
#[inline(always)]
pub fn measure<T: Outcome>(operation: &str, filter: &str, call: &mut dyn FnMut() -> T) {
    let (bytes, result) = painted(call);
    report(operation, filter, bytes, black_box(&result).worked());
}

/// Prints `operation,filter,bytes,ok`, without `fmt`, which can panic.
#[inline(never)]
pub fn report(operation: &str, filter: &str, bytes: usize, worked: bool) {
    let digits =
        [1_000, 100, 10, 1].map(|unit| b'0' + (bytes.checked_div(unit).unwrap_or(0) % 10) as u8);
    let outcome: &[u8] = if worked { b",ok\n" } else { b",failed\n" };
    if let Ok(mut host) = hio::hstdout() {
        for part in [
            operation.as_bytes(),
            b",",
            filter.as_bytes(),
            b",",
            &digits,
            outcome,
        ] {
            let _ = host.write_all(part);
        }
    }
}

/// The loops are in assembly so that they make no call, which would spoil the paint.
#[inline(never)]
pub fn painted<T>(call: &mut dyn FnMut() -> T) -> (usize, T) {
    let bottom: usize;
    // SAFETY: it writes only below the stack pointer, where nothing lives: no interrupt is enabled,
    // the image has no statics there, and the deepest caller leaves several kilobytes free.
    unsafe {
        asm!(
            "mov {bottom}, sp",
            "2: subs {bottom}, #4",
            "str {paint}, [{bottom}]",
            "subs {left}, #4",
            "bne 2b",
            bottom = out(reg) bottom,
            left = inout(reg) PAINTED_BYTES => _,
            paint = in(reg) PAINT,
        );
    }
    let result = black_box(call)();
    let mut deepest = bottom - 4;
    // SAFETY: it reads up from the painted words, and stops in this function's frame at the latest.
    unsafe {
        asm!(
            "2: adds {deepest}, #4",
            "ldr {word}, [{deepest}]",
            "cmp {word}, {paint}",
            "beq 2b",
            deepest = inout(reg) deepest,
            word = out(reg) _,
            paint = in(reg) PAINT,
        );
    }
    ((bottom + PAINTED_BYTES).saturating_sub(deepest), result)
}
