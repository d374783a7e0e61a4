//! Flash that the processor can read as memory.

use embedded_storage::nor_flash::NorFlash;

/// A driver that lends out the bytes of its flash.
pub trait MappedFlash: NorFlash {
    /// All the bytes, from offset 0. They borrow the driver, so nothing can write or erase them
    /// while they are in use. A `&'static [u8]` over flash that changes would be unsound.
    fn bytes(&self) -> &[u8];
}
