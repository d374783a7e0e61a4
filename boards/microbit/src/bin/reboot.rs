//! The relay, with its window kept in flash.

#![no_std]
#![no_main]

#[cortex_m_rt::entry]
fn main() -> ! {
    app::reboot::run(microbit::init(), microbit::flash::Flash::for_windows())
}
