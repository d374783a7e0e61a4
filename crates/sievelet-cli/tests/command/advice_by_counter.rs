//! When `plan --trace` offers a `Sequences` beside the window.

use serde_json::Value;

use crate::c_compilers::{assert_cpp_prints, assert_prints};
use crate::printed_c::INCLUDE_CPP;
use crate::radio_traces::{self, RadioTraces};
use crate::support::{Folder, HEADER};

type Naming = fn(u64) -> String;

/// Four senders with 50 packets a second each. `copy_ms` is how late a packet's copy comes.
pub fn busy_senders(name: Naming, modulus: u64, copy_ms: fn(u64) -> u64) -> String {
    let packet = |n: u64| {
        let key = format!("{},{}", name(n % 4), n / 4 % modulus);
        format!("{},{key}\n{},{key}\n", 5 * n, 5 * n + copy_ms(n))
    };
    HEADER.to_owned() + &(0..17_000).map(packet).collect::<String>()
}

pub fn mac_address(sender: u64) -> String {
    format!("00:00:0c:00:00:{sender:02x}")
}

fn plan(trace: String) -> Value {
    Folder::new()
        .write("trace", trace)
        .json("plan --trace trace")
}

#[test]
fn the_offer_has_the_widths_of_the_trace_and_compiles_as_c() {
    let cases: [(Naming, _, _); 3] = [
        (|n| n.to_string(), 256, "key: u16, counter: u8,"),
        (mac_address, 4_096, "key: [u8; 6], counter: u16, bits: 12,"),
        (|n| format!("0x{n:08x}"), 1 << 20, "key: u32, counter: u32,"),
    ];
    for (name, modulus, types) in cases {
        let offer = plan(busy_senders(name, modulus, |_| 7))["sequences"].take();
        let [rust, c, cpp] = ["rust", "c", "cpp"].map(|field| offer[field].as_str().unwrap());
        assert!(
            rust.contains(&format!("{types} senders: 5, within: 1_000")),
            "{rust}"
        );
        let (folder, bytes) = (Folder::new(), [offer["c_ram_bytes"].to_string()]);
        let size_of = |name| format!(r#"printf("%zu\n", sizeof({name}));"#);
        assert_prints(&folder, c, &size_of("seen_t"), &bytes);
        assert_cpp_prints(
            &folder,
            &format!("{INCLUDE_CPP}{cpp}"),
            &size_of("Seen"),
            &bytes,
        );
    }
}

#[test]
fn there_is_no_offer_if_it_passes_copies_drops_packets_or_saves_nothing() {
    let number = |n: u64| n.to_string();
    // One copy in 50 comes 40 counters late.
    let late = busy_senders(number, 4_096, |n| if n % 50 == 0 { 800 } else { 7 });
    // Each of many senders is heard once, so each record holds one packet.
    let crowd = HEADER.to_owned() + &String::from_iter((0..500).map(|n| format!("{n},{n},1\n")));
    for trace in [late, crowd, crate::known::trace("sleepy-node")] {
        assert_eq!(plan(trace)["sequences"], Value::Null);
    }
}

fn assert_zigbee_gets_an_offer_and_the_mesh_does_not([mesh, _, _, zigbee]: RadioTraces) {
    assert!(plan(zigbee.csv)["sequences"]["ram_bytes"].as_u64().unwrap() <= 450);
    assert_eq!(plan(mesh.csv)["sequences"], Value::Null);
}

#[test]
fn real_zigbee_gets_an_offer_and_a_mesh_without_counters_does_not() {
    if let Some(traces) = radio_traces::real() {
        assert_zigbee_gets_an_offer_and_the_mesh_does_not(traces);
    }
}

#[test]
fn made_up_zigbee_gets_an_offer_and_a_mesh_without_counters_does_not() {
    assert_zigbee_gets_an_offer_and_the_mesh_does_not(radio_traces::made_up());
}
