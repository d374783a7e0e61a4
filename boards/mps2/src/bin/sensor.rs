//! Temperature sensors on the I2C bus.

#![no_std]
#![no_main]

#[cortex_m_rt::entry]
fn main() -> ! {
    app::sensor::run(mps2::init(), mps2::BitBangedI2c::connect())
}
