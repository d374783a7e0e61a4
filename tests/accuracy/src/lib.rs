//! Measures false-positive rates: fills a filter to its capacity under many seeds, and asks it for
//! the keys that come next in the same pattern.

mod patterns;

use patterns::Nth;
pub use patterns::Pattern;
use sievelet::__any::{AnyFilter, Figures, SetKind, Uniform};
use sievelet::raw::{Kind, Layout};
use sievelet::{Dedup, ShapeError, Verdict, Xor, dedup, xor};

/// The numbers of keys on the grid.
pub const KEYS: [u32; 6] = [1, 2, 17, 100, 1_000, 1_000_000];
/// The rates on the grid.
pub const RATES: [f64; 4] = [0.1, 0.01, 1e-4, 1e-6];

/// The filters to measure. `TimedDedup` holds a part of what `Dedup` holds, in the same ring.
pub fn kinds() -> impl Iterator<Item = Kind> {
    SetKind::ALL
        .iter()
        .map(|set| set.kind)
        .chain([Kind::Dedup, Kind::Xor])
}

/// One point of the grid.
#[derive(Clone, Copy, Debug)]
pub struct Case {
    /// The filter.
    pub kind: Kind,
    /// Its capacity, and the number of keys that go in.
    pub keys: u32,
    /// The rate that is asked for.
    pub rate: f64,
    /// The keys.
    pub pattern: Pattern,
    /// That of a window, unless it is the default.
    pub bucket_size: Option<u32>,
}

/// What a case measured.
#[derive(Clone, Copy, Debug)]
pub struct Measurement {
    /// The share of absent keys that were found, over all seeds.
    pub rate: f64,
    /// The standard error: from the spread between seeds, and at least that of counting.
    pub error: f64,
    /// The bound that the shape states.
    pub stated: f64,
}

impl Measurement {
    /// Whether the rate is at most `bound`, within four standard errors.
    pub fn meets(&self, bound: f64) -> bool {
        self.rate <= bound + 4.0 * self.error
    }
}

impl Case {
    /// Asks for this many absent keys in all.
    pub fn measure(self, queries: u32) -> Measurement {
        let layout = self.layout();
        let stated = Figures::from(layout).rate;
        // A small filter's rate varies most from seed to seed, and it is quick to fill.
        let seeds = (queries / 4 / self.keys).clamp(2, 20_000);
        let each = queries.div_ceil(seeds);
        let key = |number| Nth(self.pattern, number);
        let (mut sum, mut squares) = (0.0, 0.0);
        for seed in 0..seeds {
            let mut filter = self.filled(layout, seed);
            let strangers = self.keys..self.keys + each;
            let found = strangers
                .filter(|&number| filter.contains(&key(number), 0))
                .count();
            let rate = found as f64 / f64::from(each);
            (sum, squares) = (sum + rate, squares + rate * rate);
        }
        let seeds = f64::from(seeds);
        let rate = sum / seeds;
        let between_seeds = (squares / seeds - rate * rate) / (seeds - 1.0);
        let counting = stated / (seeds * f64::from(each));
        Measurement {
            rate,
            error: between_seeds.max(counting).sqrt(),
            stated,
        }
    }

    fn filled(self, layout: Layout, seed: u32) -> AnyFilter<Vec<u8>> {
        let keys = (0..self.keys).map(|number| Nth(self.pattern, number));
        let table = vec![0; layout.table_bytes()];
        if let Ok(shape) = xor::Shape::try_from(layout) {
            let scratch = &mut vec![0; xor::scratch_words(shape.capacity())];
            let list = Xor::build(keys, shape.bits(), seed, scratch, table);
            return AnyFilter::Xor(list.expect("the list builds"));
        }
        let mut filter = AnyFilter::with_buffer(layout, table).expect("the buffer fits");
        filter.reset(seed);
        for key in keys {
            let is_stored = filter.insert(&key, 0) == Ok(true) || filter.contains(&key, 0);
            assert!(is_stored, "the stated keys fit");
        }
        filter
    }

    fn layout(self) -> Layout {
        let layout = match SetKind::from_number(self.kind as u8) {
            Some(set) => (set.with_rate)(self.keys as usize, self.rate),
            None if self.kind == Kind::Xor => {
                xor::Shape::with_rate(self.keys as usize, self.rate).map(Layout::from)
            }
            None => window(self.keys, self.rate, self.bucket_size).map(Layout::from),
        };
        layout.expect("a valid shape")
    }
}

fn window(keys: u32, rate: f64, bucket_size: Option<u32>) -> Result<dedup::Shape, ShapeError> {
    match bucket_size {
        Some(size) => dedup::Shape::with_bucket_size(keys as usize, rate, size),
        None => dedup::Shape::with_rate(keys as usize, rate),
    }
}

/// Every point of the grid.
pub fn grid() -> Vec<Case> {
    let mut cases = Vec::new();
    let quicker = [2, 1].map(|size| (Kind::Dedup, Some(size)));
    for (kind, bucket_size) in kinds().map(|kind| (kind, None)).chain(quicker) {
        for keys in KEYS {
            for rate in RATES {
                cases.extend(Pattern::ALL.map(|pattern| Case {
                    kind,
                    keys,
                    rate,
                    pattern,
                    bucket_size,
                }));
            }
        }
    }
    cases
}

/// Ten keys at 1e-7, which plain double hashing fails.
pub fn tiny_and_strict(kind: Kind) -> Case {
    Case {
        kind,
        keys: 10,
        rate: 1e-7,
        pattern: Pattern::Random,
        bucket_size: None,
    }
}

/// A million eight-byte keys at 1e-6, which one 32-bit digest fails.
pub fn large_and_strict(kind: Kind) -> Case {
    Case {
        kind,
        keys: 1_000_000,
        rate: 1e-6,
        pattern: Pattern::Random,
        bucket_size: None,
    }
}

/// The rate at which a window drops the keys of an endless stream, none of which is a copy. Each
/// is then judged against its nearest neighbours in the pattern.
pub fn drops_in_a_stream(shape: dedup::Shape, pattern: Pattern, keys: u32) -> Measurement {
    const SEEDS: u32 = 20;
    let mut filter =
        Dedup::with_buffer(shape, vec![0; shape.table_bytes()]).expect("the buffer fits");
    let mut drops = 0;
    for seed in 0..SEEDS {
        filter.reset(seed);
        let stream = (0..keys / SEEDS).map(|number| filter.observe(&Nth(pattern, number)));
        drops += stream
            .filter(|&verdict| verdict == Verdict::Duplicate)
            .count();
    }
    let (keys, stated) = (f64::from(keys), shape.rate());
    Measurement {
        rate: drops as f64 / keys,
        error: (stated / keys).sqrt(),
        stated,
    }
}
