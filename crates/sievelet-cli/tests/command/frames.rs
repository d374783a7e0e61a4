//! Radio frames, byte by byte, and capture files that hold them.

pub const IEEE_802_15_4_NO_FCS: u32 = 230;
pub const IEEE_802_15_4: u32 = 195;
pub const IEEE_802_11: u32 = 105;
pub const BLUETOOTH_LE_LL: u32 = 251;

/// The second at which each capture starts.
const START: u64 = 1_774_396_770;

/// Milliseconds, and the bytes on the air.
pub type Frame = (u64, Vec<u8>);

fn words<const N: usize>(words: [u32; N]) -> Vec<u8> {
    words.map(u32::to_le_bytes).concat()
}

pub fn pcap(link_type: u32, frames: impl IntoIterator<Item = Frame>) -> Vec<u8> {
    const MAGIC: u32 = 0xA1B2_C3D4;
    const VERSION_2_4: u32 = 0x0004_0002;
    let mut file = words([MAGIC, VERSION_2_4, 0, 0, 65_535, link_type]);
    file.extend(frames.into_iter().flat_map(pcap_record));
    file
}

pub fn pcap_record((ms, bytes): Frame) -> Vec<u8> {
    let (seconds, micros) = ((START + ms / 1_000) as u32, (ms % 1_000 * 1_000) as u32);
    let length = bytes.len() as u32;
    [words([seconds, micros, length, length]), bytes].concat()
}

pub fn pcapng(link_type: u32, frames: impl IntoIterator<Item = Frame>) -> Vec<u8> {
    let block = |kind: u32, mut body: Vec<u8>| {
        body.resize(body.len().next_multiple_of(4), 0);
        let length = body.len() as u32 + 12;
        [words([kind, length]), body, words([length])].concat()
    };
    let mut file = block(0x0A0D_0D0A, words([0x1A2B_3C4D, 1, u32::MAX, u32::MAX]));
    file.extend(block(1, words([link_type, 0])));
    for (ms, bytes) in frames {
        let (micros, length) = ((START * 1_000 + ms) * 1_000, bytes.len() as u32);
        let header = words([0, (micros >> 32) as u32, micros as u32, length, length]);
        file.extend(block(6, [header, bytes].concat()));
    }
    file
}

/// An 802.15.4 data frame to everybody in `pan`. `source` has 2 bytes or 8.
pub fn wpan_data(pan: u16, source: &[u8], sequence: u8) -> Vec<u8> {
    let modes = if source.len() == 8 { 0xC8 } else { 0x88 };
    [
        &[0x41, modes, sequence][..],
        &pan.to_le_bytes(),
        &[0xFF, 0xFF],
        source,
    ]
    .concat()
}

pub fn wpan_beacon(pan: u16, source: [u8; 2], sequence: u8) -> Vec<u8> {
    [
        &[0x00, 0x80, sequence][..],
        &pan.to_le_bytes(),
        &source,
        &[0xFF, 0xCF, 0, 0],
    ]
    .concat()
}

/// An enhanced acknowledgement, which names its sender.
pub fn wpan_ack(pan: u16, source: [u8; 2], sequence: u8) -> Vec<u8> {
    [
        &[0x42, 0xA8, sequence][..],
        &pan.to_le_bytes(),
        &[0x01, 0x00],
        &source,
    ]
    .concat()
}

/// A Zigbee broadcast of `source`, as `relay` sends it on.
pub fn zigbee(pan: u16, relay: u16, source: u16, sequence: u8) -> Vec<u8> {
    let link = wpan_data(
        pan,
        &relay.to_le_bytes(),
        sequence.wrapping_add(relay as u8),
    );
    let network = [
        &[0x08, 0x00, 0xFD, 0xFF][..],
        &source.to_le_bytes(),
        &[30, sequence],
    ]
    .concat();
    [link, network, vec![0x08, 0xFF, 6, 0, 4, 1, 1, 1, 1, 1, 2]].concat()
}

/// `control` is the frame's type and subtype, and `tail` is all that follows its sequence number.
pub fn wifi(
    control: u8,
    from: u8,
    to: u8,
    (sequence, fragment): (u16, u16),
    tail: &[u8],
) -> Vec<u8> {
    let address = |last: u8| {
        if last == 0xFF {
            [last; 6]
        } else {
            [2, 0, 0, 0, 0, last]
        }
    };
    let addresses = [address(to), address(from), address(from)].concat();
    [
        &[control, 0, 0, 0][..],
        &addresses,
        &(sequence << 4 | fragment).to_le_bytes(),
        tail,
    ]
    .concat()
}

/// A PDU of the advertising channels, with its checksum.
pub fn advertising(kind: u8, payload: &[u8]) -> Vec<u8> {
    let pdu = [&[kind, payload.len() as u8], payload].concat();
    let crc = crc::Crc::<u32>::new(&crc::CRC_24_BLE).checksum(&pdu);
    [&[0xD6, 0xBE, 0x89, 0x8E], &pdu[..], &crc.to_le_bytes()[..3]].concat()
}
