//! The last step: sentences, code and pictures, and where they go.

pub mod advice;
pub mod c;
pub mod console;
pub mod findings;
pub mod language;
pub mod output;
#[cfg(feature = "command")]
pub mod plot;
pub mod records;
pub mod words;
