//! What the user says about how a file's lines become rows.

use regex::Regex;

use super::fields::Quotes;

#[derive(Debug, Clone, Default, clap::Args)]
pub struct Dialect {
    /// The table has no header: its columns are 1, 2, 3...
    #[arg(long)]
    pub no_header: bool,
    /// What a quote in a table means [default: csv, with a check for stray quotes]
    #[arg(long, value_name = "MEANING")]
    pub quotes: Option<Quotes>,
    /// The character between a table's columns, or tab, or space [default: whichever gives the columns]
    #[arg(long, value_name = "CHARACTER", value_parser = parse_separator)]
    pub separator: Option<u8>,
    /// A regular expression whose named groups are the columns, as in `id=(?<id>\w+)`. Other lines are skipped
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true, value_parser = parse_pattern)]
    #[arg(conflicts_with_all = ["no_header", "quotes", "separator"])]
    pub pattern: Option<Regex>,
}

fn parse_separator(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | br"\t" => Ok(b'\t'),
        b"space" => Ok(b' '),
        &[byte] if !b"\"\r\n".contains(&byte) => Ok(byte),
        _ => Err("give one ASCII character other than a quote; for anything else, use --pattern"),
    }
}

fn parse_pattern(text: &str) -> Result<Regex, String> {
    let pattern = Regex::new(text).map_err(|error| error.to_string())?;
    let has_names = pattern.capture_names().any(|name| name.is_some());
    has_names
        .then_some(pattern)
        .ok_or_else(|| r"name each column's group, as in (?<id>\w+)".into())
}
