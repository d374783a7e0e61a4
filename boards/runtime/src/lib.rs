//! What the boards have in common: a logger, a way to fail, a way to sleep, and register access.

#![no_std]

mod register;
#[cfg(target_arch = "arm")]
pub mod systick;

use core::panic::PanicInfo;

#[cfg(feature = "rtt")]
use defmt_rtt as _;
#[cfg(not(feature = "rtt"))]
use defmt_semihosting as _;

#[cfg(target_arch = "arm")]
pub use cortex_m::asm::wfi as sleep;
#[cfg(target_arch = "riscv32")]
pub use riscv::asm::wfi as sleep;

pub use register::Register;

/// Ends the run. QEMU and probe-rs both pass the code on to the shell.
pub fn exit(code: i32) -> ! {
    semihosting::process::exit(code)
}

#[panic_handler]
fn panic(info: &PanicInfo) -> ! {
    defmt::error!("{}", defmt::Display2Format(info));
    exit(1)
}

/// defmt has already logged its own panic's message.
#[defmt::panic_handler]
fn defmt_panic() -> ! {
    exit(1)
}

// SAFETY: the handler only logs and exits, and so relies on no critical section.
#[cfg(target_arch = "arm")]
#[cortex_m_rt::exception]
unsafe fn HardFault(frame: &cortex_m_rt::ExceptionFrame) -> ! {
    defmt::panic!("hard fault at {=u32:#010x}", frame.pc())
}

// SAFETY: riscv-rt calls the function of this name, with this signature, for every exception.
#[cfg(target_arch = "riscv32")]
#[unsafe(export_name = "ExceptionHandler")]
extern "C" fn exception(_: &riscv_rt::TrapFrame) -> ! {
    defmt::panic!("exception at {=usize:#010x}", riscv::register::mepc::read())
}
