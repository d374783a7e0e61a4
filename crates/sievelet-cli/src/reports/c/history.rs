//! The lines of C and C++ that declare a `History` or a `Sequences`.

use sievelet::history::Shape;

use super::{Declaration, horizon_argument};
use crate::filters::sequences::SequencesNeed;

pub const NO_KEY: &str = "a key in C or C++ needs at least one byte";

/// Rust keeps room for a clock in every `History`. C keeps it only in one that has a clock.
const CLOCK_BYTES: usize = 20;

/// `None` for a key of no bytes, which C cannot express.
pub fn declare(shape: Shape, within: Option<u32>) -> Option<Declaration> {
    if shape.key_bytes() == 0 {
        return None;
    }
    let [key, value] = [shape.key_bytes(), shape.value_bytes()].map(Part::of_width);
    let numbers = format!("{}{}", shape.capacity(), horizon_argument(within));
    let (kind, ram_bytes) = match within {
        Some(_) => ("TIMED_HISTORY", shape.ram_bytes()),
        None => ("HISTORY", shape.ram_bytes() - CLOCK_BYTES),
    };
    let c = {
        let ((key_struct, key), (value_struct, value)) =
            (key.in_c("seen_key"), value.in_c("seen_value"));
        format!("{key_struct}{value_struct}SIEVELET_{kind}(seen, {key}, {value}, {numbers});")
    };
    let cpp = {
        let ((key_struct, key), (value_struct, value)) =
            (key.in_cpp("SeenKey"), value.in_cpp("SeenValue"));
        let history = format!("sievelet::History<{key}, {value}, {numbers}>");
        format!("{key_struct}{value_struct}using Seen = {history};")
    };
    Some(Declaration { c, cpp, ram_bytes })
}

/// `None` for a key of no bytes.
pub fn declare_sequences(need: SequencesNeed, ram_bytes: usize) -> Option<Declaration> {
    let key = Part::of_width(need.sender_bytes);
    let ((c_struct, c_key), (cpp_struct, cpp_key)) = (key.in_c("seen_key"), key.in_cpp("SeenKey"));
    let counter = format!("uint{}_t", 8 * need.counter_bytes());
    let bits = format!("/* bits */ {}", need.bits);
    let size = format!(
        "/* senders */ {}{}",
        need.senders,
        horizon_argument(Some(need.within))
    );
    (need.sender_bytes > 0).then(|| Declaration {
        c: format!("{c_struct}SIEVELET_SEQUENCES(seen, {c_key}, {counter}, {bits}, {size});"),
        cpp: format!(
            "{cpp_struct}using Seen = sievelet::Sequences<{cpp_key}, {counter}, {size}, {bits}>;"
        ),
        ram_bytes,
    })
}

/// The type of a key or of a value.
#[derive(Clone, Copy)]
enum Part {
    Nothing,
    Integer { bits: usize },
    Bytes(usize),
}

impl Part {
    /// An integer where one fits, because aligned bytes are quicker to hash and to compare.
    fn of_width(bytes: usize) -> Self {
        match bytes {
            0 => Self::Nothing,
            1 | 2 | 4 | 8 => Self::Integer { bits: 8 * bytes },
            _ => Self::Bytes(bytes),
        }
    }

    /// The definition of a struct called `name` if it needs one, and the type.
    fn in_c(self, name: &str) -> (String, String) {
        match self {
            Self::Nothing => (String::new(), "sievelet_nothing".into()),
            Self::Integer { bits } => (String::new(), format!("uint{bits}_t")),
            Self::Bytes(length) => (
                format!("typedef struct {{ uint8_t bytes[{length}]; }} {name}; "),
                name.into(),
            ),
        }
    }

    fn in_cpp(self, name: &str) -> (String, String) {
        match self {
            Self::Nothing => (String::new(), "sievelet::Nothing".into()),
            Self::Integer { .. } => self.in_c(name),
            Self::Bytes(length) => (
                format!("struct {name} {{ uint8_t bytes[{length}]; }}; "),
                name.into(),
            ),
        }
    }
}
