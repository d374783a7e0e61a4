//! Arm's MPS2 with the AN386 image, with UART0 at 115,200 baud. It has no HAL: these are registers.

#![no_std]

mod i2c;

use app::link::ByteWriter;
use app::{Board, clock, link};
use runtime::Register;

pub use i2c::BitBangedI2c;

const CORE_HZ: u32 = 25_000_000;

const fn uart(offset: usize) -> Register {
    // SAFETY: UART0 lies here, and has no DMA.
    unsafe { Register::at(0x4000_4000 + offset) }
}

const DATA: Register = uart(0);
const STATE: Register = uart(4);
const CONTROL: Register = uart(8);
const INTERRUPT_CLEAR: Register = uart(12);
const BAUD_DIVISOR: Register = uart(16);
const TX: u32 = 1 << 0;
const RX: u32 = 1 << 1;
const RX_INTERRUPT: u32 = 1 << 3;

// SAFETY: the NVIC's first set-enable register. Critical sections do not rely on it.
const NVIC_ENABLE: Register = unsafe { Register::at(0xE000_E100) };
const UART_RX_IRQ: i16 = 0;

/// Starts the clock and the UART. Call it once.
pub fn init() -> Board<ByteWriter<fn(u8)>> {
    runtime::systick::start(CORE_HZ / clock::TICKS_PER_SECOND);
    BAUD_DIVISOR.write(CORE_HZ / 115_200);
    CONTROL.write(TX | RX | RX_INTERRUPT);
    // QEMU delivers nothing for a second unless the data register has been read.
    DATA.read();
    NVIC_ENABLE.write(1 << UART_RX_IRQ);
    Board {
        uart: ByteWriter(send),
        seed: 0,
        sleep: runtime::sleep,
    }
}

fn send(byte: u8) {
    while STATE.read() & TX != 0 {}
    DATA.write(byte.into());
}

// SAFETY: with no device crate every interrupt comes here, but the only one that is enabled is
// maskable, so critical sections hold.
#[cortex_m_rt::exception]
unsafe fn DefaultHandler(irq: i16) {
    assert_eq!(irq, UART_RX_IRQ);
    INTERRUPT_CLEAR.write(RX);
    while STATE.read() & RX != 0 {
        link::received(DATA.read() as u8);
    }
}

#[cortex_m_rt::exception]
fn SysTick() {
    clock::tick();
}
