//! Counts the instructions of one call with SysTick. It needs QEMU's `-icount`, under which every
//! instruction takes the same time. A real nRF51 has no SysTick.

use core::arch::naked_asm;

use cortex_m::peripheral::SYST;
use cortex_m::peripheral::syst::SystClkSource;

const MAX_TICKS: u32 = 0xFF_FFFF;
const CURRENT_VALUE: usize = 0xE000_E018;
/// The call instruction, and one of the two reads of the timer.
const OVERHEAD: u32 = 2;
const CALIBRATION_ROUNDS: u32 = 500_000;

pub struct Counter {
    calibration_ticks: u32,
}

impl Counter {
    /// Measures the timer's pace, and checks it against loops of known length.
    pub fn start(mut timer: SYST) -> Self {
        timer.set_clock_source(SystClkSource::Core);
        timer.set_reload(MAX_TICKS);
        timer.clear_current();
        timer.enable_counter();
        // The first call may still see the timer's first reload.
        ticks(spin, &mut 1);
        let counter = Self {
            calibration_ticks: ticks(spin, &mut { CALIBRATION_ROUNDS }),
        };
        for mut rounds in [1, 10, 1_000, 30_000] {
            let error = counter.count(spin, &mut rounds).abs_diff(spun(rounds));
            defmt::assert!(error <= 1, "counting needs QEMU's -icount");
        }
        counter
    }

    /// The instructions from the callee's first to its return.
    pub fn count<T>(&self, call: extern "C" fn(&mut T), argument: &mut T) -> u32 {
        let known_instructions = u64::from(spun(CALIBRATION_ROUNDS) + OVERHEAD);
        let known_ticks = u64::from(self.calibration_ticks);
        let scaled = u64::from(ticks(call, argument)) * known_instructions;
        ((scaled + known_ticks / 2) / known_ticks) as u32 - OVERHEAD
    }
}

/// The instructions that `spin` takes.
const fn spun(rounds: u32) -> u32 {
    2 * rounds + 2
}

// SAFETY: it reads its argument, and changes only a register that belongs to the callee.
#[unsafe(naked)]
extern "C" fn spin(rounds: &mut u32) {
    naked_asm!("ldr r0, [r0]", "2: subs r0, #1", "bne 2b", "bx lr");
}

fn ticks<T>(call: extern "C" fn(&mut T), argument: &mut T) -> u32 {
    between_reads(argument, call) & MAX_TICKS
}

/// In assembly, so that the compiler can put nothing else between the two reads.
// SAFETY: it passes its first argument on unchanged, and restores the registers that it uses.
#[unsafe(naked)]
extern "C" fn between_reads<T>(argument: &mut T, call: extern "C" fn(&mut T)) -> u32 {
    naked_asm!(
        "push {{r4, r5, r6, lr}}",
        "ldr r4, ={current}",
        "ldr r5, [r4]",
        "blx r1",
        "ldr r0, [r4]",
        "subs r0, r5, r0",
        "pop {{r4, r5, r6, pc}}",
        ".ltorg",
        current = const CURRENT_VALUE,
    );
}
