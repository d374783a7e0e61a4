//! An STM32F405, with USART1 on PB6 (TX) and PB7 (RX) at 115,200 baud.

#![no_std]

mod seed;
mod uart;

use app::link::ByteWriter;
use app::{Board, clock};
use stm32f4xx_hal::prelude::*;
use stm32f4xx_hal::{pac, rcc};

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
    let seed = seed::draw(chip.RNG, &mut rcc);
    runtime::systick::start(CORE_HZ / clock::TICKS_PER_SECOND);

    // Not PA9 and PA10: common boards wire those to USB or to an LED.
    let gpio = chip.GPIOB.split(&mut rcc);
    gpio.pb6.into_alternate::<{ uart::PIN_FUNCTION }>();
    // Pulled up, so that a pin with no cable reads as an idle line.
    gpio.pb7
        .into_alternate::<{ uart::PIN_FUNCTION }>()
        .internal_pull_up(true);

    Board {
        uart: ByteWriter(uart::start(chip.USART1, &mut rcc)),
        seed,
        sleep: runtime::sleep,
    }
}

#[cortex_m_rt::exception]
fn SysTick() {
    clock::tick();
}
