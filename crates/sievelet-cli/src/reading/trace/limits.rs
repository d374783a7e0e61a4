//! The largest trace that is read. The whole of it is kept in memory, so it must have a bound.

use crate::reports::words::figure;

const ADVICE: &str = "split it, or take a shorter capture";

#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub records: usize,
    /// For the distinct spellings of all key columns together.
    pub key_text_mebibytes: usize,
}

impl Limits {
    pub(super) const STATED: Self = Self {
        records: 50_000_000,
        key_text_mebibytes: 1024,
    };

    pub(super) fn check(self, records: usize, key_text_bytes: usize) -> Result<(), String> {
        if records > self.records {
            let most = figure(self.records as u64);
            Err(format!("the trace has more than {most} arrivals: {ADVICE}"))
        } else if key_text_bytes > self.key_text_mebibytes << 20 {
            let most = figure(self.key_text_mebibytes as u64);
            Err(format!(
                "the trace has more than {most} MiB of distinct keys: {ADVICE}"
            ))
        } else {
            Ok(())
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use super::*;
    use crate::reading::input::Source;
    use crate::reading::trace::Options;
    use crate::reading::trace::read::read_within;

    /// Reads one record for each key, under small limits.
    fn records(keys: impl Iterator<Item = String>) -> Result<usize, String> {
        let rows: String = keys.map(|key| format!("0,1,{key}\n")).collect();
        let source = Source {
            name: "t".into(),
            size: None,
            reader: Box::new(Cursor::new(format!("time_ms,source,sequence\n{rows}"))),
            encoding: None,
        };
        let options = Options {
            skip_bad_rows: true,
            ..Options::default()
        };
        let limits = Limits {
            records: 100,
            key_text_mebibytes: 1,
        };
        let trace = read_within(source, &options, limits).map_err(|error| error.to_string())?;
        Ok(trace.records.len())
    }

    #[test]
    fn the_first_record_past_the_limit_is_refused() {
        assert_eq!(records((0..100).map(|n| n.to_string())), Ok(100));
        let refusal = records((0..200).map(|n| n.to_string())).unwrap_err();
        assert!(refusal.starts_with("t, line 102: the trace has more than 100 arrivals"));
    }

    #[test]
    fn only_distinct_keys_count_towards_the_text() {
        let of_64_kib = |n: u32| format!("{n:x>65535}x");
        assert_eq!(records((0..100).map(|n| of_64_kib(n % 16))), Ok(100));
        let refusal = records((0..100).map(of_64_kib)).unwrap_err();
        assert!(refusal.starts_with("t, line 18: the trace has more than 1 MiB of distinct keys"));
    }
}
