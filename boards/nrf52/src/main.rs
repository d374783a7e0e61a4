//! A node of a flooding mesh. It passes each new packet on once, and drops the copies.

#![no_std]
#![no_main]

mod board;
mod frame;
mod kept;

use core::cell::RefCell;

use defmt::{info, warn};
use defmt_rtt as _;
use embassy_executor::Spawner;
use embassy_futures::select::{Either3, select3};
use embassy_nrf::config::{Config, HfclkSource};
use embassy_nrf::gpio::{Input, Level, Output, OutputDrive, Pull};
use embassy_nrf::mode::Blocking;
use embassy_nrf::nvmc::Nvmc;
use embassy_nrf::radio::ieee802154::{Packet, Radio};
use embassy_nrf::rng::Rng;
use embassy_nrf::{bind_interrupts, pac, peripherals, radio};
use embassy_time::{Duration, Instant, Timer};
use sievelet::Verdict;

use board::Panel;
use frame::{Id, Message};

/// The last 64 packets, for a minute. It is exact, so it never drops a new packet.
type Heard = sievelet::TimedDedup![key: Id, last: 64, exact: u64, within: 60_000];

const CHANNEL: u8 = 15;
/// A node sends a packet of its own after this long, and up to as long again.
const SEND_PERIOD_MS: u32 = 5_000;
/// Neighbours hear a packet together, so each waits for a random time up to this.
const LONGEST_DELAY_MS: u32 = 50;
/// A node that keeps crashing at boot then writes nothing to its flash.
const FIRST_SAVE: Duration = Duration::from_secs(5);
/// The window's region then lasts for six years, at 10,000 erase cycles.
const SAVE_PERIOD: Duration = Duration::from_secs(120);

bind_interrupts!(struct Irqs {
    RADIO => radio::InterruptHandler<peripherals::RADIO>;
});

struct Node<'a> {
    address: u32,
    heard: Heard,
    radio: Radio<'static>,
    rng: Rng<'static, Blocking>,
    panel: Panel,
    numbers: kept::Numbers<'a>,
    /// The packets that wait for the radio, each with its time.
    waiting: heapless::Vec<(Instant, Message), 16>,
    ignored: u32,
}

#[embassy_executor::main]
async fn main(_spawner: Spawner) {
    let mut config = Config::default();
    // The radio needs the crystal.
    config.hfclk_source = HfclkSource::ExternalXtal;
    let chip = embassy_nrf::init(config);
    let (led, button) = board::pins!(chip);
    let led = Output::new(led, Level::High, OutputDrive::Standard);
    let (mut rng, address) = (Rng::new_blocking(chip.RNG), pac::FICR.deviceid(0).read());
    info!("node {} starts", address);

    let flash = kept::Flash::new(RefCell::new(Nvmc::new(chip.NVMC)));
    let mut node = Node {
        address,
        heard: Heard::new(),
        radio: Radio::new(chip.RADIO, Irqs),
        panel: Panel::new(led, Input::new(button, Pull::Up)),
        numbers: kept::Numbers::load(&flash, rng.blocking_next_u32()),
        rng,
        waiting: heapless::Vec::new(),
        ignored: 0,
    };
    node.radio.set_channel(CHANNEL);
    let mut window = kept::Window::load(&flash, &mut node.heard, node.rng.blocking_next_u32());

    let (mut next_send, mut next_save) = (node.next_send(), Instant::now() + FIRST_SAVE);
    loop {
        let turns = node.waiting.iter().map(|&(turn, _)| turn);
        let alarm = Timer::at(turns.fold(next_send.min(next_save), Instant::min));
        let mut packet = Packet::new();
        match select3(node.radio.receive(&mut packet), node.panel.press(), alarm).await {
            Either3::First(checked) => {
                node.hear(checked.ok().and_then(|()| frame::decode(&packet)))
            }
            Either3::Second(()) => node.originate(),
            Either3::Third(()) => node.transmit().await,
        }
        if Instant::now() >= next_send {
            node.originate();
            next_send = node.next_send();
        }
        if Instant::now() >= next_save {
            node.heard.advance(now_ms());
            window.save(&node.heard);
            next_save = Instant::now() + SAVE_PERIOD;
        }
    }
}

impl Node<'_> {
    fn hear(&mut self, message: Option<Message>) {
        let Some(message @ Message { id, payload }) = message else {
            self.ignored = self.ignored.saturating_add(1);
            return info!("ignored a frame, {} so far", self.ignored);
        };
        let (origin, number) = id;
        // Our own packets come back too, even those from before a reset.
        if origin == self.address || self.heard.observe(&id, now_ms()) == Verdict::Duplicate {
            return info!("dropped a copy of {}/{}", origin, number);
        }
        // Your application takes the payload here.
        info!("delivered {=[u8]:02x} in {}/{}", payload, origin, number);
        self.panel.led.toggle();
        self.enqueue(message);
    }

    fn originate(&mut self) {
        let Some(number) = self.numbers.take() else {
            return warn!("the flash has failed, so this node has no numbers to send with");
        };
        info!("made {}/{}", self.address, number);
        // Your application gives the payload here.
        let (id, payload) = ((self.address, number), now_ms().to_le_bytes());
        self.enqueue(Message { id, payload });
    }

    fn enqueue(&mut self, message: Message) {
        let turn = self.within(LONGEST_DELAY_MS);
        if self.waiting.push((turn, message)).is_err() {
            warn!("no room to pass on {}/{}", message.id.0, message.id.1);
        }
    }

    /// Sends one packet whose turn has come. On a busy channel, it waits again.
    async fn transmit(&mut self) {
        let is_due = |&(turn, _): &(Instant, Message)| turn <= Instant::now();
        if let Some(index) = self.waiting.iter().position(is_due) {
            let (_, message) = self.waiting.swap_remove(index);
            let mut packet = frame::encode(&message);
            if self.radio.try_send(&mut packet).await.is_err() {
                self.enqueue(message);
            }
        }
    }

    fn next_send(&mut self) -> Instant {
        self.within(SEND_PERIOD_MS) + Duration::from_millis(SEND_PERIOD_MS.into())
    }

    /// A random moment in the next `ms` milliseconds.
    fn within(&mut self, ms: u32) -> Instant {
        let micros = self.rng.blocking_next_u32() % (1_000 * ms);
        Instant::now() + Duration::from_micros(micros.into())
    }
}

/// The filter's clock may wrap.
fn now_ms() -> u32 {
    Instant::now().as_millis() as u32
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    defmt::error!("{}", defmt::Display2Format(info));
    cortex_m::peripheral::SCB::sys_reset()
}
