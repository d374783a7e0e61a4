//! A filter type that fits a need, with its figures and its line of Rust.

use std::fmt::{self, Display};

use serde::Serialize;
use sievelet_cli::words::{figure, rate_in_words};

use crate::console::field;

#[derive(Clone, Serialize)]
pub struct Offer {
    pub kind: &'static str,
    /// The type of an exact window's keys.
    pub exact: Option<&'static str>,
    /// How many keys it holds at that rate.
    pub capacity: u32,
    pub horizon_ticks: Option<u32>,
    /// The size of the type.
    pub ram_bytes: u64,
    pub rate: f64,
    pub rust: String,
}

impl Offer {
    /// The type that the macro `kind` makes of `parameters`.
    pub fn new(
        kind: &'static str,
        parameters: &str,
        capacity: u32,
        ram_bytes: usize,
        rate: f64,
    ) -> Self {
        Self {
            kind,
            exact: None,
            capacity,
            horizon_ticks: None,
            ram_bytes: ram_bytes as u64,
            rate,
            rust: format!("type Seen = sievelet::{kind}![{parameters}];"),
        }
    }
}

impl Display for Offer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (bytes, rate) = (figure(self.ram_bytes), rate_in_words(self.rate));
        field(
            f,
            "RAM",
            format_args!("{bytes} bytes, at a real rate of {rate}"),
        )?;
        field(f, "Rust", &self.rust)
    }
}
