//! A packet on the air: an IEEE 802.15.4 data frame to everyone in our network.

use embassy_nrf::radio::ieee802154::Packet;

/// A data frame with a short destination and no source; the network 0x51E7; the broadcast address.
const HEADER: [u8; 7] = [0x01, 0x08, 0, 0xE7, 0x51, 0xFF, 0xFF];
const FRAME_BYTES: usize = HEADER.len() + size_of::<Id>() + size_of::<Payload>();
const _: () = assert!(FRAME_BYTES <= Packet::CAPACITY as usize);

/// The node that first sent a packet, and that node's number for it. This alone is the filter's key.
pub type Id = (u32, u32);
/// Your own data, of any length that fits.
pub type Payload = [u8; 4];

#[derive(Clone, Copy)]
pub struct Message {
    pub id: Id,
    pub payload: Payload,
}

pub fn encode(message: &Message) -> Packet {
    let id = [message.id.0, message.id.1].map(u32::to_le_bytes);
    let bytes = HEADER
        .iter()
        .chain(id.as_flattened())
        .chain(&message.payload);
    let mut packet = Packet::new();
    packet.set_len(FRAME_BYTES as u8);
    for (place, &byte) in packet.iter_mut().zip(bytes) {
        *place = byte;
    }
    packet
}

/// `None` if the frame is malformed, or of another network.
pub fn decode(packet: &Packet) -> Option<Message> {
    // The driver trusts the length that came over the air, so check it before reading any byte.
    if usize::from(packet.len()) != FRAME_BYTES {
        return None;
    }
    let (&origin, rest) = packet.strip_prefix(&HEADER)?.split_first_chunk()?;
    let (&number, payload) = rest.split_first_chunk()?;
    Some(Message {
        id: (u32::from_le_bytes(origin), u32::from_le_bytes(number)),
        payload: payload.try_into().ok()?,
    })
}
