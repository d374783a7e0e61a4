//! The packet relay.

#![no_std]
#![no_main]

#[riscv_rt::entry]
fn main() -> ! {
    app::relay::run(hifive1::init())
}
