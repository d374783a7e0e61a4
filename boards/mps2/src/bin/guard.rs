//! A filter in front of a key store in an I2C EEPROM.

#![no_std]
#![no_main]

#[cortex_m_rt::entry]
fn main() -> ! {
    app::guard::run(mps2::init(), mps2::BitBangedI2c::connect())
}
