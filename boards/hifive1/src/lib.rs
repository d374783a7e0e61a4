//! The SiFive HiFive1: an FE310, with UART0 on the USB port at 115,200 baud. These are registers.

#![no_std]

use app::link::ByteWriter;
use app::{Board, clock, link};
use riscv::interrupt::{self, Interrupt};
use runtime::Register;

const CRYSTAL_HZ: u32 = 16_000_000;
/// QEMU's timer counts faster than the chip's.
const TIMER_HZ: u32 = if cfg!(feature = "hardware") {
    32_768
} else {
    10_000_000
};

const fn register(address: usize) -> Register {
    // SAFETY: the addresses below are the FE310's, which has no DMA.
    unsafe { Register::at(address) }
}

const PLL_CONFIG: Register = register(0x1000_8008);
/// Selects the PLL's output, fed from the crystal and bypassed.
const RUN_FROM_CRYSTAL: u32 = 0b111 << 16;

const PIN_FUNCTION_ENABLE: Register = register(0x1001_2038);
const UART_PINS: u32 = 0b11 << 16;

const TX_DATA: Register = register(0x1001_3000);
const RX_DATA: Register = register(0x1001_3004);
const TX_CONTROL: Register = register(0x1001_3008);
const RX_CONTROL: Register = register(0x1001_300C);
const UART_INTERRUPTS: Register = register(0x1001_3010);
const BAUD_DIVISOR: Register = register(0x1001_3018);
const ENABLE: u32 = 1;
const RX_INTERRUPT: u32 = 1 << 1;
/// In `TX_DATA`. The same bit in `RX_DATA` means that no byte has come.
const TX_FULL: u32 = 1 << 31;

const UART_SOURCE: usize = 3;
const PLIC_UART_PRIORITY: Register = register(0x0C00_0000 + 4 * UART_SOURCE);
const PLIC_ENABLE: Register = register(0x0C00_2000);
const PLIC_THRESHOLD: Register = register(0x0C20_0000);
const PLIC_CLAIM: Register = register(0x0C20_0004);

/// The low and the high word of each.
const TIME: [Register; 2] = [register(0x0200_BFF8), register(0x0200_BFFC)];
const ALARM: [Register; 2] = [register(0x0200_4000), register(0x0200_4004)];

/// Starts the clock and the UART. Call it once.
pub fn init() -> Board<ByteWriter<fn(u8)>> {
    PLL_CONFIG.write(RUN_FROM_CRYSTAL);
    PIN_FUNCTION_ENABLE.write(UART_PINS);
    BAUD_DIVISOR.write(CRYSTAL_HZ / 115_200);
    TX_CONTROL.write(ENABLE);
    RX_CONTROL.write(ENABLE);
    UART_INTERRUPTS.write(RX_INTERRUPT);

    PLIC_UART_PRIORITY.write(1);
    PLIC_THRESHOLD.write(0);
    PLIC_ENABLE.write(1 << UART_SOURCE);
    set_alarm_a_tick_after(TIME);
    // SAFETY: no critical section is open.
    unsafe {
        interrupt::enable_interrupt(Interrupt::MachineExternal);
        interrupt::enable_interrupt(Interrupt::MachineTimer);
        interrupt::enable();
    }

    Board {
        uart: ByteWriter(send),
        seed: 0,
        sleep: runtime::sleep,
    }
}

fn send(byte: u8) {
    while TX_DATA.read() & TX_FULL != 0 {}
    TX_DATA.write(byte.into());
}

fn set_alarm_a_tick_after([low, high]: [Register; 2]) {
    // High word first: if the low one wraps in between, the alarm is early, not days late.
    let from = u64::from(high.read()) << 32 | u64::from(low.read());
    let alarm = from + u64::from(TIMER_HZ.div_ceil(clock::TICKS_PER_SECOND));
    ALARM[1].write((alarm >> 32) as u32);
    ALARM[0].write(alarm as u32);
}

#[riscv_rt::core_interrupt(Interrupt::MachineExternal)]
fn uart() {
    let source = PLIC_CLAIM.read();
    // One read both takes a byte and tells whether there was one.
    while let Ok(byte) = u8::try_from(RX_DATA.read()) {
        link::received(byte);
    }
    PLIC_CLAIM.write(source);
}

#[riscv_rt::core_interrupt(Interrupt::MachineTimer)]
fn timer() {
    set_alarm_a_tick_after(ALARM);
    clock::tick();
}
