use super::cursors::Reader;
use crate::bytes::Bytes;

/// Data of a fixed size, which can be a key or a value of a [`History`](struct@crate::History) or
/// of a type built on one. It is stored as the same bytes on every machine.
///
/// | Type | Its bytes | All zeros is |
/// |---|---|---|
/// | `u8` to `u128`, `i8` to `i128` | Little-endian | 0 |
/// | `bool` | One byte | `false` |
/// | `()`, arrays, tuples of up to eight | Those of each part in turn, with no padding | Zeros in each part |
/// | `Option` | 0 and zeros, or 1 and the content | `None` |
/// | `NonZero` integers | The integer's | 1 |
/// | `Ipv4Addr`, `Ipv6Addr` | The octets | The unspecified address |
/// | `SocketAddrV4` | The address and the port | Those with zeros |
///
/// For a struct or a fieldless enum of your own, turn on the feature `derive` and write
/// `#[derive(Plain)]`. That is the only way to implement this trait.
///
/// ```
/// use sievelet::Plain;
///
/// assert_eq!(<(u32, [u8; 3], Option<bool>)>::BYTES, 9);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not plain data of a fixed size, so it cannot be stored",
    note = "use integers, `bool`, arrays and tuples; convert a float or a `usize` to an integer of fixed width",
    note = "for a type of your own, turn on the feature `derive` and add `#[derive(sievelet::Plain)]`; `Key` is for the other filters, which only hash it"
)]
pub trait Plain: Sized {
    /// How many bytes it takes in a record.
    const BYTES: usize;

    /// Gives exactly `BYTES` bytes.
    #[doc(hidden)]
    fn __write(&self, sink: &mut impl Bytes);

    /// Takes exactly `BYTES` bytes, and makes a value of any.
    #[doc(hidden)]
    fn __read(source: &mut Reader<'_>) -> Self;

    /// Lets bytes go in a word at a time.
    #[doc(hidden)]
    #[inline(always)]
    fn __write_all(items: &[Self], sink: &mut impl Bytes) {
        for item in items {
            item.__write(sink);
        }
    }
}
