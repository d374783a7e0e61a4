//! The timer that most Cortex-M chips have.

use cortex_m::peripheral::syst::SystClkSource;

/// Raises the `SysTick` exception every `cycles` of the core's clock. Call it once.
pub fn start(cycles: u32) {
    let core = cortex_m::Peripherals::take().expect("the timer is started once");
    let mut timer = core.SYST;
    timer.set_clock_source(SystClkSource::Core);
    timer.set_reload(cycles - 1);
    timer.clear_current();
    timer.enable_interrupt();
    timer.enable_counter();
}
