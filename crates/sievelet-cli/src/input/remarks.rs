//! Counts of what was skipped or interpreted, so that nothing happens silently.

use crate::words::counted;

/// One count for each kind of event, with the line where it first happened.
#[derive(Debug, Default)]
pub struct Remarks(Vec<Remark>);

#[derive(Debug)]
struct Remark {
    skipped: bool,
    noun: &'static str,
    detail: &'static str,
    first_line: u64,
    count: u64,
}

impl Remarks {
    /// Counts something that was left out: "skipped 3 rows with no key".
    pub fn skip(&mut self, noun: &'static str, detail: &'static str, line: u64) {
        self.count(Remark {
            skipped: true,
            noun,
            detail,
            first_line: line,
            count: 1,
        });
    }

    /// Counts something that was kept: "3 rows spanning several lines".
    pub fn note(&mut self, noun: &'static str, detail: &'static str, line: u64) {
        self.count(Remark {
            skipped: false,
            noun,
            detail,
            first_line: line,
            count: 1,
        });
    }

    fn count(&mut self, new: Remark) {
        match self
            .0
            .iter_mut()
            .find(|old| (old.noun, old.detail) == (new.noun, new.detail))
        {
            Some(old) => old.count += 1,
            None => self.0.push(new),
        }
    }

    /// A sentence for each kind of event.
    pub fn notes(&self) -> Vec<String> {
        let sentence = |remark: &Remark| {
            format!(
                "{}{} {} ({}line {})",
                if remark.skipped { "skipped " } else { "" },
                counted(remark.count, remark.noun),
                remark.detail,
                if remark.count > 1 { "first on " } else { "" },
                remark.first_line,
            )
        };
        self.0.iter().map(sentence).collect()
    }
}
