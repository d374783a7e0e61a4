//! The last step: sentences, code and pictures, and where they go.

pub mod c;
pub mod console;
pub mod language;
pub mod output;
#[cfg(feature = "command")]
pub mod plot;
pub mod progress;
pub mod records;
pub mod words;
