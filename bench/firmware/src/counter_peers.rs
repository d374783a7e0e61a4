//! What firmware would use instead of a `Sequences` or a `ReplayGuard`: a bitmap for each sender.
//! Neither has a clock, and counters do not wrap.

use const_lru::ConstLru;
use heapless::Vec;

use crate::{Packet, SENDERS, Subject};

const PLACES: usize = SENDERS as usize;

#[derive(Default)]
pub struct Bitmap {
    /// One more than the highest counter, so that a new bitmap is all zeros.
    next: u32,
    seen: u32,
}

impl Bitmap {
    #[inline(always)]
    fn accept(&mut self, counter: u32) -> bool {
        if counter >= self.next {
            self.seen = self.seen.unbounded_shl(counter - self.next + 1) | 1;
            self.next = counter + 1;
            return true;
        }
        let bit = 1_u32.unbounded_shl(self.next - 1 - counter);
        let is_new = !self.seen & bit != 0;
        self.seen |= bit;
        is_new
    }
}

/// The senders lie together, which makes the scan as short as it can be.
pub struct Scan {
    senders: Vec<u16, PLACES>,
    bitmaps: [Bitmap; PLACES],
}

impl Subject<Packet> for Scan {
    fn create() -> Self {
        Self {
            senders: Vec::new(),
            bitmaps: core::array::from_fn(|_| Bitmap::default()),
        }
    }

    fn reset(&mut self, _seed: u32) {
        *self = Self::create();
    }

    #[inline(always)]
    fn insert(&mut self, packet: &Packet, _now: u32) -> bool {
        let known = self.senders.iter().position(|&it| it == packet.sender);
        let place = known.or_else(|| {
            self.senders.push(packet.sender).ok()?;
            Some(self.senders.len() - 1)
        });
        place.is_some_and(|place| self.bitmaps[place].accept(packet.counter))
    }

    fn contains(&mut self, packet: &Packet, now: u32) -> bool {
        !self.insert(packet, now)
    }
}

pub type Lru = ConstLru<u16, Bitmap, PLACES, u8>;

impl Subject<Packet> for Lru {
    fn create() -> Self {
        Self::new()
    }

    fn reset(&mut self, _seed: u32) {
        self.clear();
    }

    #[inline(always)]
    fn insert(&mut self, packet: &Packet, _now: u32) -> bool {
        self.entry(packet.sender)
            .or_default()
            .accept(packet.counter)
    }

    fn contains(&mut self, packet: &Packet, now: u32) -> bool {
        !Subject::insert(self, packet, now)
    }
}
