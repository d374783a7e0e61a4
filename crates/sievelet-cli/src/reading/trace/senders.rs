//! One number for each sender, and the way back from that number to the sender's name.

use hashbrown::HashMap;

use super::spellings::Strings;

/// How the file spells the numbers that stand for one key column's cells.
#[derive(Debug, Clone)]
pub(super) enum Names {
    /// Each number is written in decimal.
    Decimal,
    /// Each number is the index of its spelling.
    ByIndex(Strings),
    /// Each number is the value of a spelling. The list holds the value of each.
    ByValue(Strings, Vec<u32>),
}

/// The key columns that make up a sender: all but the last.
#[derive(Debug, Clone, Default)]
pub(super) struct Senders {
    columns: Vec<SenderColumn>,
}

#[derive(Debug, Clone)]
struct SenderColumn {
    names: Names,
    /// For `Names::ByValue`, the first index of each spelling's value, in order of value.
    by_value: Vec<u32>,
    /// For each sender up to this column: the sender up to the one before, and this column's
    /// number. The first column has none.
    pairs: Vec<(u32, u32)>,
}

impl Senders {
    /// Senders that have one name each.
    pub(super) fn named(names: Names) -> Self {
        let mut senders = Self::default();
        senders.add_column(&mut Vec::new(), Vec::new(), names);
        senders
    }

    /// Takes one more column, and renumbers `sources` so that they tell its cells apart too.
    pub(super) fn add_column(&mut self, sources: &mut Vec<u32>, numbers: Vec<u32>, names: Names) {
        let mut pairs = Vec::new();
        if self.columns.is_empty() {
            *sources = numbers;
        } else {
            let mut known = HashMap::new();
            for (source, number) in sources.iter_mut().zip(numbers) {
                let pair = (*source, number);
                *source = *known.entry(pair).or_insert_with(|| {
                    pairs.push(pair);
                    pairs.len() as u32 - 1
                });
            }
        }
        let mut by_value = Vec::new();
        if let Names::ByValue(strings, values) = &names {
            by_value.extend(0..strings.count());
            by_value.sort_unstable_by_key(|&index| (values[index as usize], index));
            by_value.dedup_by_key(|index| values[*index as usize]);
        }
        self.columns.push(SenderColumn {
            names,
            by_value,
            pairs,
        });
    }

    pub(super) fn name(&self, mut source: u32) -> String {
        let mut parts = Vec::new();
        for column in self.columns.iter().rev() {
            let number;
            (source, number) = *column.pairs.get(source as usize).unwrap_or(&(0, source));
            parts.push(column.spelling(number));
        }
        parts.retain(|part| !part.is_empty());
        parts.reverse();
        parts.join("/")
    }
}

impl SenderColumn {
    fn spelling(&self, number: u32) -> String {
        match &self.names {
            Names::Decimal => number.to_string(),
            Names::ByIndex(strings) => strings.get(number).into(),
            Names::ByValue(strings, values) => {
                let is_below = |&index: &u32| values[index as usize] < number;
                let place = self.by_value.partition_point(is_below);
                strings.get(self.by_value[place]).into()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use crate::reading::trace::{Options, read};

    #[test]
    fn a_sender_is_named_as_the_file_first_spells_it() {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        let table =
            "time_ms,net,model,id,n\n0,7,Demo-T,0x00C4,1\n1,7,Demo-TH,0x01,1\n2,9,Demo-T,0xc4,1\n";
        file.write_all(table.as_bytes()).unwrap();
        for (key, expected) in [
            ("n", ["", "", ""]),
            ("net,n", ["7", "7", "9"]),
            ("id,n", ["0x00C4", "0x01", "0x00C4"]),
            (
                "net,model,id,n",
                ["7/Demo-T/0x00C4", "7/Demo-TH/0x01", "9/Demo-T/0x00C4"],
            ),
        ] {
            let options = Options {
                key: key.split(',').map(String::from).collect(),
                ..Options::default()
            };
            let trace = read(file.path(), &options).unwrap();
            let names = trace.records.iter().map(|r| trace.source_name(r.source));
            assert_eq!(names.collect::<Vec<_>>(), expected, "{key}");
        }
    }
}
