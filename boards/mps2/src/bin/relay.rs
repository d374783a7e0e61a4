//! The packet relay.

#![no_std]
#![no_main]

#[cortex_m_rt::entry]
fn main() -> ! {
    app::relay::run(mps2::init())
}
