//! The C and the C++ that the command writes, for `sievelet.h` and `sievelet.hpp`.

pub mod array;
pub mod history;
pub mod window;

/// One type, in a line of each language.
pub struct Declaration {
    pub c: String,
    pub cpp: String,
    /// The size of the type, which is the same in both.
    pub ram_bytes: usize,
}

/// The last argument of a type with a clock.
fn horizon_argument(within: Option<u32>) -> String {
    within.map_or_else(String::new, |ticks| format!(", /* ticks */ {ticks}"))
}
