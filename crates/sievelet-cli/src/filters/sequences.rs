//! A `Sequences`: sized, declared, and run as firmware runs it.

use sievelet::history::Shape;
use sievelet::sequences::{self, Bits};
use sievelet::{Sequences, Verdict};

use crate::filters::limit::table;
use crate::filters::offer::Offer;
use crate::reading::trace::{self, Record};
use crate::reports::c;
use crate::reports::words::grouped;

/// The bytes of a record's value beside its counter: a bit for each of the last 32.
const TRAIL_BYTES: usize = 4;

/// All that declares a `Sequences`.
#[derive(Clone, Copy)]
pub struct SequencesNeed {
    pub sender_bytes: usize,
    /// One of [`COUNTER_BITS`](Self::COUNTER_BITS).
    pub bits: u32,
    pub senders: u32,
    pub within: u32,
}

impl SequencesNeed {
    /// The widths that can be run. Any other counter takes the last, and its wraps pass for restarts.
    pub const COUNTER_BITS: [u32; 4] = [8, 12, 16, 32];

    pub fn counter_bytes(self) -> usize {
        self.bits.next_power_of_two() as usize / 8
    }

    /// `None` if no `Sequences` is that large.
    pub fn offer(self) -> Option<Offer> {
        let value_bytes = self.counter_bytes() + TRAIL_BYTES;
        let (senders, within) = (self.senders as usize, Some(self.within));
        let shape = Shape::__with_widths(self.sender_bytes, value_bytes, senders, within).ok()?;
        let key = match self.sender_bytes {
            0 => "()".into(),
            bytes @ (1 | 2 | 4 | 8) => format!("u{}", 8 * bytes),
            bytes => format!("[u8; {bytes}]"),
        };
        let counter = match (8 * self.counter_bytes() as u32, self.bits) {
            (width, bits) if width == bits => format!("u{width}"),
            (width, bits) => format!("u{width}, bits: {bits}"),
        };
        let [senders, ticks] = [self.senders, self.within].map(|number| grouped(number, '_'));
        let parameters =
            format!("key: {key}, counter: {counter}, senders: {senders}, within: {ticks}");
        let offer = Offer {
            horizon_ticks: within,
            ..Offer::new(
                "Sequences",
                &parameters,
                self.senders,
                shape.ram_bytes(),
                shape.rate(),
            )
        };
        let declaration = c::history::declare_sequences(self, shape.ram_bytes());
        Some(offer.with_c(declaration, c::history::NO_KEY))
    }

    /// Whether it takes each record for new.
    pub fn run(self, records: &[Record]) -> Option<Vec<bool>> {
        match self.bits {
            8 => self.run_with::<8>(records),
            12 => self.run_with::<12>(records),
            16 => self.run_with::<16>(records),
            _ => self.run_with::<32>(records),
        }
    }

    /// A `Sequences` is exact, so wider types of key and counter give the same verdicts.
    fn run_with<const BITS: u32>(self, records: &[Record]) -> Option<Vec<bool>> {
        let shape =
            sequences::shape::<u32, Bits<u32, BITS>>(self.senders as usize, self.within).ok()?;
        let table = table(shape.table_bytes()).ok()?;
        let mut heard = Sequences::<_, u32, Bits<u32, BITS>>::with_buffer(shape, table).ok()?;
        let arrivals = records.iter().zip(trace::ticks(records));
        let is_new = |(record, now): (&Record, u32)| {
            heard.observe(&record.source, record.sequence, now) == Verdict::New
        };
        Some(arrivals.map(is_new).collect())
    }
}
