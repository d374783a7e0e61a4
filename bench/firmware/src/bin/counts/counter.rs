//! Counts the instructions of one call, from the callee's first to its return. It needs QEMU's
//! `-icount`: `shift=7` on the MPS2 boards, `shift=0` on RISC-V.

use core::arch::naked_asm;

pub type Call<S, K> = extern "C" fn(&mut S, &K, u32) -> bool;

#[cfg(target_arch = "arm")]
mod systick {
    pub const CONTROL: *mut u32 = 0xE000_E010_usize as _;
    pub const RELOAD: *mut u32 = 0xE000_E014_usize as _;
    pub const CURRENT: usize = 0xE000_E018;
    pub const MAX: u32 = 0xFF_FFFF;
    pub const RUN_ON_CORE_CLOCK: u32 = 0b101;
}

/// Starts the counter, and holds it against loops of known length.
pub fn start() {
    #[cfg(target_arch = "arm")]
    // SAFETY: these are SysTick's registers, and nothing else uses the timer.
    unsafe {
        systick::RELOAD.write_volatile(systick::MAX);
        systick::CONTROL.write_volatile(systick::RUN_ON_CORE_CLOCK);
    }
    // The first call may still see the timer's initial reload.
    count(spin, &mut (), &(), 1);
    for rounds in 1..500 {
        assert_eq!(count(spin, &mut (), &(), rounds).0, 2 * rounds + 2);
    }
}

/// Two instructions for each round, and two to return.
// SAFETY: it touches only registers that the C convention gives to the callee.
#[unsafe(naked)]
extern "C" fn spin(_: &mut (), _: &(), rounds: u32) -> bool {
    #[cfg(target_arch = "arm")]
    naked_asm!("2: subs r2, #1", "bne 2b", "movs r0, #0", "bx lr");
    #[cfg(target_arch = "riscv32")]
    naked_asm!("2: addi a2, a2, -1", "bnez a2, 2b", "li a0, 0", "ret");
}

/// Makes the call between two reads of the counter. Returns its result in the low half, and how far
/// the counter moved in the high half.
// SAFETY: it passes its first three arguments on unchanged, and restores the registers that it uses.
#[unsafe(naked)]
extern "C" fn between_reads<S, K>(filter: &mut S, key: &K, now: u32, call: Call<S, K>) -> u64 {
    #[cfg(target_arch = "arm")]
    naked_asm!(
        "push {{r4, r5, r6, lr}}",
        "ldr r4, ={current}",
        "ldr r5, [r4]",
        "blx r3",
        "ldr r4, [r4]",
        "subs r1, r5, r4",
        "pop {{r4, r5, r6, pc}}",
        ".ltorg",
        current = const systick::CURRENT,
    );
    #[cfg(target_arch = "riscv32")]
    naked_asm!(
        "addi sp, sp, -16",
        "sw ra, 12(sp)",
        "sw s1, 8(sp)",
        "csrr s1, minstret",
        "jalr a3",
        "csrr a1, minstret",
        "sub a1, a1, s1",
        "lw s1, 8(sp)",
        "lw ra, 12(sp)",
        "addi sp, sp, 16",
        "ret",
    );
}

/// The instructions that the call took, and what it returned.
pub fn count<S, K>(call: Call<S, K>, filter: &mut S, key: &K, now: u32) -> (u32, bool) {
    /// The call instruction, and one of the two reads of the counter.
    const OVERHEAD: u32 = 2;
    let both = between_reads(filter, key, now, call);
    let moved = (both >> 32) as u32;
    // An instruction takes 128 ns, which is 16/5 ticks at 25 MHz.
    #[cfg(target_arch = "arm")]
    let moved = (5 * (moved & systick::MAX) + 8) / 16;
    (moved.wrapping_sub(OVERHEAD), both & 1 == 1)
}
