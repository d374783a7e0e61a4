//! Captures of each protocol, read by the real tshark.

use serde_json::Value;

use crate::frames::*;
use crate::support::{Folder, Outcome, is_installed};

const PANS: [u16; 2] = [0x1234, 0xBEEF];

fn with_capture(link_type: u32, mut frames: Vec<Frame>) -> Option<Folder> {
    frames.sort();
    let folder = is_installed("tshark").then(Folder::new)?;
    folder.write("air.pcap", pcap(link_type, frames.clone()));
    folder.write("air.pcapng", pcapng(link_type, frames));
    Some(folder)
}

#[track_caller]
fn assert_counts(plan: &Value, new: u64, copies: u64, senders: u64) {
    let counts = [&plan["new"], &plan["copies"], &plan["counters"]["sources"]];
    assert_eq!(counts, [new, copies, senders], "{plan:#}");
}

/// Two coordinators, both 0x0000, whose counters are 20 s apart. A router repeats each packet.
pub fn two_zigbee_networks() -> Vec<Frame> {
    let packet = |(n, network): (u64, u64)| {
        let frame = |relay| zigbee(PANS[network as usize], relay, 0, (n + 40 * network) as u8);
        let ms = 500 * n + 100 * network;
        [(ms, frame(0)), (ms + 30, frame(7))]
    };
    (0..300)
        .flat_map(|n| [(n, 0), (n, 1)])
        .flat_map(packet)
        .collect()
}

#[test]
fn zigbee_keeps_networks_apart_and_knows_a_relayed_packet() {
    let mut frames = two_zigbee_networks();
    frames.push((7, wpan_beacon(PANS[0], [0, 0], 0)));
    let Some(folder) = with_capture(IEEE_802_15_4_NO_FCS, frames) else {
        return;
    };
    let plan = folder.json("plan --trace air.pcap --protocol zigbee");
    assert_counts(&plan, 600, 600, 2);
    assert_eq!([&plan["horizon_ms"], &plan["counters"]["bits"]], [1_000, 8]);
    assert_eq!(
        plan["sequences"]["rust"],
        "type Seen = sievelet::Sequences![key: u32, counter: u8, senders: 3, within: 1_000];"
    );
    let line = "replay - --protocol Zigbee --last 16 --within 1s --verdicts -";
    let replay = folder.run_with_input(line, folder.read("air.pcapng"));
    assert_eq!(replay.verdicts(), "nd".repeat(600));
}

#[test]
fn the_advice_stays_within_the_longest_copy_unless_the_user_says() {
    let packet = |n: u64| [0, 20_000].map(|late| (60_000 * n + late, zigbee(1, 2, 2, n as u8)));
    let Some(folder) = with_capture(IEEE_802_15_4_NO_FCS, (0..40).flat_map(packet).collect())
    else {
        return;
    };
    let plan = folder.json("plan --trace air.pcap --protocol zigbee");
    assert_counts(&plan, 80, 0, 1);
    assert!(plan["horizon_ms"].as_u64().unwrap() <= 9_000 && plan["doubt"].is_null());
    let plan = folder.json("plan --trace air.pcap --protocol zigbee --within 30s");
    assert_counts(&plan, 40, 40, 1);
}

#[test]
fn the_link_layer_has_beacons_long_addresses_retries_and_noise() {
    let with_fcs = |frame: Vec<u8>| {
        let fcs = crc::Crc::<u16>::new(&crc::CRC_16_KERMIT).checksum(&frame);
        [frame, fcs.to_le_bytes().into()].concat()
    };
    let mut frames = Vec::new();
    for (n, pan) in (0..20).flat_map(|n| PANS.map(|pan| (n, pan))) {
        let long = [1, 2, 3, 4, 5, 6, 7, pan as u8];
        let mut garbled = with_fcs(wpan_data(pan, &[0, 0], n));
        garbled[2] ^= 0x80;
        let sound = [
            wpan_beacon(pan, [0, 0], n),
            wpan_data(pan, &[0, 0], n),
            wpan_data(pan, &long, n),
            wpan_data(pan, &long, n),
            wpan_ack(pan, [0, 0], n),
            vec![0x02, 0x00, n],
        ];
        let start = 900 * u64::from(n) + u64::from(pan % 100);
        frames.extend((start..).zip(sound.map(with_fcs).into_iter().chain([garbled])));
    }
    let Some(folder) = with_capture(IEEE_802_15_4, frames) else {
        return;
    };
    let plan = folder.json("plan --trace air.pcapng --protocol 802.15.4");
    assert_counts(&plan, 120, 40, 6);
    assert_eq!(plan["notes"][0], "skipped 40 frames with a bad checksum");
    let with_signal_strength = [zigbee(1, 2, 2, 0), vec![0xD0, 0xEC]].concat();
    folder.write("ti", pcap(IEEE_802_15_4, [(0, with_signal_strength)]));
    let refusal = folder.run("plan --trace ti --protocol zigbee");
    refusal.is_bad_data(&["only 1 frame with a bad checksum", "preferences"]);
}

#[test]
fn wifi_counts_for_each_receiver_class_and_fragment() {
    const BEACON: u8 = 0x80;
    const ACTION: u8 = 0xD0;
    const QOS_DATA: u8 = 0x88;
    const QOS_NULL: u8 = 0xC8;
    let mut frames = Vec::new();
    for (n, access_point) in (0..20).flat_map(|n| [(n, 1), (n, 2)]) {
        let sequence = (4_090 + n) % 4_096;
        let send = |control, to, fragment, tail: &[u8]| {
            wifi(control, access_point, to, (sequence, fragment), tail)
        };
        let mut retry = send(QOS_DATA, 10, 0, &[0, 0]);
        retry[1] |= 0x08;
        let burst = [
            send(BEACON, 0xFF, 0, &[0; 12]),
            send(ACTION, 0xFF, 0, &[127, 0, 0, 0]),
            send(QOS_DATA, 10, 0, &[0, 0]),
            retry,
            send(QOS_DATA, 10, 1, &[0, 0]),
            send(QOS_DATA, 10, 0, &[6, 0]),
            send(QOS_DATA, 11, 0, &[0, 0]),
            wifi(QOS_NULL, 10, access_point, (0, 0), &[0, 0]),
        ];
        frames.extend((100 * u64::from(n) + 20 * u64::from(access_point)..).zip(burst));
    }
    if let Some(folder) = with_capture(IEEE_802_11, frames) {
        let plan = folder.json("plan --trace air.pcap --protocol wifi");
        assert_counts(&plan, 240, 40, 12);
        assert_eq!(plan["counters"]["bits"], 12);
    }
}

#[test]
fn an_advertisement_is_new_when_its_content_changes() {
    const ADVERTISEMENT: u8 = 0;
    const SCAN_REQUEST: u8 = 3;
    let mut frames = Vec::new();
    for (n, device) in (0..12).flat_map(|n| [(n, 1), (n, 2)]) {
        let address = [device, 2, 3, 4, 5, 6];
        let reading = advertising(
            ADVERTISEMENT,
            &[&address[..], &[4, 0xFF, 0xFF, 0xFF, n / 4]].concat(),
        );
        let request = advertising(SCAN_REQUEST, &[[9; 6], address].concat());
        let mut garbled = reading.clone();
        garbled[6] ^= 0x40;
        let event = [reading.clone(), reading.clone(), reading, request, garbled];
        frames.extend((1_000 * u64::from(n) + 50 * u64::from(device)..).zip(event));
    }
    if let Some(folder) = with_capture(BLUETOOTH_LE_LL, frames) {
        let plan = folder.json("plan --trace air.pcap --protocol ble --within 5s");
        assert_counts(&plan, 6, 66, 2);
        assert!(plan["sequences"].is_null());
        let replay = folder.json("replay air.pcap --protocol ble --last 16 --within 5s");
        assert_eq!([&replay["new"], &replay["packets_dropped"]], [6, 0]);
    }
}

#[test]
fn a_capture_that_cannot_be_read_says_why() {
    let Some(folder) = with_capture(IEEE_802_15_4_NO_FCS, two_zigbee_networks()) else {
        return;
    };
    let plan = |rest: &str| folder.run(&format!("plan --trace {rest}"));
    plan("air.pcap").is_bad_data(&["--protocol zigbee, 802.15.4, wifi or ble"]);
    plan("air.pcap --protocol lora").is_bad_usage(&["zigbee, 802.15.4, wifi, ble"]);
    plan("air.pcap --protocol wifi").is_bad_data(&["air.pcap", "no Wi-Fi data"]);
    plan("air.pcap --protocol zigbee --key a").is_bad_usage(&["--key"]);
    plan("air.pcap --protocol zigbee --no-header").is_bad_usage(&["--no-header"]);
    plan("clean.csv --protocol zigbee").is_bad_data(&["clean.csv", "tshark says"]);
    plan("absent --protocol zigbee").is_bad_data(&["absent"]);
    let mut without_tshark = folder.command("plan --trace air.pcap --protocol zigbee");
    Outcome::of(without_tshark.env("PATH", "")).is_bad_data(&["tshark", "install Wireshark"]);

    let whole = folder.read("air.pcap");
    folder.write("cut", &whole[..whole.len() - 5]);
    plan("cut --protocol zigbee").is_bad_data(&["cut short", "--skip-bad-rows", "1,199 frames"]);
    let salvaged = plan("cut --protocol zigbee --skip-bad-rows --json").json();
    assert_eq!(salvaged["records"], 1_199);
    assert!(
        salvaged["reading_warnings"]
            .to_string()
            .contains("cut short")
    );
}

#[test]
fn a_name_is_only_a_name() {
    let Some(folder) = with_capture(IEEE_802_15_4_NO_FCS, two_zigbee_networks()) else {
        return;
    };
    for name in ["-w", "a;touch${IFS}b", "$(touch c)"] {
        folder.write(name, folder.read("air.pcap"));
        let mut command = folder.command("replay --json --last 16 --protocol zigbee --");
        assert_eq!(Outcome::of(command.arg(name)).json()["records"], 1_200);
    }
    assert!(!folder.path("b").exists() && !folder.path("c").exists());
}
