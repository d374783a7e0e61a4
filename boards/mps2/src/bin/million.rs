//! A Bloom filter for a million keys.

#![no_std]
#![no_main]

#[cortex_m_rt::entry]
fn main() -> ! {
    app::million::run(mps2::init())
}
