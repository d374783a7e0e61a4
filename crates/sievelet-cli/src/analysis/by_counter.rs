//! Whether a `Sequences`, which keeps only each sender's counter, would do the window's job in less RAM.

use hashbrown::HashMap;

use crate::analysis::advice::Advice;
use crate::analysis::traffic::Repeat;
use crate::filters::offer::Offer;
use crate::filters::sequences::SequencesNeed;
use crate::filters::window::WindowFilter;
use crate::reading::trace::{Record, Trace};

/// At most one copy in this many may pass.
const PASSED_ONE_IN: usize = 100;

/// A `Sequences` that has done well in a replay.
pub struct ByCounter {
    pub offer: Offer,
    /// Whether the protocol or a wrap gave the width of the counter.
    pub is_width_known: bool,
    pub copies_passed: u64,
    pub packets_dropped: u64,
}

pub fn find(trace: &Trace, advice: &Advice, window: &WindowFilter) -> Option<ByCounter> {
    let may_count = trace.has_numeric_sequence && !advice.has_no_counter;
    let records = may_count.then_some(&trace.records)?;
    let largest = records.iter().map(|record| record.sequence).max()?;
    let known_bits = trace.protocol.and_then(|protocol| protocol.counter_bits);
    let fits =
        |bits: &u32| SequencesNeed::COUNTER_BITS.contains(bits) && u64::from(largest) >> bits == 0;
    let busiest = most_senders(records, advice.horizon_ms.into());
    let need = SequencesNeed {
        sender_bytes: trace.sender_bytes,
        bits: (known_bits.or(advice.counters.bits).filter(fits)).unwrap_or(u32::BITS),
        senders: busiest + busiest.div_ceil(4),
        within: advice.horizon_ms,
    };
    let offer = need.offer()?;
    if offer.ram_bytes >= window.offer.ram_bytes {
        return None;
    }

    let repeats = advice.repeats();
    let passed = |list: &[Repeat], is_new: &[bool]| {
        list.iter().filter(|it| is_new[it.index as usize]).count()
    };
    let dropped = |is_new: &[bool]| {
        let lists = [&repeats.reused, &repeats.doubtful];
        lists
            .map(|list| list.len() - passed(list, is_new))
            .iter()
            .sum::<usize>()
    };
    let is_new = need.run(records)?;
    let copies_passed = passed(&repeats.copies, &is_new);
    let is_as_good = copies_passed * PASSED_ONE_IN <= repeats.copies.len()
        && dropped(&is_new) <= dropped(&window.run(records, 0).ok()?.is_new);
    is_as_good.then(|| ByCounter {
        offer,
        is_width_known: need.bits < u32::BITS,
        copies_passed: copies_passed as u64,
        packets_dropped: dropped(&is_new) as u64,
    })
}

/// The most senders that are heard within one `span_ms`.
fn most_senders(records: &[Record], span_ms: u64) -> u32 {
    let (mut latest, mut oldest, mut most) = (HashMap::new(), 0, 0);
    for (index, record) in records.iter().enumerate() {
        latest.insert(record.source, index);
        while record.time_ms - records[oldest].time_ms > span_ms {
            if latest[&records[oldest].source] == oldest {
                latest.remove(&records[oldest].source);
            }
            oldest += 1;
        }
        most = most.max(latest.len());
    }
    most as u32
}
