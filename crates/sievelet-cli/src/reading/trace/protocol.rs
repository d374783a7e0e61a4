//! What makes a packet of each protocol, in the words of Wireshark.

/// One row of [`PROTOCOLS`].
#[derive(Debug)]
pub struct Protocol {
    pub name: &'static str,
    /// The frames that count, for messages.
    pub(super) frames: &'static str,
    /// The display filter that selects them, with those whose checksum is bad.
    pub(super) filter: &'static str,
    /// Each field that judges a checksum, and whether it is true or false for a bad one.
    pub(super) checks: &'static [(&'static str, bool)],
    /// The layers above, which tshark need not spend time on.
    pub(super) upper_layers: &'static [&'static str],
    /// The parts that name a sender's counter. Each is the first of its fields that a frame has.
    pub(super) sender: &'static [&'static [&'static str]],
    /// What firmware needs to store those parts.
    pub(super) sender_bytes: usize,
    /// The field and the value that mark a beacon, if beacons have a counter of their own.
    pub(super) beacon: Option<(&'static str, u32)>,
    /// The whole key, in the words of someone who writes the firmware.
    pub(super) key: &'static str,
    /// The field that tells one sender's packets apart.
    pub(super) sequence: &'static str,
    /// Its width, if it is a counter.
    pub counter_bits: Option<u32>,
    pub longest_copy_ms: u64,
}

const PAN: &[&str] = &["wpan.src_pan", "wpan.dst_pan"];

pub static PROTOCOLS: [Protocol; 4] = [
    Protocol {
        name: "zigbee",
        frames: "Zigbee network frames",
        filter: "zbee_nwk.seqno || wpan.fcs_ok == 0",
        checks: &[("wpan.fcs_ok", false)],
        upper_layers: &["zbee_aps"],
        sender: &[PAN, &["zbee_nwk.src"]],
        sender_bytes: 4,
        beacon: None,
        key: "the PAN ID, the network layer's source address and its sequence number",
        sequence: "zbee_nwk.seqno",
        counter_bits: Some(8),
        // nwkNetworkBroadcastDeliveryTime.
        longest_copy_ms: 9_000,
    },
    Protocol {
        name: "802.15.4",
        frames: "IEEE 802.15.4 frames with a source and a sequence number",
        // An acknowledgement, type 2, carries the number of the frame that it answers.
        filter: "(wpan.seq_no && (wpan.src16 || wpan.src64) && !(wpan.frame_type == 2)) || wpan.fcs_ok == 0",
        checks: &[("wpan.fcs_ok", false)],
        upper_layers: &["zbee_nwk", "6lowpan"],
        // Wireshark adds the long address to a short one once it has learnt it, so the short one wins.
        sender: &[PAN, &["wpan.src16", "wpan.src64"]],
        sender_bytes: 11,
        beacon: Some(("wpan.frame_type", 0)),
        key: "the PAN ID, the source address, whether it is a beacon, and the sequence number",
        sequence: "wpan.seq_no",
        counter_bits: Some(8),
        // macTransactionPersistenceTime, for which a frame waits for a sleeping device: 7.68 s.
        longest_copy_ms: 8_000,
    },
    Protocol {
        name: "wifi",
        frames: "Wi-Fi data or management frames",
        // A QoS Null frame, subtype 0x2c, may carry any number.
        filter: "wlan.seq && wlan.ta && !(wlan.fc.type_subtype == 0x2c)",
        checks: &[("wlan.fcs.status", false), ("radiotap.flags.badfcs", true)],
        upper_layers: &["llc"],
        // A sender counts apart for each receiver and class of traffic. Fragments share a number.
        sender: &[
            &["wlan.ta"],
            &["wlan.ra"],
            &["wlan.fc.type"],
            &["wlan.qos.tid"],
            &["wlan.frag"],
        ],
        sender_bytes: 14,
        beacon: Some(("wlan.fc.type_subtype", 8)),
        key: "the transmitter, the receiver, the frame's type, its TID, whether it is a beacon, and its fragment and sequence numbers",
        sequence: "wlan.seq",
        counter_bits: Some(12),
        // dot11MaxTransmitMSDULifetime is 524 ms by default.
        longest_copy_ms: 1_000,
    },
    Protocol {
        name: "ble",
        frames: "Bluetooth LE advertisements, as a sniffer hears them",
        // Types 3 and 5 are requests to the advertiser, and carry its address too.
        filter: "btle.advertising_address && btle.crc && !(btle.advertising_header.pdu_type in {3, 5})",
        checks: &[("btle.crc.incorrect", true)],
        upper_layers: &[],
        sender: &[&["btle.advertising_address"]],
        sender_bytes: 6,
        beacon: None,
        key: "the advertiser's address and the CRC",
        // There is no counter, so the checksum stands in for the content.
        sequence: "btle.crc",
        counter_bits: None,
        // The longest interval of legacy advertising is 10.24 s.
        longest_copy_ms: 11_000,
    },
];

impl Protocol {
    pub fn named(name: &str) -> Option<&'static Self> {
        let is_named = |protocol: &&Self| protocol.name.eq_ignore_ascii_case(name);
        PROTOCOLS.iter().find(is_named)
    }

    /// The fields to ask tshark for, in the order in which a frame is read.
    pub(super) fn fields(&self) -> impl Iterator<Item = &'static str> {
        let sender = self.sender.iter().copied().flatten().copied();
        let checks = self.checks.iter().map(|&(field, _)| field);
        checks
            .chain(["frame.time_epoch", self.sequence])
            .chain(sender)
            .chain(self.beacon.map(|(field, _)| field))
    }
}
