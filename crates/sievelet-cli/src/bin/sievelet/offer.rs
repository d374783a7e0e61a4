//! A filter type that fits a need, with its figures and its line of Rust.

use std::fmt::{self, Display};

use serde::Serialize;
use sievelet_cli::words::{figure, rate_in_words};

use crate::console::field;

#[derive(Clone, Serialize)]
pub struct Offer {
    pub filter: &'static str,
    /// How many keys it holds at that rate.
    pub keys: u32,
    /// The size of the type.
    pub bytes: u64,
    pub rate: f64,
    pub rust: String,
}

impl Offer {
    /// The type that the macro `filter` makes of `parameters`.
    pub fn new(filter: &'static str, parameters: &str, keys: u32, bytes: usize, rate: f64) -> Self {
        let rust = format!("type Seen = sievelet::{filter}![{parameters}];");
        Self {
            filter,
            keys,
            bytes: bytes as u64,
            rate,
            rust,
        }
    }
}

impl Display for Offer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (bytes, rate) = (figure(self.bytes), rate_in_words(self.rate));
        field(
            f,
            "RAM",
            format_args!("{bytes} bytes, at a real rate of {rate}"),
        )?;
        field(f, "Rust", &self.rust)
    }
}
