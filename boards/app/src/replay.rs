//! The relay's replay mode: the host chooses the filter and tells the time, so that a day's trace
//! plays in seconds. The filter lies in a buffer, and is sized on the chip.

use embedded_io::Write;
use protocol::Packet;
use protocol::replay::{Filter, Load, Reply, Request, Verdict};
use sievelet::__any::{AnyFilter, Figures, SetKind, Uniform};
use sievelet::raw::{Layout, Parts};
use sievelet::{Full, dedup};

use crate::Board;
use crate::link::Link;

pub fn run(board: Board<impl Write>, table: &mut [u8]) -> ! {
    let own_seed = board.seed;
    defmt::info!("replay: {=usize} bytes for a filter", table.len());
    let mut link = Link::open(board);
    let mut chosen = None;
    loop {
        let reply = match (link.next_request(), &mut chosen) {
            // A board on a serial port is not reset between runs, so this may come again.
            (Request::Start { filter, seed }, _) => {
                chosen = None;
                match Chosen::new(filter, table) {
                    Ok(filter) => chosen.insert(filter).start(seed.unwrap_or(own_seed)),
                    Err(refusal) => refusal,
                }
            }
            (_, None) => Reply::OutOfOrder,
            (Request::Packet { packet, now_ms }, Some(filter)) => filter.hear(packet, now_ms),
            (Request::Measure { probes, now_ms }, Some(filter)) => {
                Reply::Measured(filter.measure(probes, now_ms, || link.keep_alive()))
            }
        };
        link.reply::<Request>(reply);
    }
}

fn layout(filter: Filter) -> Option<Layout> {
    match filter {
        Filter::Window {
            last,
            within_ms,
            rate,
        } => {
            let window = dedup::Shape::with_rate(last as usize, rate).ok()?;
            window.within(within_ms).ok().map(Layout::from)
        }
        Filter::Set { kind, keys, rate } => {
            (SetKind::from_number(kind)?.with_rate)(keys as usize, rate).ok()
        }
    }
}

/// The filter that the host chose.
struct Chosen<'a>(AnyFilter<&'a mut [u8]>);

impl<'a> Chosen<'a> {
    fn new(filter: Filter, table: &'a mut [u8]) -> Result<Self, Reply> {
        let layout = layout(filter).ok_or(Reply::BadShape)?;
        let (needed, available) = (layout.table_bytes() as u32, table.len() as u32);
        let filter = AnyFilter::with_buffer(layout, table).map(Self);
        filter.or(Err(Reply::TooLarge { needed, available }))
    }

    fn start(&mut self, seed: u32) -> Reply {
        self.0.reset(seed);
        defmt::info!("{}, seed {=u32}", self.0, seed);
        let ram_bytes = Figures::from(self.0.layout()).ram_bytes as u32;
        Reply::Started { seed, ram_bytes }
    }

    fn hear(&mut self, packet: Packet, now_ms: u32) -> Reply {
        Reply::Verdict(match self.0.insert_if_absent(&packet, now_ms) {
            Ok(true) => Verdict::New,
            Ok(false) => Verdict::Duplicate,
            Err(Full) => Verdict::Unrecorded,
        })
    }

    fn measure(&mut self, probes: u32, now_ms: u32, mut keep_alive: impl FnMut()) -> Load {
        self.0.advance(now_ms);
        let census = self.0.census();
        // These keys are longer than a packet's, so none has been stored.
        let mistaken = (0..probes)
            .inspect(|_| keep_alive())
            .filter(|&probe| self.0.contains(&(probe, 0_u64), now_ms));
        Load {
            keys: census.keys.try_into().unwrap_or(u32::MAX),
            overfull: census.is_overfull == Some(true) || census.pushed_out > Some(0),
            false_positives: mistaken.count() as u32,
        }
    }
}

#[cfg(test)]
mod tests {
    use sievelet::bloom;
    use sievelet::raw::Kind;

    use super::*;

    const KEYS: u32 = 50;

    fn set(kind: Kind, rate: f64) -> Filter {
        Filter::Set {
            kind: kind as u8,
            keys: KEYS,
            rate,
        }
    }

    fn hear(filter: &mut Chosen<'_>, sequence: u32) -> Reply {
        let (source, now_ms) = (1, 0);
        let packet = Packet { source, sequence };
        filter.hear(packet, now_ms)
    }

    #[test]
    fn every_filter_records_a_packet_once() {
        let window = Filter::Window {
            last: KEYS,
            within_ms: 10,
            rate: 1e-4,
        };
        let sets = SetKind::ALL.iter().map(|each| set(each.kind, 1e-4));
        for choice in sets.chain([window]) {
            let table = &mut [0xAA; 1024];
            let mut filter = Chosen::new(choice, table).unwrap();
            filter.start(1);
            for verdict in [Verdict::New, Verdict::Duplicate] {
                for sequence in 0..KEYS {
                    assert_eq!(hear(&mut filter, sequence), Reply::Verdict(verdict));
                }
            }
            let load = filter.measure(100, 0, || {});
            assert!(load.keys.abs_diff(KEYS) <= 5, "{choice:?}: {load:?}");
            assert_eq!((load.overfull, load.false_positives), (false, 0));
        }
    }

    #[test]
    fn a_full_cuckoo_filter_says_so() {
        let table = &mut [0; 1024];
        let mut filter = Chosen::new(set(Kind::Cuckoo, 1e-4), table).unwrap();
        let unrecorded = Reply::Verdict(Verdict::Unrecorded);
        let first = (0..4 * KEYS).find(|&sequence| hear(&mut filter, sequence) == unrecorded);
        assert!(first >= Some(KEYS), "{first:?}");
    }

    #[test]
    fn a_bad_or_large_shape_is_refused() {
        let refusal = |rate| Chosen::new(set(Kind::Bloom, rate), &mut [0; 8]).err();
        assert_eq!(refusal(f64::NAN), Some(Reply::BadShape));
        let no_set = Chosen::new(set(Kind::Dedup, 0.01), &mut [0; 1024]).err();
        assert_eq!(no_set, Some(Reply::BadShape));
        let needed = bloom::Shape::with_rate(KEYS as usize, 0.01)
            .unwrap()
            .table_bytes() as u32;
        let available = 8;
        let too_large = Reply::TooLarge { needed, available };
        assert_eq!(refusal(0.01), Some(too_large));
    }
}
