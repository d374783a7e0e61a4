//! The manual's pages: their code is taken out to be run, and measured tables are written in.

use std::fs;

use anyhow::{Context, Result};
use sievelet_cli::words::figure;

use crate::root;

pub(crate) const PERFORMANCE: &str = "docs/performance.md";

/// The text of a page, named from the top of the repository.
pub fn read(page: &str) -> Result<String> {
    let text = fs::read_to_string(root().join(page));
    Ok(text
        .with_context(|| format!("cannot read {page}"))?
        .replace('\r', ""))
}

/// The language and the code of each fenced block.
pub fn code_blocks(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let fenced = text.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.split_once('\n'))
}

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
    figure(value.round() as u64)
}
