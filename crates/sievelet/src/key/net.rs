//! [`Key`] for the addresses of `core::net`. Two are the same key if they are equal.

use core::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6};

use super::{Key, KeyForm, Sink};

macro_rules! same_key_as {
    ($($Address:ty: |$address:ident| -> $Key:ty $key:block)*) => {$(
        impl Key for $Address {
            const WIDTH: Option<usize> = <$Key>::WIDTH;
            const __FORM: KeyForm = <$Key>::__FORM;

            #[inline]
            fn write_key(&self, sink: &mut impl Sink) {
                let $address = self;
                <$Key>::write_key(&$key, sink);
            }
        }
    )*};
}

same_key_as! {
    Ipv4Addr: |address| -> [u8; 4] { address.octets() }
    Ipv6Addr: |address| -> [u8; 16] { address.octets() }
    SocketAddrV4: |socket| -> (Ipv4Addr, u16) { (*socket.ip(), socket.port()) }
    SocketAddrV6: |socket| -> (Ipv6Addr, u16, u32, u32) {
        (*socket.ip(), socket.port(), socket.flowinfo(), socket.scope_id())
    }
}

// These need no tag, because the two versions differ in length.

impl Key for IpAddr {
    const __FORM: KeyForm = KeyForm::Bytes;

    #[inline]
    fn write_key(&self, sink: &mut impl Sink) {
        match self {
            Self::V4(address) => address.write_key(sink),
            Self::V6(address) => address.write_key(sink),
        }
    }
}

impl Key for SocketAddr {
    #[inline]
    fn write_key(&self, sink: &mut impl Sink) {
        match self {
            Self::V4(socket) => socket.write_key(sink),
            Self::V6(socket) => socket.write_key(sink),
        }
    }
}
