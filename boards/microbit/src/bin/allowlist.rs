//! A list of device IDs, queried straight from flash.

#![no_std]
#![no_main]

#[cortex_m_rt::entry]
fn main() -> ! {
    app::allowlist::run(microbit::init(), microbit::flash::list())
}
