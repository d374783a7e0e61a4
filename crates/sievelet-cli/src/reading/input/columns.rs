//! Finding a column by the name that the user gave.

use crate::reports::words::{printable, quoted};

/// The most names that a message lists.
pub(super) const MOST_LISTED: usize = 40;

/// A column that a command needs.
#[derive(Debug, Clone)]
pub struct Column {
    /// The option that chooses it.
    flag: &'static str,
    /// The names that it may have, the preferred one first. Each comes with its simplified form.
    names: Vec<(String, String)>,
    /// A file may lack it. Its cells are then empty.
    pub(super) is_optional: bool,
}

/// The name fits several columns equally well.
pub(super) struct Ambiguous;

impl Column {
    pub fn new<'a>(flag: &'static str, names: impl IntoIterator<Item = &'a str>) -> Self {
        let both_forms = |name: &str| (name.trim().to_owned(), simplified(name).collect());
        Self {
            flag,
            names: names.into_iter().map(both_forms).collect(),
            is_optional: false,
        }
    }

    pub(crate) fn optional(self) -> Self {
        Self {
            is_optional: true,
            ..self
        }
    }

    pub(super) fn is_time(&self) -> bool {
        self.flag == "--time"
    }

    pub(super) fn rename(&mut self, name: &str) {
        self.names = Self::new(self.flag, [name]).names;
    }

    pub(super) fn name(&self) -> &str {
        self.names.first().map_or("", |(name, _)| name)
    }

    /// Its index in `headings`. An exact name wins over one that differs in case or punctuation.
    pub(super) fn find<S: AsRef<str>>(&self, headings: &[S]) -> Result<Option<usize>, Ambiguous> {
        let only_match = |fits: &dyn Fn(&str) -> bool| {
            let mut places = (0..headings.len()).filter(|&place| fits(headings[place].as_ref()));
            let first = places.next();
            if places.next().is_some() {
                Err(Ambiguous)
            } else {
                Ok(first)
            }
        };
        for (exact, simple) in &self.names {
            if let Some(place) = only_match(&|heading| heading == exact)? {
                return Ok(Some(place));
            }
            if !simple.is_empty()
                && let Some(place) = only_match(&|heading| simplified(heading).eq(simple.chars()))?
            {
                return Ok(Some(place));
            }
        }
        Ok(None)
    }

    /// The message for a file whose columns are `headings`.
    pub(crate) fn missing_from<S: AsRef<str>>(&self, headings: &[S]) -> String {
        let mut listed: Vec<_> = headings
            .iter()
            .map(AsRef::as_ref)
            .filter(|heading| !heading.is_empty())
            .take(MOST_LISTED)
            .map(quoted)
            .collect();
        if headings.len() > MOST_LISTED {
            listed.push("...".into());
        }
        let (name, flag) = (quoted(self.name()), self.flag);
        format!(
            "no column {name}: choose one with {flag} from {}",
            listed.join(", ")
        )
    }

    pub(super) fn ambiguous(&self) -> String {
        let (name, flag) = (printable(self.name()), self.flag);
        format!(
            "several columns are named like \"{name}\": rename one, or give {flag} its exact spelling"
        )
    }
}

/// The letters and digits of `name`, in lower case, so that `Time (ms)` matches `time_ms`.
pub(crate) fn simplified(name: &str) -> impl Iterator<Item = char> {
    name.chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
}
