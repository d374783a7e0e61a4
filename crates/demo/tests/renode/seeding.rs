//! The STM32F405's image for a physical board. QEMU has neither that chip's ID nor its generator.

use std::time::Duration;

use emulator::Board;
use emulator::renode::Session;
use protocol::frame::{self, Decoder};
use protocol::relay::{Reply, Request};
use protocol::{ToBoard, ToHost};

const UNIQUE_ID: u32 = 0x1FFF_7A10;

fn seed_in(uart: &[u8]) -> u32 {
    let mut decoder = Decoder::default();
    let seed = uart
        .iter()
        .find_map(|&byte| match decoder.push(byte)?.unwrap() {
            ToHost::Reply(Reply::Status(status)) => Some(status.seed),
            _ => None,
        });
    seed.expect("the board gives its status")
}

#[test]
#[ignore = "needs Renode: run `cargo xtask test renode`"]
fn the_seed_comes_from_the_id_and_from_the_generator() {
    let flags = ["--bin", "stm32f405-relay", "--features=hardware"];
    let mut session = Session::new(&Board::Stm32f405.build(&flags).unwrap(), 1).unwrap();
    // Each chip has an ID, and a generator that works or is missing.
    let chips = [(1, false), (1, false), (2, false), (1, true), (1, true)];
    for (index, (id, has_generator)) in chips.into_iter().enumerate() {
        session.add_machine(&format!("chip{index}"), "stm32f405");
        session.add(format!("sysbus WriteDoubleWord {UNIQUE_ID} {id}"));
        if !has_generator {
            session.add("sysbus Unregister rng");
        }
        session.add(format!(
            "usart1 CreateFileBackend {} true",
            session.path(&index.to_string())
        ));
    }
    session.add("emulation RunFor \"0.05\"");
    for index in 0..chips.len() {
        session.add(format!("mach set \"chip{index}\""));
        for byte in frame::encode(&ToBoard::Request(Request::Status)).unwrap() {
            session.add(format!("usart1 WriteChar {byte}"));
        }
    }
    session.add("emulation RunFor \"0.02\"");
    session.run(Duration::from_secs(300)).unwrap();

    let seed = |index: usize| seed_in(&session.read(&index.to_string()));
    assert_eq!(seed(0), seed(1), "nothing else goes into the seed");
    assert_ne!(seed(0), seed(2), "the ID goes into it");
    assert_ne!(seed(0), seed(3), "the generator goes into it");
    assert_ne!(seed(3), seed(4), "the generator's word is not constant");
}
