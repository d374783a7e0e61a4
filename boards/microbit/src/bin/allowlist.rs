//! A list of device IDs, queried straight from flash and replaced over the UART.

#![no_std]
#![no_main]

#[cortex_m_rt::entry]
fn main() -> ! {
    app::allowlist::run(microbit::init(), microbit::flash::Flash::for_lists())
}
