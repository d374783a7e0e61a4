//! Writes measured tables into the manual.

use std::fs;

use anyhow::{Context, Result};
use thousands::Separable;
use tooling::manual::read;
use tooling::root;

pub(crate) const PERFORMANCE: &str = "docs/performance.md";

/// Replaces what lies between `<!-- name -->` and `<!-- end -->` in a page.
pub(crate) fn replace_section(page: &str, name: &str, content: &str) -> Result<()> {
    let text = read(page)?;
    let (begin, end) = (format!("<!-- {name} -->\n"), "<!-- end -->");
    let (before, rest) = text
        .split_once(&begin)
        .with_context(|| format!("{page} has no section {name}"))?;
    let (_, after) = rest
        .split_once(end)
        .with_context(|| format!("{page}: {name} has no end"))?;
    Ok(fs::write(
        root().join(page),
        [before, &begin, content, end, after].concat(),
    )?)
}

/// A Markdown table.
pub(crate) fn table(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut text = format!(
        "| {} |\n|{}\n",
        header.join(" | "),
        "---|".repeat(header.len())
    );
    for row in rows {
        text += &format!("| {} |\n", row.join(" | "));
    }
    text
}

/// A whole number with its thousands set apart.
pub(crate) fn whole(value: f64) -> String {
    (value.round() as u64).separate_with_commas()
}
