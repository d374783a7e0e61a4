//! A filter of any kind, in memory: one of this library's, or Guava's.

use sievelet::__any::{AnyFilter, Figures, Uniform};
use sievelet::raw::{Layout, Parts};
use sievelet::{Buffer, Full, History, Incompatible, history};
use sievelet_snapshot::{KeyType as Tag, Save, Snapshot, guava};

use crate::filters::limit::table;
use crate::{Error, Result};

/// A window is asked as it was when it was saved, and that moment is time 0.
const NOW: u32 = 0;

/// A `History` whose keys and values are bytes, because a snapshot stores only their widths.
pub type AnyHistory = History<Buffer<history::Shape, Vec<u8>>>;

pub enum Filter {
    Own(AnyFilter<Vec<u8>>),
    Guava(guava::Bloom<Vec<u8>>),
}

impl Filter {
    pub fn empty(layout: Layout, seed: u32) -> Result<Self> {
        let mut filter = unfilled(layout)?;
        filter.reset(seed);
        Ok(Self::Own(filter))
    }

    pub fn empty_guava(shape: guava::Shape) -> Result<Self> {
        let filter = guava::Bloom::with_buffer(shape, table(shape.byte_len())?);
        filter.map(Self::Guava).map_err(Error::usage)
    }

    /// The filter, and whether it had to discard the snapshot's table and start empty.
    pub fn restored(snapshot: &Snapshot) -> Result<(Self, bool)> {
        let mut filter = unfilled(snapshot.header().layout())?;
        snapshot.restore(&mut filter).map_err(Error::usage)?;
        let was_emptied =
            matches!(filter, AnyFilter::History(_)) && !has_registers_of(&filter, snapshot);
        filter.resume(0);
        Ok((Self::Own(filter), was_emptied))
    }

    /// The content of its file. Guava's format has no room for the tag.
    pub fn to_bytes(&self, tag: Tag) -> Result<Vec<u8>> {
        let save = match self {
            Self::Own(filter) => Save::new(filter).key_type(tag),
            Self::Guava(guava) => return Ok(guava.as_bytes().to_vec()),
        };
        let mut bytes = vec![0; save.byte_len()];
        save.to_slice(&mut bytes).map_err(Error::usage)?;
        Ok(bytes)
    }

    fn own(&self) -> Option<&AnyFilter<Vec<u8>>> {
        match self {
            Self::Own(filter) => Some(filter),
            Self::Guava(_) => None,
        }
    }

    pub fn history(&self) -> Option<&AnyHistory> {
        match self.own()? {
            AnyFilter::History(history) => Some(history),
            _ => None,
        }
    }

    /// The width of its slots, if it is an `Xor`.
    pub fn xor_bits(&self) -> Option<u32> {
        match self.own()? {
            AnyFilter::Xor(list) => Some(list.shape().bits()),
            _ => None,
        }
    }

    pub fn is_guava(&self) -> bool {
        self.own().is_none()
    }

    pub fn name(&self) -> String {
        match self {
            Self::Own(filter) => format!("{:?}", filter.layout().kind()),
            Self::Guava(_) => "Guava".into(),
        }
    }

    pub fn shape(&self) -> String {
        match self {
            Self::Own(filter) => filter.shape().to_string(),
            Self::Guava(guava) => guava.shape().to_string(),
        }
    }

    pub fn seed(&self) -> Option<u32> {
        self.own().map(Parts::seed)
    }

    /// What it was sized for. Guava's format does not say.
    pub fn figures(&self) -> Option<Figures> {
        self.own().map(|filter| filter.layout().into())
    }

    pub fn insert(&mut self, key: &[u8]) -> Result<(), Full> {
        match self {
            Self::Own(filter) => _ = filter.insert(key, NOW)?,
            Self::Guava(guava) => _ = guava.insert(key),
        }
        Ok(())
    }

    /// The most bytes that a key may have, if the filter is an exact one.
    pub fn exact_width(&self) -> Option<usize> {
        self.own()?.exact_width()
    }

    pub fn contains(&mut self, key: &[u8]) -> bool {
        let filter = match self {
            Self::Own(AnyFilter::History(history)) => return Uniform::contains(history, key, NOW),
            Self::Own(filter) => filter,
            Self::Guava(guava) => return guava.contains(key),
        };
        // An exact filter takes only types of a fixed width, as the number that they spell.
        let number = || {
            key.iter()
                .rfold(0, |number, &byte| number << 8 | u64::from(byte))
        };
        match filter.exact_width() {
            None => filter.contains(key, NOW),
            Some(width) if key.len() > width => false,
            Some(width) if width == size_of::<u32>() => filter.contains(&(number() as u32), NOW),
            Some(_) => filter.contains(&number(), NOW),
        }
    }

    /// Adds the keys of `other`, or tells why not.
    pub fn union(&mut self, other: &Self) -> Result<(), String> {
        let differ = |what: &str, [ours, theirs]: [String; 2], flags: &str| {
            format!(
                "their {what} differ, {ours} against {theirs}: build both with the same {flags}"
            )
        };
        if self.name() != other.name() {
            return Err(differ("kinds", [self.name(), other.name()], "--filter"));
        }
        let merged = match (&mut *self, other) {
            (Self::Own(ours), Self::Own(theirs)) => ours.union(theirs),
            (Self::Guava(ours), Self::Guava(theirs)) => {
                Some(ours.union(theirs).or(Err(Incompatible::Shape)))
            }
            _ => None,
        };
        let both = [&*self, other];
        match (merged, both.map(Self::seed)) {
            (Some(Ok(())), _) => Ok(()),
            (None, _) => Err(format!(
                "{} filters cannot be merged; the Bloom types can",
                self.name()
            )),
            (_, [Some(ours), Some(theirs)]) if ours != theirs => {
                let seeds = [ours, theirs].map(|seed| seed.to_string());
                Err(differ("seeds", seeds, "--seed"))
            }
            _ => {
                let shapes = both.map(|filter| format!("({})", filter.shape()));
                Err(differ("shapes", shapes, "--capacity and --rate"))
            }
        }
    }
}

/// A snapshot ends in its registers and a checksum, a word each. A filter that discards a table
/// zeroes its registers too.
fn has_registers_of(filter: &impl Parts, snapshot: &Snapshot) -> bool {
    let stored = snapshot.as_bytes().rchunks(size_of::<u32>()).skip(1);
    let indices = (0..filter.layout().kind().registers()).rev();
    let loaded = indices.filter_map(|index| filter.register(index));
    loaded
        .zip(stored)
        .all(|(loaded, stored)| loaded.to_le_bytes() == stored)
}

fn unfilled(layout: Layout) -> Result<AnyFilter<Vec<u8>>> {
    AnyFilter::with_buffer(layout, table(layout.table_bytes())?).map_err(Error::usage)
}
