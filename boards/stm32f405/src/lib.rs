//! An STM32F405, with USART1 on PA9 and PA10 at 115,200 baud.

#![no_std]

use app::link::ByteWriter;
use app::{Board, clock, link};
use cortex_m::peripheral::NVIC;
use stm32f4xx_hal::pac::{self, Interrupt, USART1, interrupt};
use stm32f4xx_hal::prelude::*;
use stm32f4xx_hal::{nb, rcc};

/// The chip runs from its internal oscillator. QEMU ignores that, and counts at full speed.
const CORE_HZ: u32 = if cfg!(feature = "hardware") {
    16_000_000
} else {
    168_000_000
};

/// Starts the clock and the UART. Call it once.
pub fn init() -> Board<ByteWriter<impl FnMut(u8)>> {
    let chip = pac::Peripherals::take().expect("init is called once");
    let mut rcc = chip.RCC.freeze(rcc::Config::hsi());
    runtime::systick::start(CORE_HZ / clock::TICKS_PER_SECOND);

    let gpio = chip.GPIOA.split(&mut rcc);
    let serial = chip
        .USART1
        .serial::<u8>((gpio.pa9, gpio.pa10), 115_200.bps(), &mut rcc);
    let (mut tx, mut rx) = serial.expect("16 MHz can make this baud rate").split();
    rx.listen();
    // SAFETY: no critical section is open.
    unsafe { NVIC::unmask(Interrupt::USART1) };

    Board {
        // The HAL implements an older embedded-io. Sending cannot fail.
        uart: ByteWriter(move |byte| _ = nb::block!(tx.write(byte))),
        // The chip's generator needs the PLL, and QEMU has neither.
        seed: 0,
        sleep: runtime::sleep,
    }
}

#[interrupt]
fn USART1() {
    // SAFETY: nothing else touches the receiving half.
    let uart = unsafe { &*USART1::ptr() };
    // Reading the data after the status also clears an overrun.
    let status = uart.sr().read();
    if status.rxne().bit_is_set() || status.ore().bit_is_set() {
        link::received(uart.dr().read().bits() as u8);
    }
}

#[cortex_m_rt::exception]
fn SysTick() {
    clock::tick();
}
