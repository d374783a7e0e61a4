//! The relay's replay mode, with as much RAM for the filter as this board can spare.

#![no_std]
#![no_main]

use static_cell::ConstStaticCell;

const TABLE_BYTES: usize = 12 * 1024;

static FILTER_TABLE: ConstStaticCell<[u8; TABLE_BYTES]> = ConstStaticCell::new([0; TABLE_BYTES]);

#[cortex_m_rt::entry]
fn main() -> ! {
    app::replay::run(microbit::init(), FILTER_TABLE.take())
}
