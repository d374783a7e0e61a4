//! The relay's replay mode: the host chooses the filter and tells the time, so that a day's trace
//! plays in seconds. The filter lies in a buffer, and is sized on the chip.

use embedded_io::Write;
use protocol::replay::{Filter, Load, Reply, Request, SetKind, Verdict};
use sievelet::{BlockedBloom, Bloom, Buffer, CountingBloom, Cuckoo, Full, ShapeError, TimedDedup};
use sievelet::{blocked_bloom, bloom, counting_bloom, cuckoo, dedup, timed_dedup};

use crate::Board;
use crate::link::Link;

pub fn run(board: Board<impl Write>, table: &mut [u8]) -> ! {
    let own_seed = board.seed;
    defmt::info!("replay: {=usize} bytes for a filter", table.len());
    let mut link = Link::open(board);
    loop {
        let Request::Start { filter, seed } = link.next_request() else {
            link.reply::<Request>(Reply::OutOfOrder);
            continue;
        };
        match AnyFilter::new(filter, table) {
            Ok(mut filter) => {
                link.reply::<Request>(filter.start(seed.unwrap_or(own_seed)));
                link.serve(|request| filter.answer(request))
            }
            Err(Refusal(reply)) => link.reply::<Request>(reply),
        }
    }
}

type Table<'a, Shape> = Buffer<Shape, &'a mut [u8]>;

enum AnyFilter<'a> {
    Window(TimedDedup<Table<'a, timed_dedup::Shape>>),
    Bloom(Bloom<Table<'a, bloom::Shape>>),
    Blocked(BlockedBloom<Table<'a, blocked_bloom::Shape>>),
    Counting(CountingBloom<Table<'a, counting_bloom::Shape>>),
    Cuckoo(Cuckoo<Table<'a, cuckoo::Shape>>),
}

#[derive(Debug, PartialEq)]
struct Refusal(Reply);

impl From<ShapeError> for Refusal {
    fn from(_: ShapeError) -> Self {
        Self(Reply::BadShape)
    }
}

impl<'a> AnyFilter<'a> {
    fn new(filter: Filter, table: &'a mut [u8]) -> Result<Self, Refusal> {
        let available = table.len() as u32;
        macro_rules! make {
            ($variant:ident, $Filter:ident, $shape:expr) => {{
                let shape = $shape?;
                let needed = shape.table_bytes() as u32;
                let filter = $Filter::with_buffer(shape, table).map(Self::$variant);
                filter.or(Err(Refusal(Reply::TooLarge { needed, available })))
            }};
        }
        match filter {
            Filter::Window {
                last,
                within_ms,
                rate,
            } => {
                let window = dedup::Shape::with_rate(last as usize, rate)?;
                make!(Window, TimedDedup, window.within(within_ms))
            }
            Filter::Set { kind, keys, rate } => match kind {
                SetKind::Bloom => make!(Bloom, Bloom, bloom::Shape::with_rate(keys as usize, rate)),
                SetKind::Blocked => {
                    let shape = blocked_bloom::Shape::with_rate(keys as usize, rate);
                    make!(Blocked, BlockedBloom, shape)
                }
                SetKind::Counting => {
                    let shape = counting_bloom::Shape::with_rate(keys as usize, rate);
                    make!(Counting, CountingBloom, shape)
                }
                SetKind::Cuckoo => make!(
                    Cuckoo,
                    Cuckoo,
                    cuckoo::Shape::with_rate(keys as usize, rate)
                ),
            },
        }
    }

    fn start(&mut self, seed: u32) -> Reply {
        macro_rules! start {
            ($filter:ident) => {{
                $filter.reset(seed);
                defmt::info!("{}, seed {=u32}", $filter, seed);
                $filter.shape().ram_bytes() as u32
            }};
        }
        let ram_bytes = match self {
            Self::Window(filter) => start!(filter),
            Self::Bloom(filter) => start!(filter),
            Self::Blocked(filter) => start!(filter),
            Self::Counting(filter) => start!(filter),
            Self::Cuckoo(filter) => start!(filter),
        };
        Reply::Started { seed, ram_bytes }
    }

    fn answer(&mut self, request: Request) -> Reply {
        match request {
            Request::Start { .. } => Reply::OutOfOrder,
            Request::Packet { packet, now_ms } => match self.observe(&packet.key(), now_ms) {
                Ok(true) => Reply::Verdict(Verdict::New),
                Ok(false) => Reply::Verdict(Verdict::Duplicate),
                Err(Full) => Reply::Verdict(Verdict::Unrecorded),
            },
            Request::Measure { probes, now_ms } => Reply::Measured(self.measure(probes, now_ms)),
        }
    }

    /// Whether the key is new.
    fn observe(&mut self, key: &(u32, u32), now_ms: u32) -> Result<bool, Full> {
        match self {
            Self::Window(filter) => Ok(filter.observe(key, now_ms) == sievelet::Verdict::New),
            Self::Bloom(filter) => Ok(filter.insert(key)),
            Self::Blocked(filter) => Ok(filter.insert(key)),
            // These two are multisets, and would count every copy.
            Self::Counting(filter) => Ok(!filter.contains(key) && filter.insert(key)),
            Self::Cuckoo(filter) => filter.insert_if_absent(key),
        }
    }

    fn measure(&mut self, probes: u32, now_ms: u32) -> Load {
        match self {
            Self::Window(f) => {
                f.advance(now_ms);
                let (keys, overfull) = (f.len(), f.pushed_out() > 0);
                load(&f.at(now_ms), keys, overfull, probes)
            }
            Self::Bloom(f) => load(f, f.estimated_len(), f.is_overfull(), probes),
            Self::Blocked(f) => load(f, f.estimated_len(), f.is_overfull(), probes),
            Self::Counting(f) => load(f, f.estimated_len(), f.is_overfull(), probes),
            Self::Cuckoo(f) => load(f, f.len(), f.is_overfull(), probes),
        }
    }
}

fn load(filter: &impl sievelet::Filter, keys: usize, overfull: bool, probes: u32) -> Load {
    // These keys are longer than a packet's, so none has been stored.
    let mistaken = (0..probes).filter(|&probe| filter.contains(&(probe, 0_u64)));
    Load {
        keys: keys.try_into().unwrap_or(u32::MAX),
        overfull,
        false_positives: mistaken.count() as u32,
    }
}

#[cfg(test)]
mod tests {
    use protocol::Packet;

    use super::*;

    const KEYS: u32 = 50;

    fn set(kind: SetKind, rate: f64) -> Filter {
        Filter::Set {
            kind,
            keys: KEYS,
            rate,
        }
    }

    fn hear(filter: &mut AnyFilter<'_>, sequence: u32) -> Reply {
        let (source, now_ms) = (1, 0);
        let packet = Packet { source, sequence };
        filter.answer(Request::Packet { packet, now_ms })
    }

    #[test]
    fn every_filter_records_a_packet_once() {
        use SetKind::{Blocked, Bloom, Counting, Cuckoo};
        let window = Filter::Window {
            last: KEYS,
            within_ms: 10,
            rate: 1e-4,
        };
        let sets = [Bloom, Blocked, Counting, Cuckoo].map(|kind| set(kind, 1e-4));
        for choice in sets.into_iter().chain([window]) {
            let table = &mut [0xAA; 1024];
            let mut filter = AnyFilter::new(choice, table).unwrap();
            filter.start(1);
            for verdict in [Verdict::New, Verdict::Duplicate] {
                for sequence in 0..KEYS {
                    assert_eq!(hear(&mut filter, sequence), Reply::Verdict(verdict));
                }
            }
            let load = filter.measure(100, 0);
            assert!(load.keys.abs_diff(KEYS) <= 5, "{choice:?}: {load:?}");
            assert_eq!((load.overfull, load.false_positives), (false, 0));
        }
    }

    #[test]
    fn a_full_cuckoo_filter_says_so() {
        let table = &mut [0; 1024];
        let mut filter = AnyFilter::new(set(SetKind::Cuckoo, 1e-4), table).unwrap();
        let unrecorded = Reply::Verdict(Verdict::Unrecorded);
        let first = (0..4 * KEYS).find(|&sequence| hear(&mut filter, sequence) == unrecorded);
        assert!(first >= Some(KEYS), "{first:?}");
    }

    #[test]
    fn a_bad_or_large_shape_is_refused() {
        let refusal = |rate| AnyFilter::new(set(SetKind::Bloom, rate), &mut [0; 8]).err();
        assert_eq!(refusal(f64::NAN), Some(Refusal(Reply::BadShape)));
        let needed = bloom::Shape::with_rate(KEYS as usize, 0.01)
            .unwrap()
            .table_bytes() as u32;
        let available = 8;
        let too_large = Reply::TooLarge { needed, available };
        assert_eq!(refusal(0.01), Some(Refusal(too_large)));
    }
}
