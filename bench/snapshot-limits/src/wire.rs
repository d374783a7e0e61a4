//! A stream that moves a byte at a time, as a UART does. Its stack counts against the snapshot.

use core::slice::{Iter, IterMut};

use embedded_io::{ErrorKind, ErrorType, Read, Write};

pub struct Wire<T>(pub T);

impl<T> ErrorType for Wire<T> {
    type Error = ErrorKind;
}

impl Read for Wire<Iter<'_, u8>> {
    #[inline(never)]
    fn read(&mut self, bytes: &mut [u8]) -> Result<usize, ErrorKind> {
        transfer(self.0.next(), bytes.first_mut())
    }
}

impl Write for Wire<IterMut<'_, u8>> {
    #[inline(never)]
    fn write(&mut self, bytes: &[u8]) -> Result<usize, ErrorKind> {
        transfer(bytes.first(), self.0.next())
    }

    /// The trait's own panics if `write` returns zero.
    fn write_all(&mut self, bytes: &[u8]) -> Result<(), ErrorKind> {
        bytes
            .iter()
            .try_for_each(|byte| self.write(&[*byte]).map(drop))
    }

    fn flush(&mut self) -> Result<(), ErrorKind> {
        Ok(())
    }
}

fn transfer(from: Option<&u8>, to: Option<&mut u8>) -> Result<usize, ErrorKind> {
    let (from, to) = from.zip(to).ok_or(ErrorKind::TimedOut)?;
    *to = *from;
    Ok(1)
}
