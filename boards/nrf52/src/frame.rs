//! A packet on the air: an IEEE 802.15.4 data frame to everyone in our network.

use embassy_nrf::radio::ieee802154::Packet;

/// A data frame with a short destination and no source; the network 0x51E7; the broadcast address.
const HEADER: [u8; 7] = [0x01, 0x08, 0, 0xE7, 0x51, 0xFF, 0xFF];
const FRAME_BYTES: usize = HEADER.len() + 8;

/// The node that first sent a packet, and that node's number for it. A product would add a payload.
pub type Id = (u32, u32);

pub fn encode((origin, number): Id) -> Packet {
    let mut packet = Packet::new();
    packet.set_len(FRAME_BYTES as u8);
    let (header, body) = packet.split_at_mut(HEADER.len());
    header.copy_from_slice(&HEADER);
    body.copy_from_slice([origin, number].map(u32::to_le_bytes).as_flattened());
    packet
}

/// `None` if the frame is malformed, or of another network.
pub fn decode(packet: &Packet) -> Option<Id> {
    // The driver trusts the length that came over the air, so check it before reading any byte.
    if usize::from(packet.len()) != FRAME_BYTES {
        return None;
    }
    let (&[origin, number], _) = packet.strip_prefix(&HEADER)?.as_chunks() else {
        return None;
    };
    Some((u32::from_le_bytes(origin), u32::from_le_bytes(number)))
}
