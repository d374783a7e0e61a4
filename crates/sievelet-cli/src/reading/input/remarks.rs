//! Counts of what was skipped or interpreted, so that nothing happens silently.

use crate::reports::words::counted;

/// One count for each kind of event, with the line where it first happened.
#[derive(Debug, Default)]
pub struct Remarks(Vec<Remark>);

#[derive(Debug)]
struct Remark {
    kind: Kind,
    noun: &'static str,
    detail: &'static str,
    first_line: u64,
    count: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Kind {
    Skipped,
    Kept,
    Doubtful,
}

impl Remarks {
    /// Counts something that was left out: "skipped 3 rows with no key".
    pub fn skip(&mut self, noun: &'static str, detail: &'static str, line: u64) {
        self.count(Kind::Skipped, noun, detail, line);
    }

    /// Counts something that was kept: "3 rows spanning several lines".
    pub fn note(&mut self, noun: &'static str, detail: &'static str, line: u64) {
        self.count(Kind::Kept, noun, detail, line);
    }

    /// Counts something that may have been misread, so that rows are lost.
    pub(super) fn warn(&mut self, noun: &'static str, detail: &'static str, line: u64) {
        self.count(Kind::Doubtful, noun, detail, line);
    }

    fn count(&mut self, kind: Kind, noun: &'static str, detail: &'static str, line: u64) {
        let is_same = |old: &&mut Remark| (old.noun, old.detail) == (noun, detail);
        match self.0.iter_mut().find(is_same) {
            Some(old) => old.count += 1,
            None => self.0.push(Remark {
                kind,
                noun,
                detail,
                first_line: line,
                count: 1,
            }),
        }
    }

    /// A sentence for each kind of thing that was skipped or kept.
    pub fn notes(&self) -> Vec<String> {
        let certain = self.0.iter().filter(|remark| remark.kind != Kind::Doubtful);
        certain.map(Remark::sentence).collect()
    }

    /// A sentence for each kind of thing that may have been misread.
    pub fn warnings(&self) -> Vec<String> {
        let doubtful = self.0.iter().filter(|remark| remark.kind == Kind::Doubtful);
        doubtful.map(Remark::sentence).collect()
    }
}

impl Remark {
    fn sentence(&self) -> String {
        format!(
            "{}{} {} ({}line {})",
            if self.kind == Kind::Skipped {
                "skipped "
            } else {
                ""
            },
            counted(self.count, self.noun),
            self.detail,
            if self.count > 1 { "first on " } else { "" },
            self.first_line,
        )
    }
}
